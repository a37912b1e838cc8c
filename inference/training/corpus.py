"""A run's examples, decoded once into a cache."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from inference import cutouts
from inference.analyzer import Analyzer
from inference.arrays import Bytes, Floats, Indices
from inference.classification.committee import Specimens
from inference.classification.crops import lay_out
from inference.cutouts import Cutouts
from inference.errors import InputError
from inference.geometry import axis_of
from inference.karyotype import CLASSES, LABELS
from inference.outlines import outline, stain_in_box
from inference.splits import Place
from inference.stain import WIDTH, Stain
from inference.training.cells import TrainingCell
from inference.training.examples import Example, Holdout, learnt
from inference.training.prepare import prepare_cell, prepare_crops
from inference.training.tracing import orient, trace_boxes

CROPS_OF_A_CELL = range(20, 101)
"""Fewer say too little of their cell's scale, and more are not one cell."""
CROPS_A_ROW = 32


@dataclass(frozen=True, eq=False)
class Batch:
    """A metaphase, the crops of one cell, or some crops that have nothing in common. A row is a chromosome."""

    cell: TrainingCell
    examples: Sequence[Example]
    one_cell: bool

    @property
    def rows(self) -> list[tuple[Example, int]]:
        return [(example, index) for example in self.examples for index in range(len(example.chromosomes))]

    def where(self, wanted: Callable[[Place], bool]) -> Indices:
        """The rows in a wanted place that have one of the 24 classes."""
        return np.flatnonzero(
            [wanted(each.places[i]) and each.chromosomes[i].label in CLASSES for each, i in self.rows]
        )

    def classes(self, chosen: Indices) -> Indices:
        labels = [each.label for example in self.examples for each in example.chromosomes]
        return np.array([CLASSES.index(labels[row]) for row in chosen], int)

    def specimens(self, chosen: Indices) -> Specimens:
        stain = Stain(self.cell.density(), WIDTH, bright=False)
        # A box that no axis fits is judged too, by whatever stain it holds.
        axes = [
            axis if known else axis_of(stain_in_box(stain, box))
            for axis, known, box in zip(self.cell.axes, self.cell.traced, self.cell.boxes, strict=True)
        ]
        labels = self.classes(chosen)

        @cache
        def cut() -> list[Cutouts]:
            if not self.cell.loose:
                return [Cutouts(cutouts.of_cell(stain, outline(stain, axes)), labels, self.one_cell, chosen)]
            if self.one_cell:
                return [Cutouts(_crops(self.examples), labels, True, chosen)]
            pixels = _crops([self.examples[row] for row in chosen])
            return [Cutouts([each], labels[n : n + 1], False, np.zeros(1, int)) for n, each in enumerate(pixels)]

        return Specimens(stain, [axes[row] for row in chosen], self.cell.usual_length, cut)


@dataclass(frozen=True)
class Corpus:
    batches: Sequence[Batch]

    def specimens(self, wanted: Callable[[Place], bool]) -> Iterator[tuple[Batch, Indices, Specimens]]:
        for batch in self.batches:
            if len(chosen := batch.where(wanted)):
                yield batch, chosen, batch.specimens(chosen)

    def cutouts(self, wanted: Callable[[Place], bool]) -> list[Cutouts]:
        return [each for _, _, specimens in self.specimens(wanted) for each in specimens.cutouts()]

    def cells(self, holdout: Holdout) -> list[TrainingCell]:
        """Those that are learnt from. A held-out chromosome in one counts as a box with no known axis."""
        cells = []
        for batch in self.batches:
            taught = np.array([learnt(example.places[index], holdout) for example, index in batch.rows])
            if (taught & batch.cell.traced).any():
                axes: Floats = np.where(taught[:, None, None], batch.cell.axes, np.float32("nan"))
                cells.append(replace(batch.cell, axes=axes, alone=batch.cell.alone & taught))
        return cells

    def images(self, holdout: Holdout) -> set[str]:
        examples = [example for batch in self.batches for example in batch.examples]
        return {each.digest for each in examples if any(learnt(place, holdout) for place in each.places)}


def prepare(
    examples: Sequence[Example], cache: Path, base: Path, progress: Callable[[float], None] = lambda share: None
) -> Corpus:
    """What `cache` already holds is used again. The model in `base` traces the axes of boxes and crops."""
    cache.mkdir(parents=True, exist_ok=True)
    tracer = Analyzer(base)
    groups, batches = list(_groups([example for example in examples if example.chromosomes])), []
    for members, one_cell in groups:
        path = cache / f"{_key(members, one_cell, tracer.model.digest)}.npy"
        if not path.with_suffix(".npz").exists():
            try:
                _prepared(members, one_cell, path, tracer).store_labels()
            except InputError as error:
                raise InputError(f"{members[0].name}: {error}") from error
        cell = replace(TrainingCell.load(path.with_suffix(".npz")), source=members[0].source)
        batches.append(Batch(cell, members, one_cell))
        progress(len(batches) / len(groups))
    return Corpus(batches)


def _groups(examples: Sequence[Example]) -> Iterator[tuple[list[Example], bool]]:
    crops: defaultdict[tuple[str, str], list[Example]] = defaultdict(list)
    for example in examples:
        if example.loose:
            crops[example.case, example.cell].append(example)
        else:
            yield [example], True
    single = []
    for (_, cell), members in crops.items():
        if cell and len(members) in CROPS_OF_A_CELL:
            yield members, True
        else:
            single += members
    single.sort(key=lambda example: example.digest)  # Mixes the classes.
    for start in range(0, len(single), CROPS_A_ROW):
        yield single[start : start + CROPS_A_ROW], False


def _key(examples: Sequence[Example], one_cell: bool, tracer: str) -> str:
    digest = hashlib.sha256(json.dumps([one_cell, tracer, [example.digest for example in examples]]).encode())
    for each in (chromosome for example in examples for chromosome in example.chromosomes):
        digest.update(repr((each.label, list(each.box), each.ends, each.rearranged)).encode())
        digest.update(each.mask or b"")
    return digest.hexdigest()


def _crops(examples: Sequence[Example]) -> list[Bytes]:
    return [cutouts.of_crop(example.grey()) for example in examples]


def _prepared(examples: Sequence[Example], one_cell: bool, path: Path, tracer: Analyzer) -> TrainingCell:
    chromosomes = [each for example in examples for each in example.chromosomes]
    labels = np.array([LABELS.index("marker" if each.rearranged else each.label) for each in chromosomes])
    if examples[0].loose:
        row = lay_out(_crops(examples), one_cell, tracer.segmenter, tracer.committee.finders)
        return prepare_crops(row, labels, path)
    cell = prepare_cell(examples[0].grey(), chromosomes, labels, path)
    trace_boxes(tracer.segmenter, cell)
    orient(tracer.committee.finders, cell)
    return cell

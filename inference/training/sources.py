"""Examples from label files, and from the synthetic generator."""

import hashlib
import io
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from inference import duplicates, images
from inference.arrays import Floats
from inference.errors import InputError
from inference.formats.records import Labelled as LabelledSet
from inference.formats.records import Shape
from inference.masks import Mask
from inference.splits import TRAIN, Place, Plan, Unit, split
from inference.synthetic import Style, png, spread
from inference.training.examples import Example, Labelled

FIRST_SYNTHETIC_SEED = 10_000
"""Above those of the demo cases and the tests."""
ALL_LEARNT = Place(TRAIN, None)


def of_set(labelled: LabelledSet, source: str) -> list[Example]:
    """Every labelled image, on the train side."""
    records, margin = [record for record in labelled.records if record.shapes], labelled.info.get("box_margin", 0)
    if missing := [record.file_name for record in records if record.image is None]:
        raise InputError(f"{len(missing):,} labelled images were not found, first {missing[0]!r}.")
    return [
        Example(
            name=record.file_name,
            digest=hashlib.sha256(record.content()).hexdigest(),
            grey=partial(_grey, record.image),
            chromosomes=[_labelled(*pair, margin) for pair in zip(record.shapes, record.masks(), strict=True)],
            places=[ALL_LEARNT] * len(record.shapes),
            case=str(record.extras.get("case") or record.extras.get("cell") or ""),
            cell=str(record.extras.get("cell") or record.extras.get("case") or ""),
            loose=bool(record.extras.get("crop")) and len(record.shapes) == 1,
            abnormal=bool(record.extras.get("abnormal")),
            source=source,
        )
        for record in records
        if record.image is not None
    ]


def _grey(image: Path | bytes) -> Floats:
    return images.read(image if isinstance(image, Path) else io.BytesIO(image))


def _labelled(shape: Shape, mask: Mask | None, margin: float) -> Labelled:
    x, y, width, height = shape.box
    points = np.array(shape.extras.get("keypoints") or (), np.float32).reshape(-1, 3)[:2]
    inset = min(margin, width / 4, height / 4)
    return Labelled(
        shape.label,
        (x + inset, y + inset, width - 2 * inset, height - 2 * inset),
        mask.to_bytes() if mask and mask.area else None,
        points[:, :2] if len(points) == 2 and points[:, 2].all() else None,
        bool(shape.extras.get("rearranged")),
    )


def synthetic(count: int) -> list[Example]:
    examples = []
    for seed in range(FIRST_SYNTHETIC_SEED, FIRST_SYNTHETIC_SEED + count):
        grey, truth = spread(seed, style=Style(crossings=seed % 5, touching=seed % 7))
        chromosomes = [Labelled(c.label, c.mask.box, c.mask.to_bytes(), c.axis[[0, -1]]) for c in truth.chromosomes]
        content, name = png(grey), f"synthetic {seed}"
        digest, places = hashlib.sha256(content).hexdigest(), [ALL_LEARNT] * len(chromosomes)
        examples.append(Example(name, digest, partial(_grey, content), chromosomes, places, name, source="synthetic"))
    return examples


def in_folds(examples: Sequence[Example], folds: int, seed: int, by_chromosome: bool) -> list[Example]:
    """Cases, cells and copies of one image stay whole, unless single chromosomes are dealt out, which leaks."""
    keys: list[list[object]] = [[example.digest] for example in examples]
    for loose, least in ((True, duplicates.SAME_TEXTURE), (False, duplicates.SAME_LAYOUT)):
        some = [index for index, example in enumerate(examples) if example.loose == loose]
        for pair in duplicates.alike([_signature(examples[index]) for index in some], least) if some else ():
            for twin in pair:
                keys[some[twin]].append((loose, pair))
    units: list[Unit] = []
    owners = []
    for index, example in enumerate(examples):
        labels = [each.label for each in example.chromosomes]
        if by_chromosome and not example.loose:
            made = [Unit(f"{example.digest} {n}", (), label) for n, label in enumerate(labels)]
        elif by_chromosome or not example.case:
            made = [Unit(example.digest, keys[index], labels[0] if example.loose else "", len(labels))]
        else:
            stratum = "Y" * ("Y" in labels) + "abnormal" * example.abnormal
            made = [Unit(example.digest, [*keys[index], ("case", example.case)], stratum, len(labels))]
        owners.append([len(units) + min(n, len(made) - 1) for n in range(len(labels))])
        units += made
    places = split(units, Plan(seed, validation=0, test=0, folds=folds)).places
    return [replace(each, places=[places[unit] for unit in own]) for each, own in zip(examples, owners, strict=True)]


def _signature(example: Example) -> duplicates.Signature:
    if example.loose:
        return duplicates.texture(example.grey())
    return duplicates.layout([each.label for each in example.chromosomes], [each.box for each in example.chromosomes])

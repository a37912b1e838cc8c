"""Making an imported cell's karyogram: masks for its boxes, axes, the model's opinion, or a pair's registration."""

from __future__ import annotations

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from django.core.files.storage import default_storage

from annotation.cases import files, pictures
from annotation.datasets.labels import Label, ends_of, imported_name, mask_of
from annotation.datasets.models import ImportedCell
from annotation.jobs.handlers import Attempt
from annotation.karyograms import pixels, store, tasks
from annotation.karyograms.state import KARYOTYPED, Acceptance, Item, Origin, State
from annotation.karyograms.suggestions import suggested
from inference import images
from inference.arrays import Floats
from inference.corrections.shapes import Shape, fraction_at
from inference.errors import InputError
from inference.geometry import axis_of
from inference.karyotype import Chromosome
from inference.masks import Mask
from inference.pairing import pair

if TYPE_CHECKING:
    from annotation.registry.live import LiveModel

ADOPT_JOB = "adopt_labels"
SAME_OBJECT = 0.5


@dataclass(frozen=True)
class _Made:
    items: list[Item]
    notices: list[str]


def sheet_name(import_id: int) -> str:
    """A pair's karyogram, which may show a patient's name, is kept only until it has been read."""
    return f"sheet-{import_id}"


def adopt(imported: ImportedCell, attempt: Attempt) -> None:
    cell = imported.cell
    grey, model = files.read_grey(cell), tasks.model_for(cell.lab_id)
    pictures.path(cell, files.THUMBNAIL, grey)
    pixels.stain_map(cell, grey)
    sheet = files.derived_path(cell, sheet_name(imported.source_id))
    made = _from_labels(imported, grey, model) if imported.labels else _from_sheet(imported, sheet, grey, model)

    def write(stored: store.Stored) -> None:
        with store.writing(stored, _merged(stored.state, made, imported), attempt.writing, model_id=model.record.pk):
            ImportedCell.objects.filter(pk=imported.pk).update(adopted=True)

    store.change(cell.pk, write)
    default_storage.delete(sheet)


def _from_labels(imported: ImportedCell, grey: Floats, model: LiveModel) -> _Made:
    labels: list[Label] = imported.labels
    shapes = {
        index: Chromosome(mask, axis_of(mask, ends_of(label)), 0.5)
        for index, label in enumerate(labels)
        if (mask := mask_of(label))
    }
    boxed = {index: label for index, label in enumerate(labels) if index not in shapes}
    boxes, classes = [label["box"] for label in boxed.values()], [label["label"] for label in boxed.values()]
    calls: Sequence[Chromosome] = model.analyzer.outline_boxes(grey, boxes, classes)
    if shapes:
        shapes |= dict(zip(boxed, calls, strict=True))
        fixed = {index: label["label"] for index, label in enumerate(labels)}
        calls = model.analyzer.classify(grey, [shapes[index] for index in fixed], fixed).chromosomes
    items = []
    for place, (label, call) in enumerate(zip(labels, calls, strict=True)):
        item = _item(call, "drawn" if label.get("mask_by") == "person" else "model", place, imported.checked, model)
        if imported.checked and (ends := ends_of(label)) is not None:
            flipped = fraction_at(call.axis, ends[0]) > fraction_at(call.axis, ends[1])
            item = replace(item, chosen_reversed=flipped)
        items.append(item)
    return _Made(items, [])


def _from_sheet(imported: ImportedCell, sheet: str, grey: Floats, model: LiveModel) -> _Made:
    try:
        with default_storage.open(sheet) as file:
            karyotype = pair(grey, images.read(io.BytesIO(file.read())), model.analyzer)
    except InputError as error:
        raise InputError(f"It cannot be paired with its karyogram. {error}") from error
    items = []
    for place, call in enumerate(karyotype.chromosomes):
        # A doubt about structure is the model's alone, and the lab has already judged that chromosome.
        sure = imported.checked and set(call.doubts) <= {"structure"}
        items.append(replace(_item(call, "model", place, sure, model), chosen_reversed=False if sure else None))
    return _Made(items, karyotype.notices)


def _item(call: Chromosome, origin: Origin, place: int, settled: bool, model: LiveModel) -> Item:
    """A class that is not settled stays a suggestion, so that the cell screen leads a person to its doubts."""
    if not settled and next(iter(call.probabilities), call.label) != call.label:
        call = replace(call, doubts=call.doubts or ("class",))
    item = replace(Item.of(Shape(call.mask, call.axis), origin, place), chosen_label=call.label if settled else "")
    return suggested(item, call, model.record.pk)


def _merged(state: State, made: _Made, imported: ImportedCell) -> State:
    """If a person got to the cell first, their work stays and the cell is theirs to accept."""
    if state.accepted:
        return state
    result = state.copy()
    result.chromosomes = {name: item for name, item in state.chromosomes.items() if item.touched}
    theirs = [Mask.from_bytes(item.mask) for item in result.chromosomes.values()]
    for index, item in enumerate(made.items):
        if not any(Mask.from_bytes(item.mask).iou(mask) > SAME_OBJECT for mask in theirs):
            result.chromosomes[imported_name(index)] = item
    result.facts = replace(state.facts, notices=made.notices)
    if not (theirs or state.marks or made.notices) and made.items and all(item.chosen_label for item in made.items):
        source = imported.source
        acceptance = Acceptance(
            level=KARYOTYPED,
            count=len(made.items),
            by=source.created_by_id,
            name=f"{source.created_by.name}, by import",
            at=(source.finished_at or source.created_at).isoformat(),
        )
        result.facts = replace(result.facts, acceptance=acceptance)
    return result

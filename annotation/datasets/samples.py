"""The chosen cells and crops as they stand now, with their labels."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from django.db.models import F, QuerySet

from annotation.cases.models import Cell
from annotation.datasets.labels import Label, from_item, imported_name
from annotation.datasets.likeness import Likeness, layout_of
from annotation.datasets.progress import batches
from annotation.datasets.selection import ACCEPTED, Selection
from annotation.karyograms import census, store
from annotation.karyograms.models import Chromosome
from inference.karyotype import CLASSES

CELLS_AT_ONCE = 50

_NORMAL = [Counter(dict.fromkeys(CLASSES[:22], 2)) + Counter(sex) for sex in ("XX", "XY")]


@dataclass(frozen=True, slots=True)
class Sample(Likeness):
    """A cell or a loose crop. The chromosomes' shapes travel beside it, so that all samples fit in memory."""

    patient: int | None
    karyotype: str
    """Shared by the crops of one cell; blank if that is unknown."""
    file_hash: str
    checked: bool
    abnormal: bool
    classes: list[str]
    digest: str


def read(selection: Selection) -> Iterator[tuple[Sample, list[Label]]]:
    cells = selection.cells()
    for keys in batches(list(cells.order_by("pk").values_list("pk", flat=True)), CELLS_AT_ONCE):
        yield from _cells(cells.filter(pk__in=keys))
    crops = selection.crops().order_by("pk")
    for keys in batches(list(crops.values_list("pk", flat=True)), 500):
        rows = crops.filter(pk__in=keys).select_related("group__case", "file").defer("file__content")
        for crop in rows:
            case, labels = crop.group.case, [Label(label=crop.label, box=[0, 0, crop.width, crop.height])]
            sample = Sample(
                is_crop=True,
                pk=crop.pk,
                case=case.pk if case else None,
                patient=case.patient_id if case else None,
                karyotype=f"crops:{crop.group_id}" if case else "",
                file_hash=crop.file_hash,
                pixel_hash=crop.pixel_hash,
                checked=crop.checked,
                abnormal=False,
                classes=[crop.label],
                kind=crop.label,
                signature=np.frombuffer(crop.file.texture, "<f4"),
                digest=_digest(crop.pixel_hash, crop.checked, labels),
            )
            yield sample, labels


def _cells(cells: QuerySet[Cell]) -> Iterator[tuple[Sample, list[Label]]]:
    rows = cells.order_by("pk").annotate(
        stamp=F("karyogram__stamp"), patient=F("case__patient"), layout=F("karyogram__layout")
    )
    # An edit between the queries could pass off a changed cell as accepted, so read until none came between.
    while True:
        found = list(rows.select_related("imported"))
        accepted = set(cells.filter(ACCEPTED).values_list("pk", flat=True))
        items = defaultdict(list)
        for cell_id, name, item in store.items(Chromosome.objects.filter(cell__in=found)):
            items[cell_id].append((name, item))
        if [(cell.pk, cell.stamp) for cell in found] == list(rows.values_list("pk", "stamp")):
            break
    for cell in found:
        imported = getattr(cell, "imported", None)
        given: list[Label] = imported.labels if imported else []
        by_name = {imported_name(index): label for index, label in enumerate(given)}
        labels = [from_item(item, by_name.get(name)) for name, item in items[cell.pk]] if cell.stamp else given
        labels.sort(key=lambda label: (label["box"], label["label"], label.get("mask", "")))
        classes, checked = [label["label"] for label in labels], cell.pk in accepted
        marked = bool(imported and imported.abnormal) or any(label.get("rearranged") for label in labels)
        sample = Sample(
            is_crop=False,
            pk=cell.pk,
            case=cell.case_id,
            patient=cell.patient,
            karyotype=f"cell:{cell.pk}",
            file_hash=cell.file_hash,
            pixel_hash=cell.pixel_hash,
            checked=checked,
            abnormal=marked or Counter(classes) not in _NORMAL,
            classes=classes,
            kind="",
            signature=census.layout(cell.layout) if cell.layout else layout_of(labels),
            digest=_digest(cell.pixel_hash, checked, labels),
        )
        yield sample, labels


def _digest(pixel_hash: str, checked: bool, labels: list[Label]) -> str:
    return hashlib.sha256(json.dumps([pixel_hash, checked, labels], sort_keys=True).encode()).hexdigest()

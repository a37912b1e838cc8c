"""All crops of one class, and those whose class the model disputes."""

import io
from typing import Any

import numpy as np
from django.db.models import Exists, F, OuterRef, Q
from PIL import Image

from annotation.datasets.models import Confirmation, Crop
from annotation.datasets.selection import OUTLINED, Selection
from annotation.karyograms import census, store
from annotation.karyograms.drawing import picture_url
from annotation.karyograms.models import Chromosome
from inference import images
from inference.arrays import Floats
from inference.karyotype import CLASSES, LABELS

Json = dict[str, Any]


def crop_url(crop: Crop) -> str:
    return f"/api/crops/{crop.pk}/picture.png?v={crop.pixel_hash[:16]}"


def crop_title(crop: Crop) -> str:
    case = crop.group.case
    return f"{case.accession} · {crop.file_name}" if case else crop.file_name


def crop_grey(crop: Crop) -> Floats:
    return images.read(io.BytesIO(crop.file.content))


def crop_picture(crop: Crop) -> bytes:
    """An 8-bit PNG with none of the original's metadata."""
    file = io.BytesIO()
    Image.fromarray(images.display(crop_grey(crop))).save(file, "PNG", compress_level=2)
    return file.getvalue()


def of_class(selection: Selection, label: str, offset: int, limit: int) -> Json:
    """Cell by cell, so that neighbouring pictures are cut from one decoded image; loose crops come last."""
    cells, table = census.class_counts(selection.cells().filter(OUTLINED), "pk")
    order = cells.argsort()
    counts = table[order, LABELS.index(label)].astype(int)
    before, total = counts.cumsum() - counts, int(counts.sum())
    shown = np.flatnonzero((counts > 0) & (before + counts > offset) & (before < offset + limit))
    rows = Chromosome.objects.filter(
        Q(chosen_label=label) | Q(chosen_label="", suggested_label=label), cell__in=cells[order[shown]].tolist()
    )
    keys = list(rows.order_by("cell_id", "name").values_list("pk", flat=True))
    tiles = list(_tiles(keys[offset - before[shown[0]] :][:limit] if keys else []).values())
    crops = selection.crops().filter(label=label).select_related("group__case").order_by("pk")
    start = max(offset - total, 0)
    tiles += map(_crop_tile, crops[start : start + limit - len(tiles)])
    return {"count": total + crops.count(), "results": tiles}


def disputed(selection: Selection, label: str | None, offset: int, limit: int) -> Json:
    """Ranked by how much likelier the model finds its own class than the person's."""
    kept = Confirmation.objects.filter(cell=OuterRef("cell"), name=OuterRef("name"), label=OuterRef("chosen_label"))
    classes = [label] if label else CLASSES
    cells = selection.cells().filter(overruled=True)
    rows = Chromosome.objects.filter(cell__in=cells, chosen_label__in=classes, pending=False)
    rows = rows.exclude(chosen_label=F("suggested_label")).exclude(Exists(kept))
    crops = selection.crops().filter(label__in=classes, confirmed=False).exclude(suggested_label__in=("", F("label")))
    calls = {
        False: rows.values_list("pk", "chosen_label", "alternatives"),
        True: crops.values_list("pk", "label", "alternatives"),
    }
    ranked = sorted(
        (dict(alternatives).get(given, 0) - alternatives[0][1], loose, key)
        for loose, found in calls.items()
        for key, given, alternatives in found
        if alternatives and alternatives[0][0] != given
    )
    page = [(loose, key) for _, loose, key in ranked[offset : offset + limit]]
    shown = Crop.objects.filter(pk__in=[key for loose, key in page if loose]).select_related("group__case")
    tiles = {
        False: _tiles([key for loose, key in page if not loose]),
        True: {crop.pk: _crop_tile(crop) for crop in shown},
    }
    return {"count": len(ranked), "results": [tiles[loose][key] for loose, key in page if key in tiles[loose]]}


def _tiles(keys: list[int]) -> dict[int, Json]:
    """In the order given."""
    rows = Chromosome.objects.filter(pk__in=keys)
    items = {(cell, name): item for cell, name, item in store.items(rows)}
    tiles = {}
    for key, cell, name, number, case in rows.values_list(
        "pk", "cell_id", "name", "cell__number", "cell__case__accession"
    ):
        if item := items.get((cell, name)):
            tiles[key] = {
                "id": f"{cell}:{name}",
                "cell": cell,
                "title": f"{case} · cell {number}",
                "label": item.label,
                **_opinion(item.alternatives),
                "picture_url": picture_url(cell, name, item, "upright"),
            }
    return {key: tiles[key] for key in keys if key in tiles}


def _opinion(alternatives: list[list[Any]]) -> Json:
    best, probability = alternatives[0] if alternatives else (None, None)
    return {"model_label": best, "model_probability": probability}


def _crop_tile(crop: Crop) -> Json:
    return {
        "id": f"crop:{crop.pk}",
        "cell": None,
        "title": crop_title(crop),
        "label": crop.label,
        **_opinion(crop.alternatives),
        "picture_url": crop_url(crop),
    }

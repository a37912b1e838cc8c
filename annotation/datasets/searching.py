"""The search for a data set's duplicates. It compares every pair, so it is a job."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from django.utils import timezone

from annotation.cases.files import thumbnail_url
from annotation.cases.models import Cell
from annotation.datasets.gallery import crop_title, crop_url
from annotation.datasets.likeness import Likeness, duplicate_sets, layout_of
from annotation.datasets.models import Crop, DuplicateSearch
from annotation.datasets.overview import waiting_labels
from annotation.datasets.progress import Progress
from annotation.datasets.selection import Selection
from annotation.karyograms import census

Json = dict[str, Any]

SETS_KEPT = 200


def search(row: DuplicateSearch, progress: Progress) -> None:
    """Those across cases come first: they may be a mix-up."""
    found = list(_likenesses(Selection.of(row.dataset)))
    sets = [[found[index] for index in members] for members in duplicate_sets(found)]
    sets.sort(key=lambda members: (len({each.case for each in members}) == 1, members[0].is_crop, members[0].pk))
    kept = [
        {
            "exact": len({each.pixel_hash for each in members}) == 1,
            "across_cases": len({each.case for each in members}) > 1,
            "members": [each.key for each in members],
        }
        for members in sets[:SETS_KEPT]
    ]
    progress.save(count=len(sets), sets=kept, finished_at=timezone.now())


def shown(row: DuplicateSearch) -> Json:
    """Its count and sets, without the images that were removed since."""
    described = _described(key for each in row.sets for key in each["members"])
    sets = [each | {"members": [described[key] for key in each["members"] if key in described]} for each in row.sets]
    left = [each for each in sets if len(each["members"]) > 1]
    return {"count": row.count - len(sets) + len(left), "sets": left}


def _likenesses(selection: Selection) -> Iterator[Likeness]:
    cells = selection.cells().order_by("pk")
    given = {key: layout_of(labels) for key, labels in waiting_labels(cells)}
    for key, case, pixel_hash, stored in cells.values_list("pk", "case", "pixel_hash", "karyogram__layout").iterator():
        if (layout := census.layout(stored) if stored else given.get(key)) is not None:
            yield Likeness(False, key, case, pixel_hash, "", layout)
    crops = selection.crops().order_by("pk").values_list("pk", "group__case", "pixel_hash", "label", "file__texture")
    for key, case, pixel_hash, label, texture in crops.iterator():
        yield Likeness(True, key, case, pixel_hash, label, np.frombuffer(texture, "<f4"))


def _described(found: Iterable[str]) -> dict[str, Json]:
    keys: dict[str, list[str]] = {"cell": [], "crop": []}
    for kind, key in (each.split(":") for each in found):
        keys[kind].append(key)
    cells = {
        f"cell:{cell.pk}": {
            "cell": cell.pk,
            "title": f"{cell.case.accession} · cell {cell.number}",
            "picture_url": thumbnail_url(cell),
        }
        for cell in Cell.objects.filter(pk__in=keys["cell"]).select_related("case")
    }
    return cells | {
        f"crop:{crop.pk}": {"cell": None, "title": f"{crop.label} · {crop_title(crop)}", "picture_url": crop_url(crop)}
        for crop in Crop.objects.filter(pk__in=keys["crop"]).select_related("group__case")
    }

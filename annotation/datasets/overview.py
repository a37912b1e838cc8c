"""What the charts and the list of duplicates show of a data set."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from django.db.models import Count, Q, QuerySet, TextField
from django.db.models.functions import Cast, Left

from annotation.cases.files import thumbnail_url
from annotation.cases.models import Cell
from annotation.datasets.gallery import crop_title, crop_url
from annotation.datasets.labels import Label
from annotation.datasets.likeness import Likeness, duplicate_sets, layout_of
from annotation.datasets.models import Crop, ImportedCell
from annotation.datasets.selection import ACCEPTED, WAITING, Review, Selection
from annotation.karyograms import census
from inference.karyotype import LABELS

Json = dict[str, Any]

DUPLICATES_SHOWN = 200


def class_counts(counts: Counter[str]) -> list[Json]:
    return [{"label": label, "count": counts[label]} for label in LABELS]


def summary(selection: Selection) -> Json:
    cells, crops = selection.cells(), selection.crops()
    rows = list(cells.values_list("case", "karyogram__class_counts"))
    totals = census.class_counts(counts for _, counts in rows if counts).sum(axis=0).tolist()
    classes = Counter(dict(zip(LABELS, totals, strict=True)))
    loose = Counter(dict(crops.values_list("label").annotate(Count("pk"))))
    waiting = sum(counts is None for _, counts in rows)
    if waiting:
        classes.update(label["label"] for _, labels in _waiting(cells) for label in labels)
    accepted = len(rows) if selection.criteria.review == Review.ACCEPTED else cells.filter(ACCEPTED).count()
    sizes = Counter(case for case, _ in rows)
    cases = sizes.keys() | set(crops.exclude(group__case=None).values_list("group__case", flat=True).distinct())
    return {
        "cells": len(rows),
        "crops": loose.total(),
        "cases": len(cases),
        "chromosomes": classes.total() + loose.total(),
        "waiting": waiting,
        "unread": crops.filter(suggested_label="").count(),
        "unreviewed": len(rows) - accepted + crops.filter(checked=False).count(),
        "classes": class_counts(classes + loose),
        "case_sizes": [{"cells": size, "cases": count} for size, count in sorted(Counter(sizes.values()).items())],
        "progress": _progress(selection),
    }


def _waiting(cells: QuerySet[Cell]) -> Iterator[tuple[int, list[Label]]]:
    return ImportedCell.objects.filter(cell__in=cells.filter(WAITING)).values_list("cell", "labels").iterator(200)


def _progress(selection: Selection) -> list[Json]:
    """Of the cells added in each month that meet the other criteria, how many are accepted."""
    # On SQLite, `TruncMonth` calls Python for every row.
    months = selection.candidates().values(month=Left(Cast("created_at", TextField()), 7)).order_by("month")
    counted = months.annotate(
        cells=Count("pk"), accepted=Count("pk", filter=ACCEPTED), begun=Count("pk", filter=Q(edited=True) | Q(ACCEPTED))
    )
    return [
        {
            "month": row["month"],
            "accepted": row["accepted"],
            "begun": row["begun"] - row["accepted"],
            "untouched": row["cells"] - row["begun"],
        }
        for row in counted
    ]


def duplicates(selection: Selection) -> Json:
    """Those across cases come first: they may be a mix-up."""
    found = list(_likenesses(selection))
    sets = [[found[index] for index in members] for members in duplicate_sets(found)]
    sets.sort(key=lambda members: (len({each.case for each in members}) == 1, members[0].is_crop, members[0].pk))
    shown = sets[:DUPLICATES_SHOWN]
    described = _described([sample for members in shown for sample in members])
    return {
        "count": len(sets),
        "sets": [
            {
                "exact": len({each.pixel_hash for each in members}) == 1,
                "across_cases": len({each.case for each in members}) > 1,
                "members": [described[each.key] for each in members if each.key in described],
            }
            for members in shown
        ],
    }


def _likenesses(selection: Selection) -> Iterator[Likeness]:
    cells = selection.cells().order_by("pk")
    given = {key: layout_of(labels) for key, labels in _waiting(cells)}
    for key, case, pixel_hash, stored in cells.values_list("pk", "case", "pixel_hash", "karyogram__layout").iterator():
        if (layout := census.layout(stored) if stored else given.get(key)) is not None:
            yield Likeness(False, key, case, pixel_hash, "", layout)
    crops = selection.crops().order_by("pk").values_list("pk", "group__case", "pixel_hash", "label", "file__texture")
    for key, case, pixel_hash, label, texture in crops.iterator():
        yield Likeness(True, key, case, pixel_hash, label, np.frombuffer(texture, "<f4"))


def _described(found: Iterable[Likeness]) -> dict[str, Json]:
    keys: dict[bool, list[int]] = {False: [], True: []}
    for sample in found:
        keys[sample.is_crop].append(sample.pk)
    cells = {
        f"cell:{cell.pk}": {
            "cell": cell.pk,
            "title": f"{cell.case.accession} · cell {cell.number}",
            "picture_url": thumbnail_url(cell),
        }
        for cell in Cell.objects.filter(pk__in=keys[False]).select_related("case")
    }
    return cells | {
        f"crop:{crop.pk}": {"cell": None, "title": f"{crop.label} · {crop_title(crop)}", "picture_url": crop_url(crop)}
        for crop in Crop.objects.filter(pk__in=keys[True]).select_related("group__case")
    }

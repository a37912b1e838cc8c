"""What the charts show of a data set."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.db.models import Count, Q, QuerySet, TextField
from django.db.models.functions import Cast, Left

from annotation.cases.models import Cell
from annotation.datasets.labels import Label
from annotation.datasets.models import ImportedCell
from annotation.datasets.selection import ACCEPTED, WAITING, Review, Selection
from annotation.karyograms import census
from inference.karyotype import LABELS

Json = dict[str, Any]


def class_counts(counts: Counter[str]) -> list[Json]:
    return [{"label": label, "count": counts[label]} for label in LABELS]


def summary(selection: Selection) -> Json:
    cells, crops = selection.cells(), selection.crops()
    owners, counts = census.class_counts(cells, "case")
    classes = Counter(dict(zip(LABELS, counts.sum(axis=0).tolist(), strict=True)))
    loose = Counter(dict(crops.values_list("label").annotate(Count("pk"))))
    waiting = int((~counts.any(axis=1)).sum())
    if waiting:
        classes.update(label["label"] for _, labels in waiting_labels(cells) for label in labels)
    accepted = len(owners) if selection.criteria.review == Review.ACCEPTED else cells.filter(ACCEPTED).count()
    sizes = Counter(owners.tolist())
    cases = sizes.keys() | set(crops.exclude(group__case=None).values_list("group__case", flat=True).distinct())
    return {
        "cells": len(owners),
        "crops": loose.total(),
        "cases": len(cases),
        "chromosomes": classes.total() + loose.total(),
        "waiting": waiting,
        "unread": crops.filter(suggested_label="").count(),
        "unreviewed": len(owners) - accepted + crops.filter(checked=False).count(),
        "classes": class_counts(classes + loose),
        "case_sizes": [{"cells": size, "cases": count} for size, count in sorted(Counter(sizes.values()).items())],
        "progress": _progress(selection),
    }


def waiting_labels(cells: QuerySet[Cell]) -> Iterator[tuple[int, list[Label]]]:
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

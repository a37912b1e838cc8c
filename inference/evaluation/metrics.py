"""From predictions to figures. Shares are fractions, and a figure that the data cannot give is None."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy

from inference.arrays import Bools
from inference.evaluation.predictions import CellRow, Predictions, Row
from inference.karyotype import CLASSES, CONFIDENT

RESAMPLES = 1000
BINS = np.array([0, 0.5, 0.7, 0.9, 0.99, 1])


def metrics(rounds: Sequence[Predictions]) -> dict[str, Any]:
    """Folds are pooled. Precision, recall, F1 and AUC are means over the classes that occur."""
    rows = [row for each in rounds for row in each["rows"]]
    cells = [cell for each in rounds for cell in each["cells"]]
    true, predicted = (np.array([CLASSES.index(row[key]) for row in rows]) for key in ("true", "predicted"))
    probabilities, right = np.array([row["probabilities"] for row in rows]), true == predicted
    confusion = np.zeros((len(CLASSES), len(CLASSES)), int)
    np.add.at(confusion, (true, predicted), 1)
    classes = [_of_class(n, confusion, true == n, probabilities[:, n]) for n in np.unique(true)]
    folds = dict.fromkeys(row["fold"] for row in rows)
    abnormal = [row for row in rows if row["abnormal"]]
    return {
        "chromosomes": len(rows),
        "cases": len({row["case"] for row in rows} - {""}),
        "accuracy": float(right.mean()),
        **{key: _mean([each[key] for each in classes]) for key in ("precision", "recall", "f1", "auc")},
        "classes": classes,
        "confusion": {"labels": list(CLASSES), "counts": confusion.tolist()},
        "folds": {str(fold): _accuracy([row for row in rows if row["fold"] == fold]) for fold in folds},
        "corrections": _corrections(cells),
        "abnormal": {
            "chromosomes": len(abnormal),
            "accuracy": _accuracy(abnormal),
            "corrections": _corrections([cell for cell in cells if cell["abnormal"]]),
        },
        "calibration": _calibration(probabilities[np.arange(len(rows)), predicted], right),
        "intervals": {
            "accuracy": interval(rows, right.tolist()),
            "corrections": interval(cells, [_total(cell) for cell in cells]),
        },
        "variants": {
            title: _mean([row["variants"][title] == row["true"] for row in rows if title in row["variants"]])
            for title in rows[0]["variants"]
        },
    }


def interval(rows: Sequence[Row | CellRow], values: Sequence[float]) -> list[float] | None:
    """The 95% interval of the mean, by resampling cases. An image with no known case is a case of its own."""
    _, case = np.unique([row["case"] or f"\n{row['name']}" for row in rows], return_inverse=True)
    if not len(case) or not case.max():
        return None
    sums, sizes, rng = np.bincount(case, values), np.bincount(case), np.random.default_rng(0)
    draws = (rng.integers(len(sums), size=len(sums)) for _ in range(RESAMPLES))
    return [float(end) for end in np.quantile([sums[draw].sum() / sizes[draw].sum() for draw in draws], [0.025, 0.975])]


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return float(np.mean(known)) if known else None


def _accuracy(rows: Sequence[Row]) -> float | None:
    return _mean([row["true"] == row["predicted"] for row in rows])


def _of_class(n: int, confusion: np.ndarray, members: Bools, scores: np.ndarray) -> dict[str, Any]:
    hits, count, called = int(confusion[n, n]), int(confusion[n].sum()), int(confusion[:, n].sum())
    others = len(members) - count
    return {
        "label": CLASSES[n],
        "count": count,
        "precision": hits / max(called, 1),
        "recall": hits / count,
        "f1": 2 * hits / (count + called),
        "auc": float((scipy.stats.rankdata(scores)[members].mean() - (count + 1) / 2) / others) if others else None,
    }


def _total(cell: CellRow) -> int:
    return cell["missed"] + cell["spurious"] + cell["wrong"]


def _corrections(cells: Sequence[CellRow]) -> dict[str, Any] | None:
    if not cells:
        return None
    return {
        "cells": len(cells),
        "per_cell": _mean([_total(cell) for cell in cells]),
        **{key: _mean([cell[key] for cell in cells]) for key in ("missed", "spurious", "wrong")},
        "needing_none": _mean([_total(cell) == 0 for cell in cells]),
    }


def _calibration(confidence: np.ndarray, right: Bools) -> dict[str, Any]:
    """`error` is the mean gap between confidence and accuracy over the bins, each weighted by its calls."""
    index = np.digitize(confidence, BINS[1:-1])
    bins = [
        {
            "from": float(BINS[n]),
            "to": float(BINS[n + 1]),
            "count": int((index == n).sum()),
            "confidence": float(confidence[index == n].mean()),
            "accuracy": float(right[index == n].mean()),
        }
        for n in np.unique(index)
    ]
    return {
        "error": sum(each["count"] * abs(each["confidence"] - each["accuracy"]) for each in bins) / len(right),
        "confident": float((confidence >= CONFIDENT).mean()),
        "confident_accuracy": _mean(right[confidence >= CONFIDENT].tolist()),
        "bins": bins,
    }

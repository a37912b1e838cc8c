"""Two models side by side, on the same chromosomes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import TypedDict

from inference.evaluation.constructed import constructed
from inference.evaluation.predictions import Predictions, Row

TRISOMIES, MONOSOMIES, CORRECTIONS = "Constructed trisomies found", "Constructed monosomies found", "Corrections a cell"


class Line(TypedDict):
    measure: str
    count: int
    """The chromosomes or cells that it was taken on."""
    share: bool
    """Whether the figures are fractions, of which more is better. Otherwise they count mistakes."""
    candidate: float
    live: float
    worse: bool


def compare(candidate: Predictions, live: Predictions, cell_of: Mapping[str, str]) -> list[Line]:
    """`cell_of` names each example's cell, if known. A measure that the data cannot give is left out."""
    new, old, lines = _scores(candidate, cell_of), _scores(live, cell_of), []
    for measure in filter(new.get, new):
        share, ours, theirs = measure != CORRECTIONS, fmean(new[measure]), fmean(old[measure])
        worse = ours < theirs if share else ours > theirs
        lines.append(
            Line(measure=measure, count=len(new[measure]), share=share, candidate=ours, live=theirs, worse=worse)
        )
    return lines


def _scores(predictions: Predictions, cell_of: Mapping[str, str]) -> dict[str, Sequence[float]]:
    cells: defaultdict[str, list[Row]] = defaultdict(list)
    for row in predictions["rows"]:
        cells[cell_of[row["name"]]].append(row)
    made = constructed([rows for cell, rows in cells.items() if cell])
    right = [(row["true"] == row["predicted"], row["abnormal"]) for row in predictions["rows"]]
    return {
        "Accuracy": [hit for hit, _ in right],
        "Accuracy in abnormal cells": [hit for hit, abnormal in right if abnormal],
        CORRECTIONS: [cell["missed"] + cell["spurious"] + cell["wrong"] for cell in predictions["cells"]],
        TRISOMIES: made["trisomies"],
        MONOSOMIES: made["monosomies"],
    }

"""Trisomies and monosomies made from normal cells, to see whether a model's expectation of pairs hides them.

Real ones are too rare in a lab's data to compare models on. The networks read each chromosome once; a cell is then
decided anew, as an analysis decides it, with one reading left out or one from another cell added.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from inference.classification.assignment import likeliest_classes
from inference.evaluation.predictions import Row
from inference.karyotype import CLASSES

MOST = 5000
"""Of each kind."""
NORMAL = [sorted([*CLASSES[:22], *CLASSES[:22], *sex]) for sex in ("XX", "XY")]


class Outcomes(TypedDict):
    """For each constructed cell, whether the class concerned was given its true number of copies."""

    trisomies: list[bool]
    monosomies: list[bool]


def constructed(cells: Sequence[Sequence[Row]]) -> Outcomes:
    """The draw depends on the true classes alone, so that two models meet the same cells."""
    normal = [rows for rows in cells if not rows[0]["abnormal"] and sorted(row["true"] for row in rows) in NORMAL]
    copies: defaultdict[str, list[tuple[int, Row]]] = defaultdict(list)
    for number, rows in enumerate(normal):
        for row in rows:
            copies[row["true"]].append((number, row))
    places = [(number, label) for label, found in copies.items() for number in sorted({each for each, _ in found})]
    rng, outcomes = np.random.default_rng(0), Outcomes(trisomies=[], monosomies=[])
    for number, label in (places[index] for index in rng.permutation(len(places))[:MOST]):
        rows, own = normal[number], [row for each, row in copies[label] if each == number]
        donors = [row for each, row in copies[label] if each != number] or own
        gained, lost = donors[rng.integers(len(donors))], own[rng.integers(len(own))]
        outcomes["trisomies"].append(_copies([*rows, gained], label) == len(own) + 1)
        outcomes["monosomies"].append(_copies([row for row in rows if row is not lost], label) == len(own) - 1)
    return outcomes


def _copies(rows: Sequence[Row], label: str) -> int:
    classes = likeliest_classes(np.array([row["probabilities"] for row in rows], np.float32))
    return int(np.count_nonzero(classes == CLASSES.index(label)))

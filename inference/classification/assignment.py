"""Classes for a whole cell. Pairs are expected, never forced: a copy too many costs a little, one too few nothing."""

from collections.abc import Mapping

import numpy as np
import scipy
from scipy.special import expit

from inference.arrays import Floats, Indices
from inference.karyotype import CLASSES

NO_CLASS = len(CLASSES)
EXTRA_COPY = 2.5
"""In nats. Bands that favour a class 12 to 1 outweigh the prior; more would start to hide trisomies."""
FORBIDDEN = 1e3


def assign(probabilities: Floats, fixed: Mapping[int, int]) -> tuple[Indices, Floats]:
    """The likeliest column for each row, and how sure that is beside the best reading of the cell without it.

    The columns are `CLASSES`, then `NO_CLASS`. `fixed` gives the columns of rows that a person has decided.
    """
    costs, complements = _costs(probabilities), _complements(len(probabilities))
    for row, column in fixed.items():
        costs[row] = FORBIDDEN
        costs[row, column] = 0
    best, columns = _cheapest(costs, complements)
    margins = np.empty(len(costs))
    for row, column in enumerate(columns):
        without = costs.copy()
        without[row, column] += FORBIDDEN
        margins[row] = _cheapest(without, complements)[0] - best
    return columns, expit(margins).astype(np.float32)


def likeliest_classes(probabilities: Floats) -> Indices:
    """What `assign` gives for one cell's probabilities of the 24 classes, where each row must take one."""
    costs = np.pad(_costs(probabilities), ((0, 0), (0, 1)), constant_values=FORBIDDEN)
    return _cheapest(costs, _complements(len(costs)))[1]


def _costs(probabilities: Floats) -> np.ndarray:
    return np.asarray(-np.log(np.maximum(probabilities, 1e-9), dtype=np.float64))


def _complements(count: int) -> list[Indices]:
    """The classes of a normal cell of each sex, with as many sets as fit this count."""
    ploidy = max(round(count / 23), 2)
    return [np.repeat(np.arange(NO_CLASS), [ploidy] * 22 + [ploidy - y, y]) for y in range(ploidy // 2 + 1)]


def _cheapest(costs: np.ndarray, complements: list[Indices]) -> tuple[float, Indices]:
    """Each row takes one of a complement's places, or stands outside it as an extra copy or as no class."""
    outside = costs + np.append(np.full(NO_CLASS, EXTRA_COPY), 0)
    results = []
    for places in complements:
        saving = np.minimum(costs[:, places] - outside.min(axis=1, keepdims=True), 0)
        rows, taken = scipy.optimize.linear_sum_assignment(saving)
        inside = saving[rows, taken] < 0
        columns = outside.argmin(axis=1)
        columns[rows[inside]] = places[taken[inside]]
        results.append((float(outside.min(axis=1).sum() + saving[rows, taken].sum()), columns))
    return min(results, key=lambda result: result[0])

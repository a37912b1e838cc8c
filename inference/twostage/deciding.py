"""From the six answers to one class."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from inference.arrays import Floats, Indices
from inference.karyotype import CLASSES

Groups = tuple[tuple[int, ...], ...]
Stages = list[Floats]
"""Each group's (chromosome, outside or inside), then each group's (chromosome, class of the group)."""

ELSEWHERE = -1
AUTOSOMES = CLASSES.index("X")


def targets(labels: Indices, groups: Groups) -> Indices:
    """What each of the six should answer, (classifier, chromosome). A class network ignores rows from `ELSEWHERE`."""
    places = np.array([[group.index(n) if n in group else ELSEWHERE for n in range(len(CLASSES))] for group in groups])
    return np.concatenate([places != ELSEWHERE, places])[:, labels]


def decided(stages: Stages, groups: Groups) -> Indices:
    """The group of the highest membership, then the likeliest class in it."""
    named = [np.take(group, each.argmax(axis=1)) for group, each in zip(groups, stages[len(groups) :], strict=True)]
    return np.asarray(np.choose(_memberships(stages, groups).argmax(axis=0), named), int)


def probabilities(stages: Stages, groups: Groups) -> Floats:
    """Of the 24 classes: that of the group, times that of the class within it."""
    memberships = _memberships(stages, groups) + np.float32(1e-9)
    result = np.zeros((memberships.shape[1], len(CLASSES)), np.float32)
    for group, share, within in zip(groups, memberships / memberships.sum(axis=0), stages[len(groups) :], strict=True):
        result[:, group] = share[:, None] * within
    return result


def _memberships(stages: Stages, groups: Groups) -> Floats:
    return np.array([each[:, 1] for each in stages[: len(groups)]])


def reassigned(classes: Indices, chances: Floats) -> Indices:
    """One cell's classes once the least likely of each surplus have moved to classes that lack a chromosome.

    It forces pairs, and so would hide a trisomy beside a monosomy: it is for evaluation only.
    """
    costs = -np.log(np.maximum(chances, 1e-9), dtype=np.float64)
    options = [_filled(classes, costs, np.array([2] * AUTOSOMES + sex)) for sex in ([2, 0], [1, 1])]
    return min(options, key=lambda option: option[0])[1]


def _filled(classes: Indices, costs: np.ndarray, wanted: Indices) -> tuple[float, Indices]:
    result, surplus = classes.copy(), []
    for column, count in enumerate(wanted):
        rows = np.flatnonzero(classes == column)
        surplus += list(rows[np.argsort(costs[rows, column], kind="stable")][count:])
    free = np.repeat(np.arange(len(wanted)), np.maximum(wanted - np.bincount(classes, minlength=len(wanted)), 0))
    movers = np.array(surplus, int)
    rows, taken = linear_sum_assignment(costs[np.ix_(movers, free)] - costs[movers, classes[movers], None])
    result[movers[rows]] = free[taken]
    return float(costs[np.arange(len(result)), result].sum()), result

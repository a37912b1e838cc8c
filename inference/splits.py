"""Seeded splits that keep related samples together.

Samples that share a key, such as a patient or an image, form a group, and a group is never divided. Groups are dealt
out stratum by stratum, in a seeded order, each to the side that is furthest behind its share.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import scipy

from inference.errors import InputError

TRAIN, VALIDATION, TEST = SIDES = ("train", "validation", "test")

Bin = TypeVar("Bin", str, int)


@dataclass(frozen=True, slots=True)
class Unit:
    """A cell, or a single chromosome."""

    name: str
    """With the seed, it decides the draw; the order of the units does not."""
    keys: Collection[Hashable] = ()
    stratum: str = ""
    """What to balance, such as sex and abnormality, or class."""
    weight: int = 1
    past: Collection[str] = ()
    """The sides on which it, or its patient, stood in earlier splits."""
    single: bool = False
    """One chromosome, drawn apart from the cells, so that such crops cannot leave a side without a cell."""


@dataclass(frozen=True)
class Plan:
    seed: int = 0
    validation: float = 0.1
    test: float = 0.1
    folds: int = 5
    """Folds divide all that is not on the test side."""

    def __post_init__(self) -> None:
        if min(self.validation, self.test) < 0 or self.validation + self.test >= 1:
            raise InputError("The validation and test shares must leave something to train on.")
        if self.folds < 2:
            raise InputError("There must be at least two folds.")


@dataclass(frozen=True, slots=True)
class Place:
    side: str
    fold: int | None
    """From 1; None on the test side."""


@dataclass(frozen=True)
class Split:
    places: dict[int, Place]
    """By the index of the unit."""
    left_out: list[list[int]]
    """The groups that hold both former test units and former training units."""


@dataclass(frozen=True, eq=False)
class _Group:
    members: list[int]
    weight: int
    stratum: str
    tested: bool
    trained: bool
    single: bool
    draw: bytes


def split(units: Sequence[Unit], plan: Plan) -> Split:
    """What has been on the test side stays there, and what has been on another stays off it."""
    found = [_group(members, units, plan.seed) for members in groups(units)]
    kept = [group for group in found if not (group.tested and group.trained)]
    shares = {TRAIN: 1 - plan.validation - plan.test, VALIDATION: plan.validation, TEST: plan.test}
    open_sides = [side for side in SIDES if shares[side] > 0]
    other_sides = [side for side in open_sides if side != TEST]
    sides = _deal(
        {each: [TEST] if each.tested else other_sides if each.trained else open_sides for each in kept}, shares
    )
    numbers = list(range(1, plan.folds + 1))
    folds = _deal({each: numbers for each in kept if sides[each] != TEST}, dict.fromkeys(numbers, 1 / plan.folds))
    places = {index: Place(sides[group], folds.get(group)) for group in kept for index in group.members}
    return Split(places, [group.members for group in found if group not in sides])


def groups(units: Sequence[Unit]) -> list[list[int]]:
    """The indexes of units that are linked by a chain of shared keys."""
    linked = scipy.cluster.hierarchy.DisjointSet(range(len(units)))
    first: dict[Hashable, int] = {}
    for index, unit in enumerate(units):
        for key in unit.keys:
            linked.merge(index, first.setdefault(key, index))
    return [sorted(members) for members in linked.subsets()]


def _group(members: list[int], units: Sequence[Unit], seed: int) -> _Group:
    strata: Counter[str] = Counter()
    for index in members:
        strata[units[index].stratum] += units[index].weight
    past = {side for index in members for side in units[index].past}
    draw = hashlib.sha256(f"{seed} {min(units[index].name for index in members)}".encode()).digest()
    stratum = max(sorted(strata), key=strata.__getitem__)
    single = all(units[index].single for index in members)
    return _Group(members, strata.total(), stratum, TEST in past, bool(past - {TEST}), single, draw)


def _deal(choices: Mapping[_Group, Sequence[Bin]], shares: Mapping[Bin, float]) -> dict[_Group, Bin]:
    lots = ({group: bins for group, bins in choices.items() if group.single == single} for single in (False, True))
    return {group: name for lot in lots for group, name in _deal_lot(lot, shares).items()}


def _deal_lot(choices: Mapping[_Group, Sequence[Bin]], shares: Mapping[Bin, float]) -> dict[_Group, Bin]:
    """What one stratum leaves owing carries over to the next, so that many small strata still fill a small side."""
    held: dict[Bin, list[_Group]] = defaultdict(list)
    owed = dict.fromkeys(shares, 0.0)
    for group in sorted(choices, key=lambda group: (group.stratum, len(choices[group]), group.draw)):
        for name, share in shares.items():
            owed[name] += share * group.weight
        chosen = max(choices[group], key=owed.__getitem__)
        owed[chosen] -= group.weight
        held[chosen].append(group)
    for empty in [name for name in shares if not held[name]]:
        spare = [(g, others) for others in held.values() if len(others) > 1 for g in others if empty in choices[g]]
        if spare:
            group, others = min(spare, key=lambda pair: (pair[0].weight, pair[0].draw))
            others.remove(group)
            held[empty].append(group)
    return {group: name for name, members in held.items() for group in members}

"""Writes a result from the clones that were found in the cells."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_

from annotation.iscn.changes import check_change
from annotation.iscn.checker import check
from annotation.iscn.contents import Contents, letters, nearest_ploidy, spelled_out, taken_sex_chromosomes
from annotation.iscn.model import (
    ONE,
    SEX_CHROMOSOMES,
    Change,
    Clone,
    Count,
    Numerical,
    Range,
    Reference,
    Result,
    Sex,
    Structural,
    Unidentified,
)
from annotation.iscn.order import in_order
from annotation.iscn.parser import ParseError, parse_change
from annotation.iscn.reader import MAX_LENGTH
from annotation.iscn.source import Source
from inference.errors import InputError

_LEAST_COMPOSITE = 3


@dataclass(frozen=True)
class Observed:
    """A clone as a tally finds it."""

    sex: str
    """The sex chromosomes before any of the changes: `XY` also for cells that have lost the Y."""
    changes: Sequence[str]
    """Each in ISCN, in any order, such as `-7` or `del(20)(q11.2q13.1)`. Repeat one for each copy."""
    cells: int
    ploidy: int = 2
    count: int | None = None
    """The number of chromosomes counted. If it is given, the changes must account for it."""


@dataclass(frozen=True, eq=False)
class Group:
    """All observed cells that have the same chromosomes."""

    changes: Counter[Change]
    contents: Contents
    cells: int

    @property
    def acquired(self) -> bool:
        return any(not change.origin for change in self.changes)

    def descends_from(self, stem: "Group") -> bool:
        alike = (self.contents.sex, self.contents.ploidy) == (stem.contents.sex, stem.contents.ploidy)
        return alike and stem.acquired and stem.changes <= self.changes


def draft(clones: Sequence[Observed], *, tumour: bool) -> str:
    """The result for a tumour, with idem and composites, or a constitutional one, with mos for several lines."""
    groups = grouped(clones)
    text = str(_tumour_result(groups) if tumour else _constitutional_result(groups))
    if faults := [problem for problem in check(text).problems if problem.verdict == "invalid"]:
        raise InputError(f"The clones give {text}, which is not valid. {faults[0].cause} {faults[0].fix}")
    return text


def karyotype_of(clone: Observed, *, tumour: bool) -> str:
    """One clone or cell in full, without a number of cells."""
    return str(replace(in_full(grouped([clone])[0], tumour=tumour), cells=None))


def listed_order(clones: Sequence[Observed], *, tumour: bool) -> list[int]:
    """The clones' indices, in the order in which the draft lists them."""
    if not clones:
        return []
    groups = grouped(clones)
    listed = _tumour_order(groups) if tumour else _constitutional_order(groups)
    places = [group.contents.chromosomes() for group in listed]
    own = [places.index(grouped([clone])[0].contents.chromosomes()) for clone in clones]
    return sorted(range(len(clones)), key=own.__getitem__)


def grouped(clones: Sequence[Observed]) -> list[Group]:
    if not clones:
        raise InputError("There are no checked cells yet. Check some first.")
    parsed = [[read_change(text) for text in clone.changes] for clone in clones]
    rearrangements = [change for changes in parsed for change in changes if isinstance(change, Structural)]
    groups: dict[object, Group] = {}
    for clone, changes in zip(clones, parsed, strict=True):
        group = _group(clone, [spelled_out(change, rearrangements) for change in changes])
        key = frozenset(group.contents.chromosomes().items())
        same = groups.get(key)
        groups[key] = replace(same, cells=same.cells + group.cells) if same else group
    return list(groups.values())


def _group(clone: Observed, parsed: list[Change]) -> Group:
    sex = "".join(sorted(clone.sex.upper()))
    if not re.fullmatch("[XY]+", sex):
        raise InputError(f"The sex chromosomes are X and Y, not {clone.sex!r}.")
    if clone.cells < 1:
        raise InputError("A clone has at least one cell.")
    changes: Counter[Change] = Counter()
    contents = Contents.before_changes(sex, clone.ploidy)
    for change in parsed:
        contents.apply(change)
        changes.update(_single_copies(change))
    if lacking := [name for name in SEX_CHROMOSOMES if contents.normal[name] < 0]:
        raise InputError(f"Cells that started as {sex} have too few {lacking[0]} for {', '.join(clone.changes)}.")
    if clone.count is not None and not contents.count.overlaps(Range.of(clone.count)):
        listed = ",".join((sex, *clone.changes))
        raise InputError(f"{clone.count} chromosomes were counted, but {listed} makes {contents.count}.")
    return Group(changes, contents, clone.cells)


def read_change(text: str) -> Change:
    """One change as typed, which may leave out breakpoints that are given elsewhere."""
    try:
        change = parse_change(Source.of(text[:MAX_LENGTH]).text)
    except ParseError:
        raise InputError(f"Karyo cannot read the change {text!r}. Correct it, or write the result yourself.") from None
    if isinstance(change, Unidentified) and change.symbol != "dmin" and not change.sign:
        change = replace(change, sign="+")
    for problem in check_change(change, lambda _: True):
        if problem.verdict == "invalid":
            raise InputError(f"{text}: {problem.cause} {problem.fix}")
    return change


def _single_copies(change: Change) -> dict[Change, int]:
    if change.copies.low != change.copies.high or (isinstance(change, Unidentified) and change.symbol == "dmin"):
        return {change: 1}
    single = replace(change, amount=ONE) if isinstance(change, Unidentified) else change
    return {replace(single, times=ONE): change.copies.low}


def _written(changes: Counter[Change]) -> tuple[Change, ...]:
    listed: list[Change] = []
    for change, copies in changes.items():
        if isinstance(change, Numerical) or change.copies != ONE:
            listed += [change] * copies
        elif isinstance(change, Unidentified) and not change.label:
            listed.append(replace(change, amount=Range.of(copies)))
        else:
            listed.append(replace(change, times=Range.of(copies)))
    # Among equals: what is constitutional, then what replaces a normal chromosome, then by breakpoints.
    return in_order(sorted(listed, key=lambda change: (not change.origin, bool(change.sign), str(change))))


def in_full(group: Group, *, tumour: bool) -> Clone:
    contents, changes = group.contents, group.changes
    if not tumour:
        # A constitutional gain or loss of a sex chromosome shows in the sex chromosomes alone.
        sex = Sex(letters(contents.normal))
        changes = Counter({change: copies for change, copies in changes.items() if not _of_sex_chromosome(change)})
    elif contents.ploidy == 2 and contents.sex not in ("XX", "XY"):
        sex = Sex(contents.sex, "c")
    else:
        sex = Sex(letters(Counter(contents.sex) - taken_sex_chromosomes(list(changes.elements()))))
    usual = nearest_ploidy(contents.count.low) == contents.ploidy
    count = Count(contents.count, None if usual else contents.ploidy)
    return Clone(count, sex if sex.chromosomes else None, _written(changes), cells=group.cells)


def _of_sex_chromosome(change: Change) -> bool:
    return isinstance(change, Numerical) and change.chromosome in SEX_CHROMOSOMES


def _constitutional_order(groups: list[Group]) -> list[Group]:
    def rank(group: Group) -> tuple[bool, int, bool, str]:
        clone = in_full(group, tumour=False)
        return clone.normal, -group.cells, bool(clone.changes), str(clone.base)

    return sorted(groups, key=rank)


def _constitutional_result(groups: list[Group]) -> Result:
    clones = [in_full(group, tumour=False) for group in _constitutional_order(groups)]
    if len(clones) == 1:
        return Result((replace(clones[0], cells=None),))
    # XX beside XY may be a chimera or the mother's cells, which banding cannot tell.
    one_zygote = not {"XX", "XY"} <= {group.contents.sex for group in groups}
    return Result(tuple(clones), "mos" if one_zygote else "")


def _tumour_parts(groups: list[Group]) -> tuple[list[list[Group]], list[Group], list[Group]]:
    """The families of clones, the cells of a composite, and the cells with nothing acquired."""
    varied = _varied(groups)
    others = [group for group in groups if not group.acquired]
    others.sort(key=lambda group: (in_full(group, tumour=True).normal, -group.cells))
    return _families(group for group in groups if group.acquired and group not in varied), varied, others


def _tumour_order(groups: list[Group]) -> list[Group]:
    families, varied, others = _tumour_parts(groups)
    return [*(group for family in families for group in family), *varied, *others]


def _tumour_result(groups: list[Group]) -> Result:
    clones: list[Clone] = []
    families, varied, others = _tumour_parts(groups)
    for index, (stem, *sidelines) in enumerate(families):
        clones.append(in_full(stem, tumour=True))
        for group in sidelines:
            clone = in_full(group, tumour=True)
            if index == 0:  # idem can only mean the first clone
                clone = replace(clone, base=Reference("idem"), changes=_written(group.changes - stem.changes))
            clones.append(clone)
    if varied:
        clones.append(_composite(varied))
    return Result((*clones, *(in_full(group, tumour=True) for group in others)))


def _varied(groups: list[Group]) -> list[Group]:
    """The cells that a composite sums up: several that share changes, with no two alike."""
    lone = [group for group in groups if group.acquired and group.cells == 1]
    related = [one for one in lone if any(one.changes & other.changes for other in lone if other is not one)]
    alike = len({(group.contents.sex, group.contents.ploidy) for group in related}) == 1
    changes = {change for group in related for change in group.changes}
    opposed = any(change.sign == "+" and replace(change, sign="-") in changes for change in changes)
    return related if len(related) >= _LEAST_COMPOSITE and alike and not opposed else []


def _composite(groups: list[Group]) -> Clone:
    changes: Counter[Change] = reduce(or_, (group.changes for group in groups))
    clone = in_full(Group(changes, groups[0].contents, len(groups)), tumour=True)
    counts = [group.contents.count for group in groups]
    number = Range(min(count.low for count in counts), max(count.high for count in counts))
    return replace(clone, count=replace(clone.count, number=number), composite=True)


def _families(groups: Iterable[Group]) -> list[list[Group]]:
    """Each stemline with its sidelines, simplest first. Families come before lone clones, and larger ones first."""
    families: list[list[Group]] = []
    for group in sorted(groups, key=lambda group: (group.changes.total(), -group.cells)):
        family = next((family for family in families if group.descends_from(family[0])), None)
        if family:
            family.append(group)
        else:
            families.append([group])
    return sorted(families, key=lambda family: (len(family) == 1, -sum(group.cells for group in family)))

"""The order of a clone's changes, and of a result's clones."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from annotation.iscn.model import CHROMOSOMES, Change, Clone, Numerical, Result, Sex, Structural, certain
from annotation.iscn.problems import Problem, invalid, rewrite

_LAST = ("der", "r", "mar", "dmin")
"""What has no known centromere follows all chromosomes, in this order."""

Rank = tuple[int, str]


def in_order(changes: Iterable[Change]) -> tuple[Change, ...]:
    return tuple(sorted(changes, key=lambda change: _ranks(change)[0]))


def _place(name: str, symbol: str = "") -> int:
    if name in CHROMOSOMES:
        return CHROMOSOMES.index(name)
    return len(CHROMOSOMES) + (_LAST.index(symbol) if symbol in _LAST else 0)


def _ranks(change: Change) -> list[Rank]:
    """The places where a change may stand, the usual one first."""
    if isinstance(change, Numerical):
        return [(_place(certain(change.chromosome)), "")]
    if not isinstance(change, Structural):
        return [(_place("", symbol), "") for symbol in (change.symbol, *_LAST * (change.sign == "-"))]
    head = change.head
    places = [_place(name, head.symbol) for name in head.names]
    symbol = head.symbol if min(places) < len(CHROMOSOMES) else ""
    ranks = [(min(places), symbol)]
    if places[0] != min(places):
        ranks.insert(0 if head.symbol == "ins" else 1, (places[0], symbol))
    if change.sign == "-" or change.origin:
        ranks.append((places[0], ""))
    if change.sign == "+" and head.symbol == "der" and [term.symbol for term in change.terms[1:]] == ["t"]:
        # An extra copy of one of a translocation's derivatives is commonly written after that translocation.
        ranks.append((places[0], "t"))
    return ranks


def check_order(result: Result, *, whole: bool) -> Iterator[Problem]:
    for clone in result.all_clones:
        if isinstance(sex := clone.base, Sex) and "YX" in sex.chromosomes:
            yield rewrite(sex.span, "X comes before Y.", replace(sex, chromosomes="".join(sorted(sex.chromosomes))))
        if not clone.unread:
            yield from _check_changes(clone)
    if whole and result.prefix != "chi":
        for side in result.sides:
            yield from _check_clones(side, mosaic=result.prefix == "mos")


def _check_changes(clone: Clone) -> Iterator[Problem]:
    reached: Rank = (0, "")
    for index, change in enumerate(clone.changes):
        ranks = _ranks(change)
        if max(ranks) >= reached:
            reached = min(rank for rank in ranks if rank >= reached)
            continue
        place, symbol = ranks[0]
        if place >= len(CHROMOSOMES) or reached[0] >= len(CHROMOSOMES):
            rule = "unidentified chromosomes come last, as der(?), r, mar, dmin"
        elif place < reached[0]:
            rule = "changes are listed by chromosome, X and Y first"
        elif symbol:
            rule = "rearrangements of one chromosome are listed alphabetically"
        else:
            rule = "a chromosome's gain or loss comes before its rearrangements"
        span = clone.changes[0].span[0], clone.changes[-1].span[1]
        cause = f"{change} belongs before {clone.changes[index - 1]}: {rule}."
        yield rewrite(span, cause, ",".join(map(str, in_order(clone.changes))))
        return


def _check_clones(clones: tuple[Clone, ...], *, mosaic: bool) -> Iterator[Problem]:
    normal = [clone for clone in clones if clone.normal]
    abnormal = [clone for clone in clones if not clone.normal]
    if not abnormal:
        return
    span = clones[0].span[0], clones[-1].span[1]
    sizes = [clone.cells for clone in abnormal if clone.cells]
    if list(clones) != abnormal + normal:
        yield rewrite(span, "The normal clone comes last.", "/".join(map(str, abnormal + normal)))
    elif mosaic and sizes != sorted(sizes, reverse=True):
        yield invalid(span, "The abnormal lines of a mosaic are listed by size.", "Put the largest first.")

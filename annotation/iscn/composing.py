"""Writes a rearrangement from breakpoints picked on the ideogram, in any order."""

from collections.abc import Sequence

from annotation.iscn.changes import check_change
from annotation.iscn.drafting import read_change
from annotation.iscn.model import CHROMOSOMES, Structural, Term
from inference.bands import span
from inference.errors import InputError

PICKABLE = ("del", "dup", "inv", "t", "add", "i", "idic", "dic", "rob", "r", "ins", "trp")
_ONE_EACH = ("t", "dic", "rob")
_WHOLE_ARMS = ("i", "rob")


def compose(symbol: str, points: Sequence[tuple[str, str]]) -> str:
    """Each point is a chromosome and a band. An insertion's first point is its place, and the rest are its segment."""
    if symbol in _WHOLE_ARMS:
        points = [(name, f"{band[0]}10") for name, band in points]
    if symbol != "ins" and len(points) == 2:
        points = sorted(points, key=lambda point: (CHROMOSOMES.index(point[0]), span(*point) or (0, 0)))
    groups: list[tuple[str, tuple[str, ...]]] = []
    for name, band in points:
        if groups and groups[-1][0] == name and symbol not in _ONE_EACH:
            groups[-1] = name, (*groups[-1][1], band)
        else:
            groups.append((name, (band,)))
    if len(groups) > 1 and symbol not in (*_ONE_EACH, "ins"):
        raise InputError(f"The breakpoints of {symbol} lie on one chromosome.")
    change = Structural((Term(symbol, tuple(name for name, _ in groups), tuple(bands for _, bands in groups)),))
    for problem in check_change(change, lambda _: False):
        if problem.verdict == "invalid":
            if problem.replacement is None:
                raise InputError(problem.cause)
            return str(read_change(problem.replacement))
    return str(change)

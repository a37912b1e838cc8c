"""Checks each change by itself: its chromosomes, its sign, and what its symbols take."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product

from annotation.iscn.breakpoints import CENTROMERIC, check_bands
from annotation.iscn.model import (
    CHROMOSOMES,
    ONE,
    UNKNOWN,
    Change,
    Numerical,
    Result,
    Span,
    Structural,
    Term,
    Unidentified,
    certain,
)
from annotation.iscn.problems import Problem, invalid, rewrite, unchecked
from annotation.iscn.symbols import FUSED, SYMBOLS, well_formed

_ACROCENTRIC = {"13", "14", "15", "21", "22", UNKNOWN}
_MAX_LISTED = 4
"""Above this, as in `+2x8`, the two numbers are more likely the other way round."""


Described = Callable[[Term], bool]
"""Whether the result says elsewhere what a term without breakpoints leaves out."""


def check_changes(result: Result, *, whole: bool) -> Iterator[Problem]:
    """`whole` is false if part of the result was not read; it may hold the breakpoints that others leave out."""
    given = {term.short for change in result.rearrangements for term in change.terms if term.breakpoints}
    given |= {change.head.short for change in result.rearrangements if len(change.terms) > 1}
    for clone in result.all_clones:
        for change in clone.changes:
            yield from check_change(change, lambda term: term.short in given or not whole)


def check_change(change: Change, described: Described) -> Iterator[Problem]:
    yield from _check_copies(change)
    match change:
        case Numerical():
            yield from _check_names(change.span, (certain(change.chromosome),))
        case Unidentified():
            yield from _check_sign(change)
        case Structural():
            yield from _check_chain(change)
            for term in change.terms:
                yield from _check_term(term, described)


def _check_copies(change: Change) -> Iterator[Problem]:
    copies = change.copies
    if copies.low > copies.high or copies.high == 0:
        yield invalid(change.span, f"There cannot be {copies} copies.", "Give a number from 1, or a rising range.")
    elif isinstance(change, Numerical) and copies != ONE:
        cause = "A normal chromosome is listed once for each copy; x is for abnormal ones."
        single = str(replace(change, times=ONE))
        if copies.low == copies.high <= _MAX_LISTED:
            yield rewrite(change.span, cause, ",".join([single] * copies.low))
        else:
            yield invalid(change.span, cause, f"Repeat {single}.")


def _check_names(span: Span, names: tuple[str, ...]) -> Iterator[Problem]:
    for name in dict.fromkeys(names):
        if name not in (*CHROMOSOMES, UNKNOWN):
            yield invalid(span, f"There is no chromosome {name}.", "Write a number from 1 to 22, X or Y.")


def _check_sign(change: Unidentified) -> Iterator[Problem]:
    if change.symbol == "dmin" and change.sign == "+":
        yield rewrite(change.span, "Double minutes are not counted, so they take no +.", replace(change, sign=""))
    elif change.symbol != "dmin" and not change.sign:
        yield rewrite(change.span, "A marker or an unidentified ring takes a +.", replace(change, sign="+"))


def _check_chain(change: Structural) -> Iterator[Problem]:
    head, *rest = change.terms
    if not rest:
        return
    if head.symbol in (*FUSED, "r") or any(term.symbol in FUSED for term in rest):
        yield unchecked(change.span, "Karyo does not know this way to describe a derivative chromosome.")
    elif not well_formed(change):
        fix = f"Put a comma between separate changes, or one der({head.names[0]}) before those of one chromosome."
        yield invalid(change.span, "Rearrangements run together without a comma only within one der.", fix)
    else:
        reached = set(head.names)
        while more := {name for term in rest if reached.intersection(term.names) for name in term.names} - reached:
            reached |= more
        for term in rest:
            if UNKNOWN not in (*reached, *term.names) and reached.isdisjoint(term.names):
                cause = f"{term.short} involves no chromosome of {head.short}."
                yield invalid(term.span, cause, "Correct the number, or put a comma before it.")


def _check_term(term: Term, described: Described) -> Iterator[Problem]:
    yield from _check_names(term.span, term.names)
    if term.symbol == "rob" and not _ACROCENTRIC.issuperset(term.names):
        cause = "A Robertsonian translocation joins two of chromosomes 13, 14, 15, 21 and 22."
        yield rewrite(term.span, cause, replace(term, symbol="der"))
    if not term.breakpoints:
        yield from _check_without_breakpoints(term, described)
    elif len(term.breakpoints) != len(term.names) or not _fits(term):
        yield _misshapen(term)
        return
    else:
        yield from check_bands(term)
        yield from _check_whole_arms(term)
    yield from _check_chromosome_order(term)


def _check_without_breakpoints(term: Term, described: Described) -> Iterator[Problem]:
    if described(term) or term.symbol == "r" or set(term.names) == {UNKNOWN}:
        return
    if term.symbol == "der" or term.doubtful:
        yield unchecked(term.span, f"Nothing says how {term.short} arose.", "Add what is known of it.")
    else:
        fix = f"Add them as in {SYMBOLS[term.symbol].example}, with ? for what is not known."
        yield invalid(term.span, f"The breakpoints of {term.short} are not given anywhere in the result.", fix)


def _fits(term: Term) -> bool:
    """A lone breakpoint with a question mark, as in `dup(1)(q?)`, may stand for several."""
    options = ["123" if len(group) == 1 and _vague(group[0]) else [str(len(group))] for group in term.breakpoints]
    if len(options) > 3:
        return term.symbol in ("t", "ins", "r") and all(len(group) <= 2 for group in term.breakpoints)
    return any(SYMBOLS[term.symbol].allows("".join(breaks)) for breaks in product(*options))


def _vague(band: str) -> bool:
    return band.endswith("?") or not band[-1].isdigit()


def _misshapen(term: Term) -> Problem:
    symbol = SYMBOLS[term.symbol]
    bands = tuple(band for group in term.breakpoints for band in group)
    if len(term.names) == 1 and _fits(joined := replace(term, breakpoints=(bands,))):
        return rewrite(term.span, "No semicolon stands between breakpoints on one chromosome.", joined)
    if len(term.names) == len(bands) and _fits(split := replace(term, breakpoints=tuple(zip(bands)))):
        return rewrite(term.span, "A semicolon separates the breakpoints of different chromosomes.", split)
    if any(len(group) > 1 and group[-1] == UNKNOWN for group in term.breakpoints):
        return invalid(term.span, "A question mark stands before what is in doubt.", "Move it, as in ?q31 or q3?1.")
    return invalid(term.span, f"{term.symbol} takes {symbol.takes}.", f"Follow the form of {symbol.example}.")


def _check_whole_arms(term: Term) -> Iterator[Problem]:
    if term.symbol not in ("der", "i", "ider", "rob"):
        return
    if any(not _vague(band) and band.replace("?", "") not in CENTROMERIC for (band,) in term.breakpoints):
        other = "dic" if len(term.names) > 1 else "idic"
        fix = f"Write p10 or q10, or use {other} if there are two centromeres."
        yield invalid(term.span, f"{term.short} is made of whole arms, so it breaks at the centromere.", fix)


def _check_chromosome_order(term: Term) -> Iterator[Problem]:
    ordered = term.symbol == "t" or (term.symbol in ("der", "dic", "rob") and len(term.names) == 2)
    if not ordered or not set(term.names).issubset(CHROMOSOMES):
        return
    # Each chromosome of a longer exchange gives to the next, so rotating the list keeps its meaning.
    first = term.names.index(min(term.names, key=CHROMOSOMES.index))
    if first:
        rotated = replace(
            term,
            chromosomes=term.chromosomes[first:] + term.chromosomes[:first],
            breakpoints=term.breakpoints[first:] + term.breakpoints[:first],
        )
        yield rewrite(term.span, "The sex chromosome, or else the lowest number, comes first.", rotated)

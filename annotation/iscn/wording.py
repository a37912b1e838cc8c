"""Explains a result in plain words. It describes the chromosomes and names no diagnosis."""

from collections import Counter
from collections.abc import Iterable

from annotation.iscn.checker import check, parse
from annotation.iscn.lineage import Line, resolve
from annotation.iscn.model import (
    ONE,
    UNKNOWN,
    Change,
    Numerical,
    Range,
    Reference,
    Sex,
    Structural,
    Term,
    Unidentified,
    certain,
)
from annotation.iscn.symbols import SYMBOLS
from inference.errors import InputError

_PREFIXES = {
    "mos": "A mosaic: its cell lines come from one zygote.",
    "chi": "A chimera: its cell lines come from different zygotes.",
}
_ORIGINS = {
    "c": "constitutional",
    "mat": "inherited from the mother",
    "pat": "inherited from the father",
    "inh": "inherited from a parent",
    "dmat": "derived from a rearrangement in the mother",
    "dpat": "derived from a rearrangement in the father",
    "dinh": "derived from a rearrangement in a parent",
    "dn": "new, not inherited",
}
_PLOIDIES = {1: "haploid", 3: "triploid", 4: "tetraploid"}
_UNIDENTIFIED = {"mar": "marker chromosome", "r": "unidentified ring chromosome", "dmin": "double minute"}
_ARMS = {"p": "short arm", "q": "long arm"}


def explain(typed: str) -> list[str]:
    """One paragraph for each clone, after one for `mos` or `chi`. Refuses a result that is invalid or partly unread."""
    if faults := [problem for problem in check(typed).problems if problem.verdict == "invalid"]:
        raise InputError(f"{faults[0].cause} {faults[0].fix}")
    result = parse(typed)
    lines = resolve(result)
    paragraphs = [_PREFIXES[result.prefix]] if result.prefix else []
    for index, line in enumerate(lines):
        owner = "" if result.donor is None else "recipient" if index < len(result.clones) else "donor"
        paragraphs.append(_paragraph(line, lines, owner))
    return paragraphs


def explain_change(change: Change, repeats: int = 1) -> str:
    text = _change(change, repeats) + _origin(change.origin)
    return f"{text[0].upper()}{text[1:]}."


def _paragraph(line: Line, lines: list[Line], owner: str) -> str:
    clone = line.clone
    notes = [owner] if owner else []
    if clone.cells is not None:
        notes.append(f"{'a composite of ' * clone.composite}{_several(Range.of(clone.cells), 'cell')}")
    name = f"Line {lines.index(line) + 1}" if len(lines) > 1 else "Karyotype"
    heading = f"{name} ({', '.join(notes)})" if notes else name
    if clone.normal:
        return f"{heading}: normal {'female' if clone.base == Sex('XX') else 'male'}, with 46 chromosomes."

    sentences = [f"{heading}: {_overview(line, lines)}."]
    sentences += [explain_change(change, repeats) for change, repeats in Counter(line.changes).items()]
    if clone.composite:
        sentences.append("Not every cell has every change.")
    if clone.incomplete:
        sentences.append("There are further changes that could not be identified.")
    return " ".join(sentences)


def _overview(line: Line, lines: list[Line]) -> str:
    base = line.clone.base
    text = _several(line.clone.count.number, "chromosome")
    if line.contents and (ploidy := line.contents.ploidy) != 2:
        text += f", described against a {_PLOIDIES.get(ploidy, f'{ploidy}n')} set"
    if isinstance(base, Reference):
        parent = f"line {lines.index(line.parent) + 1}" if line.parent else "an earlier line"
        times = "" if base.times == ONE else f" {base.times} times over"
        return f"{text}, with all that {parent} has{times}"
    if base is None:
        return f"{text}, with no normal sex chromosome"
    if len(base.chromosomes) == 1:
        return f"{text}, with one normal sex chromosome, {base.chromosomes}{_origin(base.origin)}"
    return f"{text}, with sex chromosomes {base.chromosomes}{_origin(base.origin)}"


def _origin(origin: str) -> str:
    return f" ({'possibly ' * origin.startswith('?')}{_ORIGINS[origin.lstrip('?')]})" if origin else ""


def _number(number: Range) -> str:
    return "one" if number == ONE else str(number).replace("~", " to ")


def _several(number: Range, noun: str, plural: str = "") -> str:
    return f"{_number(number)} {noun if number == ONE else plural or f'{noun}s'}"


def _listed(words: Iterable[str]) -> str:
    *most, last = words
    return f"{', '.join(most)} and {last}" if most else last


def _change(change: Change, repeats: int) -> str:
    copies = Range(change.copies.low * repeats, change.copies.high * repeats)
    match change:
        case Numerical():
            name = _chromosome(change.chromosome)
            if change.sign == "+":
                return f"{_several(copies, 'extra copy', 'extra copies')} of {name}"
            return f"loss of {_several(copies, 'copy', 'copies')} of {name}"
        case Unidentified():
            noun = _UNIDENTIFIED[change.symbol]
            text = f"{noun}s" if change.symbol == "dmin" and copies == ONE else _several(copies, noun)
            label = f" ({change.symbol}{change.label})" if change.label else ""
            return f"{'possibly ' * change.doubtful}{'loss of ' * (change.sign == '-')}{text}{label}"
        case Structural():
            head, *rest = map(_term, change.terms)
            text = f"{head}, formed by {'; and '.join(rest)}" if rest else head
            if change.sign == "-":
                return f"loss of {_several(copies, 'chromosome')} with this change: {text}"
            if change.sign == "+":
                return f"{_several(copies, 'extra chromosome')}: {text}"
            return text if copies == ONE else f"{text}, in {_number(copies)} copies"


def _chromosome(name: str) -> str:
    if name == UNKNOWN:
        return "an unidentified chromosome"
    return f"chromosome {certain(name)}{' (uncertain)' * name.startswith('?')}"


def _point(chromosome: str, band: str) -> str:
    plain = band.replace("?", "").rstrip(".")
    if not plain:
        return "an unknown band"
    if plain in _ARMS:
        return f"an unknown band {'possibly ' * band.startswith('?')}of the {_ARMS[plain]}"
    return f"{certain(chromosome).strip('?')}{plain}{' (uncertain)' * ('?' in band)}"


def _term(term: Term) -> str:
    return "possibly " * term.doubtful + _rearrangement(term)


def _rearrangement(term: Term) -> str:
    noun = SYMBOLS[term.symbol].noun
    names = [_chromosome(name) for name in term.chromosomes]
    groups = list(zip(term.chromosomes, term.breakpoints, strict=False))
    points = [_point(name, band) for name, group in groups for band in group]
    arms = [_ARMS.get(group[0].lstrip("?")[:1]) for _, group in groups]
    match term.symbol, points:
        case "del", [start] if "?" not in str(term) and arms[0]:
            return f"{noun} in {names[0]}, from {start} to the end of the {arms[0]}"
        case "del" | "dup" | "inv" | "qdp" | "trp", [start, end]:
            return f"{noun} in {names[0]}, between {start} and {end}"
        case "add" | "del" | "fra" | "hsr", [point]:
            return f"{noun} in {names[0]}, at {point}"
        case "i" | "ider", [_] if arms[0]:
            return f"{noun} of {names[0]}, made of two {arms[0]}s"
        case "der" | "rob", [_, _] if all(arms):
            return f"{noun} that joins the {arms[0]} of {names[0]} to the {arms[1]} of {names[1]}"
        case "ins", [place, start, end] if len(groups[-1][1]) > 1:
            return f"{noun} of the segment between {start} and {end} into {names[0]}, at {place}"
    link = "between" if term.symbol in ("t", "ins") and len(names) > 1 else "of"
    breaks = f", with {'breaks' if len(points) > 1 else 'a break'} at {_listed(points)}" if points else ""
    if term.symbol == "der" and len(names) == 1:
        return f"a derivative of {names[0]}"
    return f"{noun} {link} {_listed(names)}{breaks}"

"""Groups checked cells into cell lines by a profile's rule. docs/review.md states the rules."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from annotation.cases.models import Sex
from annotation.iscn import Observed, karyotype_of, listed_order
from annotation.iscn.cells import Complement
from annotation.iscn.contents import effect
from annotation.iscn.model import Change, Numerical, Structural
from annotation.review.evidence import Seen
from annotation.review.models import Profile, Rule


class _Frame(NamedTuple):
    """What a cell's changes are changes of."""

    ploidy: int
    sex: str


class _Key(NamedTuple):
    """One copy of one change: a second +8 is a finding of its own."""

    change: Change
    copy: int


@dataclass
class Finding:
    name: str
    cells: list[Seen]
    loss: bool = False
    clonal: bool = False
    level: str = ""
    """Of prenatal mosaicism: I, II or III."""
    change: Change | None = None
    """None for a ploidy, a sex, or the lack of a change."""


@dataclass
class Line:
    frame: _Frame
    changes: tuple[Change, ...]
    cells: list[Seen] = field(default_factory=list)
    karyotype: str = ""

    @property
    def observed(self) -> Observed:
        return Observed(self.frame.sex, [str(change) for change in self.changes], len(self.cells), self.frame.ploidy)

    @property
    def count(self) -> int:
        return 22 * self.frame.ploidy + len(self.frame.sex) + sum(map(effect, self.changes))


@dataclass
class Tally:
    lines: list[Line]
    """In the order of the result."""
    findings: list[Finding]
    karyotypes: dict[Seen, str]
    """Each cell as it is, with its non-clonal findings."""
    outside: list[Seen]
    """Cells in no line."""


def tally(seen: Sequence[Seen], profile: Profile, stated_sex: str) -> Tally:
    tumour = profile.rule == Rule.TUMOUR
    known = {each: each.complement for each in seen if each.complement}
    usual = _usual_sex(known.values(), stated_sex)
    frames = {each: _Frame(held.ploidy, held.origin(usual)) for each, held in known.items()}
    changes = {each: _keyed(held.changes(usual)) for each, held in known.items()}
    karyotypes = {
        each: karyotype_of(Line(frames[each], tuple(changes[each].values()), [each]).observed, tumour=tumour)
        for each in known
    }

    unusual = _unusual_frames(frames, profile)
    stray = {each for finding in unusual if not finding.clonal for each in finding.cells}
    findings = _findings(changes, stray, profile)
    lacking = [] if tumour else _lacking(findings, [each for each in known if each not in stray], profile)
    stray |= {each for finding in lacking if not finding.clonal for each in finding.cells}

    kept: dict[Seen, tuple[Change, ...]] = {}
    for each in known:
        clonal = tuple(change for key, change in changes[each].items() if findings[key].clonal)
        only_losses = all(findings[key].loss for key in changes[each] if not findings[key].clonal)
        # A cell that has only a non-clonal gain or rearrangement is not a normal cell.
        if each not in stray and (clonal or only_losses):
            kept[each] = clonal
    lines = _lines(kept, frames, tumour)
    # Losses may be artefacts, but they do not prove a line that no whole cell shows.
    lines = [line for line in lines if line.changes or any(not changes[each] for each in line.cells)]
    if len(lines) == 1 and not tumour:
        lines[0].cells += [each for each in seen if each not in known and _may_belong(each, lines[0])]
    for line in lines:
        line.cells.sort(key=lambda each: each.cell.number)
        line.karyotype = karyotype_of(line.observed, tumour=tumour)
    placed = {each for line in lines for each in line.cells}
    return Tally(
        [lines[index] for index in listed_order([line.observed for line in lines], tumour=tumour)],
        sorted((*unusual, *findings.values(), *lacking), key=lambda finding: (finding.loss, -len(finding.cells))),
        karyotypes,
        [each for each in seen if each not in placed],
    )


def cultures_of(cells: Iterable[Seen]) -> set[str]:
    return {each.cell.culture.casefold() for each in cells if each.cell.culture}


def _usual_sex(cells: Iterable[Complement], stated: str) -> str:
    """Decides whether a cell with a lone X has lost an X or a Y."""
    sexes = [held.sex for held in cells]
    male, female = sum("Y" in sex for sex in sexes), sum("Y" not in sex and "XX" in sex for sex in sexes)
    return "XY" if male > female or (male == female and (male or stated == Sex.MALE)) else "XX"


def _keyed(changes: Iterable[Change]) -> dict[_Key, Change]:
    """An extra rearranged chromosome stays the same finding in a cell that has lost its normal homologue."""
    copies: Counter[Change] = Counter()
    keyed = {}
    for change in changes:
        plain = replace(change, sign="") if isinstance(change, Structural) else change
        copies[plain] += 1
        keyed[_Key(plain, copies[plain])] = change
    return keyed


def _enough(finding: Finding, profile: Profile) -> bool:
    return len(finding.cells) >= (profile.loss_cells if finding.loss else profile.gain_cells)


def _judge(finding: Finding, among: Sequence[Seen], profile: Profile) -> Finding:
    """`among` are the cells that could have shown it."""
    finding.clonal = _enough(finding, profile)
    most = 2 * len(finding.cells) > len(among)
    if profile.rule == Rule.CONSTITUTIONAL:
        finding.clonal |= most
    elif profile.rule == Rule.PRENATAL:
        cultures = cultures_of(finding.cells)
        if most and cultures >= cultures_of(among):
            finding.clonal = True  # It is the karyotype itself, and no mosaicism.
        else:
            finding.level = "I" if len(finding.cells) == 1 else "II" if len(cultures) < 2 else "III"
            # A result without what most cells have would pass for normal.
            finding.clonal = most or (finding.clonal and finding.level == "III")
    return finding


def _unusual_frames(frames: dict[Seen, _Frame], profile: Profile) -> list[Finding]:
    """Cells of another ploidy or sex than most."""
    cells = defaultdict(list)
    for each, frame in frames.items():
        cells[frame].append(each)
    ranked = sorted(cells, key=lambda frame: (-len(cells[frame]), frame.ploidy != 2))
    return [
        _judge(Finding(_frame_name(frame), cells[frame], loss=frame.ploidy < 2), list(frames), profile)
        for frame in ranked[1:]
    ]


def _frame_name(frame: _Frame) -> str:
    return frame.sex if frame.ploidy == 2 else f"{frame.ploidy}n, {frame.sex}"


def _witnesses(key: _Key, cells: Iterable[Seen]) -> list[Seen]:
    """Counting shows a gain or a loss, but it can miss a rearrangement."""
    return [each for each in cells if each.analysed or not isinstance(key.change, Structural)]


def _findings(changes: dict[Seen, dict[_Key, Change]], stray: set[Seen], profile: Profile) -> dict[_Key, Finding]:
    findings: dict[_Key, Finding] = {}
    for each, held in changes.items():
        for key, change in list(held.items()):
            if each in stray and isinstance(change, Numerical):
                del held[key]  # Half a broken cell would read as a haploid one with many gains.
                continue
            name = str(change) if key.copy == 1 else f"{change} (copy {key.copy})"
            findings.setdefault(key, Finding(name, [], loss=change.sign == "-", change=change)).cells.append(each)
    return {key: _judge(finding, _witnesses(key, changes), profile) for key, finding in findings.items()}


def _lacking(findings: dict[_Key, Finding], cells: list[Seen], profile: Profile) -> list[Finding]:
    """Cells without what most cells have. One that lost its third 21 on the slide makes no normal line."""
    lacking = []
    for key, finding in findings.items():
        without = [each for each in _witnesses(key, cells) if each not in finding.cells]
        if finding.clonal and 0 < len(without) < len(finding.cells):
            lack = Finding(f"no {finding.name}", without, loss=effect(key.change) > 0 or finding.name.startswith("+"))
            lack.clonal = _enough(lack, profile)
            lacking.append(lack)
    return lacking


def _lines(kept: dict[Seen, tuple[Change, ...]], frames: dict[Seen, _Frame], tumour: bool) -> list[Line]:
    lines: dict[object, Line] = {}

    def join(each: Seen) -> None:
        lines.setdefault(
            (frames[each], frozenset(Counter(kept[each]).items())), Line(frames[each], kept[each])
        ).cells.append(each)

    for each in kept:
        if each.analysed:
            join(each)
    analysed = list(lines.values())
    for each, noted in kept.items():
        if each.analysed or not analysed or (tumour and not noted):
            continue
        alike = [line for line in analysed if line.frame == frames[each] and _counts_as(line, noted)]
        if not alike:
            join(each)
        elif len(alike) == 1 and _shared(Counter(alike[0].changes) - Counter(noted), analysed):
            alike[0].cells.append(each)
    return list(lines.values())


def _counts_as(line: Line, noted: tuple[Change, ...]) -> bool:
    """Whether a cell of this line would be noted so by someone who only counts."""
    unseen = Counter(line.changes) - Counter(noted)
    return Counter(noted) <= Counter(line.changes) and not any(map(effect, unseen))


def _shared(changes: Counter[Change], lines: list[Line]) -> bool:
    return all(changes <= Counter(line.changes) for line in lines)


def _may_belong(counted: Seen, line: Line) -> bool:
    return counted.count == line.count and not counted.faults

"""How far a case is with its profile, and what a signer should know before signing it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from annotation.cases.models import Sex
from annotation.iscn.model import Structural
from annotation.karyograms.state import KARYOTYPED
from annotation.review.evidence import Seen
from annotation.review.models import Profile, Rule
from annotation.review.tally import Finding, Tally, cultures_of


@dataclass(frozen=True)
class Goal:
    name: str
    done: int
    needed: int


def goals(seen: Sequence[Seen], found: Tally, profile: Profile) -> list[Goal]:
    colonies = {(each.cell.culture.casefold(), each.cell.colony.casefold()) for each in seen if each.cell.colony}
    further = [
        Goal("Colonies", len(colonies), profile.colonies),
        Goal("Cultures", len(cultures_of(seen)), profile.cultures),
    ]
    if len(found.lines) > 1 or profile.of_stemline > profile.karyotype:
        further += [
            Goal(
                f"Karyograms of line {number}",
                _karyotyped(line.cells),
                min(len(line.cells), profile.of_stemline if number == 1 else profile.of_other_lines),
            )
            for number, line in enumerate(found.lines, start=1)
            if len(line.cells) > 1
        ]
    return [
        Goal("Counted", len(seen), profile.count),
        Goal("Analysed", sum(each.analysed for each in seen), profile.analyse),
        Goal("Karyotyped", _karyotyped(seen), profile.karyotype),
        *(goal for goal in further if goal.needed),
    ]


def concerns(seen: Sequence[Seen], found: Tally, profile: Profile, stated_sex: str) -> Iterator[str]:
    """What makes the tally doubtful."""
    yield from _sex_mismatch(seen, stated_sex)
    for each in seen:
        for fault in each.faults:
            yield f"Cell {each.cell.number}: {fault}"
    for finding in found.findings:
        if finding.level == "II" and all(each.cell.culture for each in finding.cells):
            yield f"Level II: {finding.name} is in {named(finding.cells)}, all of one culture."
        elif finding.level == "II":
            yield f"{finding.name} is in {named(finding.cells)}. Without their cultures, it may be level II or III."
        elif profile.rule == Rule.CONSTITUTIONAL and _may_be_turner(finding):
            yield f"{finding.name} is in {named(finding.cells)}: too few for a cell line, but it may be a mosaic."
    yield from _odd_counts(found, profile)
    yield from _rearrangements_apart(seen, found, profile)
    analysed, left_out = (sum(each.analysed for each in cells) for cells in (seen, found.outside))
    if found.lines and 2 * left_out > analysed:
        yield f"The result leaves out {left_out} of the {analysed} analysed cells, which are in no cell line."


def named(cells: Iterable[Seen]) -> str:
    numbers = sorted(each.cell.number for each in cells)
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])]
    listed = (f"{run[0]}–{run[-1]}" if len(run) > 3 else ", ".join(map(str, run)) for run in runs)
    return f"cell{'s' * (len(numbers) > 1)} {', '.join(listed)}"


def _karyotyped(cells: Iterable[Seen]) -> int:
    return sum(each.level == KARYOTYPED for each in cells)


def _may_be_turner(finding: Finding) -> bool:
    return finding.name in ("-X", "-Y") and not finding.clonal and len(finding.cells) > 1


def _sex_mismatch(seen: Sequence[Seen], stated: str) -> Iterator[str]:
    sexes = {each: each.complement.sex if each.complement else each.cell.sex_chromosomes for each in seen}
    male = [each for each, sex in sexes.items() if "Y" in sex]
    female = [each for each, sex in sexes.items() if "Y" not in sex and "XX" in sex]
    if stated == Sex.FEMALE and male:
        yield f"The stated sex is female, but there is a Y in {named(male)}."
    elif stated == Sex.MALE and female:
        yield f"The stated sex is male, but there are two X and no Y in {named(female)}."
    elif stated == Sex.MALE and any(sexes.values()) and not male:
        yield "The stated sex is male, but no checked cell has a Y."
    elif male and female:
        fewer = min(male, female, key=len)
        yield f"There are cells of both sexes: {named(fewer)} against the rest."


def _odd_counts(found: Tally, profile: Profile) -> Iterator[str]:
    """Enough cells for a clone have a count that nobody has explained."""
    if not found.lines:
        return
    usual = max(found.lines, key=lambda line: len(line.cells)).count
    by_count = defaultdict(list)
    for each in found.outside:
        # A cell with a known gain may be the one that makes a clone of those that were only counted.
        if (each.complement is None or each.count > usual) and all(each.count != line.count for line in found.lines):
            by_count[each.count].append(each)
    for count, cells in sorted(by_count.items()):
        enough = len(cells) >= (profile.gain_cells if count > usual else profile.loss_cells)
        if enough and any(each.complement is None for each in cells):
            yield f"{count} chromosomes were counted in {named(cells)}, which no cell line explains."


def _rearrangements_apart(seen: Sequence[Seen], found: Tally, profile: Profile) -> Iterator[str]:
    """Those that may be non-clonal only for how they were written, or because few cells were looked at."""
    analysed = sum(each.analysed for each in seen)
    alike = defaultdict(list)
    for finding in found.findings:
        if isinstance(finding.change, Structural) and not finding.clonal:
            alike[finding.change.head.short].append(finding)
    for findings in alike.values():
        names = " and ".join(finding.name for finding in findings)
        cells = [each for each in seen if any(each in finding.cells for finding in findings)]
        if len(findings) > 1 and len(cells) >= profile.gain_cells:
            yield f"{names}, in {named(cells)}, are tallied apart. If they are one change, write them alike."
        elif profile.rule != Rule.TUMOUR and analysed < profile.count:
            yield f"{names} is in {named(cells)} of only {analysed} analysed, and is not in the result."

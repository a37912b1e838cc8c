"""Checks a typed result against the clones that were found in the cells."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from annotation.iscn.checker import Check, check
from annotation.iscn.contents import Abnormal, Contents, taken
from annotation.iscn.drafting import Group, Observed, grouped, in_full
from annotation.iscn.lineage import Line, resolve
from annotation.iscn.model import Span
from annotation.iscn.problems import Problem, invalid, unchecked
from annotation.iscn.reader import as_typed, read

_BY_EYE = "Compare it with the tally yourself."


def check_against(typed: str, clones: Sequence[Observed]) -> Check:
    """As `check`, and invalid also if the result differs from the clones. Any spelling of them passes."""
    checked = check(typed)
    if checked.verdict == "invalid":
        return checked
    groups = grouped(clones) if clones else []
    reading = read(typed)
    lines = resolve(reading.result) if reading.result else []
    known = [(line, line.contents) for line in lines if line.contents]
    if lines and len(known) == len(lines):
        differences = _differences(known, groups, (0, len(reading.source.text)), whole=reading.whole)
        found = [as_typed(problem, reading.source) for problem in differences]
    else:
        found = [unchecked((0, len(typed)), "The result was not compared with the cells.", _BY_EYE)]
    return replace(checked, problems=tuple(sorted((*checked.problems, *found), key=lambda problem: problem.start)))


def _differences(
    lines: list[tuple[Line, Contents]], groups: list[Group], span: Span, *, whole: bool
) -> Iterator[Problem]:
    left = list(groups)
    for group in groups:
        # Recipient and donor may have the same karyotype, so several lines can share one group of cells.
        same = [
            line for line, contents in lines if line.exact and contents.chromosomes() == group.contents.chromosomes()
        ]
        if same:
            left.remove(group)
            lines = [(line, contents) for line, contents in lines if line not in same]
            stated = sum(line.clone.cells or 0 for line in same)
            if stated not in (0, group.cells):
                cause = f"The result gives {stated} for the cells of this clone, but the tally has {group.cells}."
                yield invalid(same[0].clone.span, cause, f"Write [{group.cells}].")

    seen = {finding for group in groups for finding in _findings(group.contents)}
    for line, contents in lines:
        findings = _findings(contents)
        if line.exact or not findings <= seen:
            yield invalid(
                line.clone.span, "No cell line of the tally has this karyotype.", "Correct the result or the cells."
            )
        else:
            left = [group for group in left if not _covers(contents, group)]
            cause = "A composite, incomplete or ranged clone is compared by its changes only."
            yield unchecked(line.clone.span, cause, "Check its count and its number of cells yourself.")

    for group in left:
        cause = f"The result leaves out {in_full(group, tumour=True)}."
        yield (
            invalid(span, cause, "Add this clone, or correct the cells.") if whole else unchecked(span, cause, _BY_EYE)
        )


def _findings(contents: Contents) -> set[str | Abnormal]:
    """Each gain, loss and abnormal chromosome, however many copies it has."""
    net = contents.normal.copy()
    net.subtract(Contents.before_changes(contents.sex, contents.ploidy).normal)
    for abnormal, copies in contents.abnormal.items():
        net.update(taken(abnormal) * copies)
    numerical = {f"{'+' if copies > 0 else '-'}{name}" for name, copies in net.items() if copies}
    return {*numerical, *(abnormal for abnormal, copies in contents.abnormal.items() if copies)}


def _covers(contents: Contents, group: Group) -> bool:
    findings = _findings(group.contents)
    return bool(findings) and findings <= _findings(contents) and group.contents.sex == contents.sex

"""What a report says. `report.typ` lays it out."""

from collections.abc import Iterator
from datetime import date, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from django.utils import timezone

from annotation.cases.models import Sex, Specimen
from annotation.iscn.model import Change
from annotation.karyograms import pictures, store
from annotation.printing import print_pdf
from annotation.review.assessment import Assessment
from annotation.review.models import Action, Issue, Part, Report, Rule, Step
from annotation.review.progress import named
from annotation.review.tally import Finding, cultures_of

TEMPLATE = Path(__file__).with_name("report.typ")
LOGO = "logo.png"

Json = dict[str, Any]


def draft(found: Assessment) -> bytes:
    """The report as it would be signed now, watermarked."""
    notices = ["This is a draft. It is not signed, and must not be used for a patient's care."]
    notices += _standing(found, found.conclusion)
    body = _body(found, found.shortfalls, "", [*_analysis(found), _signature("Signed", "Not signed")])
    return _printed(found, "Draft", f"Draft of {_moment(found, timezone.now())}", notices, body, watermark="DRAFT")


def signed(found: Assessment, report: Report, words: str) -> bytes:
    """`words` are the text of an addendum, or else the reason to sign in spite of shortfalls."""
    issue = Issue(report.issue)
    signature = _signature("Signed", report.signed_by.name, _moment(found, report.signed_at))
    if issue == Issue.ADDENDUM:
        body = {"sections": [{"title": "Addendum", "text": words}], "signatures": [signature], "figures": []}
    else:
        body = _body(found, found.shortfalls, words, [*_analysis(found), signature])
    edition = f"Report {report.number} of {_moment(found, report.signed_at)}"
    return _printed(found, issue.label, edition, list(_standing(found, issue)), body)


def _printed(
    found: Assessment, status: str, edition: str, notices: list[str], body: Json, watermark: str = ""
) -> bytes:
    reporting, case, patient = found.reporting, found.case, found.case.patient
    if case.synthetic:
        notices = ["A demonstration: the cells are synthetic, and belong to no patient.", *notices]
    files = {LOGO: bytes(reporting.logo)} if reporting.logo else {}
    for figure in body["figures"]:
        if figure["cell"]:
            files[f"{figure['cell']}.png"] = pictures.sheet(
                store.read(store.cells().get(pk=figure["cell"])), "png"
            ).read()
    born = _day(patient.birth_date)
    data = {
        **{name: getattr(reporting, name) for name in ("letterhead", "address", "title", "footer", "paper")},
        **body,
        "logo": LOGO if reporting.logo else None,
        "status": status,
        "edition": edition,
        "watermark": watermark,
        "notices": notices,
        "accession": case.accession,
        "identifiers": [text for text in (patient.name, patient.identifier, born and f"born {born}") if text],
        "patient": _stated(
            ("Patient", patient.name),
            ("Record number", patient.identifier),
            ("Date of birth", born),
            ("Stated sex", "" if patient.sex == Sex.UNKNOWN else Sex(patient.sex).label),
            ("Referred by", case.referrer or None),
        ),
        "specimen": _stated(
            ("Accession", case.accession),
            ("Specimen", Specimen(case.specimen).label.capitalize()),
            ("Collected", _day(case.collected_on)),
            ("Received", _day(case.received_on)),
        ),
        "indication": case.indication or "Not stated",
    }
    return print_pdf(TEMPLATE, data, files)


def _standing(found: Assessment, issue: Issue) -> Iterator[str]:
    """How this report relates to the case's others."""
    former = found.standing_report
    if issue == Issue.PRELIMINARY:
        yield "The study is not complete, and the result may change. A final report will follow."
    elif former:
        which = f"report {former.number} of {_moment(found, former.signed_at)}"
        gave = former.result or "no result"
        if issue == Issue.ADDENDUM:
            yield f"This adds to {which}, which stands unchanged and gave {gave}."
        elif reopened := found.last(Action.REOPEN):
            yield f"This replaces {which}, which gave {gave}.\nReason for the amendment: {reopened.reason}"
            for each in found.reports:
                if each.issue == Issue.ADDENDUM:
                    yield f"The case also has an addendum (report {each.number}), which this does not repeat."
    elif found.reports:
        yield f"This replaces the preliminary report of {_moment(found, found.reports[-1].signed_at)}."


def _body(found: Assessment, shortfalls: list[str], reason: str, signatures: list[Json]) -> Json:
    failure = found.review.failure
    parts: dict[str, Json] = {Part.INTERPRETATION: {"text": found.review.interpretation}}
    if failure:
        parts[Part.RESULT] = {"result": "No result: the culture failed", "text": failure}
    else:
        parts |= {
            Part.RESULT: {"result": found.result or "No result yet", "note": _about_result(found)},
            Part.EXPLANATION: {"text": "\n".join(found.explanation)},
            Part.STUDY: {"facts": _study(found), "lines": _lines(found), "remark": _mosaicism(found)},
            Part.NON_CLONAL: {"text": "\n".join(_apart(each) for each in found.tally.findings if not each.clonal)},
            Part.LIMITATIONS: {"text": found.limitations},
        }
    shown = {section["part"]: section["title"] for section in found.reporting.sections if section["shown"]}
    sections = [{"title": title, **parts[part]} for part, title in shown.items() if any(parts.get(part, {}).values())]
    if shortfalls:
        lines = [*shortfalls, *[f"Signed in spite of this: {reason}"] * bool(reason)]
        sections.append({"title": "Reservations", "text": "\n".join(lines)})
    figures = list(_figures(found)) if Part.KARYOGRAMS in shown and not failure else []
    return {
        "sections": sections,
        "signatures": signatures,
        "figures": figures,
        "figures_title": shown.get(Part.KARYOGRAMS),
    }


def _about_result(found: Assessment) -> str:
    note = f"Written according to {found.reporting.edition}."
    if step := found.override:
        note += f" {step.by.name} overrode the notation check: {step.reason}"
    return note


def _study(found: Assessment) -> list[tuple[str, str]]:
    done = {goal.name: str(goal.done) for goal in found.goals}
    return _stated(
        *((f"Cells {name.lower()}", done[name]) for name in ("Counted", "Analysed", "Karyotyped")),
        *((name, done.get(name)) for name in ("Colonies", "Cultures")),
        ("Band level", found.band_level),
        ("Method", found.method),
        ("Software", f"Karyo {version('karyo')}; a person checked every cell that counts"),
    )


def _lines(found: Assessment) -> list[list[str]]:
    lines = found.tally.lines
    return [[str(n), line.karyotype, str(len(line.cells))] for n, line in enumerate(lines, 1)] if len(lines) > 1 else []


def _mosaicism(found: Assessment) -> str:
    return "\n".join(
        f"{each.name} is in {len(each.cells)} cells from {len(cultures_of(each.cells))} cultures: level III mosaicism."
        for each in found.tally.findings
        if each.clonal and each.level
    )


def _apart(finding: Finding) -> str:
    standing = f"level {finding.level}" if finding.level else "not clonal"
    return f"{finding.name} in {named(finding.cells)}: {standing}."


def _figures(found: Assessment) -> Iterator[Json]:
    """One for each line. A line of one cell is left out if the others show all its changes."""
    lines = found.tally.lines
    shown: set[Change] = {change for line in lines if len(line.cells) > 1 for change in line.changes}
    word = "Clone" if found.profile.rule == Rule.TUMOUR else "Line"
    for number, line in enumerate(lines, start=1):
        if len(line.cells) == 1 and line.changes and shown.issuperset(line.changes):
            continue
        shown.update(line.changes)
        name = f"{word if line.changes else 'Line'} {number}: " * (len(lines) > 1) + line.karyotype
        each = found.picture_of(line)
        if each is None:
            yield {"cell": None, "name": name, "note": "No image: these cells were seen at the microscope."}
            continue
        own = found.tally.karyotypes[each]
        note = f"Cell {each.cell.number}" + f", which with its non-clonal findings is {own}" * (own != line.karyotype)
        yield {"cell": each.cell.pk, "name": name, "note": note}


def _analysis(found: Assessment) -> list[Json]:
    def of(role: str, step: Step | None, otherwise: str) -> Json:
        return _signature(role, step.by.name, _moment(found, step.at)) if step else _signature(role, otherwise)

    unchecked = "Not yet checked" if found.reporting.second_check else "No second person checked this case"
    return [of("Analysed", found.analysis, "Analysis not complete"), of("Checked", found.second_check, unchecked)]


def _signature(role: str, name: str, at: str = "") -> Json:
    return {"role": f"{role} by" if at else role, "name": name, "at": at}


def _stated(*facts: tuple[str, str | None]) -> list[tuple[str, str]]:
    """A blank fact is printed as missing; one that is None is left out."""
    return [(label, value or "Not stated") for label, value in facts if value is not None]


def _day(day: date | None) -> str:
    """With the month in letters, which no country misreads."""
    return f"{day.day} {day:%b %Y}" if day else ""


def _moment(found: Assessment, at: datetime) -> str:
    local = at.astimezone(ZoneInfo(found.reporting.time_zone))
    return f"{_day(local)}, {local:%H:%M %Z}"

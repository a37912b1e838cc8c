"""A review as JSON. `answers` describes the shapes."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from annotation.cases.models import Cell
from annotation.labs.models import AuditEvent, Member
from annotation.review import reports, workflow
from annotation.review.assessment import Assessment
from annotation.review.evidence import Seen
from annotation.review.models import CONCLUSIVE, Comment, Issue, Report, Step

Json = dict[str, Any]

WRITTEN = ("result", "interpretation", "method", "limitations", "band_level", "failure", "pictured")


def record(found: Assessment) -> Json:
    """What is true of the review, whoever reads it."""
    tally = found.tally
    return {
        "stage": found.stage,
        "profile": {"id": found.profile.pk, "name": found.profile.name, "rule": found.profile.rule},
        "goals": [asdict(goal) for goal in found.goals],
        "lines": [
            {
                "karyotype": line.karyotype,
                "cells": _numbers(line.cells),
                "pictured": each.cell.pk if (each := found.picture_of(line)) else None,
            }
            for line in tally.lines
        ],
        "findings": [
            {"name": each.name, "cells": _numbers(each.cells), "clonal": each.clonal, "mosaicism": each.level}
            for each in tally.findings
        ],
        "outside": _numbers(tally.outside),
        "concerns": found.concerns,
        "result": found.result,
        "verdict": found.verdict,
        "override": _step(found.override) if found.override else None,
        "explanation": found.explanation,
        **{name: getattr(found, name) for name in ("method", "limitations", "band_level")},
        **{name: getattr(found.review, name) for name in ("interpretation", "failure")},
        "comments": [comment(each) for each in found.comments],
        "history": sorted([*map(_step, found.steps), *_voidings(found)], key=lambda step: step["at"]),
        "reports": [_report(each, found.reports) for each in found.reports],
    }


def page(found: Assessment, member: Member) -> Json:
    """The record, and all that is needed to work on it."""
    review, check = found.review, found.check
    seen = {each.cell: each for each in found.seen}
    return record(found) | {
        "digest": found.digest,
        "revision": review.revision,
        "written": {name: getattr(review, name) for name in WRITTEN} | {"profile": review.profile_id},
        "defaults": {
            "result": found.draft,
            "method": found.profile.method,
            "limitations": found.profile.limitations,
            "band_level": found.noted_band_level,
        },
        "no_draft": found.no_draft,
        "check": check and asdict(check) | {"typed": found.typed, "verdict": check.verdict},
        "cells": [_cell(cell, seen.get(cell), found) for cell in found.cells if not cell.rejection],
        "blockers": found.blockers,
        "shortfalls": found.shortfalls,
        "conclusion": found.conclusion,
        "analysis": _step(found.analysis) if found.analysis else None,
        "second_check": _step(found.second_check) if found.second_check else None,
        "needs_check": found.reporting.second_check,
        "why_not_check": workflow.why_not_check(found, member),
        "why_not_sign": reports.why_not_sign(found, member),
    }


def comment(each: Comment) -> Json:
    here = each.cell is not None and (each.cell.case_id, each.cell.number) == (each.case_id, each.cell_number)
    return {
        "id": each.pk,
        "cell": each.cell_id if here else None,
        "cell_number": each.cell_number,
        "text": each.text,
        "by": each.by.name,
        "at": each.at,
        "answer": each.answer,
        "answered_by": each.answered_by.name if each.answered_by else "",
    }


def _numbers(cells: Iterable[Seen]) -> list[int]:
    return [each.cell.number for each in cells]


def _cell(cell: Cell, seen: Seen | None, found: Assessment) -> Json:
    return {
        "id": cell.pk,
        "number": cell.number,
        "has_image": cell.has_image,
        "culture": cell.culture,
        "colony": cell.colony,
        "count": seen.count if seen else cell.count,
        "checked_as": seen.level if seen else "",
        "karyotype": found.tally.karyotypes.get(seen, "") if seen else "",
    }


def _step(step: Step) -> Json:
    outcome = step.details.get("verdict") or step.details.get("issue", "")
    return {"action": step.action, "outcome": outcome, "by": step.by.name, "at": step.at, "reason": step.reason}


def _voidings(found: Assessment) -> list[Json]:
    events = AuditEvent.objects.filter(target_type="case", target_id=str(found.case.pk), action="case.check_voided")
    return [
        {"action": "void", "outcome": details["stage"], "by": name or "Karyo", "at": at, "reason": ""}
        for name, at, details in events.values_list("actor__name", "at", "details")
    ]


def _report(report: Report, others: list[Report]) -> Json:
    replacing = (*CONCLUSIVE, Issue.PRELIMINARY) if report.issue != Issue.ADDENDUM else ()
    return {
        "number": report.number,
        "issue": report.issue,
        "result": report.result,
        "sha256": report.sha256,
        "by": report.signed_by.name,
        "at": report.signed_at,
        "replaced": any(other.number > report.number and other.issue in replacing for other in others),
        "url": f"/api/cases/{report.case_id}/reports/{report.number}.pdf",
    }

"""Creating the cases of a spreadsheet: all of them, or none."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from rest_framework.exceptions import ValidationError

from annotation.cases import patients, queries, services
from annotation.cases.intake.spreadsheet import Remark, Sheet
from annotation.cases.models import Case, Patient
from annotation.labs import audit
from annotation.labs.errors import describe
from annotation.labs.models import Member
from annotation.labs.services import lock_lab
from inference.errors import InputError


@dataclass
class Plan:
    sheet: Sheet
    problems: list[Remark]
    cases: dict[int, Case] = field(default_factory=dict)
    known: int = 0
    """Rows whose case the lab has already, or that repeat an earlier row. They change nothing."""
    filled: dict[int, dict[str, Any]] = field(default_factory=dict)
    """Details that patients on file lacked, by their keys."""


def plan(sheet: Sheet, by: Member) -> Plan:
    rows = sheet.cases.values()
    stored = queries.cases_named(by.lab_id, {row["accession"] for row in rows}).select_related("patient")
    cases = {queries.folded(case.accession): case for case in stored}
    people = _on_file(by.lab_id, filter(None, (row["patient"].get("identifier") for row in rows)))
    made = Plan(sheet, list(sheet.problems))
    earlier: dict[str, tuple[int, dict[str, Any]]] = {}
    for line, row in sheet.cases.items():
        key, details = queries.folded(row["accession"]), row["patient"]
        try:
            first, same = earlier.setdefault(key, (line, row))
            if same != row:
                raise InputError(f"{row['accession']} is also on line {first}, with other details.")
            if key in cases:
                _check_same_patient(cases[key], details)
                made.known += 1
                continue
            case = Case(lab_id=by.lab_id, created_by=by, **{name: row[name] for name in row.keys() - {"patient"}})
            services.check_dates(case)
            case.patient = _patient(made, people, Patient(lab_id=by.lab_id, **details), details)
            made.cases[line] = cases[key] = case
        except (InputError, ValidationError) as error:
            made.problems.append(Remark(line, describe(error) if isinstance(error, ValidationError) else str(error)))
    made.problems.sort(key=lambda problem: problem.line or 0)
    return made


@transaction.atomic
def create(sheet: Sheet, by: Member) -> Plan:
    lock_lab(by.lab_id)
    made = plan(sheet, by)
    if made.problems:
        listed = " ".join(f"Line {problem.line}: {problem.message}" for problem in made.problems[:5])
        raise InputError(f"Nothing was imported. {listed}")
    for key, patient in Patient.objects.in_bulk(made.filled).items():
        patients.update(patient, by, made.filled[key])
    cases = made.cases.values()
    new = Patient.objects.bulk_create(
        {id(case.patient): case.patient for case in cases if not case.patient.pk}.values()
    )
    Case.objects.bulk_create(cases)
    audit.record_all(
        [
            *(audit.event(by, "patient.create", patient) for patient in new),
            *(audit.event(by, "case.create", case, patient=case.patient_id, source="csv") for case in cases),
        ]
    )
    return made


def _on_file(lab_id: int, identifiers: Iterable[str]) -> dict[str, Patient]:
    found = queries.named(Patient.objects.filter(lab_id=lab_id).exclude(identifier=""), "identifier", set(identifiers))
    return {queries.folded(patient.identifier): patient for patient in found}


def _patient(made: Plan, people: dict[str, Patient], new: Patient, details: dict[str, Any]) -> Patient:
    if not new.identifier:
        return new
    patient = people.setdefault(queries.folded(new.identifier), new)
    for name, value in patients.gaps(patient, details).items():
        setattr(patient, name, value)
        if patient.pk:
            made.filled.setdefault(patient.pk, {})[name] = value
    return patient


def _check_same_patient(case: Case, details: dict[str, Any]) -> None:
    try:
        patients.gaps(case.patient, details)
    except ValidationError as error:
        raise InputError(f"The lab has a case {case.accession} already, with other details of its patient.") from error

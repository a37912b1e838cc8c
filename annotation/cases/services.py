"""Changes to cases and cells."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models import Model
from django.shortcuts import get_object_or_404
from rest_framework.exceptions import PermissionDenied, ValidationError

from annotation.cases import files, patients, queries, retention
from annotation.cases.lock import before_change, hold, refuse_if_signed
from annotation.cases.models import Case, Cell, CellState
from annotation.cases.removal import CLEAN_UPS, GUARDS
from annotation.jobs.models import Queue
from annotation.jobs.services import enqueue
from annotation.labs import audit
from annotation.labs.errors import ConflictError
from annotation.labs.models import Member, Role
from annotation.labs.services import lock_lab

ANALYSIS_JOB = "analyse"
PLANNING = {"assignee", "urgency", "due_on"}
"""The fields of a case that no report rests on."""


@transaction.atomic
def create_case(*, by: Member, patient: Mapping[str, Any] | None = None, **fields: Any) -> Case:
    lock_lab(by.lab_id)
    case = Case(lab_id=by.lab_id, created_by=by, **fields)
    check_dates(case)
    _check_accession(case)
    case.patient = patients.find_or_create(by=by, details=patient or {})
    case.save()
    audit.record(by, "case.create", case, patient=case.patient_id)
    return case


@transaction.atomic
def update_case(*, case: Case, by: Member, patient: Mapping[str, Any] | None = None, **fields: Any) -> None:
    lock_lab(case.lab_id)
    case = hold(case.pk)
    former, changed = case.patient, differing(case, fields)
    corrected = patient is not None and differing(former, patient)
    if not (changed or corrected):
        return
    if corrected or changed.keys() - PLANNING:
        case = before_change(case.pk, by)
    for name, value in changed.items():
        setattr(case, name, value)
    check_dates(case)
    _check_accession(case)
    if patient and corrected:
        case.patient = patients.correct(patient=former, by=by, details=patient)
    case.save(update_fields=["patient", *changed])
    patients.delete_if_unused(patient=former, by=by)
    audit.record(by, "case.change", case, fields=sorted(changed), patient=case.patient_id)


def differing(row: Model, fields: Mapping[str, Any]) -> dict[str, Any]:
    """A form sends all its fields, and only a real change may void a check."""
    return {name: value for name, value in fields.items() if getattr(row, name) != value}


@transaction.atomic
def delete_case(*, case: Case, by: Member) -> None:
    lock_lab(case.lab_id)
    case = hold(case.pk)
    retention.guard(case, by)
    for guard in GUARDS:
        guard(case, by)
    for clean_up in CLEAN_UPS:
        clean_up(case)
    for cell in case.cells.all():
        _remove(cell, by)
    audit.record(by, "case.delete", case)
    case.delete()
    patients.delete_if_unused(patient=case.patient, by=by)


@transaction.atomic
def remove_cell(*, cell: Cell, by: Member) -> None:
    """Remove a cell for good. Only an admin may discard a person's work on a real case."""
    lock_lab(cell.lab_id)
    cell = get_object_or_404(Cell, pk=cell.pk)
    for guard in GUARDS:
        guard(cell, by)
    before_change(cell.case_id, by)
    _remove(cell, by)


def _remove(cell: Cell, by: Member) -> None:
    own_count = not cell.has_image and cell.created_by_id == by.pk
    if (cell.edited or cell.reviewed) and not own_count and not cell.case.synthetic and not by.has_role(Role.ADMIN):
        raise PermissionDenied(f"Someone has worked on cell {cell.number}, so only an admin can remove it.")
    audit.record(by, "cell.remove", cell, case=cell.case_id, sha256=cell.file_hash)
    cell.delete()
    transaction.on_commit(lambda: files.delete_unused(cell), robust=True)


def queue_analysis(cell: Cell, queue: Queue = Queue.BULK, **arguments: object) -> None:
    """Queue the karyograms app's job for this cell. The cell's `state` and `error` then follow that job."""
    cell.job = enqueue(ANALYSIS_JOB, lab_id=cell.lab_id, queue=queue, cell=cell.pk, **arguments)
    cell.save(update_fields=["job"])


@transaction.atomic
def retry_analysis(*, cell: Cell, by: Member) -> None:
    lock_lab(cell.lab_id)
    cell.refresh_from_db()
    if cell.job is None or cell.state != CellState.FAILED:
        raise ConflictError("This cell's analysis has not failed, so there is nothing to try again.")
    refuse_if_signed(cell.case)
    cell.job = enqueue(cell.job.name, lab_id=cell.lab_id, queue=Queue.BULK, **cell.job.arguments)
    cell.save(update_fields=["job"])
    audit.record(by, "cell.retry", cell)


def check_dates(case: Case) -> None:
    if case.collected_on and case.received_on and case.received_on < case.collected_on:
        raise ValidationError({"received_on": "The specimen cannot be received before it was collected."})


def _check_accession(case: Case) -> None:
    if queries.cases_named(case.lab_id, [case.accession]).exclude(pk=case.pk).exists():
        raise ValidationError({"accession": "Another case has this accession number."})

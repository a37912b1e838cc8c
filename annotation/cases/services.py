"""Changes to cases and cells."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from rest_framework.exceptions import PermissionDenied, ValidationError

from annotation.cases import files, patients
from annotation.cases.lock import before_change
from annotation.cases.models import Case, Cell, CellState
from annotation.cases.removal import GUARDS
from annotation.jobs.models import Queue
from annotation.jobs.services import enqueue
from annotation.labs import audit
from annotation.labs.errors import ConflictError
from annotation.labs.models import Member, Role
from annotation.labs.services import lock_lab

ANALYSIS_JOB = "analyse"


@transaction.atomic
def create_case(*, by: Member, patient: Mapping[str, Any] | None = None, **fields: Any) -> Case:
    lock_lab(by.lab_id)
    case = Case(lab_id=by.lab_id, created_by=by, **fields)
    _check_accession(case)
    case.patient = patients.find_or_create(by=by, details=patient or {})
    case.save()
    audit.record(by, "case.create", case, patient=case.patient_id)
    return case


@transaction.atomic
def update_case(*, case: Case, by: Member, patient: Mapping[str, Any] | None = None, **fields: Any) -> None:
    lock_lab(case.lab_id)
    before_change(case.pk, by)
    for name, value in fields.items():
        setattr(case, name, value)
    _check_accession(case)
    former = case.patient
    if patient is not None:
        case.patient = patients.correct(patient=former, by=by, details=patient)
    case.save(update_fields=["patient", *fields])
    patients.delete_if_unused(patient=former, by=by)
    audit.record(by, "case.change", case, fields=sorted(fields), patient=case.patient_id)


@transaction.atomic
def delete_case(*, case: Case, by: Member) -> None:
    lock_lab(case.lab_id)
    for guard in GUARDS:
        guard(case, by)
    for cell in case.cells.all():
        _remove(cell, by)
    audit.record(by, "case.delete", case)
    case.delete()
    patients.delete_if_unused(patient=case.patient, by=by)


@transaction.atomic
def remove_cell(*, cell: Cell, by: Member) -> None:
    """Remove a cell for good. Only an admin may discard a person's work on a real case."""
    lock_lab(cell.lab_id)
    for guard in GUARDS:
        guard(cell, by)
    before_change(cell.case_id, by)
    _remove(cell, by)


def _remove(cell: Cell, by: Member) -> None:
    if (cell.edited or cell.reviewed) and not cell.case.synthetic and not by.has_role(Role.ADMIN):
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
    cell.job = enqueue(cell.job.name, lab_id=cell.lab_id, queue=Queue.BULK, **cell.job.arguments)
    cell.save(update_fields=["job"])
    audit.record(by, "cell.retry", cell)


def _check_accession(case: Case) -> None:
    if Case.objects.filter(lab_id=case.lab_id, accession__iexact=case.accession).exclude(pk=case.pk).exists():
        raise ValidationError({"accession": "Another case has this accession number."})

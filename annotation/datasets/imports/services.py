"""The steps that a person takes with an import."""

from collections.abc import Iterable, Mapping
from typing import IO, Any

from django.db import transaction
from django.db.models import F, Q
from django.shortcuts import get_object_or_404

from annotation.cases import services as cases
from annotation.cases.models import Case, Cell
from annotation.datasets.imports import staging
from annotation.datasets.models import Entry, Import
from annotation.datasets.progress import Progress
from annotation.datasets.services import queue
from annotation.labs import audit
from annotation.labs.access import require
from annotation.labs.errors import ConflictError
from annotation.labs.models import Member, Role
from annotation.labs.services import lock_lab
from inference.errors import InputError

REMOVE_JOB = "remove_import"


@transaction.atomic
def create(*, by: Member, kind: str) -> Import:
    row = Import.objects.create(lab_id=by.lab_id, created_by=by, kind=kind)
    audit.record(by, "import.create", row)
    return row


def add_files(*, row: Import, pieces: Iterable[tuple[str, int, IO[bytes]]]) -> None:
    """Each piece is a path, the offset in that file, and the content."""
    _require_idle(row)
    if row.received > staging.MAX_BYTES:
        raise InputError(f"An import takes at most {staging.MAX_BYTES // 10**9} GB. Import the rest separately.")
    for name, offset, content in pieces:
        growth = staging.put(row, name, offset, content)
        Import.objects.filter(pk=row.pk).update(received=F("received") + growth, preview=None, job=None)


@transaction.atomic
def request_preview(*, row: Import, options: Mapping[str, Any]) -> None:
    row = _locked(row)
    _require_idle(row)
    row.options = dict(options)
    queue(row, staging.PREVIEW_JOB)


@transaction.atomic
def start(*, row: Import, by: Member, **fields: Any) -> None:
    row = _locked(row)
    _require_idle(row)
    if row.preview and row.preview["questions"]:
        raise ConflictError(" ".join(row.preview["questions"]))
    for name, value in fields.items():
        setattr(row, name, value)
    row.created_by = by
    queue(row, staging.IMPORT_JOB)


@transaction.atomic
def delete(*, row: Import, by: Member) -> None:
    """Drop an unfinished import, even while it runs. An admin may take back a finished one that no version holds."""
    row = _locked(row)
    audit.record(by, "import.delete", row)
    if row.finished_at is None:
        staging.discard(row)
        row.delete()
        return
    require(by, Role.ADMIN)
    if Entry.objects.filter(Q(snapshot__cell__imported__source=row) | Q(snapshot__crop__group__source=row)).exists():
        raise ConflictError("A frozen version holds images of this import. To erase a patient, delete their case.")
    row.created_by = by
    queue(row, REMOVE_JOB)


def remove(row: Import, progress: Progress) -> None:
    """Cases go too, unless someone has since added cells to them."""
    owned = Q(cells__imported__source=row) | Q(crop_groups__source=row)
    found = list(Case.objects.filter(owned).distinct())
    progress.start(len(found))
    for case in found:
        with progress.attempt.writing():
            for cell in Cell.objects.filter(case=case, imported__source=row):
                cases.remove_cell(cell=cell, by=row.created_by)
            if not case.cells.exists():
                cases.delete_case(case=case, by=row.created_by)
        progress.step()
    with progress.attempt.writing():
        row.delete()


def _locked(row: Import) -> Import:
    lock_lab(row.lab_id)
    return get_object_or_404(Import, pk=row.pk)


def _require_idle(row: Import) -> None:
    if row.finished_at or row.busy:
        raise ConflictError("This import is finished." if row.finished_at else "This import is busy. Wait for it.")

"""Erasing a patient on request."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from django.db import connection, transaction
from django.db.models import Q
from django.shortcuts import get_object_or_404

from annotation.cases import retention, services
from annotation.cases.intake import inbox
from annotation.cases.models import Case, Cell, InboxFile, Patient
from annotation.cases.removal import HOLDERS, TouchedVersion
from annotation.jobs.models import Queue
from annotation.jobs.services import enqueue
from annotation.labs import audit
from annotation.labs.errors import ConflictError
from annotation.labs.models import Member
from annotation.labs.services import lock_lab

PURGE_JOB = "purge_files"
SHORTEST_NAME = 4
"""A shorter record number would also be found among the frame numbers of other patients' files."""


@dataclass(frozen=True)
class DoomedCase:
    id: int
    accession: str
    kept_until: date | None


@dataclass(frozen=True)
class Reach:
    """What erasing a patient would remove, and what stands in its way."""

    cases: list[DoomedCase]
    cells: int
    inbox_files: list[InboxFile]
    versions: list[TouchedVersion]
    shared_with: list[Case]
    retention_years: int


def reach(patient: Patient) -> Reach:
    period, cases = retention.of_lab(patient.lab_id), list(patient.cases.order_by("pk"))
    cells = Cell.objects.filter(case__patient=patient)
    imaged = cells.imaged()
    twins = Cell.objects.filter(
        Q(file_hash__in=imaged.values("file_hash")) | Q(pixel_hash__in=imaged.values("pixel_hash"))
    )
    others = Case.objects.filter(pk__in=twins.values("case"), lab_id=patient.lab_id).exclude(patient=patient)
    return Reach(
        cases=[DoomedCase(case.pk, case.accession, retention.kept_until(case, period)) for case in cases],
        cells=cells.count(),
        inbox_files=_in_inbox(patient.lab_id, [patient.identifier, *(case.accession for case in cases)]),
        versions=[version for holder in HOLDERS for version in holder(patient)],
        shared_with=list(others.order_by("pk")),
        retention_years=period.years,
    )


def erase(*, patient: Patient, versions: Collection[int], by: Member) -> None:
    """`versions` shows that the admin has seen which data set versions this leaves incomplete."""
    try:
        _erase(patient.pk, set(versions), by)
    except retention.RetainedError:
        audit.record(by, "patient.erase_refused", patient)
        raise
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        # The write-ahead log still holds the pages as they were.
        connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")


@transaction.atomic
def _erase(key: int, versions: set[int], by: Member) -> None:
    lock_lab(by.lab_id)
    patient = get_object_or_404(Patient, pk=key)
    found, cases = reach(patient), list(patient.cases.order_by("pk"))
    for case in cases:
        retention.guard(case, by)
    if versions != {version.id for version in found.versions}:
        listed = "; ".join(f"version {each.number} of {each.dataset} (id {each.id})" for each in found.versions)
        raise ConflictError(f"Confirm the data set versions that this erasure touches: {listed or 'none'}.")

    keys = [case.pk for case in cases]
    audit.record(by, "patient.erase", patient, cases=keys, cells=found.cells, versions=sorted(versions))
    hashes = list(Cell.objects.imaged().filter(case__in=keys).values_list("file_hash", "pixel_hash"))
    for file in found.inbox_files:
        inbox.remove(file)
    for case in cases:
        services.delete_case(case=case, by=by)
    # The files go as soon as this commits. Should the server or the storage fail just then, the job takes them.
    enqueue(PURGE_JOB, lab_id=by.lab_id, queue=Queue.BULK, hashes=hashes)


def _in_inbox(lab_id: int, names: list[str]) -> list[InboxFile]:
    words = [re.escape(name) for name in names if len(name) >= SHORTEST_NAME]
    named = re.compile(rf"(?<![^\W_])({'|'.join(words)})(?![^\W_])", re.IGNORECASE)
    return [file for file in InboxFile.objects.filter(lab_id=lab_id) if words and named.search(file.name)]

"""Changes to data sets and to the terms of cases, and requests to search, freeze or export."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from rest_framework.exceptions import ValidationError

from annotation.cases.models import Case
from annotation.datasets.models import CaseTerms, Dataset, DuplicateSearch, Export, Grouping, Tag, Version, Work
from annotation.datasets.selection import Selection
from annotation.jobs.models import UNFINISHED, Queue
from annotation.jobs.services import enqueue
from annotation.labs import audit
from annotation.labs.errors import ConflictError
from annotation.labs.models import Member
from annotation.labs.services import lock_lab
from inference.errors import InputError
from inference.splits import Plan

FREEZE_JOB, EXPORT_JOB, SEARCH_JOB = "freeze_dataset", "export_version", "find_duplicates"
EXPORTS_KEPT = timedelta(days=1)
NOTHING_CHOSEN = "No cell or crop meets this data set's criteria. Accept some cells, import labels, or widen it."


def queue(row: Work, name: str) -> None:
    row.job = enqueue(name, lab_id=row.lab_id, queue=Queue.BULK, key=row.pk)
    row.done = row.total = 0
    row.save()


@transaction.atomic
def save_dataset(*, dataset: Dataset, by: Member, **fields: Any) -> Dataset:
    lock_lab(by.lab_id)
    action = "dataset.change" if dataset.pk else "dataset.create"
    for name, value in fields.items():
        setattr(dataset, name, value)
    if Dataset.objects.filter(lab_id=by.lab_id, name__iexact=dataset.name).exclude(pk=dataset.pk).exists():
        raise ValidationError({"name": "Another data set has this name."})
    dataset.save()
    audit.record(by, action, dataset, fields=sorted(fields))
    return dataset


@transaction.atomic
def delete_dataset(*, dataset: Dataset, by: Member) -> None:
    lock_lab(by.lab_id)
    dataset.versions.filter(finished_at=None).delete()
    if dataset.versions.exists():
        raise ConflictError("This data set has frozen versions, which are kept for good.")
    audit.record(by, "dataset.delete", dataset)
    dataset.delete()


@transaction.atomic
def set_terms(*, case: Case, by: Member, tags: Sequence[str] | None = None, **fields: Any) -> None:
    CaseTerms.objects.update_or_create(lab_id=case.lab_id, case=case, defaults=fields)
    if tags is not None:
        case.tags.exclude(name__in=tags).delete()
        add_tags([case], tags)
    audit.record(by, "case.terms", case, **fields, tags_changed=tags is not None)


def add_tags(cases: Iterable[Case], names: Sequence[str]) -> None:
    tags = [Tag(lab_id=case.lab_id, case=case, name=name) for case in cases for name in names if name]
    Tag.objects.bulk_create(tags, ignore_conflicts=True)


@transaction.atomic
def request_search(*, dataset: Dataset, by: Member) -> DuplicateSearch:
    """One that is under way gives way, since the data set may have changed."""
    lock_lab(by.lab_id)
    search, _ = DuplicateSearch.objects.get_or_create(dataset=dataset, lab_id=by.lab_id, defaults={"created_by": by})
    search.finished_at = None
    queue(search, SEARCH_JOB)
    return search


@transaction.atomic
def request_version(*, dataset: Dataset, by: Member, **split: Any) -> Version:
    """One at a time, because each version's test side builds on those before it."""
    lock_lab(by.lab_id)
    unfinished = dataset.versions.filter(finished_at=None)
    if unfinished.filter(job__state__in=UNFINISHED).exists():
        raise ConflictError("A version of this data set is being frozen. Wait until it is done.")
    version = Version(lab_id=by.lab_id, dataset=dataset, criteria=dataset.criteria, created_by=by, **split)
    plan_of(version)
    selection = Selection.of(dataset)
    if not (selection.cells().exists() or selection.crops().exists()):
        raise InputError(NOTHING_CHOSEN)
    unfinished.delete()
    version.number = (dataset.versions.aggregate(last=Max("number"))["last"] or 0) + 1
    version.save()
    queue(version, FREEZE_JOB)
    return version


def plan_of(version: Version) -> Plan:
    return Plan(version.seed, version.validation, version.test, version.folds)


@transaction.atomic
def request_export(*, version: Version, format: str, by: Member) -> Export:
    if version.finished_at is None:
        raise ConflictError("This version is not frozen yet.")
    if version.grouping == Grouping.CHROMOSOME and format not in ("coco", "crops"):
        raise InputError("This version splits single chromosomes, which only COCO and crops can carry.")
    discard(version.exports.filter(format=format))
    export = Export.objects.create(lab_id=by.lab_id, version=version, format=format, created_by=by)
    queue(export, EXPORT_JOB)
    audit.record(by, "version.export", version, format=format)
    return export


def current(exports: QuerySet[Export]) -> QuerySet[Export]:
    return exports.filter(created_at__gte=_expiry())


def discard_expired_exports() -> None:
    discard(Export.objects.filter(created_at__lt=_expiry()))


def _expiry() -> datetime:
    return timezone.now() - EXPORTS_KEPT


def discard(exports: QuerySet[Export]) -> None:
    for export in exports.exclude(job__state__in=UNFINISHED):
        default_storage.delete(export.path)
        export.delete()

"""Files of the watched folder that could not be filed."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import BinaryIO, cast

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from annotation.cases import pictures, queries, uploads
from annotation.cases.intake.naming import Pattern
from annotation.cases.models import Case, InboxFile
from annotation.labs import audit
from annotation.labs.errors import ConflictError
from annotation.labs.models import Member
from inference import images
from inference.errors import InputError

NAMES_A_QUERY = 500


@dataclass(frozen=True)
class Address:
    """Where a file's name sends it: to a case, or nowhere for a reason."""

    case: Case | None
    place: dict[str, str]
    reason: str = ""


def addresses(lab_id: int, pattern: Pattern, names: Iterable[str]) -> dict[str, Address]:
    readings = {name: pattern.read(name) for name in names}
    wanted = list({accession for found in readings.values() for accession in found})
    cases = {
        queries.folded(case.accession): case
        for start in range(0, len(wanted), NAMES_A_QUERY)
        for case in queries.cases_named(lab_id, wanted[start : start + NAMES_A_QUERY])
        if not (case.synthetic or case.from_import)
    }
    return {name: _address(found, cases) for name, found in readings.items()}


def _address(readings: dict[str, dict[str, str]], cases: dict[str, Case]) -> Address:
    known = {cases[key]: place for name, place in readings.items() if (key := queries.folded(name)) in cases}
    if len(known) == 1:
        return Address(*known.popitem())
    if known:
        return Address(None, {}, f"Its name fits several cases: {', '.join(case.accession for case in known)}.")
    if readings:
        return Address(None, {}, f"There is no case {' or '.join(list(readings)[:3])} yet.")
    return Address(None, {}, "Its name does not fit the pattern.")


def draft(lab_id: int, name: str, content: BinaryIO, reason: str, *, waiting: bool) -> InboxFile:
    """An unsaved row, whose files are stored."""
    file = InboxFile(lab_id=lab_id, name=name, reason=reason, waiting=waiting, readable=True)
    try:
        content.seek(0)
        shown = images.display(images.read(content))
    except InputError as error:
        return InboxFile(lab_id=lab_id, name=name, reason=str(error), readable=False)
    content.seek(0)
    default_storage.save(file.path, File(content))
    default_storage.save(file.thumbnail_path, ContentFile(pictures.thumbnail(shown)))
    return file


def file_into(*, file: InboxFile, case: Case, by: Member, **place: str) -> uploads.Upload:
    if not file.readable:
        raise ConflictError(f"This file cannot be added to a case. {file.reason}")
    with default_storage.open(file.path) as content:
        upload = uploads.upload(case=case, file=cast(BinaryIO, content.file), name=file.name, by=by, **place)
    remove(file)
    return upload


@transaction.atomic
def discard(*, file: InboxFile, by: Member) -> None:
    audit.record(by, "inbox.discard", file)
    remove(file)


def remove(file: InboxFile) -> None:
    InboxFile.objects.filter(pk=file.pk).delete()

    def delete_copies() -> None:
        default_storage.delete(file.path)
        default_storage.delete(file.thumbnail_path)

    transaction.on_commit(delete_copies, robust=True)

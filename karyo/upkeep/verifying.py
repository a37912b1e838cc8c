"""Checking an installation against itself: the database, the files' checksums, and files that no row owns."""

import hashlib
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from django.core.files.storage import default_storage
from django.db import IntegrityError, connection
from django.utils import timezone
from tqdm import tqdm

from annotation.datasets.models import CropFile
from inference import packing
from karyo.storage import listing
from karyo.upkeep import inventory

# A file is written before its row, so a younger one may still get an owner.
ORPHAN_AFTER = timedelta(days=1)


@dataclass
class Findings:
    files: int
    faults: list[str]
    orphans: list[str]


def verify() -> Findings:
    """It may run beside the server: a file counts as missing only if its row was there before and after the look."""
    before = inventory.take()
    stored = {entry.name: entry.modified for entry in listing()}
    states = {
        name: _state(name, sha256) if name in stored else "missing"
        for name, (_, sha256) in tqdm(before.needed.items(), "Files", disable=None, leave=False)
    }
    after = inventory.take()
    faults = [
        f"{name} is {state} ({after.needed[name][0]})."
        for name, state in states.items()
        if state and name in after.needed
    ]
    old = timezone.now() - ORPHAN_AFTER
    orphans = [
        name
        for name, modified in stored.items()
        if modified < old and inventory.area(name) in inventory.AREAS and not before.owns(name) and not after.owns(name)
    ]
    return Findings(len(stored), [*_database_faults(), *faults], sorted(orphans))


def remove_orphan(name: str) -> None:
    # Someone may have uploaded the same image again meanwhile.
    if default_storage.exists(name) and default_storage.get_modified_time(name) < timezone.now() - ORPHAN_AFTER:
        default_storage.delete(name)


def stored_checksum(name: str) -> str:
    with default_storage.open(name) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _state(name: str, sha256: str) -> str:
    """What is wrong with a file, if anything."""
    try:
        if name.endswith(packing.SUFFIX):
            with default_storage.open(name) as file, zipfile.ZipFile(file) as archive:
                return "damaged" if archive.testzip() else ""
        return "damaged" if sha256 and stored_checksum(name) != sha256 else ""
    except FileNotFoundError:
        return "missing"
    except (OSError, zipfile.BadZipFile):
        return "unreadable"


def _database_faults() -> Iterator[str]:
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA quick_check")
            yield from (f"The database is damaged: {line}" for (line,) in cursor.fetchall() if line != "ok")
    try:
        connection.check_constraints()
    except IntegrityError as error:
        yield str(error)
    for key, content, sha256 in CropFile.objects.values_list("pk", "content", "crop__file_hash").iterator(200):
        if hashlib.sha256(content).hexdigest() != sha256:
            yield f"The file of crop {key}, in the database, is damaged."

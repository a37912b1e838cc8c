"""File storage in the data folder. `karyo.s3` is its counterpart in a bucket."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage

# Files stop short of filling the disk, so that the database can go on saving edits.
RESERVE_BYTES = 200_000_000


class Listed(NamedTuple):
    name: str
    size: int
    modified: datetime


def listing() -> Iterator[Listed]:
    """Every file of every lab."""
    yield from default_storage.walk("labs")  # type: ignore[attr-defined]


class AtomicFileStorage(FileSystemStorage):
    """Writes aside, syncs, then renames, so that a crash never leaves half a file under its final name.

    Files are named after their content, so saving a name again replaces the file.
    """

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: "File[bytes]") -> str:
        path = Path(self.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=path.parent, suffix=".part")
        try:
            with os.fdopen(descriptor, "wb") as file:
                for chunk in content.chunks():
                    if shutil.disk_usage(path.parent).free < RESERVE_BYTES:
                        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
                    file.write(chunk)
                file.flush()
                os.fsync(descriptor)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
        return name

    def walk(self, folder: str) -> Iterator[Listed]:
        """What is deleted meanwhile is passed over, but a folder that cannot be read is an error."""
        try:
            entries = list(os.scandir(self.path(folder)))
        except FileNotFoundError:
            return
        for entry in entries:
            if entry.is_dir():
                yield from self.walk(f"{folder}/{entry.name}")
                continue
            try:
                status = entry.stat()
            except FileNotFoundError:
                continue
            yield Listed(f"{folder}/{entry.name}", status.st_size, datetime.fromtimestamp(status.st_mtime, UTC))

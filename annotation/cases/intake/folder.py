"""Reading a lab's watched folder. Karyo never writes to a file there, and never leaves the folder by a link."""

import os
import stat
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.utils.crypto import salted_hmac

from inference import images
from inference.errors import InputError


def folder_of(lab_id: int) -> Path:
    return Path(settings.WATCH_DIR, f"lab-{lab_id}")


@dataclass(frozen=True)
class Sighting:
    """A file as one look found it."""

    path: Path
    name: str
    status: os.stat_result

    @property
    def signature(self) -> str:
        """Keyed, because it outlives the erasure of the patient whom the name may give away."""
        described = f"{self.name} {self.status.st_size} {self.status.st_mtime_ns}"
        return salted_hmac("karyo.watched", described, algorithm="sha256").hexdigest()

    @property
    def is_image(self) -> bool:
        return self.path.suffix.lower() in images.SUFFIXES

    def read(self) -> bytes | None:
        """None if the file has changed or gone since the look."""
        if self.status.st_size > images.MAX_BYTES:
            raise InputError(f"The file is larger than {images.MAX_BYTES // 10**6} MB.")
        flags = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
        try:
            with open(self.path, "rb", opener=lambda path, mode: os.open(path, mode | flags)) as file:
                content = file.read(self.status.st_size)
                return content if _state(os.fstat(file.fileno())) == _state(self.status) else None
        except FileNotFoundError:
            return None


def look(root: Path, unreadable: list[OSError]) -> Iterator[Sighting]:
    """Every ordinary file, but for what file managers leave behind. Folders that cannot be read are noted."""
    inside = root.resolve()
    for parent, folders, names in os.walk(inside, onerror=unreadable.append):
        if Path(parent).resolve() != Path(parent):
            folders.clear()
            continue
        for path in (Path(parent, name) for name in names):
            name = os.fsencode(path.relative_to(inside).as_posix()).decode(errors="replace")
            try:
                status = path.lstat()
            except FileNotFoundError:
                continue
            except OSError as error:
                unreadable.append(error)
                continue
            if stat.S_ISREG(status.st_mode) and not images.is_junk(name):
                yield Sighting(path, unicodedata.normalize("NFC", name), status)


def _state(status: os.stat_result) -> tuple[int, ...]:
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns

"""Hands a folder of uploaded files from the web server to a worker on another machine, through the bucket.

A bucket cannot append, so each piece is an object, `<folder>/<file's path>/<start>-<end>`. Folders are named by where
they would lie in local storage, which is also where a worker puts its copy.
"""

import io
import shutil
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage

from inference.errors import InputError

MAX_PATH_BYTES = 800

_fetched: list[Path] = []


def storage_is_local() -> bool:
    return isinstance(default_storage, FileSystemStorage)


def put(path: Path, name: str, offset: int, content: IO[bytes]) -> int:
    """Store a piece in place of all from `offset` on, and say by how much the file grew."""
    folder = _stored(path)
    if len(folder.encode()) > MAX_PATH_BYTES:
        raise InputError(f"{name} cannot be stored: its path is too long.")
    pieces = {piece: _span(piece) for piece in default_storage.listdir(folder)[1]}
    before = max((end for _, end in pieces.values()), default=0)
    if offset not in {0, *(end for _, end in pieces.values())}:
        raise InputError(f"{name}: {before:,} bytes have arrived, so the next piece cannot start at {offset:,}.")
    for piece in sorted(pieces, reverse=True):
        if pieces[piece][0] >= offset:
            default_storage.delete(f"{folder}/{piece}")
    end = offset + content.seek(0, io.SEEK_END)
    default_storage.save(f"{folder}/{offset:015}-{end:015}", File(content))
    return end - before


def fetch(folder: Path) -> None:
    """Put the files together in `folder`, afresh. Its parent lasts until the job ends, as room to work in."""
    if storage_is_local():
        return
    shutil.rmtree(folder.parent, ignore_errors=True)
    _fetched.append(folder.parent)
    for piece in _pieces(folder):
        path = Path(settings.MEDIA_ROOT, piece).parent
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
        except OSError as error:
            raise InputError(f"{path.relative_to(folder)} cannot be stored: {error.strerror}.") from error
        with path.open("ab") as local, default_storage.open(piece) as stored:
            shutil.copyfileobj(stored, local)


def forget() -> None:
    """Delete the local copies, so that no patient's files stay on the worker's machine."""
    while _fetched:
        shutil.rmtree(_fetched.pop(), ignore_errors=True)


def discard(folder: Path) -> None:
    if not storage_is_local():
        for piece in _pieces(folder):
            default_storage.delete(piece)


def _pieces(folder: Path) -> list[str]:
    return sorted(entry.name for entry in default_storage.walk(_stored(folder)))  # type: ignore[attr-defined]


def _stored(path: Path) -> str:
    return path.relative_to(settings.MEDIA_ROOT).as_posix()


def _span(piece: str) -> tuple[int, int]:
    start, end = piece.split("-")
    return int(start), int(end)

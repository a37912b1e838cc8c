"""The folder in which an import's files wait."""

import os
import shutil
from pathlib import Path, PureWindowsPath
from typing import IO

from django.conf import settings

from annotation.datasets.models import Import
from annotation.jobs import parcels
from annotation.jobs.models import Job
from inference.errors import InputError
from inference.formats import archives

PREVIEW_JOB, IMPORT_JOB = "preview_import", "run_import"
MAX_BYTES = archives.MAX_UNPACKED_BYTES


def folder(row: Import) -> Path:
    return Path(settings.MEDIA_ROOT, "labs", str(row.lab_id), "imports", str(row.pk), "upload")


def put(row: Import, name: str, offset: int, content: IO[bytes]) -> int:
    """Write a file, or a piece of one, and say by how much it grew. Sending a piece again changes nothing."""
    given = PureWindowsPath(name)
    if given.anchor or ".." in given.parts or not given.parts:
        raise InputError(f"{name!r} is no path inside the upload.")
    path = folder(row).joinpath(*given.parts)
    if not parcels.storage_is_local():
        return parcels.put(path, name, offset, content)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        before = path.stat().st_size
        if offset > before:
            raise InputError(f"{name}: {before:,} bytes have arrived, so the next piece cannot start at {offset:,}.")
        with path.open("r+b") as file:
            file.seek(offset)
            shutil.copyfileobj(content, file)
            return file.truncate() - before
    except OSError as error:
        raise InputError(f"{name} cannot be stored: {error.strerror}.") from error


def unpacked(row: Import) -> Path:
    """The folder, with each ZIP file that was uploaded replaced by a folder of the same name."""
    root = folder(row)
    parcels.fetch(root)
    root.mkdir(parents=True, exist_ok=True)
    aside, done = root.with_name("unpacking"), root.with_name("unpacked")
    # Those that came out of another are passed over, also when the files are read a second time.
    inner = done.read_text("utf-8").splitlines() if done.exists() else []
    for parent, folders, names in os.walk(root):
        folders[:] = [name for name in folders if str(Path(parent, name)) not in inner]
        for archive in (Path(parent, name) for name in names if name.lower().endswith(".zip")):
            shutil.rmtree(aside, ignore_errors=True)
            aside.mkdir()
            archives.unpack(archive, aside)
            if sum(path.stat().st_size for path in root.parent.rglob("*") if path != archive) > MAX_BYTES:
                raise InputError(f"The upload unpacks to more than {MAX_BYTES // 10**9} GB. Import it in parts.")
            inner.append(str(archive))
            done.write_text("\n".join(inner), "utf-8")
            archive.unlink()
            aside.rename(archive)
    return root


def discard(row: Import) -> None:
    """Delete the files, and the messages of failed jobs, which name them."""
    Job.objects.filter(lab_id=row.lab_id, name__in=(PREVIEW_JOB, IMPORT_JOB), arguments__key=row.pk).update(error="")
    parcels.discard(folder(row))
    shutil.rmtree(folder(row).parent, ignore_errors=True)

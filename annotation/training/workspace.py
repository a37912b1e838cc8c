"""A worker's own disk: decoded images, which the steps of a run share, and what travels to and from the storage."""

import shutil
from pathlib import Path
from tempfile import TemporaryFile

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from annotation.jobs.models import UNFINISHED, Job
from annotation.registry import files
from annotation.training.models import Comparison, Run, Step
from inference import packing


def _root() -> Path:
    return Path(settings.FILE_UPLOAD_TEMP_DIR, "training")


def folder_of(row: Run | Comparison) -> Path:
    folder = _root() / f"{row._meta.model_name}-{row.pk}"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def clear_idle(ended: Job | None = None) -> None:
    """These folders hold patients' images, so each goes as soon as no job needs it."""
    folders = list(_root().glob("*"))
    jobs = Job.objects.filter(state__in=UNFINISHED).exclude(pk__in=[ended.pk] if ended else [])
    needed = {f"run-{key}" for key in Step.objects.filter(job__in=jobs, done=False).values_list("run", flat=True)}
    needed |= {f"comparison-{key}" for key in Comparison.objects.filter(job__in=jobs).values_list("pk", flat=True)}
    for folder in folders:
        if folder.name not in needed:
            shutil.rmtree(folder, ignore_errors=True)


def send(folder: Path, names: list[str], stored: str) -> None:
    with TemporaryFile(dir=folder.parent) as file:
        packing.archive(folder, names, file)
        default_storage.save(stored, File(file))


def receive(stored: str, folder: Path) -> Path:
    """The inverse of `send`."""
    archive = files.fetch([stored], folder.with_suffix(".zip"))
    shutil.unpack_archive(archive, folder)
    archive.unlink()
    return folder

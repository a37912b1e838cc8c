from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from annotation.cases.models import Cell
from annotation.datasets import exporting, freezing, searching, services
from annotation.datasets.imports import adopting, crops, planning, staging, storing
from annotation.datasets.imports import services as imports
from annotation.datasets.models import DuplicateSearch, Export, Import, ImportedCell, Version, Work
from annotation.datasets.progress import CancelledError, Progress
from annotation.jobs.handlers import Attempt, handler, warm_up
from annotation.jobs.models import Queue

Row = TypeVar("Row", bound=Work)


def _register(name: str, model: type[Row], work: Callable[[Row, Progress], None], finished: bool = False) -> None:
    """A job that runs again after it published its work, or whose row is gone, does nothing."""

    @handler(name)
    def run(attempt: Attempt, *, key: int) -> None:
        services.discard_expired_exports()
        row = model._default_manager.filter(pk=key, job=attempt.job, finished_at__isnull=not finished).first()
        if row is not None:
            with suppress(CancelledError):
                work(row, Progress(attempt, row))


def _preview(row: Import, progress: Progress) -> None:
    try:
        progress.save(preview=planning.plan(row).preview)
    except Exception:
        if not Import.objects.filter(pk=row.pk).exists():
            staging.discard(row)
        progress.save(preview=None)
        raise


warm_up(Queue.BULK)(services.discard_expired_exports)
_register(services.FREEZE_JOB, Version, freezing.freeze)
_register(services.SEARCH_JOB, DuplicateSearch, searching.search)
_register(services.EXPORT_JOB, Export, exporting.export)
_register(staging.PREVIEW_JOB, Import, _preview)
_register(staging.IMPORT_JOB, Import, storing.run)
_register(imports.REMOVE_JOB, Import, imports.remove, finished=True)


@handler(crops.READ_JOB)
def read_crops(attempt: Attempt, *, key: int, after: int) -> None:
    with suppress(Import.DoesNotExist):
        crops.read(Import.objects.get(pk=key), after, attempt)


@handler(adopting.ADOPT_JOB)
def adopt_labels(attempt: Attempt, *, cell: int) -> None:
    with suppress(ImportedCell.DoesNotExist, Cell.DoesNotExist):
        waiting = ImportedCell.objects.select_related("cell", "source__created_by")
        adopting.adopt(waiting.get(pk=cell, adopted=False), attempt)

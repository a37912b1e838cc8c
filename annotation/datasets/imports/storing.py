"""Carrying out an import. Files and crops go in unseen; one transaction then adds all its cases and cells."""

import hashlib
import io
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import PurePosixPath
from typing import TypeVar

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from annotation.cases import files, uploads
from annotation.cases.models import Case, Cell, Patient
from annotation.datasets.imports import planning, staging
from annotation.datasets.imports.adopting import ADOPT_JOB, sheet_name
from annotation.datasets.imports.crops import queue_reading
from annotation.datasets.imports.options import Options
from annotation.datasets.imports.planning import Planned
from annotation.datasets.models import CaseTerms, Crop, CropFile, CropGroup, Import, ImportedCell
from annotation.datasets.progress import Progress, batches
from annotation.datasets.services import add_tags
from annotation.jobs.handlers import SupersededError
from annotation.jobs.models import Job, Queue
from annotation.jobs.services import wake
from annotation.labs import audit
from annotation.labs.services import lock_lab
from inference import duplicates, images
from inference.errors import InputError
from inference.formats.records import Problems
from inference.formats.sources import relative

Row = TypeVar("Row")

PIXELS_AT_ONCE = 40_000_000
CELLS_AT_ONCE = 100
CROPS_AT_ONCE = 200


def run(row: Import, progress: Progress) -> None:
    plan = planning.plan(row)
    if plan.preview["questions"]:
        progress.save(preview=plan.preview)
        raise InputError(" ".join(plan.preview["questions"]))
    progress.start(len(plan.images))
    problems = Problems()
    whole = [each for each in plan.images if not each.is_crop]
    cells = [Cell(lab_id=row.lab_id, file_name=_file_name(each), created_by=row.created_by) for each in whole]
    try:
        drafts = dict(zip(map(id, whole), cells, strict=True))
        for _ in _decoded(whole, lambda each: _store_cell(row, each, drafts[id(each)]), problems, progress):
            pass
        groups = _store_crops(row, [each for each in plan.images if each.is_crop], problems, progress)
        problems.stop_if_any()
        kept = _without_repeats(list(zip(whole, cells, strict=True)), plan.preview)
        with progress.attempt.writing():
            lock_lab(row.lab_id)
            # File names and accession numbers may identify a patient, so they stay only with the cases.
            nameless: dict[str, object] = plan.preview | {"examples": [], "known_cases": [], "left_out": []}
            progress.save(preview=nameless, finished_at=timezone.now(), options={})
            _publish(row, kept, groups)
    except SupersededError:
        raise
    except Exception:
        row.groups.all().delete()
        _delete_unused_files(cells)
        raise
    wake(Queue.TRAINING)
    _delete_unused_files(cell for cell in cells if cell.pk is None)
    staging.discard(row)


def _delete_unused_files(cells: Iterable[Cell]) -> None:
    for cell in cells:
        if cell.pixel_hash:
            files.delete_unused(cell)


def _decoded(
    planned: Sequence[Planned], decode: Callable[[Planned], Row], problems: Problems, progress: Progress
) -> Iterator[tuple[Planned, Row]]:
    """Work through the images on several threads, as far as their size allows. A bad one becomes a problem."""
    largest = max((each.record.width * each.record.height for each in planned), default=1)
    threads = max(1, min(2 * (os.cpu_count() or 1), 8, PIXELS_AT_ONCE // largest))
    with ThreadPoolExecutor(threads) as pool:
        for batch in batches(planned, 16 * threads):
            for each, future in [(each, pool.submit(decode, each)) for each in batch]:
                try:
                    yield each, future.result()
                except InputError as error:
                    problems.add(each.record.file_name, str(error))
            progress.step(len(batch))


def _file_name(planned: Planned) -> str:
    return relative(planned.record.file_name).name[-255:]


def _store_cell(row: Import, planned: Planned, cell: Cell) -> None:
    content = planned.record.content()
    cell.file_hash = hashlib.sha256(content).hexdigest()
    uploads.identify(cell, images.read(io.BytesIO(content)))
    default_storage.save(files.original_path(cell), ContentFile(content))
    if planned.sheet:
        files.save_derived(cell, sheet_name(row.pk), planned.sheet.read_bytes())


def _store_crops(
    row: Import, planned: Sequence[Planned], problems: Problems, progress: Progress
) -> dict[str, list[CropGroup]]:
    """The groups of each case, by its name."""
    with progress.attempt.writing():
        row.groups.all().delete()
    groups: dict[tuple[str, str], CropGroup] = {}
    for batch in batches(_decoded(planned, lambda each: _crop(row, each), problems, progress), CROPS_AT_ONCE):
        with progress.attempt.writing():
            progress.check()
            for each, file in batch:
                key = each.case, str(each.record.extras.get("cell", "")) if each.case else ""
                groups[key] = groups.get(key) or CropGroup.objects.create(lab_id=row.lab_id, source=row)
                file.crop.group = groups[key]
            Crop.objects.bulk_create(file.crop for _, file in batch)
            CropFile.objects.bulk_create(file for _, file in batch)
    by_case = defaultdict(list)
    for (case, _), group in groups.items():
        by_case[case].append(group)
    return by_case


def _crop(row: Import, planned: Planned) -> CropFile:
    content = planned.record.content()
    grey = images.read(io.BytesIO(content))
    crop = Crop(
        lab_id=row.lab_id,
        label=planned.labels[0]["label"],
        checked=planned.checked,
        file_name=_file_name(planned),
        file_hash=hashlib.sha256(content).hexdigest(),
        pixel_hash=duplicates.pixel_hash(grey),
        width=grey.shape[1],
        height=grey.shape[0],
    )
    texture = duplicates.texture(grey).astype("<f4").tobytes()
    return CropFile(lab_id=row.lab_id, crop=crop, content=content, texture=texture)


def _without_repeats(cells: list[tuple[Planned, Cell]], preview: dict[str, object]) -> list[tuple[Planned, Cell]]:
    """A case holds an image once. A repeat is dropped if its labels are the same, and is an error if not."""
    first: dict[tuple[object, str], tuple[Planned, Cell]] = {}
    problems = Problems()
    for planned, cell in cells:
        earlier, _ = first.setdefault((planned.case.lower() or id(planned), cell.pixel_hash), (planned, cell))
        if earlier.packed != planned.packed:
            cause = f"It is the same image as {earlier.record.file_name}, with other labels. Remove one of the two."
            problems.add(planned.record.file_name, cause)
    problems.stop_if_any()
    preview |= {"cells": len(first), "repeats": len(cells) - len(first)}
    return list(first.values())


def _publish(row: Import, cells: list[tuple[Planned, Cell]], groups: dict[str, list[CropGroup]]) -> None:
    """Imported cells never join a case that exists: its tally and report are a patient's result."""
    known, same = planning.known_cases(row.lab_id), Options(**row.options).same_patients
    taken = set(known)
    cases: dict[object, Case] = {}
    patients: list[Patient] = []

    def case_for(name: str, fallback: str = "") -> Case:
        key = name.lower() or object()
        if key not in cases:
            accession, copy = name or fallback, 1
            while accession.lower() in taken:
                accession, copy = f"{name or fallback} ({copy + 1})", copy + 1
            taken.add(accession.lower())
            cases[key] = Case(lab_id=row.lab_id, accession=accession, specimen=row.specimen, created_by=row.created_by)
            cases[key].from_import = True
            if same and name.lower() in known:
                cases[key].patient_id = known[name.lower()]
            else:
                cases[key].patient = Patient(lab_id=row.lab_id)
                patients.append(cases[key].patient)
        return cases[key]

    for planned, cell in cells:
        if not files.is_stored(cell):
            raise InputError(f"{cell.file_name}: A copy of this image was removed meanwhile. Start the import again.")
        cell.case = case_for(planned.case, PurePosixPath(cell.file_name).stem[: planning.MAX_CASE_NAME])
        cell.number = cell.case.last_cell_number = cell.case.last_cell_number + 1
        if classes := [label["label"] for label in planned.labels]:
            cell.count, cell.reviewed = len(classes), planned.checked
            cell.sex_chromosomes = "".join(sorted(label for label in classes if label in ("X", "Y")))[:200]
    owned = [(group, case_for(name)) for name, members in groups.items() if name for group in members]

    Patient.objects.bulk_create(patients)
    Case.objects.bulk_create(cases.values())
    CaseTerms.objects.bulk_create(CaseTerms(lab_id=row.lab_id, case=case, stain=row.stain) for case in cases.values())
    add_tags(cases.values(), [row.tag])
    for group, case in owned:
        group.case = case
    CropGroup.objects.bulk_update([group for group, _ in owned], ["case"], batch_size=500)
    _add_cells(row, cells)
    queue_reading(row)
    audit.record(row.created_by, "import.finish", row, cells=len(cells), cases=[case.pk for case in cases.values()])


def _add_cells(row: Import, cells: list[tuple[Planned, Cell]]) -> None:
    """Their jobs take the queue of lowest priority, so that thousands of them delay no upload."""
    rows = Cell.objects.bulk_create(cell for _, cell in cells)
    for batch in batches(cells, CELLS_AT_ONCE):
        ImportedCell.objects.bulk_create(
            ImportedCell(
                lab_id=row.lab_id,
                cell=cell,
                source=row,
                checked=planned.checked,
                abnormal=bool(planned.record.extras.get("abnormal")),
                labels=planned.labels,
            )
            for planned, cell in batch
        )
    jobs = Job.objects.bulk_create(
        Job(lab_id=row.lab_id, name=ADOPT_JOB, queue=Queue.TRAINING, arguments={"cell": cell.pk}) for cell in rows
    )
    for cell, job in zip(rows, jobs, strict=True):
        cell.job = job
    Cell.objects.bulk_update(rows, ["job"], batch_size=500)

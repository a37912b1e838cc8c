"""Turning an uploaded file into cells."""

import hashlib
from dataclasses import dataclass, field
from typing import BinaryIO

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.shortcuts import get_object_or_404

from annotation.cases import files, pictures, services
from annotation.cases.lock import before_change, refuse_if_signed
from annotation.cases.models import Case, Cell
from annotation.labs import audit
from annotation.labs.errors import ConflictError
from annotation.labs.models import Member
from annotation.labs.services import lock_lab
from inference import images
from inference.arrays import Floats
from inference.duplicates import pixel_hash
from inference.errors import InputError

MAX_MEGAPIXELS_A_FILE = 1000
MAX_NAME = 255


@dataclass
class Upload:
    """What became of one file. It has several images only if it is a multi-page TIFF."""

    added: list[Cell] = field(default_factory=list)
    duplicates: list[Cell] = field(default_factory=list)


def taking_images(case: Case) -> Case:
    """The case, unless it is one to which a person may add nothing."""
    if case.synthetic:
        raise ConflictError("A demo case holds only synthetic images. Create a case for your own.")
    return case


def upload(*, case: Case, file: BinaryIO, name: str, by: Member, **place: str) -> Upload:
    """Store a file unchanged, add a cell for each image in it that the case lacks, and queue their analysis.

    A file with an unreadable page adds nothing. System files are passed over, by `name` or its folders.
    `place` gives the cells' slide, culture, colony and coordinates.
    """
    if images.is_junk(name):
        return Upload()
    refuse_if_signed(case)
    try:
        drafts = _store(case, file, name[-MAX_NAME:], by, place)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error

    result = Upload()
    with transaction.atomic():
        lock_lab(case.lab_id)
        case = get_object_or_404(Case, pk=case.pk)
        known = {cell.pixel_hash: cell for cell in case.cells.filter(pixel_hash__in=[c.pixel_hash for c in drafts])}
        for cell in drafts:
            if cell.pixel_hash in known:
                result.duplicates.append(known[cell.pixel_hash])
                continue
            if not files.is_stored(cell):
                raise ConflictError(f"{name}: A copy of this image was removed during the upload. Upload it again.")
            before_change(case.pk, by)
            case.last_cell_number += 1
            cell.number = case.last_cell_number
            cell.save()
            services.queue_analysis(cell)
            audit.record(by, "cell.upload", cell, case=case.pk, sha256=cell.file_hash)
            known[cell.pixel_hash] = cell
            result.added.append(cell)
        case.save(update_fields=["last_cell_number"])
    return result


def _store(case: Case, file: BinaryIO, name: str, by: Member, place: dict[str, str]) -> list[Cell]:
    """Write the files of one unsaved cell a page. They go first, so that no row ever names a missing file."""
    sizes = images.sizes(file)
    if sum(width * height for width, height in sizes) > MAX_MEGAPIXELS_A_FILE * 10**6:
        raise InputError(f"Its pages add up to over {MAX_MEGAPIXELS_A_FILE:,} megapixels. Split it into smaller files.")
    file_hash = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
    file.seek(0)
    drafts = [
        Cell(lab_id=case.lab_id, case=case, file_name=name, file_hash=file_hash, page=page, created_by=by, **place)
        for page in range(len(sizes))
    ]
    try:
        for cell in drafts:
            with pictures.decoding:
                identify(cell, grey := images.read(file, cell.page))
                pictures.store(cell, grey)
                del grey
        if {cell.pixel_hash for cell in drafts} - set(case.cells.values_list("pixel_hash", flat=True)):
            default_storage.save(files.original_path(drafts[0]), File(file))
    except Exception:
        for cell in drafts:
            if cell.pixel_hash:
                files.delete_unused(cell)
        raise
    return drafts


def identify(cell: Cell, grey: Floats) -> None:
    cell.height, cell.width = grey.shape
    cell.pixel_hash = pixel_hash(grey)

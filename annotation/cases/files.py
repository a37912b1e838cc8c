"""A cell's files: the original as uploaded, and what is derived from it."""

from contextlib import suppress

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from annotation.cases.models import Cell
from annotation.labs.services import lock_lab
from inference import images
from inference.arrays import Floats

DISPLAY = "display.png"
THUMBNAIL = "thumbnail.webp"


def original_path(cell: Cell) -> str:
    return f"labs/{cell.lab_id}/originals/{cell.file_hash[:2]}/{cell.file_hash}"


def derived_path(cell: Cell, name: str) -> str:
    """Where to keep a file computed from the cell's pixels alone. Cells with the same pixels share it."""
    return f"labs/{cell.lab_id}/derived/{cell.pixel_hash[:2]}/{cell.pixel_hash}/{name}"


def save_derived(cell: Cell, name: str, content: bytes) -> None:
    default_storage.save(derived_path(cell, name), ContentFile(content))


def read_grey(cell: Cell) -> Floats:
    """The upright image at the original's full depth."""
    with default_storage.open(original_path(cell)) as file:
        return images.read(file, cell.page)


def display_url(cell: Cell) -> str:
    """The upright image in 8 bits, lossless. The hash in the address lets browsers keep it."""
    return f"/api/cells/{cell.pk}/{DISPLAY}?v={cell.pixel_hash[:16]}"


def thumbnail_url(cell: Cell) -> str:
    return f"/api/cells/{cell.pk}/{THUMBNAIL}?v={cell.pixel_hash[:16]}"


def is_stored(cell: Cell) -> bool:
    return default_storage.exists(original_path(cell))


@transaction.atomic
def delete_unused(cell: Cell) -> None:
    """Delete those files of a removed cell that no other cell of its lab uses."""
    if not cell.has_image:
        return
    lock_lab(cell.lab_id)
    labs = Cell.objects.values_list("lab_id", flat=True)
    if cell.lab_id not in labs.filter(file_hash=cell.file_hash):
        default_storage.delete(original_path(cell))
    if cell.lab_id not in labs.filter(pixel_hash=cell.pixel_hash):
        with suppress(FileNotFoundError):
            for name in default_storage.listdir(derived_path(cell, ""))[1]:
                default_storage.delete(derived_path(cell, name))
            default_storage.delete(derived_path(cell, ""))

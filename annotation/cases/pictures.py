"""A cell's display image and thumbnail. They follow from its original, and are made whenever they are missing."""

import io
import threading
from collections.abc import Callable

import cv2
from django.core.files.storage import default_storage
from PIL import Image

from annotation.cases import files
from annotation.cases.models import Cell
from inference import images
from inference.arrays import Bytes, Floats

THUMBNAIL_SIZE = (400, 400)

decoding = threading.Lock()
"""One image at a time, so that simultaneous requests for large ones do not add up their memory."""


def path(cell: Cell, name: str, grey: Floats | None = None) -> str:
    """Where `files.DISPLAY` or `files.THUMBNAIL` lies. Pass `grey` if it is already read."""
    return derived(cell, name, lambda: store(cell, files.read_grey(cell) if grey is None else grey))


def derived(cell: Cell, name: str, make: Callable[[], None]) -> str:
    """Where a derived file lies. If it is missing, one of all who ask for it at once calls `make`."""
    wanted = files.derived_path(cell, name)
    if not default_storage.exists(wanted):
        with decoding:
            if not default_storage.exists(wanted):
                make()
    return wanted


def store(cell: Cell, grey: Floats) -> None:
    shown = images.display(grey)
    files.save_derived(cell, files.DISPLAY, cv2.imencode(".png", shown)[1].tobytes())
    files.save_derived(cell, files.THUMBNAIL, thumbnail(shown))


def thumbnail(shown: Bytes) -> bytes:
    picture, buffer = Image.fromarray(shown), io.BytesIO()
    picture.thumbnail(THUMBNAIL_SIZE)
    picture.save(buffer, "WEBP", quality=80, method=1)
    return buffer.getvalue()

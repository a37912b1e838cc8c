"""A cell's stain map and display image, kept at hand so that an edit decodes no image."""

from functools import lru_cache

import numpy as np
from django.core.files.storage import default_storage
from PIL import Image

from annotation.cases import files, pictures
from annotation.cases.models import Cell
from inference.arrays import Bytes, Floats
from inference.corrections.stainmap import StainMap
from inference.stain import Stain

STAIN_MAP = "stain.npz"


def stain_map(cell: Cell, grey: Floats | None = None) -> StainMap:
    """Made when first needed, which is normally by the analysis; pass `grey` if it is already read."""

    def make() -> None:
        stain = Stain.of(files.read_grey(cell) if grey is None else grey)
        files.save_derived(cell, STAIN_MAP, StainMap.of(stain).to_bytes())

    return _stain_map(pictures.derived(cell, STAIN_MAP, make))


def display_image(cell: Cell) -> Bytes:
    return _display_image(pictures.path(cell, files.DISPLAY))


@lru_cache(maxsize=64)
def _stain_map(path: str) -> StainMap:
    with default_storage.open(path) as file:
        return StainMap.from_bytes(file.read())


@lru_cache(maxsize=3)
def _display_image(path: str) -> Bytes:
    with default_storage.open(path) as file:
        return np.asarray(Image.open(file), np.uint8)

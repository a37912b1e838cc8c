"""A few bytes that sum up a cell's chromosomes, so that a page about 100,000 cells need not read their millions."""

from array import array
from collections import Counter
from collections.abc import Collection

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from annotation.cases.models import Cell
from annotation.karyograms.state import Item
from inference import duplicates
from inference.karyotype import LABELS
from inference.masks import Mask

_COUNT = np.dtype("<u2")


def stored_counts(items: Collection[Item]) -> bytes:
    counts = Counter(item.label for item in items)
    return np.array([counts[label] for label in LABELS], _COUNT).tobytes() if items else b""


def stored_layout(items: Collection[Item]) -> bytes:
    layout = duplicates.layout([item.label for item in items], [Mask.box_of(item.mask) for item in items])
    return np.round(127 * layout.view(np.float32)).astype(np.int8).tobytes()


def class_counts(cells: QuerySet[Cell], key: str) -> tuple[NDArray[np.int64], NDArray[np.uint16]]:
    """A column of each cell, and its count of each of `LABELS`. Arrays, which take far less memory."""
    keys, counts, none = array("q"), bytearray(), bytes(_COUNT.itemsize * len(LABELS))
    for value, stored in cells.values_list(key, "class_counts").iterator():
        keys.append(value)
        counts += stored or none
    return np.frombuffer(keys, np.int64), np.frombuffer(counts, _COUNT).reshape(-1, len(LABELS))


def layout(stored: bytes | memoryview) -> duplicates.Signature:
    return duplicates.unit(np.frombuffer(stored, np.int8).astype(np.float32).view(np.complex64))

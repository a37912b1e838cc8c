"""A few bytes that sum up a cell's chromosomes, so that a page about 100,000 cells need not read their millions."""

from collections import Counter
from collections.abc import Collection, Iterable

import numpy as np
from numpy.typing import NDArray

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


def class_counts(stored: Iterable[bytes | memoryview]) -> NDArray[np.uint16]:
    """A row for each cell, and a column for each of `LABELS`."""
    return np.frombuffer(b"".join(stored), _COUNT).reshape(-1, len(LABELS))


def layout(stored: bytes | memoryview) -> duplicates.Signature:
    return duplicates.unit(np.frombuffer(stored, np.int8).astype(np.float32).view(np.complex64))

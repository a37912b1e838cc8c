"""A few bytes that sum up a cell's chromosomes, so that a page about 100,000 cells need not read their millions."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation.karyograms.state import Item
from inference import duplicates
from inference.karyotype import LABELS
from inference.masks import Mask

_COUNT = np.dtype("<u2")


def columns(items: Collection[Item]) -> dict[str, Any]:
    """Those of a `Karyogram`."""
    labels = [item.label for item in items]
    counts, layout = Counter(labels), duplicates.layout(labels, [Mask.box_of(item.mask) for item in items])
    return {
        "class_counts": np.array([counts[label] for label in LABELS], _COUNT).tobytes(),
        "layout": np.round(127 * layout.view(np.float32)).astype(np.int8).tobytes(),
        "overruled": any(item.chosen_label not in ("", item.suggested_label) for item in items),
    }


def class_counts(stored: Iterable[bytes | memoryview]) -> NDArray[np.uint16]:
    """A row for each cell, and a column for each of `LABELS`."""
    return np.frombuffer(b"".join(stored), _COUNT).reshape(-1, len(LABELS))


def layout(stored: bytes | memoryview) -> duplicates.Signature:
    return duplicates.unit(np.frombuffer(stored, np.int8).astype(np.float32).view(np.complex64))

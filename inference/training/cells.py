"""Labelled cells, decoded once and stored at one scale so that samples are cheap to cut."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np

from inference.arrays import Bools, Bytes, Floats, Indices
from inference.stain import WIDTH

LEVELS = 100
"""The stored value of density 1."""


@dataclass(eq=False)
class TrainingCell:
    """One row of each array is one chromosome. Chromosomes are `stain.WIDTH` pixels wide."""

    path: Path
    """The stored image; the labels lie beside it."""
    labels: Indices
    """Indices into `karyotype.LABELS`."""
    boxes: Floats
    """Left, top, right and bottom, tight."""
    outlined: Bools
    """Whether the data set gave its mask; if not, its axis is model-labelled."""
    axes: Floats
    """NaN where only the box is known."""
    oriented: Bools
    """Whether the axis is known to start at the p end."""
    alone: Bools
    """Whether nothing touches it, so that it can be cut out and pasted elsewhere."""
    mistakes: Floats
    """Not one row a chromosome: axes that the segmenter has proposed and that follow none of them."""
    usual_length: float
    loose: bool = False
    """Whether it is a row of crops, and no real spread."""
    source: str = ""
    """The data set that it came from."""

    @property
    def traced(self) -> Bools:
        known: Bools = np.isfinite(self.axes[:, 0, 0])
        return known

    def image(self) -> Bytes:
        levels: Bytes = np.load(self.path, mmap_mode="r")
        return levels

    def density(self) -> Floats:
        return np.asarray(self.image(), np.float32) / np.float32(LEVELS)

    def debris(self, image: Bytes, rng: np.random.Generator) -> Floats:
        """A point away from every chromosome: on a speck or a nucleus, if one of several hundred tries is."""
        points = rng.integers(0, image.shape[::-1], (800, 2))
        points = points[np.argsort(image[points[:, 1], points[:, 0]] < 0.4 * LEVELS, kind="stable")[:200], None]
        inside: np.ndarray = (points > self.boxes[:, :2] - WIDTH) & (points < self.boxes[:, 2:] + WIDTH)
        return np.array(points[np.argmin(np.any(np.all(inside, axis=2), axis=1)), 0], np.float32)

    def store_density(self, density: Floats) -> None:
        with _written(self.path) as file:
            np.save(file, np.clip(density * LEVELS + 0.5, 0, 255).astype(np.uint8))

    def store_labels(self) -> None:
        with _written(self.path.with_suffix(".npz")) as file:
            np.savez(file, **{name: value for name, value in vars(self).items() if name != "path"})

    @classmethod
    def load(cls, labels: Path) -> TrainingCell:
        with np.load(labels) as stored:
            fields: dict[str, Any] = {name: value if value.ndim else value.item() for name, value in stored.items()}
        return cls(labels.with_suffix(".npy"), **fields)


@contextmanager
def _written(path: Path) -> Iterator[IO[bytes]]:
    """Whole or not at all, since several jobs may prepare the same cell at once."""
    aside = path.with_suffix(f".{os.getpid()}")
    with aside.open("wb") as file:
        yield file
    aside.replace(path)


def source_weights(cells: list[TrainingCell]) -> np.ndarray:
    """The chance of drawing each cell: a data set's share grows slower than its size, so small ones are heard."""
    _, source, sizes = np.unique([cell.source for cell in cells], return_inverse=True, return_counts=True)
    weights = sizes[source] ** -0.2
    return np.asarray(weights / weights.sum())

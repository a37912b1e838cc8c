"""The feature sets c1 to c4 (table 1), measured along the medial axis.

Nothing says which end is the p end, so a chromosome has two vectors: read from one end, and from the other.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from scipy.ndimage import binary_fill_holes
from scipy.stats import gmean

from inference.arrays import Bytes, Floats
from inference.cutouts import Cutouts
from inference.geometry import axis_of, length, straighten
from inference.masks import Mask
from inference.twostage.recipe import FEATURES

AXIS_VALUES, LINES = 32, 64
SAMPLES_A_LINE = 32
EDGE = 0.3
"""The outline lies at this share of the chromosome's usual brightness."""
SLENDERNESS = 4.5
"""Roughly how many times longer than wide a middling chromosome is."""


@dataclass(frozen=True)
class Measures:
    sizes: Floats
    """Perimeter, area and the length of the medial axis, in pixels."""
    along: Floats
    """The intensity on the medial axis."""
    intensities: Floats
    """The mean along each transversal line."""
    widths: Floats
    """The length of each transversal line."""

    @property
    def width(self) -> float:
        return float(self.sizes[1] / self.sizes[2])


def measure(cutout: Bytes) -> Measures:
    return _measured(cutout.tobytes(), cutout.shape)


@lru_cache(2**13)
def _measured(content: bytes, shape: tuple[int, ...]) -> Measures:
    """Remembered, since every fold of a run and every edit of a cell bring the same chromosomes again."""
    image = np.pad(np.frombuffer(content, np.uint8).reshape(shape), 3).astype(np.float32)
    body = _body(image)
    axis = axis_of(Mask.tight(body > 0))
    outlines = cv2.findContours(body, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    area, span = float(body.sum()), length(axis)
    reach = max(area / span, 1)
    inside, stain = (
        straighten(each, axis, reach, (LINES, SAMPLES_A_LINE)) for each in (body.astype(np.float32), image)
    )
    counts = inside.sum(axis=1)
    return Measures(
        np.array([sum(cv2.arcLength(each, True) for each in outlines), area, span], np.float32).clip(1),
        straighten(image, axis, 0.5, (AXIS_VALUES, 1))[:, 0],
        (stain * inside).sum(axis=1) / np.maximum(counts, 1),
        counts * np.float32(2 * reach / SAMPLES_A_LINE),
    )


def _body(image: Floats) -> Bytes:
    usual = np.square(image).sum() / max(image.sum(), 1)
    stained = (image >= EDGE * usual).astype(np.uint8)
    return np.asarray(
        binary_fill_holes(cv2.morphologyEx(stained, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))), np.uint8
    )


def vectors(cells: Sequence[Cutouts], name: str) -> Floats:
    """The feature set `name` of the chosen rows of all cells: (chromosome, direction, value)."""
    rows = []
    for cell in cells:
        measures = [measure(each) for each in cell.pixels]
        shared = _usual(measures) if cell.whole else None
        for each in (measures[row] for row in cell.chosen):
            usual = shared or _usual_for(each.width)
            rows.append([_vector(each, usual, name, step) for step in (1, -1)])
    return np.array(rows, np.float32).reshape(-1, 2, FEATURES[name])


def _usual(measures: Sequence[Measures]) -> tuple[Floats, float]:
    """The usual sizes and width in a cell, whose chromosomes share a magnification and contract together."""
    return gmean([each.sizes for each in measures]), float(np.median([each.width for each in measures]))


def _usual_for(width: float) -> tuple[Floats, float]:
    """With no cell to compare it with, a chromosome's own width is the only scale."""
    return np.array([2 * (SLENDERNESS + 1), SLENDERNESS * width, SLENDERNESS], np.float32) * width, width


def _vector(measures: Measures, usual: tuple[Floats, float], name: str, step: int) -> Floats:
    if name in ("c1", "c2"):
        return (measures.along if name == "c1" else _standard(measures.along))[::step]
    sizes: Floats = np.log(measures.sizes / usual[0]).astype(np.float32)
    if name == "c4":
        return sizes
    return np.concatenate([sizes, _standard(measures.intensities)[::step], measures.widths[::step] / usual[1]])


def _standard(profile: Floats) -> Floats:
    return np.asarray((profile - profile.mean()) / max(profile.std(), 1e-3), np.float32)

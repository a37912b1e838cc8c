"""A second look: other ways to read the stain under a doubtful axis, and the stain under none."""

from itertools import product

import cv2
import numpy as np

from inference.arrays import Floats
from inference.geometry import axis_of, length, points_along, resample, rescaled
from inference.masks import Mask
from inference.segmentation.field import Window
from inference.segmentation.network import POINTS
from inference.stain import EDGE, Stain, resized

# In chromosome widths:
SHORTEST = 1.3
CUT_STEP = 0.8
MEETING = 1.1
HIDDEN = 1.6

MOST_PIECES = 8


def rereadings(doubtful: list[Floats], chosen: Floats, width: float) -> list[Floats]:
    """Rough axes: shorter and longer forms of each doubtful axis, and its joins with its chosen neighbours."""
    rough = []
    for axis in doubtful:
        rough += _stretches(axis, width)
        gaps = np.linalg.norm(chosen[:, None] - axis[None, :, None], axis=-1)
        for other, gap in zip(chosen, gaps, strict=True):
            if gap.mean(where=np.eye(POINTS, dtype=bool)) > 0 and gap.min() < MEETING * width:
                here, there = divmod(int(gap.argmin()), POINTS)
                rough += _joins(axis, other, here, there, width)
    return rough


def unexplained(stain: Stain, window: Window, chosen: Floats) -> list[Floats]:
    """Rough axes through the largest chromosome-sized pieces of stain that no chosen axis accounts for."""
    origin = np.array([window[1].start, window[0].start], np.float32)
    factor = 6 / stain.width
    left = (resized(stain.density[window], factor) > EDGE).astype(np.uint8)
    cv2.polylines(left, list(rescaled(chosen - origin, factor).round().astype(np.int32)), False, 0, thickness=5)
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(left, cv2.MORPH_OPEN, np.ones((3, 3))))
    areas = stats[:, cv2.CC_STAT_AREA] / 6**2
    largest = [piece for piece in np.argsort(-areas) if piece and 0.7 < areas[piece] < 14][:MOST_PIECES]
    return [rescaled(resample(axis_of(Mask.tight(pieces == piece)), POINTS), 1 / factor) + origin for piece in largest]


def _stretches(axis: Floats, width: float) -> list[Floats]:
    """The axis, and what it is with either tip moved along it: also past its end, where a neighbour may hide it."""
    span = length(axis)
    kept = np.arange(span + HIDDEN * width, SHORTEST * width, -CUT_STEP * width).tolist()
    ends = [(0, span), *((0, each) for each in kept), *((span - each, span) for each in kept)]
    return [points_along(axis, np.linspace(start, end, POINTS)) for start, end in dict.fromkeys(ends)]


def _joins(axis: Floats, other: Floats, here: int, there: int, width: float) -> list[Floats]:
    """Every way through the place where two axes meet that enters on one and leaves on the other."""
    entries, exits = (axis[: here + 1], axis[here:][::-1]), (other[there:], other[: there + 1][::-1])
    return [
        resample(np.concatenate(way), POINTS) for way in product(entries, exits) if min(map(length, way)) > 0.8 * width
    ]

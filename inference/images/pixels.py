"""From decoded samples to one grey plane."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inference.arrays import Floats

Samples = NDArray[Any]

TRANSPOSED = (5, 6, 7, 8)
"""The orientations in which rows are stored as columns."""

_PIXELS_AT_ONCE = 1_000_000
_PIXELS_A_STRIP = 50_000


def luma(samples: Samples) -> Samples:
    """Rec. 601 brightness of the first three channels. Whole weights keep a grey pixel's value exact."""
    red, green, blue = (samples[..., channel].astype(np.float64) for channel in range(3))
    return (299 * red + 587 * green + 114 * blue) / 1000


def first(samples: Samples) -> Samples:
    return samples[..., 0]


def flatten(samples: Samples, brightness: Callable[[Samples], Samples], alpha: Samples | None) -> Floats:
    """The `brightness` of samples of shape (height, width, channels), in their own units, with no transparency."""
    grey = np.empty(samples.shape[:2], np.float32)
    step = max(1, _PIXELS_A_STRIP // samples.shape[1])
    strips = [slice(top, top + step) for top in range(0, len(grey), step)]
    for rows in strips:
        grey[rows] = brightness(samples[rows])
        if samples.dtype.kind == "f":
            np.nan_to_num(grey[rows], copy=False, posinf=0, neginf=0)
    # An alpha channel that is the same everywhere says nothing: some programs fill it with zeros.
    if alpha is not None and alpha.min() < (opaque := alpha.max()):
        backdrop = _backdrop(grey, alpha == opaque)
        for rows in strips:
            grey[rows] += (1 - alpha[rows] / opaque) * (backdrop - grey[rows])
    return grey


def _backdrop(grey: Floats, opaque: Samples) -> float:
    """What lies behind transparent pixels: the slide, if most of the picture shows it, or else white paper."""
    if 2 * np.count_nonzero(opaque) > opaque.size:
        fullest = np.argsort(np.count_nonzero(opaque, axis=1), kind="stable")[len(grey) // 2 :]
        rows = fullest[:: -1 - grey.size // _PIXELS_AT_ONCE]
        return float(np.median(grey[rows][opaque[rows]]))
    brightest = float(grey.max())
    return next((white for white in (255.0, 4095.0, 65535.0) if brightest <= white), brightest)


def upright(grey: Floats, orientation: int) -> Floats:
    """Undo an EXIF or TIFF orientation, 1 to 8."""
    if orientation in TRANSPOSED:
        grey = grey.T
    if orientation in (2, 3, 6, 7):
        grey = grey[:, ::-1]
    if orientation in (3, 4, 7, 8):
        grey = grey[::-1]
    return np.ascontiguousarray(grey)

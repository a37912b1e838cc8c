"""How much stain each pixel holds, whatever the image's polarity, lighting and magnification."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from inference.arrays import Bools, Floats

WIDTH = 16.0
"""The width of a chromosome, in pixels, at the scale that measurements and training images share."""
EDGE = 0.33
"""The density at a chromosome's edge."""
HAZE = 0.45
"""Wide, even stain up to this density is background: cytoplasm, or lighting that the smooth fit missed."""
SURVEY_PIXELS = 400_000


@dataclass(frozen=True, eq=False)
class Stain:
    density: Floats
    """0 on the background and about 1 along the middle of a chromosome."""
    width: float
    """The width of a typical chromosome in pixels."""
    bright: bool
    """Whether the chromosomes are lighter than the background."""

    @classmethod
    def of(cls, grey: Floats) -> Stain:
        survey = resized(grey, min((SURVEY_PIXELS / grey.size) ** 0.5, 1.0))
        low, high = float(survey.min()), float(survey.max())
        if high - low < 1e-4 or min(survey.shape) < 8:
            return cls(np.zeros_like(grey), WIDTH, bright=False)
        bright = _is_bright(survey)
        # Light falls to 0 a little beyond the darkest pixel, so that an inverted copy gives the same densities.
        slope = (-1 if bright else 1) / (high - low)
        offset = 0.25 - slope * (high if bright else low)
        lighting = _lighting(survey * np.float32(slope) + np.float32(offset))
        density = grey * np.float32(-slope)
        density -= offset
        _combine(np.divide, density, lighting)
        density += 1
        width, typical = measure(density)
        density /= typical
        _combine(np.subtract, density, _haze(density, width))
        return cls(np.maximum(density, 0, out=density), width, bright)

    @cached_property
    def stained(self) -> Bools:
        return self.density > EDGE


def resized(image: Floats, factor: float) -> Floats:
    """Resize by exactly `factor`, without aliasing."""
    factor = max(factor, 1 / min(image.shape))
    method = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(image, None, fx=factor, fy=factor, interpolation=method), np.float32)


def _combine(operation: np.ufunc, image: Floats, coarse: Floats) -> None:
    """Apply a coarse map to an image in place, stretched over it a band at a time to spare memory."""
    tall = cv2.resize(coarse, (coarse.shape[1], len(image)))
    for top in range(0, len(image), 1024):
        band = image[top : top + 1024]
        operation(band, cv2.resize(tall[top : top + 1024], band.shape[::-1]), out=band)


def _is_bright(survey: Floats) -> bool:
    """Chromosomes are the thin things that stand out from their surroundings, on one side of them."""
    small = resized(survey, min(256 / max(survey.shape), 1.0))
    levels = cv2.normalize(small, small.copy(), 0, 255, cv2.NORM_MINMAX).astype(np.uint8)
    detail = levels.astype(np.float32) - cv2.medianBlur(levels, 51)
    return bool((detail * np.abs(detail)).sum() > 0)


def _lighting(light: Floats) -> Floats:
    """A quadratic surface through the unstained pixels, on a coarse grid."""
    grid = cv2.resize(light, (64, 64), interpolation=cv2.INTER_AREA).ravel().astype(np.float64)
    y, x = np.mgrid[-1:1:64j, -1:1:64j].reshape(2, -1)
    terms = np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=1)
    keep = np.ones(len(grid), bool)
    for _ in range(6):
        surface = terms @ np.linalg.lstsq(terms[keep].T @ terms[keep], terms[keep].T @ grid[keep], rcond=None)[0]
        residual = grid - surface
        keep = residual >= -np.median(np.abs(residual[keep])) * 1.5 - 1e-3
    return np.asarray(np.maximum(surface, 0.2).reshape(64, 64), np.float32)


def _ridges(density: Floats, threshold: float) -> tuple[Floats, Floats, Floats]:
    """Position, local width and density of the points along the middle of everything stained."""
    depth = cv2.distanceTransform((density > threshold).astype(np.uint8), cv2.DIST_L2, 5)
    rows, columns = np.nonzero((depth > 1) & (depth >= cv2.dilate(depth, np.ones((3, 3), np.uint8)) - 0.4))
    widths = np.minimum(2 * depth[rows, columns] - 0.5, max(density.shape)).astype(np.float32)
    return np.stack([columns, rows], axis=1).astype(np.float32), widths, density[rows, columns]


def _commonest(widths: Floats) -> tuple[float, Bools]:
    """The width that covers the most area, and which ridge points have about that width."""
    values, counts = np.unique(np.round(np.log(widths) * 20) / 20, return_counts=True)
    support = np.exp(-0.5 * ((values - values[:, None]) / 0.2) ** 2) @ (counts * np.exp(values / 2))
    centre = values[support.argmax()]
    for _ in range(4):
        weights = np.exp(-0.5 * ((np.log(widths) - centre) / 0.25) ** 2)
        centre = np.average(np.log(widths), weights=weights)
    return float(np.exp(centre)), weights > 0.3


def measure(density: Floats) -> tuple[float, float]:
    """The width and density of a typical chromosome: first roughly, then on the spread brought to one scale."""
    factor = min((4 * SURVEY_PIXELS / density.size) ** 0.5, 1.0)
    view = np.asarray(cv2.GaussianBlur(resized(density, factor), (0, 0), 1), np.float32)
    peak = max(float(view.max()), 1e-3)
    otsu, _ = cv2.threshold(cv2.convertScaleAbs(np.maximum(view, 0), alpha=255 / peak), 0, 1, cv2.THRESH_OTSU)
    width, typical, threshold = WIDTH, peak, 0.55 * otsu * peak / 255
    corner = np.zeros(2, int)
    for remaining in (2, 1, 0):
        points, widths, densities = _ridges(view, threshold)
        if not len(widths):
            break
        seen, usual = _commonest(widths)
        width, typical = seen / factor, float(np.median(densities[usual]))
        if remaining:
            middle = np.median(points[usual], axis=0) / factor + corner
            corner = np.maximum(middle - 30 * width, 0).astype(int)
            right, bottom = (middle + 30 * width).astype(int) + 1
            factor, threshold = WIDTH / width, typical * EDGE
            spread = resized(density[corner[1] : bottom, corner[0] : right], factor)
            view = np.asarray(cv2.GaussianBlur(spread, (0, 0), 1), np.float32)
    return width, max(typical, 1e-3)


def _haze(density: Floats, width: float) -> Floats:
    """What lies under the chromosomes, on a coarse grid."""
    small = resized(density, min(2 / width, 1.0))
    floor = cv2.morphologyEx(small, cv2.MORPH_OPEN, np.ones((11, 11), np.uint8))
    return np.asarray(cv2.blur(np.minimum(floor, HAZE), (3, 3)), np.float32)

"""Straightening by projection vectors (section 2.5): cut at the bend, stand each arm upright, and fill the gap."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from inference.arrays import Bytes, Floats
from inference.ensemble.cda import largest_region, tight
from inference.masks import Mask

WHITENESS = 0.667
BALANCE_WEIGHT, DEPTH_WEIGHT = 0.67, 0.33
ANGLES = sorted(range(-90, 91, 10), key=abs)
"""The smallest turn wins a tie. For the rotation score they give the projections of the paper's 0° to 180°."""
SMOOTHING_WINDOW, SMOOTHING_ORDER = 11, 3
_POWERS = np.vander(np.linspace(-1, 1, SMOOTHING_WINDOW), SMOOTHING_ORDER + 1)
_FIT = _POWERS @ np.linalg.pinv(_POWERS)

Outcome = Literal["straight", "straightened", "rejected"]


@dataclass(frozen=True)
class _Arm:
    """Part of a chromosome, cut tight, and the two ends of the cut as (x, y)."""

    pixels: Bytes
    centre: Floats
    unjoined: Floats


def straighten(image: Bytes) -> tuple[Bytes, Outcome]:
    """The chromosome on a black or white background, in the image's frame unless it has outgrown it.

    One that is straight already, or fails the checks, comes back as it is.
    """
    if np.median(image[np.ix_([0, -1], [0, -1])]) == 255 and image.min() < 255:
        result, outcome = _on_black(~image)
        return ~result, outcome
    return _on_black(image)


def whiteness(image: Bytes) -> float:
    """The share of its upright bounding box that the chromosome fills."""
    region = Mask.tight(largest_region(image) > 0)
    return float(region.pixels.mean()) if region.area else 1.0


def rotation_score(projection: np.ndarray) -> tuple[float, int]:
    """Equation 5, and the row of the lowest minimum that has a maximum on either side. Infinite if there is none."""
    if len(projection) < SMOOTHING_WINDOW:
        return np.inf, 0
    smooth = smoothed(projection).round(6)
    if not len(minima := valleys(smooth)):
        return np.inf, 0
    row = int(minima[smooth[minima].argmin()])
    first, second = smooth[:row].max(), smooth[row:].max()
    return float((BALANCE_WEIGHT * abs(first - second) + DEPTH_WEIGHT * smooth[row]) / (first + second)), row


def smoothed(values: np.ndarray) -> np.ndarray:
    """The Savitzky-Golay filter. scipy.signal, which has this and `valleys`, would add 45 MB to the web process."""
    half = SMOOTHING_WINDOW // 2
    first, last = _FIT[:half] @ values[:SMOOTHING_WINDOW], _FIT[-half:] @ values[-SMOOTHING_WINDOW:]
    return np.concatenate([first, np.correlate(values, _FIT[half]), last])


def valleys(values: np.ndarray) -> np.ndarray:
    """The middle of each stretch that lies lower than both its neighbours."""
    steps = np.diff(values)
    (changes,) = steps.nonzero()
    (turns,) = np.nonzero(np.diff(np.sign(steps[changes])) > 0)
    return (changes[turns] + 1 + changes[turns + 1]) // 2


def _on_black(image: Bytes) -> tuple[Bytes, Outcome]:
    if whiteness(image) >= WHITENESS:
        return image, "straight"
    if (arms := _cut(tight(image))) is None:
        return image, "rejected"
    upper, lower = map(_upright, arms)
    side = np.sign(arms[0].unjoined[0] - arms[0].centre[0])
    if not (_sound(upper, side, -1) and _sound(lower, side, 1)):
        return image, "rejected"
    joined = _joined(upper, lower)
    spare = np.maximum(np.subtract(image.shape, joined.shape), 0)
    return np.pad(joined, np.column_stack([spare // 2, spare - spare // 2])), "straightened"


def _turned(pixels: Bytes, angle: float, interpolation: int) -> tuple[Bytes, np.ndarray]:
    """Turned anticlockwise and cut tight, with the matrix that takes points there."""
    matrix = cv2.getRotationMatrix2D((0, 0), angle, 1)
    corners = np.array([(x, y, 1) for x in (-1, pixels.shape[1]) for y in (-1, len(pixels))]) @ matrix.T
    matrix[:, 2] -= corners.min(axis=0).round()
    size = np.ptp(corners, axis=0).astype(int) + 2
    turned = np.asarray(cv2.warpAffine(pixels, matrix, size.tolist(), flags=interpolation), np.uint8)
    x, y, width, height = cv2.boundingRect(turned)
    matrix[:, 2] -= (x, y)
    return turned[y : y + height, x : x + width], matrix


def _cut(pixels: Bytes) -> tuple[_Arm, _Arm] | None:
    """Algorithm 2, then the two arms on either side of the bending axis."""
    body = largest_region(pixels)
    views = [_turned(body, angle, cv2.INTER_NEAREST) for angle in ANGLES]
    scores = [rotation_score(view.sum(axis=1)) for view, _ in views]
    best = min(range(len(views)), key=lambda n: scores[n][0])
    (score, row), (view, matrix) = scores[best], views[best]
    if score == np.inf or len(columns := np.flatnonzero(view[row])) < 2:
        return None
    # The bend's outer side is the one farther from the rest of the chromosome.
    middle = np.nonzero(view)[1].mean()
    inner, outer = sorted((columns[0], columns[-1]), key=lambda column: abs(column - middle))
    grey, moved = _turned(pixels, ANGLES[best], cv2.INTER_LINEAR)
    ends = (np.array([(outer, row), (inner, row)]) + (moved - matrix)[:, 2]).round().astype(np.float32)
    cut = int(ends[0, 1])
    if not (grey[: cut + 1].any() and grey[cut + 1 :].any()):
        return None
    return _Arm(grey[: cut + 1], *ends), _Arm(grey[cut + 1 :], *(ends * np.array([1, 0], np.float32)))


def _upright(arm: _Arm) -> _Arm:
    """Algorithm 3: turned so that its vertical projection is narrowest."""
    body = largest_region(arm.pixels)
    angle = min(ANGLES, key=lambda angle: _turned(body, angle, cv2.INTER_NEAREST)[0].any(axis=0).sum())
    pixels, matrix = _turned(arm.pixels, angle, cv2.INTER_LINEAR)
    return _Arm(pixels, *cv2.transform(np.array([[arm.centre, arm.unjoined]]), matrix)[0].round())


def _sound(arm: _Arm, side: float, direction: int) -> bool:
    """Whether the cut has kept its side and opens towards the arm, which runs up (-1) or down (1) from it."""
    across, along = arm.unjoined - arm.centre
    body = len(arm.pixels) / 2 - arm.centre[1]
    return bool(across * side > 0 and along * direction >= 0 and body * direction > 0)


def _joined(upper: _Arm, lower: _Arm) -> Bytes:
    """The arms, with one bending centre right above the other, and the wedge between them filled."""
    reach = max(*upper.pixels.shape, *lower.pixels.shape) + 4
    canvas, wedge = np.zeros((2, 2 * reach, 2 * reach), np.uint8)
    corners = []
    for row, arm in enumerate((upper, lower), reach):
        x, y = origin = (np.array([reach, row]) - arm.centre).astype(int)
        window = canvas[y : y + len(arm.pixels), x : x + arm.pixels.shape[1]]
        np.maximum(window, arm.pixels, out=window)
        corners += [arm.centre + origin, arm.unjoined + origin]
    cv2.fillConvexPoly(wedge, cv2.convexHull(np.array(corners, np.int32)), (1,))
    # Turning blurs the cut edges into the black, so they are filled afresh, like the gap.
    gap = wedge > 0
    kept = np.where(gap & ~_inside(canvas), 0, canvas)
    rows = kept.sum(axis=1, keepdims=True) / np.maximum(np.count_nonzero(kept, axis=1, keepdims=True), 1)
    filled = np.where(gap & (kept == 0), np.maximum(rows, 1), canvas).astype(np.float32)
    around = cv2.blur(filled, (3, 3)) / np.maximum(cv2.blur((filled > 0).astype(np.float32), (3, 3)), 1e-6)
    return tight(np.where(gap, around, filled).round().astype(np.uint8))


def _inside(image: Bytes) -> np.ndarray:
    return np.asarray(cv2.erode(image, np.ones((3, 3), np.uint8)) > 0)

"""Axes, and the straight strips that lie along them.

An axis is an array of (x, y) points, shape (n, 2), from one tip of a chromosome to the other.
"""

import cv2
import numpy as np
from numpy.typing import ArrayLike
from skimage.graph import MCP_Geometric

from inference.arrays import Floats
from inference.masks import Mask

AXIS_POINTS = 24
TINY = 1e-6


def _distances(axis: Floats) -> Floats:
    """How far along the axis each of its points lies."""
    steps = axis[1:] - axis[:-1]
    distances = np.zeros(len(axis), np.float32)
    np.cumsum(np.hypot(steps[:, 0], steps[:, 1]), out=distances[1:])
    return distances


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.hypot(vectors[..., :1], vectors[..., 1:]), TINY), np.float32)


def length(axis: Floats) -> float:
    return float(_distances(axis)[-1])


def lengths(axes: Floats) -> Floats:
    """Of (axis, point, 2)."""
    return np.asarray(np.linalg.norm(np.diff(axes, axis=1), axis=-1).sum(axis=1))


def points_along(axis: Floats, distances: ArrayLike) -> Floats:
    """The points at these distances from the start; past either end the axis goes straight on."""
    known, wanted = _distances(axis), np.asarray(distances, np.float32)
    inside = np.stack([np.interp(wanted, known, axis[:, 0]), np.interp(wanted, known, axis[:, 1])], axis=-1)
    before = np.minimum(wanted, 0)[..., None] * _unit(axis[1] - axis[0])
    after = np.maximum(wanted - known[-1], 0)[..., None] * _unit(axis[-1] - axis[-2])
    points: Floats = (inside + before + after).astype(np.float32)
    return points


def point_at(axis: Floats, fraction: float) -> Floats:
    """`fraction` is from 0 to 1."""
    known = _distances(axis)
    return np.array([np.interp(fraction * known[-1], known, values) for values in axis.T], np.float32)


def resample(axis: Floats, count: int = AXIS_POINTS) -> Floats:
    """The same line as `count` evenly spaced points."""
    return points_along(axis, np.linspace(0, length(axis), count))


def smooth(axis: Floats, sigma: float, count: int = AXIS_POINTS) -> Floats:
    """Iron out wiggles shorter than about `sigma` pixels, leaving both tips where they are."""
    dense = resample(axis, 64)
    spread = min(max(sigma * 63 / max(length(axis), TINY), 0.1), 20.0)
    mirrored = np.concatenate([2 * dense[0] - dense[:0:-1], dense, 2 * dense[-1] - dense[-2::-1]])
    blurred = cv2.GaussianBlur(mirrored, (1, 2 * int(3 * spread) + 1), spread)
    return resample(np.asarray(blurred[63:127], np.float32), count)


def rescaled(points: Floats, factor: float | Floats) -> Floats:
    """Where points land when their image is resized by `factor`."""
    moved: Floats = ((points + 0.5) * factor - 0.5).astype(np.float32)
    return moved


def project(points: ArrayLike, axis: Floats) -> tuple[Floats, Floats]:
    """Each point's distance along the axis (negative before its start) and its signed distance across it.

    With the start at the top, `across` grows to the right.
    """
    xy = np.asarray(points, np.float32).reshape(-1, 2)
    known, direction = _distances(axis), _unit(axis[1:] - axis[:-1])
    dx, dy = xy[:, :1] - axis[:-1, 0], xy[:, 1:] - axis[:-1, 1]
    along = dx * direction[:, 0] + dy * direction[:, 1]
    across = dx * direction[:, 1] - dy * direction[:, 0]
    beyond = along - np.clip(along, 0, known[1:] - known[:-1])
    squared = np.where(known[1:] > known[:-1], beyond**2 + across**2, np.inf)
    nearest = squared.argmin(axis=1)
    pick = np.arange(len(xy)), nearest
    along, across, beyond = along[pick], across[pick], beyond[pick]
    past_a_tip = ((nearest == 0) & (beyond < 0)) | ((nearest == len(axis) - 2) & (beyond > 0))
    beyond = np.where(past_a_tip, np.float32(0), beyond)
    return known[nearest] + along - beyond, np.copysign(np.hypot(across, beyond), across)


def straighten(
    image: np.ndarray, axis: Floats, half_width: float, shape: tuple[int, int] | None = None, margin: float = 0
) -> np.ndarray:
    """The image along the axis, start at the top, reaching `margin` pixels past each tip; 0 outside the image.

    `shape` is (rows, columns); by default a pixel of the strip is a pixel of the image.
    """
    span = length(axis) + 2 * margin
    rows, columns = shape or (max(round(span), 1), max(round(2 * half_width), 1))
    along = (np.arange(rows) + 0.5) * span / rows - margin
    reach = max(half_width / 2, 1.0)
    centre, behind, ahead = points_along(axis, [along, along - reach, along + reach])
    direction = _unit(ahead - behind)
    across = ((np.arange(columns, dtype=np.float32) + 0.5) * 2 / columns - 1) * np.float32(half_width)
    x = centre[:, :1] + across * direction[:, 1:]
    y = centre[:, 1:] - across * direction[:, :1]
    # OpenCV samples only from images under 32,767 px a side, so hand it the part that matters.
    left, top = (int(np.clip(v.min() - 1, 0, size - 1)) for v, size in zip((x, y), image.shape[1::-1], strict=True))
    window = image[top : max(int(y.max()), top) + 3, left : max(int(x.max()), left) + 3]
    return cv2.remap(window, x - left, y - top, cv2.INTER_LINEAR)


def bend(strip: np.ndarray, axis: Floats, half_width: float, margin: float = 0) -> tuple[np.ndarray, int, int]:
    """Lay a strip along an axis, undoing `straighten`. Returns the patch, 0 around the strip, and its x and y."""
    left, top = np.floor(axis.min(axis=0) - half_width - margin).astype(int)
    right, bottom = np.ceil(axis.max(axis=0) + half_width + margin).astype(int) + 1
    y, x = np.mgrid[top:bottom, left:right]
    along, across = project(np.stack([x, y], axis=-1), axis)
    rows = (along + margin) * (strip.shape[0] / (length(axis) + 2 * margin)) - 0.5
    columns = (across / half_width + 1) * (strip.shape[1] / 2) - 0.5
    maps = (values.astype(np.float32).reshape(x.shape) for values in (columns, rows))
    return cv2.remap(strip, next(maps), next(maps), cv2.INTER_LINEAR), int(left), int(top)


def axis_of(mask: Mask, ends: Floats | None = None) -> Floats:
    """The line through the middle of a mask from tip to tip; from near `ends[0]` to near `ends[1]` if given.

    The cheapest path between the two farthest points starts a principal curve (Hastie and Stuetzle, 1989),
    which, unlike a skeleton, does not fork where the chromatids part.
    """
    pixels = np.pad(mask.pixels, 1).astype(np.uint8)
    origin = np.array([mask.x - 1, mask.y - 1], np.float32)
    depth = cv2.distanceTransform(pixels, cv2.DIST_L2, 3)
    # In a long shape a quarter of the pixels lie deeper than three eighths of its width.
    width = max(float(np.quantile(depth[pixels > 0], 0.75)) * 8 / 3, 2.0)
    points = np.argwhere(pixels)[:, ::-1].astype(np.float32)
    points = points[:: len(points) // 1500 + 1]
    if ends is not None:
        ends = ends - origin
    if mask.area < 2.2 * width**2:
        axis = _long_diameter(points) if ends is None else ends
        axis = axis - axis.mean(axis=0) + points.mean(axis=0)
    else:
        axis = _cheapest_path(np.asarray(depth, np.float32), width, ends)
        for _ in range(3):
            axis = _centred(axis, points, width)
    along, across = project(points, axis)
    central = along[np.abs(across) <= max(width / 2, np.abs(across).min())]
    return points_along(axis, np.linspace(central.min() - 0.5, central.max() + 0.5, AXIS_POINTS)) + origin


def _long_diameter(points: Floats) -> Floats:
    centred = points - points.mean(axis=0)
    direction = np.linalg.eigh(centred.T @ centred)[1][:, 1]
    return np.array([-direction, direction], np.float32)


def _cheapest_path(depth: Floats, width: float, ends: Floats | None) -> Floats:
    """A rough axis that keeps to the thick of the mask, and leaves it only to reach another part."""
    factor = min(6 / width, 1.0)
    size = np.maximum(np.round(np.array(depth.shape[::-1]) * factor), 2).astype(int)
    factors = (size / depth.shape[::-1]).astype(np.float32)
    small = cv2.resize(depth, tuple(size), interpolation=cv2.INTER_AREA) / (width / 2)
    inside = small > min(0.15, small.max() / 2)
    if ends is None:
        walker = MCP_Geometric(np.where(inside, 1.0, 4.0))
        tips = [np.unravel_index(small.argmax(), small.shape)]
        for _ in range(2):
            tips.append(np.unravel_index((walker.find_costs(tips[-1:])[0] * inside).argmax(), small.shape))
    else:
        tips = [tuple(np.clip(np.round(end), 0, size - 1).astype(int)[::-1]) for end in rescaled(ends, factors)]
    walker = MCP_Geometric(1 / (0.1 + np.minimum(small, 0.8)) ** 2)
    walker.find_costs(tips[-2:-1], tips[-1:])
    path = rescaled(np.array(walker.traceback(tips[-1]), np.float32)[:, ::-1], 1 / factors)
    return smooth(path, width / 2) if len(path) > 1 else np.concatenate([path, path + 1])


def _centred(axis: Floats, points: Floats, width: float) -> Floats:
    """Move the axis to the middle of its pixels. It stops short of the tips, whose shape would bend it."""
    along, across = project(points, axis)
    trim = min(0.55 * width, 0.25 * float(np.ptp(along)))
    stations = np.linspace(along.min() + trim, along.max() - trim, 16, dtype=np.float32)
    weights = np.exp(-0.5 * ((along - stations[:, None]) / (0.3 * width)) ** 2)
    shift = weights @ across / np.maximum(weights.sum(axis=1), 0.5)
    centre, behind, ahead = points_along(axis, [stations, stations - width / 3, stations + width / 3])
    direction = _unit(ahead - behind)
    return smooth(centre + shift[:, None] * direction[:, ::-1] * np.array([1, -1], np.float32), width / 4, 16)

"""A chromosome's mask with its axis, and the small operations that corrections are built from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from inference.arrays import Floats
from inference.geometry import axis_of, length, points_along, project, rescaled
from inference.masks import Mask, padded

SUBPIXEL_BITS = 4
STRETCH_POINTS = 17
AXIS_AREA = 6000
AXIS_SPAN = 400
"""A mask with more pixels, or a longer side, gives the same axis sooner when it is first reduced."""


@dataclass(frozen=True, eq=False)
class Shape:
    mask: Mask
    axis: Floats

    @classmethod
    def of(cls, mask: Mask) -> Shape:
        step = int(max((mask.area / AXIS_AREA) ** 0.5, max(mask.pixels.shape) / AXIS_SPAN)) + 1
        return cls(mask, rescaled(axis_of(reduced(mask, step)), step))

    def directed_like(self, axis: Floats) -> Shape:
        """The same shape, with its axis running the way that another one does."""
        along, _ = project(self.axis[[0, -1]], axis)
        return self if along[0] <= along[1] else Shape(self.mask, self.axis[::-1])


def fraction_at(axis: Floats, point: Floats) -> float:
    """How far along the axis the point lies, from 0 to 1."""
    return float(np.clip(project(point, axis)[0][0] / max(length(axis), 1e-6), 0, 1))


def stretch_of(axis: Floats, span: Sequence[float]) -> Floats:
    """Points of the axis from one fraction of it to another."""
    return points_along(axis, np.linspace(span[0], span[1], STRETCH_POINTS) * length(axis))


def span_on(axis: Floats, points: Floats) -> tuple[float, float]:
    """The fractions of the axis between which the points lie, the lesser first."""
    fractions = np.clip(project(points, axis)[0] / max(length(axis), 1e-6), 0, 1)
    return round(float(fractions.min()), 4), round(float(fractions.max()), 4)


def reduced(mask: Mask, step: int) -> Mask:
    """The mask in an image whose pixels are `step` times as wide. It never shrinks to nothing."""
    if step == 1 or not mask.pixels.size:
        return mask
    x, y, width, height = mask.box
    left, top, right, bottom = x // step, y // step, -(-(x + width) // step), -(-(y + height) // step)
    pixels = mask.crop((left * step, top * step, (right - left) * step, (bottom - top) * step))
    cover = np.asarray(cv2.resize(pixels * np.uint8(255), (right - left, bottom - top), interpolation=cv2.INTER_AREA))
    if not cover.any():
        cover = pixels.reshape(bottom - top, step, right - left, step).sum(axis=(1, 3))
    return Mask.tight(cover > cover.max() / 2, left, top)


def enlarged(mask: Mask, step: int) -> Mask:
    """The inverse of `reduced`, with a smooth edge."""
    if step == 1 or not mask.pixels.size:
        return mask
    large = cv2.resize(np.pad(mask.pixels, 1) * np.uint8(255), None, fx=step, fy=step, interpolation=cv2.INTER_LINEAR)
    return Mask.tight(np.asarray(large) > 127, (mask.x - 1) * step, (mask.y - 1) * step)


def disk(radius: float) -> cv2.typing.MatLike:
    reach = int(radius + 0.5)
    y, x = np.ogrid[-reach : reach + 1, -reach : reach + 1]
    return np.asarray(x * x + y * y <= max(radius, reach) ** 2 + 0.5, np.uint8)


def _morphed(mask: Mask, operation: int, radius: float) -> Mask:
    if not mask.pixels.size:
        return mask
    box = padded(mask.box, int(radius) + 2)
    pixels = cv2.morphologyEx(mask.crop(box).view(np.uint8), operation, disk(radius))
    return Mask.tight(np.asarray(pixels, bool), box[0], box[1])


def grown(mask: Mask, radius: float) -> Mask:
    return _morphed(mask, cv2.MORPH_DILATE, radius)


def opened(mask: Mask, radius: float) -> Mask:
    """The mask without whatever is too thin to hold a disk of this radius."""
    return _morphed(mask, cv2.MORPH_OPEN, radius)


def shared_out(mask: Mask, seeds: Sequence[Mask], reach: float = np.inf) -> list[Mask]:
    """Give each pixel of the mask to the nearest seed, or to none if all are farther than `reach`."""
    if not mask.pixels.size or not seeds:
        return [Mask.empty() for _ in seeds]
    box = padded(mask.box, 2)
    away = np.stack([cv2.distanceTransform((~seed.crop(box)).view(np.uint8), cv2.DIST_L2, 3) for seed in seeds])
    owner = np.where(mask.crop(box) & (away.min(axis=0) <= reach), away.argmin(axis=0), -1)
    return [Mask.tight(owner == index, box[0], box[1]) for index in range(len(seeds))]


def deepest_point(mask: Mask) -> Floats:
    depth = cv2.distanceTransform(np.pad(mask.pixels, 1).view(np.uint8), cv2.DIST_L2, 3)
    row, column = np.unravel_index(depth.argmax(), depth.shape)
    return np.array([mask.x + column - 1, mask.y + row - 1], np.float32)


def _canvas(points: Floats, margin: float) -> tuple[np.ndarray, np.ndarray, int, int]:
    """An empty window around the points, the points in OpenCV's fixed-point form within it, and its x and y."""
    left, top = np.floor(points.min(axis=0) - margin - 1).astype(int)
    right, bottom = np.ceil(points.max(axis=0) + margin + 2).astype(int)
    fixed = np.round((points - (left, top)) * (1 << SUBPIXEL_BITS)).astype(np.int32)
    return np.zeros((bottom - top, right - left), np.uint8), fixed, int(left), int(top)


def painted(stroke: Floats, radius: float) -> Mask:
    """What a round brush covers along a stroke, which may be a single point."""
    canvas, line, x, y = _canvas(np.concatenate([stroke[:1], stroke]), radius)
    cv2.polylines(canvas, [line], isClosed=False, color=1, thickness=max(round(2 * radius), 1), shift=SUBPIXEL_BITS)
    return Mask.tight(canvas.view(bool), x, y)


def enclosed(corners: Floats) -> Mask:
    """The pixels inside a polygon."""
    canvas, ring, x, y = _canvas(corners, 0)
    cv2.fillPoly(canvas, [ring], color=1, shift=SUBPIXEL_BITS)
    return Mask.tight(canvas.view(bool), x, y)

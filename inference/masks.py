"""A set of pixels, stored as the window of the image that holds them."""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from inference.arrays import Bools, Floats

Box = tuple[int, int, int, int]
"""x, y, width and height."""

_HEADER = struct.Struct("<4i")


@dataclass(frozen=True, eq=False)
class Mask:
    """`pixels[row, column]` is the image's pixel (x + column, y + row). Masks may overlap and have several parts."""

    x: int
    y: int
    pixels: Bools

    @classmethod
    def tight(cls, pixels: Bools, x: int = 0, y: int = 0) -> Mask:
        """The mask of a window at (x, y), cut down to its set pixels; 0 by 0 if there are none."""
        left, top, width, height = cv2.boundingRect(pixels.astype(np.uint8)) if pixels.size else (0, 0, 0, 0)
        return cls(int(x + left), int(y + top), pixels[top : top + height, left : left + width].copy())

    @classmethod
    def empty(cls) -> Mask:
        return cls(0, 0, np.zeros((0, 0), bool))

    @classmethod
    def union(cls, masks: Iterable[Mask]) -> Mask:
        present = [mask for mask in masks if mask.pixels.size]
        if not present:
            return cls.empty()
        x, y, width, height = enclosing(mask.box for mask in present)
        pixels = np.zeros((height, width), bool)
        for mask in present:
            pixels[mask.moved(-x, -y).window] |= mask.pixels
        return cls(x, y, pixels)

    @classmethod
    def from_bytes(cls, data: bytes) -> Mask:
        x, y, width, height = _HEADER.unpack_from(data)
        bits = np.frombuffer(zlib.decompress(data[_HEADER.size :]), np.uint8)
        return cls(x, y, np.unpackbits(bits, count=width * height).reshape(height, width).view(bool))

    @staticmethod
    def box_of(data: bytes) -> Box:
        """The box of a mask in its stored form."""
        return _HEADER.unpack_from(data)

    def to_bytes(self) -> bytes:
        """About 200 bytes for a chromosome at the usual magnification."""
        return _HEADER.pack(*self.box) + zlib.compress(np.packbits(self.pixels).tobytes())

    @property
    def box(self) -> Box:
        return self.x, self.y, self.pixels.shape[1], self.pixels.shape[0]

    @property
    def window(self) -> tuple[slice, slice]:
        """The index of this mask's box in the image."""
        x, y, width, height = self.box
        return slice(y, y + height), slice(x, x + width)

    @property
    def area(self) -> int:
        return int(np.count_nonzero(self.pixels))

    def __or__(self, other: Mask) -> Mask:
        return Mask.union((self, other))

    def __and__(self, other: Mask) -> Mask:
        return Mask.tight(self.pixels & other.crop(self.box), self.x, self.y)

    def __sub__(self, other: Mask) -> Mask:
        return Mask.tight(self.pixels & ~other.crop(self.box), self.x, self.y)

    def overlap(self, other: Mask) -> int:
        """How many pixels the two share."""
        box = common(self.box, other.box)
        return int(np.count_nonzero(self.crop(box) & other.crop(box))) if box else 0

    def iou(self, other: Mask) -> float:
        shared = self.overlap(other)
        return shared / (self.area + other.area - shared) if shared else 0.0

    def moved(self, dx: int, dy: int) -> Mask:
        return Mask(self.x + dx, self.y + dy, self.pixels)

    def crop(self, box: Box) -> Bools:
        """This mask's pixels as seen through any box."""
        pixels = np.zeros((box[3], box[2]), bool)
        if shared := common(self.box, box):
            x, y, width, height = shared
            source = self.pixels[y - self.y : y - self.y + height, x - self.x : x - self.x + width]
            pixels[y - box[1] : y - box[1] + height, x - box[0] : x - box[0] + width] = source
        return pixels

    def within(self, width: int, height: int) -> Mask:
        """The part that lies inside an image of this size."""
        box = common(self.box, (0, 0, width, height))
        return Mask.tight(self.crop(box), box[0], box[1]) if box else Mask.empty()

    def holds(self, points: Floats) -> Bools:
        """Which of these (x, y) points fall on the mask."""
        columns, rows = (np.round(points).astype(int) - (self.x, self.y)).T
        inside = (columns >= 0) & (rows >= 0) & (columns < self.pixels.shape[1]) & (rows < self.pixels.shape[0])
        inside[inside] = self.pixels[rows[inside], columns[inside]]
        return np.asarray(inside, bool)

    def points(self) -> Floats:
        """The (x, y) of every pixel."""
        return (np.argwhere(self.pixels)[:, ::-1] + (self.x, self.y)).astype(np.float32)

    def parts(self, most: int | None = None) -> list[Mask]:
        """The pieces that do not touch each other, not even at a corner, largest first, up to `most`."""
        if not self.pixels.size:
            return []
        _, labels, stats, _ = cv2.connectedComponentsWithStats(self.pixels.astype(np.uint8), connectivity=8)
        largest = np.argsort(-stats[1:, cv2.CC_STAT_AREA], kind="stable")[:most] + 1
        return [
            Mask(self.x + x, self.y + y, labels[y : y + height, x : x + width] == label)
            for label, (x, y, width, height, _) in zip(largest, stats[largest].tolist(), strict=True)
        ]

    def rings(self, tolerance: float = 0.0) -> list[Floats]:
        """Polygons along the edges of the pixels, one for each part and each hole; fill them by the even-odd rule.

        They stray by at most `tolerance` pixels to do with fewer points.
        """
        if not self.pixels.size:
            return []
        # On a grid of half pixels, the corners and edges of every pixel are points of their own.
        grid = np.zeros((2 * self.pixels.shape[0] + 1, 2 * self.pixels.shape[1] + 1), np.uint8)
        grid[1::2, 1::2] = self.pixels
        contours, _ = cv2.findContours(
            cv2.dilate(grid, np.ones((3, 3), np.uint8)), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE
        )
        rings = []
        for contour in contours:
            simple = cv2.approxPolyDP(contour, 2 * tolerance, closed=True)
            corners = simple if len(simple) > 2 else contour
            rings.append((corners[:, 0] / 2 + (self.x - 0.5, self.y - 0.5)).astype(np.float32))
        return rings


def common(first: Box, second: Box) -> Box | None:
    """The box that two boxes share, if any."""
    x, y = max(first[0], second[0]), max(first[1], second[1])
    width = min(first[0] + first[2], second[0] + second[2]) - x
    height = min(first[1] + first[3], second[1] + second[3]) - y
    return (x, y, width, height) if width > 0 and height > 0 else None


def enclosing(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*((x, y, x + w, y + h) for x, y, w, h in boxes), strict=True)
    return min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops)


def padded(box: Box, margin: int) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + 2 * margin, box[3] + 2 * margin

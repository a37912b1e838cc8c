"""The geometry that the browser needs to draw a chromosome, in the spread and in the karyogram."""

import hashlib
from functools import lru_cache
from typing import Any

import numpy as np

from annotation.karyograms.state import Item
from inference.arrays import Floats
from inference.corrections.shapes import reduced
from inference.geometry import length, point_at, rescaled
from inference.karyogram import upright_angle
from inference.masks import Box, Mask

TOLERANCE = 0.7
"""How far an outline may stray from the pixels' edges: just enough to hide their steps. More for a large mask."""
FULL_DETAIL = 250_000
"""A mask with a larger box than this many pixels is outlined at a fraction of its size."""
KEPT = 2048
"""The drawings of this many chromosomes are kept, so that an edit works out only those that it changed."""

Points = tuple[tuple[float, ...], ...]
"""Tuples of numbers, unlike lists, cost the garbage collector nothing while they are kept."""


def rounded(values: Floats, decimals: int = 2) -> Any:
    return np.round(values.astype(np.float64), decimals).tolist()


def rings_of(mask: Mask) -> list[Floats]:
    step = int((mask.pixels.size / FULL_DETAIL) ** 0.5) + 1
    tolerance = max(TOLERANCE, mask.area**0.5 / 100 / step)
    return [rescaled(ring, step) for ring in reduced(mask, step).rings(tolerance)]


def _pairs(points: Floats) -> Points:
    return tuple(map(tuple, rounded(points)))


@lru_cache(maxsize=KEPT)
def outline(stored_mask: bytes) -> tuple[Box, tuple[Points, ...]]:
    mask = Mask.from_bytes(stored_mask)
    return mask.box, tuple(map(_pairs, rings_of(mask)))


def turned(points: Floats, degrees: float) -> Floats:
    """Points turned about the origin, clockwise on the screen."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return points @ np.array([[cos, sin], [-sin, cos]], np.float32)


def version(item: Item) -> str:
    """Changes whenever a picture of the chromosome would."""
    pose = repr((item.reversed, item.angle, item.mirrored)).encode()
    return hashlib.sha256(item.mask + item.axis + pose).hexdigest()[:16]


def picture_url(cell_id: int, name: str, item: Item, view: str) -> str:
    return f"/api/cells/{cell_id}/chromosomes/{name}/{view}.png?v={version(item)}"


def pose(item: Item) -> dict[str, Any]:
    """Its axis and centromere, the angle that stands it upright, and how far it then reaches from the centromere."""
    return dict(_pose(item.mask, item.axis_from_p.tobytes(), item.centromere_from_p, item.angle, item.mirrored))


@lru_cache(maxsize=KEPT)
def _pose(mask: bytes, points: bytes, fraction: float, chosen_angle: float | None, mirrored: bool) -> dict[str, Any]:
    axis = np.frombuffer(points, np.float32).reshape(-1, 2)
    centromere = point_at(axis, fraction)
    angle = upright_angle(axis) if chosen_angle is None else chosen_angle
    upright = turned(np.concatenate(outline(mask)[1]) - centromere, angle)
    (left, above), (right, below) = rounded(np.stack([-upright.min(axis=0), upright.max(axis=0)]))
    if mirrored:
        left, right = right, left
    return {
        "axis": _pairs(axis),
        "length": round(length(axis), 2),
        "centromere": rounded(centromere),
        "centromere_fraction": round(fraction, 4),
        "angle": round(angle, 2),
        "extent": {"left": left, "right": right, "above": above, "below": below},
    }

"""Between masks and the polygons of formats that know nothing of holes."""

from collections.abc import Sequence

import numpy as np
import scipy
from numpy.typing import NDArray
from pycocotools import mask as coco_masks

from inference.formats.rle import Rle
from inference.masks import Mask

Polygon = NDArray[np.float64]
"""Corners, shape (n, 2)."""


def corners(box: Sequence[float]) -> Polygon:
    x, y, width, height = box
    return np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], np.float64)


def filled(polygons: Sequence[Polygon], width: int, height: int) -> Mask:
    """The pixels inside any of the polygons, by COCO's rule."""
    encoded = coco_masks.merge(coco_masks.frPyObjects([each.ravel().tolist() for each in polygons], height, width))
    return Rle(encoded["counts"].decode("ascii"), width, height).mask()


def traced(mask: Mask) -> list[Polygon]:
    """One polygon for each part, along the edges of its pixels."""
    return [joined([ring.astype(np.float64) + 0.5 for ring in part.rings()]) for part in mask.parts()]


def joined(rings: Sequence[Polygon]) -> Polygon:
    """One polygon that visits every ring, there and back along seams that enclose nothing."""
    whole = rings[0]
    for ring in rings[1:]:
        distances, nearest = scipy.spatial.KDTree(whole).query(ring)
        entry = int(distances.argmin())
        leave = nearest[entry]
        whole = np.concatenate([whole[: leave + 1], ring[entry:], ring[: entry + 1], whole[leave:]])
    return whole

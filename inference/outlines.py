"""From axes to masks: which stained pixels belong to which chromosome."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import binary_fill_holes

from inference.arrays import Floats, Indices
from inference.geometry import length, project, resample
from inference.masks import Mask
from inference.stain import EDGE, Stain

# In chromosome widths:
REACH = 0.78  # the farthest that a pixel lies from its axis
PAST_TIP = 0.25  # the farthest that it lies beyond a tip
BODY = 0.45  # pixels this near an axis are its own, even if another axis is nearer
CORE = 0.2  # pixels this near an axis are its own, even if a band is as pale as the background
SMOOTHING = 0.1  # of the edge of the stain


@dataclass(frozen=True)
class _Claim:
    """The pixels that one axis could own."""

    rows: Indices
    columns: Indices
    distance: Floats
    """From the axis, in widths, with rounded tips."""


def outline(stain: Stain, axes: Sequence[Floats]) -> list[Mask]:
    """Each axis's mask. Chromosomes that touch split the pixels between them; those that cross share them."""
    claims = [_claim(stain, axis) for axis in axes]
    if not claims:
        return []
    keys = np.concatenate([claim.rows * stain.density.shape[1] + claim.columns for claim in claims])
    pixels, pixel_of = np.unique(keys, return_inverse=True)
    nearest = np.full(len(pixels), np.inf, np.float32)
    np.minimum.at(nearest, pixel_of, np.concatenate([claim.distance for claim in claims]))
    rivals = np.split(nearest[pixel_of], np.cumsum([len(claim.rows) for claim in claims])[:-1])
    return [_mask(claim, rival) for claim, rival in zip(claims, rivals, strict=True)]


def stain_in_box(stain: Stain, edges: Floats) -> Mask:
    """The stained pixels between left, top, right and bottom edges; all of them if none is stained."""
    size = np.array(stain.density.shape[::-1])
    left, top = np.clip(edges[:2] + 0.5, 0, size - 1).astype(int)
    right, bottom = np.clip(edges[2:] + 0.5, (left + 1, top + 1), size).astype(int)
    pixels = stain.density[top:bottom, left:right] > EDGE
    return Mask.tight(pixels if pixels.any() else ~pixels, left, top)


def _claim(stain: Stain, axis: Floats) -> _Claim:
    width, limit = stain.width, np.array(stain.density.shape[::-1])
    left, top = np.clip(axis.min(axis=0) - REACH * width, 0, limit - 1).astype(int)
    right, bottom = np.clip(axis.max(axis=0) + REACH * width + 2, 1, limit).astype(int)
    ragged = (stain.density[top:bottom, left:right] > EDGE).astype(np.float32)
    stained = cv2.GaussianBlur(ragged, (0, 0), SMOOTHING * width) > 0.53
    line = [np.round(axis - (left, top)).astype(np.int32)]
    tube, core = np.zeros((2, *stained.shape), np.uint8)
    cv2.polylines(tube, line, isClosed=False, color=1, thickness=round(2 * REACH * width) + 2)
    cv2.polylines(core, line, isClosed=False, color=1, thickness=max(round(2 * CORE * width), 1))
    rows, columns = np.nonzero(tube & stained | core)
    along, across = project(np.stack([columns + left, rows + top], axis=1), resample(axis, 16))
    from_tip = np.minimum(along, length(axis) - along) / width
    distance = np.hypot(across / width, np.maximum(0.4 - from_tip, 0))
    keep = (distance < REACH) & (from_tip > -PAST_TIP) & (stained[rows, columns] | (from_tip > 2 * CORE))
    return _Claim(rows[keep] + top, columns[keep] + left, distance[keep])


def _mask(claim: _Claim, nearest: Floats) -> Mask:
    own = (claim.distance <= nearest) | (claim.distance < BODY)
    if not own.any():
        return Mask(0, 0, np.zeros((0, 0), bool))
    rows, columns = claim.rows[own], claim.columns[own]
    top, left = rows.min(), columns.min()
    pixels = np.zeros((rows.max() - top + 1, columns.max() - left + 1), np.uint8)
    pixels[rows - top, columns - left] = 1
    # Specks beside the chromosome are within reach too, but do not touch its axis.
    _, parts = cv2.connectedComponents(pixels, connectivity=4)
    central = claim.distance[own] <= max(CORE + 0.2, claim.distance[own].min())
    return Mask.tight(binary_fill_holes(np.isin(parts, parts[rows[central] - top, columns[central] - left])), left, top)

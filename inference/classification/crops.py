"""Loose crops laid side by side like the chromosomes of a cell, so that the same networks can read them."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from scipy.ndimage import binary_fill_holes

from inference.arrays import Bytes, Floats
from inference.classification.reading import usual_length
from inference.devices import mixed_precision
from inference.geometry import axis_of, length, project, resample
from inference.masks import Mask
from inference.segmentation.boxes import axes_in_boxes, corners
from inference.segmentation.network import Segmenter
from inference.segmentation.proposals import Survey
from inference.stain import EDGE, WIDTH, Stain, resized

LONGEST = 30 * WIDTH
GAP = int(1.5 * WIDTH)
BADLY_TRACED = 0.93
"""An axis with less than this share of the stain beside it has missed an arm, as in a hairpin."""


@dataclass(frozen=True)
class Row:
    stain: Stain
    axes: Floats
    boxes: Floats
    """Left, top, right and bottom."""
    usual_length: float


def lay_out(cutouts: Sequence[Bytes], one_cell: bool, segmenter: Segmenter) -> Row:
    """Crops of one cell share a scale and a stain; others are each measured alone."""
    images = [cutout.astype(np.float32) for cutout in cutouts]
    scales = np.array([_scale(image) for image in images])
    if one_cell:
        scales[:] = np.median(scales, axis=0)
    parts = [
        resized(image / np.float32(typical), min(WIDTH / width, LONGEST / max(image.shape))).clip(0)
        for image, (width, typical) in zip(images, scales, strict=True)
    ]
    masks = [_body(part) for part in parts]
    axes = [_axis(part, mask, segmenter) for part, mask in zip(parts, masks, strict=True)]
    lefts = np.cumsum([0, *(part.shape[1] + 2 * GAP for part in parts[:-1])]) + GAP
    origins = np.column_stack([lefts, np.full(len(parts), GAP)]).astype(np.float32)
    return Row(
        Stain(_side_by_side(parts), WIDTH, bright=True),
        np.array(axes) + origins[:, None],
        corners(np.array([mask.box for mask in masks])) + np.tile(origins, 2),
        usual_length(axes) if one_cell else np.nan,
    )


def _scale(image: Floats) -> tuple[float, float]:
    """The width of a crop's chromosome, over both chromatids, and its level along the middle."""
    inside = np.pad(binary_fill_holes(image >= 0.25 * np.median(image[image >= 0.2 * image.max()])), 1)
    depth = cv2.distanceTransform(inside.astype(np.uint8), cv2.DIST_L2, 5)[1:-1, 1:-1]
    half = float(np.percentile(depth[depth > 0], 85)) / 0.8
    return max(2 * half - 1, 2), max(float(np.median(image[depth >= half / 2])), 1)


def _side_by_side(images: Sequence[Floats]) -> Floats:
    height = max(map(len, images))
    return np.hstack([np.pad(image, ((GAP, GAP + height - len(image)), (GAP, GAP))) for image in images])


def _body(density: Floats) -> Mask:
    stained = np.pad(density >= min(0.6 * EDGE, density.max()), 3).astype(np.uint8)
    closed = cv2.morphologyEx(stained, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)) > 0
    _, parts = cv2.connectedComponents(closed.astype(np.uint8))
    sizes = np.bincount(parts.ravel(), closed.ravel())
    closed &= (sizes >= 0.15 * sizes.max())[parts]  # Specks would pull the axis.
    holes = binary_fill_holes(closed)
    # A small hole is a pale band; a large one lies inside a loop.
    return Mask.tight(holes if holes.sum() - closed.sum() < WIDTH**2 / 4 else closed, -3, -3)


def _axis(density: Floats, mask: Mask, segmenter: Segmenter) -> Floats:
    points = np.argwhere(mask.pixels)[::4, ::-1] + (mask.x, mask.y)

    def covered(axis: Floats) -> float:
        along, across = project(points, axis)
        return float(
            np.mean((np.abs(across) < 0.7 * WIDTH) & (along > -WIDTH / 2) & (along < length(axis) + WIDTH / 2))
        )

    plain = axis_of(mask)
    if covered(plain) >= BADLY_TRACED:
        return plain
    with torch.inference_mode(), mixed_precision(segmenter.heat.weight.device):
        survey = Survey(segmenter, np.pad(density, GAP), WIDTH, (-GAP, -GAP))
        (proposed,), _ = axes_in_boxes(survey, corners(np.array([mask.box])))
    return max(plain, resample(proposed), key=covered)

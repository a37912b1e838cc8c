"""Loose crops laid side by side like the chromosomes of a cell, so that the same networks can read them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from scipy.ndimage import binary_fill_holes
from scipy.special import log_expit

from inference.arrays import Bytes, Floats
from inference.classification.network import Classifier
from inference.classification.reading import Reader, usual_length
from inference.devices import mixed_precision
from inference.geometry import axis_of, length, project, resample
from inference.masks import Mask
from inference.segmentation.boxes import axes_in_boxes, corners
from inference.segmentation.network import Segmenter
from inference.segmentation.proposals import Survey
from inference.stain import EDGE, WIDTH, Stain, resized

LONGEST = 30 * WIDTH
GAP = int(1.5 * WIDTH)
ZOOMS = (1.0, 1.3, 1.7)
"""A hairpin whose arms touch is up to twice as wide as its chromosome."""
PROPOSALS = 3
DOUBTFUL = -0.5
"""A crop whose plain axis has a lower merit is traced again by the segmenter."""
LOYALTY = 0.3
"""By how much another axis must beat the plain one."""


@dataclass(frozen=True)
class Row:
    stain: Stain
    axes: Floats
    boxes: Floats
    """Left, top, right and bottom."""
    usual_length: float


@dataclass(frozen=True)
class _Tracing:
    density: Floats
    body: Mask
    axis: Floats

    @property
    def covered(self) -> float:
        """The share of the body that lies beside the axis."""
        along, across = project(np.argwhere(self.body.pixels)[::4, ::-1] + (self.body.x, self.body.y), self.axis)
        beside = (np.abs(across) < 0.7 * WIDTH) & (along > -WIDTH / 2) & (along < length(self.axis) + WIDTH / 2)
        return float(beside.mean())


def lay_out(cutouts: Sequence[Bytes], one_cell: bool, segmenter: Segmenter, finders: Sequence[Classifier]) -> Row:
    """Crops of one cell share a scale and a stain; others are each measured alone."""
    scales = np.array([_scale(cutout) for cutout in cutouts], np.float32)
    if one_cell:
        scales[:] = np.median(scales, axis=0)
    images = [(cutout / level, WIDTH / width) for cutout, (width, level) in zip(cutouts, scales, strict=True)]
    tracings = [_plain(image, factor) for image, factor in images]
    with torch.inference_mode(), mixed_precision(segmenter.heat.weight.device):
        for index in np.flatnonzero(_merits(tracings, finders) < DOUBTFUL):
            image, factor = images[index]
            zoomed = [_plain(image, factor * zoom) for zoom in ZOOMS[: 1 if one_cell else None]]
            rivals = [each for plain in zoomed for each in (plain, *_proposed(plain, segmenter))]
            tracings[index] = rivals[np.argmax(_merits(rivals, finders) + LOYALTY * np.eye(len(rivals))[0])]
    return _row(tracings, one_cell)


def _scale(cutout: Bytes) -> tuple[float, float]:
    """The width of a crop's chromosome, over both chromatids, and its level along the middle."""
    inside = np.pad(binary_fill_holes(cutout >= 0.25 * np.median(cutout[cutout >= 0.2 * cutout.max()])), 1)
    depth = cv2.distanceTransform(inside.astype(np.uint8), cv2.DIST_L2, 5)[1:-1, 1:-1]
    half = float(np.percentile(depth[depth > 0], 85)) / 0.8
    return max(2 * half - 1, 2), max(float(np.median(cutout[depth >= min(half / 2, depth.max())])), 1)


def _plain(image: Floats, factor: float) -> _Tracing:
    density = resized(image, min(float(factor), LONGEST / max(image.shape))).clip(0)
    stained = np.pad(density >= min(0.6 * EDGE, density.max()), 3).astype(np.uint8)
    closed = cv2.morphologyEx(stained, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)) > 0
    _, parts = cv2.connectedComponents(closed.astype(np.uint8))
    sizes = np.bincount(parts.ravel(), closed.ravel())
    closed &= (sizes >= 0.15 * sizes.max())[parts]  # Specks would pull the axis.
    filled = binary_fill_holes(closed)
    # A small hole is a pale band; a large one lies inside a loop.
    body = Mask.tight(filled if filled.sum() - closed.sum() < WIDTH**2 / 4 else closed, -3, -3)
    return _Tracing(density, body, axis_of(body))


def _proposed(plain: _Tracing, segmenter: Segmenter) -> Iterator[_Tracing]:
    survey = Survey(segmenter, np.pad(plain.density, GAP), WIDTH, (-GAP, -GAP))
    filling, _ = axes_in_boxes(survey, corners(np.array([plain.body.box])))
    for axis in (*filling, *survey.candidates().axes[:PROPOSALS]):
        yield _Tracing(plain.density, plain.body, resample(axis))


def _merits(tracings: Sequence[_Tracing], finders: Sequence[Classifier]) -> Floats:
    """0 for an axis that runs through all the stain, from tip to tip, over the bands of one class; else less."""
    row = _row(tracings, one_cell=False)
    readings = Reader(finders, row.stain, row.usual_length).read(row.axes)
    covered = np.clip([each.covered / 0.95 for each in tracings], 0.01, 1)
    return np.asarray(np.log(readings.clear) + 0.5 * log_expit(readings.whole) + 3 * np.log(covered), np.float32)


def _row(tracings: Sequence[_Tracing], one_cell: bool) -> Row:
    height = max(len(each.density) for each in tracings)
    parts = [np.pad(each.density, ((GAP, GAP + height - len(each.density)), (GAP, GAP))) for each in tracings]
    lefts = np.cumsum([0, *(part.shape[1] for part in parts[:-1])])
    origins = np.column_stack([lefts, np.zeros(len(parts))]).astype(np.float32) + GAP
    axes = [each.axis for each in tracings]
    return Row(
        Stain(np.hstack(parts), WIDTH, bright=True),
        np.array(axes) + origins[:, None],
        corners(np.array([each.body.box for each in tracings])) + np.tile(origins, 2),
        usual_length(axes) if one_cell else np.nan,
    )

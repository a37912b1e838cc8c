"""From a labelled image to a training cell."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from inference.arrays import Floats, Indices
from inference.classification.crops import Row
from inference.geometry import AXIS_POINTS, axis_of, length, project, rescaled
from inference.masks import Mask
from inference.segmentation.boxes import corners
from inference.stain import EDGE, WIDTH, Stain, resized
from inference.training.cells import TrainingCell
from inference.training.examples import Labelled


def prepare_crops(row: Row, labels: Indices, path: Path) -> TrainingCell:
    """Store the image at `path`."""
    yes = np.ones(len(labels), bool)
    cell = TrainingCell(path, labels, row.boxes, yes, row.axes, ~yes, yes, row.axes[:0], row.usual_length, loose=True)
    cell.store_density(row.stain.density)
    return cell


def prepare_cell(grey: Floats, chromosomes: Sequence[Labelled], labels: Indices, path: Path) -> TrainingCell:
    """Store the image at `path`. A chromosome with only a box gets its axis here if nothing touches it."""
    stain = Stain.of(grey)
    factor = WIDTH / stain.width
    density = resized(stain.density, factor)
    _, blobs, stats, _ = cv2.connectedComponentsWithStats((density > EDGE).astype(np.uint8))
    blob_boxes = corners(stats[:, :4])
    boxes = rescaled(corners(np.array([chromosome.box for chromosome in chromosomes])), factor)
    axes = np.full((len(chromosomes), AXIS_POINTS, 2), np.nan, np.float32)
    alone, oriented = np.zeros((2, len(chromosomes)), bool)
    for index, chromosome in enumerate(chromosomes):
        if chromosome.mask is not None:
            axis, oriented[index] = _axis(Mask.from_bytes(chromosome.mask), chromosome.ends, stain.width)
            axes[index] = rescaled(axis, factor)
        misfit = np.abs(blob_boxes[1:] - boxes[index]).max(axis=1)
        if misfit.size and misfit.min() < 0.3 * WIDTH:
            blob = int(misfit.argmin()) + 1
            x, y, width, height = (int(value) for value in stats[blob, :4])
            mask = Mask(x, y, blobs[y : y + height, x : x + width] == blob)
            axis = axis_of(mask) if chromosome.mask is None else axes[index]
            if _is_one_chromosome(mask, axis):
                axes[index], alone[index] = axis, True
    outlined = np.array([chromosome.mask is not None for chromosome in chromosomes])
    cell = TrainingCell(path, labels, boxes, outlined, axes, oriented, alone, axes[:0], np.nan)
    cell.store_density(density)
    return cell


def _axis(mask: Mask, ends: Floats | None, width: float) -> tuple[Floats, bool]:
    """The axis, and whether it starts at the p end. Ends read off a karyogram miss the tips of a hairpin."""
    if ends is None:
        return axis_of(mask), False
    if mask.area < 3 * width**2:
        return axis_of(mask, ends), True
    axis = axis_of(mask)
    misses = [np.linalg.norm(axis[tips] - ends, axis=1).max() for tips in ([0, -1], [-1, 0])]
    return (axis if misses[0] < misses[1] else axis[::-1]), bool(min(misses) < 1.5 * width)


def _is_one_chromosome(blob: Mask, axis: Floats) -> bool:
    _, across = project(np.argwhere(blob.pixels)[::3, ::-1] + (blob.x, blob.y), axis)
    return bool(np.abs(across).max() < 0.82 * WIDTH and 0.55 < blob.area / length(axis) / WIDTH < 1.2)

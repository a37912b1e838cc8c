"""Chromosome data augmentation (section 2.4): 23 rotations, each shifted at random within the frame."""

import cv2
import numpy as np

from inference.arrays import Bytes, Floats, Indices
from inference.ensemble.recipe import ROTATIONS
from inference.masks import Mask

STEP = 15


def framed(cutout: Bytes, side: int) -> Bytes:
    """In the middle of a black square. Size tells classes apart, so it is shrunk only if it would not fit."""
    if (factor := side / max(cutout.shape)) < 1:
        size = [max(round(length * factor), 1) for length in cutout.shape[::-1]]
        cutout = np.asarray(cv2.resize(cutout, size, interpolation=cv2.INTER_AREA), np.uint8)
    return np.pad(cutout, [((side - length) // 2, (side - length + 1) // 2) for length in cutout.shape])


def tight(image: Bytes) -> Bytes:
    """A copy without the black margins."""
    return image[Mask.tight(image > 0).window].copy() if image.any() else np.zeros((1, 1), np.uint8)


def largest_region(image: Bytes) -> Bytes:
    """1 on the connected pixels above 0 with the largest bounding box. Other such pixels are specks."""
    count, regions, boxes, _ = cv2.connectedComponentsWithStats(np.minimum(image, 1))
    if count == 1:
        return np.zeros_like(image)
    areas = boxes[1:, cv2.CC_STAT_WIDTH] * boxes[1:, cv2.CC_STAT_HEIGHT]
    return np.asarray(regions == 1 + areas.argmax(), np.uint8)


def copies(images: int, thinning: int | None) -> tuple[Indices, Indices]:
    """The image and the angle of each member of a training set: the originals, then one in `thinning` of CDA's."""
    made = np.arange(0, images * ROTATIONS, thinning) if thinning else np.zeros(0, int)
    return np.r_[np.arange(images), made // ROTATIONS], np.r_[np.zeros(images, int), STEP * (1 + made % ROTATIONS)]


def placement(square: Bytes, angle: float, rng: np.random.Generator) -> Floats:
    """The affine matrix of equation 2. A chromosome that at this angle is wider than the frame is centred."""
    last = len(square) - 1
    matrix = cv2.getRotationMatrix2D((last / 2, last / 2), float(angle), 1).astype(np.float32)
    if angle and (region := largest_region(square)).any():
        points = np.reshape(cv2.findNonZero(region), (-1, 2)) @ matrix[:, :2].T + matrix[:, 2]
        least, most = -points.min(axis=0), last - points.max(axis=0)
        matrix[:, 2] += least + (most - least) * np.where(least <= most, rng.random(2), 0.5)
    return matrix


def placed(square: Bytes, matrix: Floats) -> Bytes:
    return np.asarray(cv2.warpAffine(square, matrix, square.shape[::-1]), np.uint8)

"""Single chromosomes as the papers take them: stain bright on a background of exactly 0, cut tight."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from inference.arrays import Bytes, Floats, Indices
from inference.masks import Mask
from inference.stain import WIDTH, Stain, resized

LEVEL = 140
"""The grey level of density 1 in a cutout from a cell."""
GAP = 9
"""Stain this few pixels apart is one chromosome: a pale band can be as pale as the background."""


@dataclass(frozen=True, eq=False)
class Cutouts:
    """The chromosomes of one cell, or one crop with no known cell."""

    pixels: list[Bytes]
    labels: Indices
    """Indices into `karyotype.CLASSES` for the chosen rows; empty when they are not known."""
    one_cell: bool
    chosen: Indices
    """The rows that may be learnt from, or are judged. The others are context, such as for relative length."""

    @property
    def whole(self) -> bool:
        """Whether there is enough of one cell to say what size is usual in it."""
        return self.one_cell and len(self.pixels) >= 20


def of_crop(grey: Floats) -> Bytes:
    """The chromosome in a crop of either polarity, at the crop's own scale."""
    border = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
    background = float(np.median(border))
    stain = (grey - background) * (1 if grey.mean() > background else -1)
    pixels = cv2.convertScaleAbs(np.maximum(stain, 0), alpha=255 / max(float(stain.max()), 1e-6))
    if np.mean(border == background) < 0.5:  # Cut from a slide, whose grain is still round it.
        pixels[pixels < cv2.threshold(pixels, 0, 1, cv2.THRESH_OTSU)[0] / 2] = 0
    _, parts = cv2.connectedComponents(cv2.dilate(np.minimum(pixels, 1), np.ones((GAP, GAP), np.uint8)))
    pixels[parts != np.bincount(parts.ravel(), pixels.ravel()).argmax()] = 0
    return np.asarray(pixels[Mask.tight(pixels > 0).window] if pixels.any() else np.zeros((1, 1)), np.uint8)


def of_cell(stain: Stain, masks: Sequence[Mask]) -> list[Bytes]:
    """Each mask's stain, at the scale where chromosomes are `stain.WIDTH` pixels wide."""
    windows = [
        stain.density[mask.window] * mask.pixels if mask.area else np.zeros((1, 1), np.float32) for mask in masks
    ]
    return [np.clip(resized(window, WIDTH / stain.width) * LEVEL, 0, 255).astype(np.uint8) for window in windows]

"""The whole analysis of one cell, behind one class that hides device, scale and normalisation."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import torch
from numpy.typing import ArrayLike
from scipy.special import expit

from inference.arrays import Floats
from inference.classification.calls import call
from inference.classification.committee import Committee, Specimens
from inference.classification.crops import lay_out
from inference.classification.reading import usual_length
from inference.cutouts import Cutouts, of_cell, of_crop
from inference.devices import best_device, mixed_precision
from inference.finding import find
from inference.geometry import axis_of, smooth
from inference.karyotype import Chromosome, Karyotype
from inference.masks import Mask
from inference.outlines import outline, stain_in_box
from inference.segmentation.boxes import WORST_MISFIT, axes_in_boxes, corners
from inference.segmentation.network import load_segmenter
from inference.segmentation.proposals import Survey
from inference.stain import Stain
from inference.weights import BUNDLED, describe

LEAST_WIDTH = 4.0

NO_CHROMOSOMES = "No chromosomes were found in this image."


class Analyzer:
    def __init__(self, model: Path = BUNDLED) -> None:
        self.model, self.device = describe(model), best_device()
        self.segmenter, self.committee = load_segmenter(model), Committee(model, self.model, self.device)

    def analyze(self, grey: Floats) -> Karyotype:
        """Find, outline and classify the chromosomes of an upright grey image of either polarity."""
        stain = Stain.of(grey)
        with torch.inference_mode(), mixed_precision(self.device):
            found = find(self.segmenter, self.committee.finders, stain) if stain.width >= LEAST_WIDTH else None
        axes = [] if found is None else [smooth(axis, stain.width / 5) for axis in found.axes]
        masks = outline(stain, axes)
        kept = np.flatnonzero([mask.area for mask in masks])
        if found is None or not len(kept):
            return Karyotype([], [NO_CHROMOSOMES])
        found, masks, axes = found[kept], [masks[i] for i in kept], [axes[i] for i in kept]
        with torch.inference_mode(), mixed_precision(self.device):
            readings = self.committee.vote(found.readings, _specimens(stain, masks, axes))
        return call(stain, masks, axes, readings, found.whole, {}, bool(found.passed_over))

    def read_crops(self, greys: Sequence[Floats]) -> Floats:
        """The probability of each of the 24 classes for each crop of one chromosome."""
        pixels = [of_crop(grey) for grey in greys]
        row = lay_out(pixels, False, self.segmenter, self.committee.finders)
        singles = [Cutouts([each], np.zeros(0, int), False, np.zeros(1, int)) for each in pixels]
        with torch.inference_mode(), mixed_precision(self.device):
            opinions = self.committee.opinions(Specimens(row.stain, row.axes, row.usual_length, lambda: singles))
        return np.asarray(np.mean(opinions, axis=0), np.float32)

    def classify(self, grey: Floats, chromosomes: Sequence[Chromosome], fixed: Mapping[int, str]) -> Karyotype:
        """Classify chromosomes whose masks are settled; `fixed` gives, by index, the classes that must stay."""
        if not chromosomes:
            return Karyotype([])
        masks, axes = [each.mask for each in chromosomes], [each.axis for each in chromosomes]
        return self._classify(Stain.of(grey), masks, axes, fixed)

    def outline_boxes(self, grey: Floats, boxes: ArrayLike, labels: Sequence[str]) -> list[Chromosome]:
        """The chromosome in each tight box (x, y, width, height), with the class given.

        Where no axis fills a box, the stain in it stands in for the mask, and the outline is marked as doubtful.
        """
        if not labels:
            return []
        stain, edges = Stain.of(grey), corners(np.asarray(boxes, np.float32))
        around = stain_in_box(stain, np.append(edges.min(axis=0)[:2], edges.max(axis=0)[2:]))
        left, top = (max(int(start - 2 * stain.width), 0) for start in around.box[:2])
        bottom, right = (int(side.stop + 2 * stain.width) for side in around.window)
        with torch.inference_mode(), mixed_precision(self.device):
            window = stain.density[top:bottom, left:right]
            found, misfit = axes_in_boxes(
                Survey(self.segmenter, window, max(stain.width, LEAST_WIDTH), (left, top)), edges
            )
        axes = [smooth(axis, stain.width / 5) for axis in found]
        masks = outline(stain, axes)
        failed = [i for i, mask in enumerate(masks) if not mask.area or misfit[i] > 2 * WORST_MISFIT]
        for index in failed:
            masks[index] = stain_in_box(stain, edges[index])
            axes[index] = axis_of(masks[index])
        chromosomes = self._classify(stain, masks, axes, dict(enumerate(labels))).chromosomes
        return [
            replace(each, doubts=("outline",), score=0.0) if i in failed or misfit[i] > WORST_MISFIT else each
            for i, each in enumerate(chromosomes)
        ]

    def _classify(self, stain: Stain, masks: list[Mask], axes: list[Floats], fixed: Mapping[int, str]) -> Karyotype:
        specimens = _specimens(stain, masks, axes)
        with torch.inference_mode(), mixed_precision(self.device):
            readings = self.committee.vote(specimens.read_by(self.committee.finders), specimens)
        return call(stain, masks, axes, readings, expit(readings.whole), fixed)


def _specimens(stain: Stain, masks: list[Mask], axes: list[Floats]) -> Specimens:
    @cache
    def cut() -> list[Cutouts]:
        return [Cutouts(of_cell(stain, masks), np.zeros(0, int), True, np.arange(len(masks)))]

    return Specimens(stain, axes, usual_length(axes), cut)

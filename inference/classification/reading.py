"""Running the classifiers on the axes of one cell."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from inference.arrays import Floats
from inference.classification.network import HALF_WIDTH, MARGIN, PLACES, SHAPE, Classifier
from inference.geometry import length, rescaled, straighten
from inference.stain import WIDTH, Stain, resized

BATCH = 16
"""One batch size, because the CPU kernels are compiled anew for each shape."""
PLAIN, PLAINLY_NORMAL = 0.95, -1.5
"""A class this likely, with a logit of a rearrangement this low, is not changed by a second opinion."""


@dataclass(frozen=True)
class Readings:
    """What the bands of each axis say, before anything is assumed of the cell."""

    classes: Floats
    """Probabilities, (axis, class, direction); direction 1 means that the axis starts at the q end."""
    whole: Floats
    """Logits."""
    rearranged: Floats
    """Logits."""
    odd: Floats
    """(axis, place): the probability that a rearrangement, if there is one, lies in each equal part of the axis."""

    def __getitem__(self, index: np.ndarray) -> "Readings":
        return Readings(*(values[index] for values in vars(self).values()))

    def __add__(self, other: "Readings") -> "Readings":
        return Readings(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))

    @property
    def clear(self) -> Floats:
        """The probability of each axis's likeliest class."""
        return np.asarray(self.classes.sum(axis=2).max(axis=1), np.float32)

    @staticmethod
    def fused(readings: Sequence["Readings"]) -> "Readings":
        """The sum rule."""
        return Readings(
            *(np.mean(values, axis=0) for values in zip(*(vars(r).values() for r in readings), strict=True))
        )


class Reader:
    def __init__(self, members: Sequence[Classifier], stain: Stain, usual_length: float) -> None:
        """`usual_length` is the geometric mean of the lengths of the cell's chromosomes; NaN if that is not known."""
        self.members, self.usual_length = members, usual_length
        self.factor = WIDTH / stain.width if stain.width > 1.4 * WIDTH else 1.0
        self.density = resized(stain.density, self.factor) if self.factor < 1 else stain.density
        self.width = stain.width * self.factor

    def read(self, axes: Sequence[Floats] | Floats, backwards: bool = False) -> Readings:
        """Read each axis, or, for a second opinion, its mirror image from the other end."""
        half_width, margin = HALF_WIDTH * self.width, MARGIN * self.width
        strips = np.array([straighten(self.density, rescaled(a, self.factor), half_width, SHAPE, margin) for a in axes])
        spans = np.array([max(length(axis), 1) for axis in axes], np.float32)
        sizes = np.log(spans / np.float32(self.usual_length))
        # Strips reach past the tips, so each part of an axis lies nearer the middle of its strip.
        parts = (np.arange(PLACES) + 0.5) / PLACES - 0.5
        places = (PLACES * (0.5 + np.outer(spans / (spans + 2 * margin / self.factor), parts))).astype(int)
        device = next(self.members[0].parameters()).device
        images, size = (
            torch.from_numpy(np.minimum(strips, 2.55))[:, None].to(device),
            torch.from_numpy(sizes).to(device),
        )
        batches = torch.arange(len(axes) + -len(axes) % BATCH).clamp_max(len(axes) - 1).split(BATCH)
        opinions = []
        for member in self.members:
            said = [member(images[batch].flip(2) if backwards else images[batch], size[batch]) for batch in batches]
            classes, whole, rearranged, odd = (torch.cat(each)[: len(axes)].cpu() for each in zip(*said, strict=True))
            classes, odd = classes.flatten(1).softmax(1).view_as(classes), odd.sigmoid()
            if backwards:
                classes, odd = classes.flip(2), odd.flip(1)
            along = np.take_along_axis(odd.numpy(), places, axis=1)
            opinions.append(Readings(classes.numpy(), whole.numpy(), rearranged.numpy(), along))
        return Readings.fused(opinions)

    def confirm(self, axes: Sequence[Floats] | Floats, readings: Readings) -> Readings:
        """These readings, with a second opinion of those that leave any doubt."""
        unsure = np.flatnonzero((readings.clear < PLAIN) | (readings.rearranged > PLAINLY_NORMAL))
        if not len(unsure):
            return readings
        rows = np.arange(len(axes))
        rows[unsure] = len(axes) + np.arange(len(unsure))
        second = self.read([axes[index] for index in unsure.tolist()], backwards=True)
        return (readings + Readings.fused([readings[unsure], second]))[rows]


def usual_length(axes: Sequence[Floats]) -> float:
    """Too few chromosomes say nothing of the scale of their cell."""
    return float(np.exp(np.mean([np.log(max(length(axis), 1)) for axis in axes]))) if len(axes) >= 20 else float("nan")

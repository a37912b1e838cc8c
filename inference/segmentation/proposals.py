"""Running the segmenter on a whole spread: many candidate axes, each with the odds that it is right."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from inference.arrays import Floats
from inference.geometry import rescaled
from inference.segmentation.network import UNIT, Features, Segmenter, evenly, seeds_of
from inference.stain import resized

MOST_SEEDS = 1500
LEAST_HEAT = 0.1
MOST_CANDIDATES = 600
PASSES = 4
BATCH_STEP = 32
"""Batches and images are padded to a few sizes, because the CPU kernels are compiled anew for each shape."""


@dataclass(frozen=True)
class Candidates:
    axes: Floats
    """(candidate, point, 2)."""
    logits: Floats
    """That each is one whole chromosome."""

    def __getitem__(self, index: np.ndarray) -> "Candidates":
        return Candidates(self.axes[index], self.logits[index])

    def above(self, least: float, most: int) -> "Candidates":
        return self[np.flatnonzero(self.logits > least)[:most]]


class Survey:
    """The segmenter's view of a window of a density image, in which chromosomes are `width` pixels wide.

    Arrays are in pixels of the image, in which the window starts at `origin`; tensors are in those of the network.
    """

    def __init__(self, network: Segmenter, density: Floats, width: float, origin: tuple[int, int]) -> None:
        self.network, self.factor, self.origin = network, UNIT / width, np.array(origin, np.float32)
        image = torch.from_numpy(resized(density, self.factor)).to(network.heat.weight.device)
        rows, columns = image.shape
        image = F.pad(image, (0, -columns % 32, 0, -rows % 32))
        # The image and its half turn: two opinions, which are averaged.
        views = torch.stack([image, image.flip(0, 1)])[:, None]
        self.corner = image.new_tensor(image.shape[::-1]) - 1
        self.features: Features
        self.features, heat = network(views.contiguous(memory_format=torch.channels_last))
        seeds, headings, strength = seeds_of(heat, MOST_SEEDS)
        count = max(int((strength > LEAST_HEAT).sum(1).max()), 1)
        some = _padded(count)
        arms = network.arms(self.features, seeds[:, some], headings[:, some])
        self.strength = strength[:, :count].flatten()
        self.first_axes = evenly(self._turned(arms[:, :count])).flatten(0, 1)

    def candidates(self) -> Candidates:
        """Distinct axes, best first. Several may be rival readings of the same stain."""
        axes, logits = self._starts, self.strength[:0]
        for _ in range(PASSES if len(axes) else 0):
            axes, logits = self.refine(axes)
            keep = _distinct(axes, logits)
            axes, logits = axes[keep], logits[keep]
        return Candidates(self.to_image(axes), logits.cpu().numpy())

    def starts(self) -> Floats:
        """The axes that the candidates began as, strongest first. Refining leads some astray."""
        return self.to_image(self._starts)

    def near(self, rough: Floats, known: Floats) -> Candidates:
        """Rough axes as they are and refined once: those that are distinct and new, best first."""
        if not len(rough):
            return Candidates(rough, np.zeros(0, np.float32))
        given = self.to_network(rough)
        moved, logits = self.refine(given)
        axes, logits = torch.cat([given, moved]), torch.cat([logits, self.refine(moved)[1]])
        keep = _distinct(axes, logits)
        keep = keep[~_same(axes[keep], self.to_network(known)).any(1)]
        return Candidates(self.to_image(axes[keep]), logits[keep].cpu().numpy())

    @cached_property
    def _starts(self) -> Tensor:
        warm = self.strength > LEAST_HEAT
        axes = self.first_axes[warm]
        return axes[_distinct(axes, self.strength[warm])[:MOST_CANDIDATES]]

    def refine(self, axes: Tensor, boxes: Tensor | None = None) -> tuple[Tensor, Tensor]:
        some = _padded(len(axes))
        hints = None if boxes is None else self._turned(boxes[some].view(1, -1, 2, 2)).sort(2).values.flatten(2)
        moved, logits = self.network.refine(self.features, self._turned(axes[None, some]), hints)
        return evenly(self._turned(moved).mean(0)[: len(axes)]), logits.mean(0)[: len(axes)]

    def _turned(self, points: Tensor) -> Tensor:
        """From the first view's pixels to each view's, and back again."""
        return torch.stack([points[0], self.corner - points[-1]])

    def to_network(self, points: Floats) -> Tensor:
        return torch.from_numpy(rescaled(points - self.origin, self.factor)).to(self.strength.device)

    def to_image(self, points: Tensor) -> Floats:
        return rescaled(points.cpu().numpy(), 1 / self.factor) + self.origin


def _padded(count: int) -> Tensor:
    return torch.arange(count + -count % BATCH_STEP).clamp_max(count - 1)


def _same(axes: Tensor, others: Tensor) -> Tensor:
    """Which pairs have their tips and middles in nearly the same places, in either direction."""
    ours, theirs = axes[:, ::5], others[:, ::5]
    apart = [torch.cdist(ours.flatten(1), marks.flatten(1), p=torch.inf) for marks in (theirs, theirs.flip(1))]
    return torch.minimum(*apart) < 0.55 * UNIT


def _distinct(axes: Tensor, scores: Tensor) -> Tensor:
    """Indices of the best axis of each group that are the same, best first."""
    order = scores.argsort(descending=True)
    same = _same(axes[order], axes[order]).cpu().numpy()
    taken = np.zeros(len(order), bool)
    kept = []
    for index in range(len(order)):
        if not taken[index]:
            kept.append(index)
            taken |= same[index]
    return order[kept]

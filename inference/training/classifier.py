"""The classifier's batches and losses."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from inference.classification.network import Classifier
from inference.devices import best_device
from inference.training.augmentation import coins, either, restain, smooth_noise
from inference.training.cells import TrainingCell, source_weights
from inference.training.strips import UNKNOWN, CellStrips

CELLS, STRIPS_A_CELL, GPU_BATCHES = 32, 4, 4
SMOOTHING = 0.02


class ClassifierLesson:
    uses = 3

    def __init__(self, network: Classifier, cells: list[TrainingCell]) -> None:
        self.network, self.cells = network, cells
        weights = source_weights(self.cells) * [cell.traced.sum() for cell in self.cells]
        self.weights = weights / weights.sum()
        self.scale = GPU_BATCHES if best_device().type == "cuda" else 1

    def batch(self, step: int, rng: np.random.Generator) -> dict[str, Tensor]:
        cells = rng.choice(len(self.cells), CELLS * self.scale, p=self.weights)
        cutters = [CellStrips(self.cells[index], rng) for index in cells]
        strips = [vars(cutter.draw()) for cutter in cutters for _ in range(STRIPS_A_CELL)]
        return {name: torch.from_numpy(np.array([strip[name] for strip in strips])) for name in strips[0]}

    def losses(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        strips, label, direction = batch["density"], batch["label"], batch["direction"]
        upturned = coins(strips)
        strips = either(upturned, strips.flip(1), strips)
        strips = restain(_distorted(either(coins(strips), strips.flip(2), strips)), batch["widths"].float())
        direction = torch.where(upturned & (direction != UNKNOWN), 1 - direction, direction)
        reading = self.network(strips[:, None], batch["size"].float())
        joint = reading.classes.flatten(1).log_softmax(1).view_as(reading.classes)
        ways = joint.take_along_dim(label.clamp_min(0)[:, None, None], dim=1)[:, 0]
        # Where the p end is not labelled either direction will do; the labelled ones settle which is which.
        given = ways.take_along_dim(direction.clamp_min(0)[:, None], dim=1)[:, 0]
        likelihood = torch.where(direction == UNKNOWN, ways.logsumexp(1), given)
        # What is no chromosome of any class should be spread over all of them.
        doubt = torch.where(label == UNKNOWN, 0.1, SMOOTHING)
        return {
            "class": -(likelihood * (label != UNKNOWN)).mean(),
            "doubt": -(doubt * joint.mean((1, 2))).mean(),
            "whole": _binary(reading.whole, batch["whole"]),
            "rearranged": _binary(reading.rearranged, batch["rearranged"]),
            "odd": 2 * _binary(reading.odd, either(upturned, batch["odd"].flip(1), batch["odd"])),
        }


def _distorted(strips: Tensor) -> Tensor:
    """Parts of a chromosome condense unevenly."""
    rows, columns = (torch.linspace(-1, 1, size, device=strips.device) for size in strips.shape[1:])
    across = columns * (1 + 0.04 * smooth_noise(strips, 5, 1)) + 0.04 * smooth_noise(strips, 6, 1)
    down = rows[:, None] + 0.022 * smooth_noise(strips, 5, 1) + 0.004 * smooth_noise(strips, 5, 2)
    grid = torch.stack([across, down], -1)
    return F.grid_sample(strips[:, None], grid, padding_mode="border", align_corners=True)[:, 0]


def _binary(logits: Tensor, targets: Tensor) -> Tensor:
    return F.binary_cross_entropy_with_logits(logits, targets.float(), (targets != UNKNOWN).float())

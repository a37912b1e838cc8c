"""The classifier's batches and losses."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from inference.classification.network import Classifier
from inference.training.cells import TrainingCell, source_weights
from inference.training.strips import UNKNOWN, CellStrips

CELLS, STRIPS_A_CELL = 32, 4
SMOOTHING = 0.02


class ClassifierLesson:
    def __init__(self, network: Classifier, cells: list[TrainingCell]) -> None:
        self.network, self.cells = network, cells
        weights = source_weights(self.cells) * [cell.traced.sum() for cell in self.cells]
        self.weights = weights / weights.sum()

    def batch(self, step: int, rng: np.random.Generator) -> dict[str, Tensor]:
        cutters = [CellStrips(self.cells[i], rng) for i in rng.choice(len(self.cells), CELLS, p=self.weights)]
        strips = [vars(cutter.draw()) for cutter in cutters for _ in range(STRIPS_A_CELL)]
        return {name: torch.from_numpy(np.array([strip[name] for strip in strips])) for name in strips[0]}

    def losses(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        reading = self.network(batch["density"][:, None], batch["size"].float())
        label, direction = batch["label"], batch["direction"]
        joint = reading.classes.flatten(1).log_softmax(1).view_as(reading.classes)
        either = joint.take_along_dim(label.clamp_min(0)[:, None, None], dim=1)[:, 0]
        # Where the p end is not labelled either direction will do; the labelled ones settle which is which.
        given = either.take_along_dim(direction.clamp_min(0)[:, None], dim=1)[:, 0]
        likelihood = torch.where(direction == UNKNOWN, either.logsumexp(1), given)
        # What is no chromosome of any class should be spread over all of them.
        doubt = torch.where(label == UNKNOWN, 0.1, SMOOTHING)
        return {
            "class": -(likelihood * (label != UNKNOWN)).mean(),
            "doubt": -(doubt * joint.mean((1, 2))).mean(),
            "whole": _binary(reading.whole, batch["whole"]),
            "rearranged": _binary(reading.rearranged, batch["rearranged"]),
            "odd": 2 * _binary(reading.odd, batch["odd"]),
        }


def _binary(logits: Tensor, targets: Tensor) -> Tensor:
    return F.binary_cross_entropy_with_logits(logits, targets.float(), (targets != UNKNOWN).float())

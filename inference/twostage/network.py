"""Six perceptrons (figure 12): three that each say whether a chromosome is in a group, and three that name it there."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from inference.arrays import Floats, Indices
from inference.devices import best_device
from inference.training.loop import Schedule, train
from inference.training.session import Session
from inference.twostage.deciding import ELSEWHERE, Stages, targets
from inference.twostage.recipe import FEATURES, GROUPINGS

BATCH = 256
RATE, WEIGHT_DECAY = 0.01, 0.05
NOISE = 0.3
"""Added to the standardised features in training, against learning them by heart."""
LEAST_STEPS_AN_EPOCH = 15
"""A small data set needs about as many steps as a larger one."""


class TwoStage(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__()
        values, self.groups = FEATURES[settings["features"]], GROUPINGS[settings["grouping"]]
        self.register_buffer("mean", torch.zeros(values))
        self.register_buffer("deviation", torch.ones(values))
        outputs = [2] * len(self.groups) + [len(group) for group in self.groups]
        sizes = [settings["hidden"] or (values + count) // 2 for count in outputs]
        self.perceptrons = nn.ModuleList(
            nn.Sequential(nn.Linear(values, hidden), nn.Sigmoid(), nn.Linear(hidden, count))
            for hidden, count in zip(sizes, outputs, strict=True)
        )

    def forward(self, vectors: Tensor) -> list[Tensor]:
        """Each perceptron's logits. The direction that speaks more for an answer counts more."""
        inputs = (vectors - self.mean) / self.deviation
        return [perceptron(inputs).float().logsumexp(dim=1) for perceptron in self.perceptrons]

    @torch.no_grad()
    def answers(self, vectors: Floats) -> Stages:
        with torch.autocast(self.mean.device.type, enabled=False):
            logits = self(torch.from_numpy(vectors).to(self.mean.device))
        return [each.softmax(dim=1).cpu().numpy() for each in logits]


class _Lesson:
    """The data are so small that they stay on the device and batches are drawn there."""

    resident = True

    def __init__(self, networks: Sequence[TwoStage], vectors: Floats, labels: Indices) -> None:
        self.networks, self.network = networks, nn.ModuleList(networks)
        self.vectors = torch.from_numpy(vectors).to(best_device())
        self.targets = torch.from_numpy(targets(labels, networks[0].groups)).to(best_device())

    def batch(self, step: int, rng: np.random.Generator) -> dict[str, Tensor]:
        return {}

    def losses(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        rows = torch.randint(len(self.vectors), (BATCH,), device=self.vectors.device)
        vectors = self.vectors[rows]
        vectors = vectors + NOISE * self.networks[0].deviation * torch.randn_like(vectors)
        losses = torch.stack(
            [
                F.cross_entropy(logits, wanted, ignore_index=ELSEWHERE, reduction="sum") / BATCH
                for network in self.networks
                for logits, wanted in zip(network(vectors), self.targets[:, rows], strict=True)
            ]
        )
        group, within = losses.view(len(self.networks), 2, -1).sum(dim=2).mean(dim=0)
        return {"group": group, "class": within}


def teach(
    networks: Sequence[TwoStage], settings: Mapping[str, Any], vectors: Floats, labels: Indices, session: Session
) -> None:
    """Train networks of one grouping side by side. No perceptron shares a weight with another."""
    for network in networks:
        network.mean.copy_(torch.from_numpy(vectors.mean(axis=(0, 1))))
        network.deviation.copy_(torch.from_numpy(vectors.std(axis=(0, 1)).clip(1e-3)))
    steps = math.ceil(settings["epochs"] * max(len(vectors) / BATCH, LEAST_STEPS_AN_EPOCH))
    schedule = Schedule(
        RATE, steps, settings["minutes"], "adamw", WEIGHT_DECAY, warm_up=min(steps // 10, 60), averaged=False
    )
    train(_Lesson(networks, vectors, labels), schedule, session)

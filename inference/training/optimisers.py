"""How a network is trained: the optimiser and its learning rate over time."""

import math
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor, nn

LATE = 0.55
"""With the `late` decay the rate holds, then falls to nothing over this last part of the schedule."""


@dataclass(frozen=True)
class Schedule:
    """It ends after `steps` or `minutes`, whichever comes first."""

    rate: float
    steps: int | None = None
    minutes: float | None = None
    optimiser: Literal["muon", "adamw", "sgd"] = "muon"
    weight_decay: float = 0.05
    decay: Literal["late", "cosine", "none"] = "late"
    warm_up: int = 60
    """Steps over which the rate rises, at the start and after each interruption."""
    averaged: bool = True
    """End with a moving average of the weights."""
    check_every: int = 100
    patience: int | None = None
    """After this many checks without a gain the rate falls tenfold, at most twice."""
    keep_best: bool = False
    """End with the weights of the best check."""

    def share(self, steps: float, seconds: float) -> float:
        return min(max(steps / (self.steps or math.inf), seconds / 60 / (self.minutes or math.inf)), 1)

    def rate_at(self, share: float, steps_since_start: int) -> float:
        decays = {"late": min((1 - share) / LATE, 1), "cosine": (1 + math.cos(math.pi * share)) / 2, "none": 1}
        return self.rate * min(steps_since_start / max(self.warm_up, 1), decays[self.decay])


class Optimiser:
    """Muon, which learns more from a sample than AdamW, serves only the hidden weight matrices; AdamW has the rest.

    A network may give some parameters a multiple of the rate, with a method `parameter_groups` that returns
    torch's groups, each with a `scale`.
    """

    def __init__(self, network: nn.Module, schedule: Schedule) -> None:
        self.matrices: list[tuple[Tensor, Tensor]] = []
        self.parts: list[torch.optim.Optimizer]
        groups, decay = getattr(network, "parameter_groups", network.parameters)(), schedule.weight_decay
        if schedule.optimiser == "sgd":
            self.parts = [torch.optim.SGD(groups, momentum=0.9, weight_decay=decay, fused=True)]
        elif schedule.optimiser == "adamw":
            self.parts = [torch.optim.AdamW(groups, weight_decay=decay, fused=True)]
        else:
            self.matrices = [(p, _flat(p.detach())) for p in network.parameters() if _is_hidden(p)]
            views = [view for _, view in self.matrices]
            self.parts = [
                torch.optim.Muon(views, weight_decay=decay, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
                torch.optim.AdamW([p for p in network.parameters() if not _is_hidden(p)], weight_decay=0, fused=True),
            ]

    def step(self, rate: float) -> None:
        for matrix, view in self.matrices:
            view.grad = None if matrix.grad is None else _flat(matrix.grad)
        for part in self.parts:
            for group in part.param_groups:
                group["lr"] = rate * group.get("scale", 1)
            part.step()


def _is_hidden(weight: Tensor) -> bool:
    return weight.ndim > 1 and min(weight.shape[:2]) >= 32


def _flat(weight: Tensor) -> Tensor:
    """A channels-last kernel as a matrix over the same memory."""
    return weight.movedim(1, -1).view(len(weight), -1)

"""How a network is trained: the optimiser and its learning rate over time."""

import math
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor, nn

from inference.devices import best_precision

MOMENTUM = 0.9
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
        self.momenta: dict[Tensor, Tensor] = {}
        self.rest: torch.optim.Optimizer
        groups, self.decay = getattr(network, "parameter_groups", network.parameters)(), schedule.weight_decay
        if schedule.optimiser == "sgd":
            self.rest = torch.optim.SGD(groups, momentum=MOMENTUM, weight_decay=self.decay, fused=True)
        elif schedule.optimiser == "adamw":
            self.rest = torch.optim.AdamW(groups, weight_decay=self.decay, fused=True)
        else:
            self.momenta = {p: torch.zeros_like(_flat(p)) for p in network.parameters() if _is_hidden(p)}
            others = [p for p in network.parameters() if not _is_hidden(p)]
            self.rest = torch.optim.AdamW(others, weight_decay=0, fused=True)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for matrix, momentum in self.momenta.items():
            if matrix.grad is not None:
                gradient = _flat(matrix.grad)
                direction = _orthogonal(gradient.lerp(momentum.lerp_(gradient, 1 - MOMENTUM), MOMENTUM))
                size = 0.2 * max(direction.shape) ** 0.5  # That of AdamW's steps, so that one rate suits both.
                _flat(matrix).mul_(1 - rate * self.decay).sub_(direction, alpha=rate * size)
        for group in self.rest.param_groups:
            group["lr"] = rate * group.get("scale", 1)
        self.rest.step()


def _orthogonal(matrix: Tensor) -> Tensor:
    """The matrix with its singular values brought near 1, by the iteration of Muon (Jordan and others, 2024).

    torch's own Muon always works in bfloat16, which is nine times slower on processors that lack it.
    """
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    near: Tensor = (matrix / matrix.norm().clamp_min(1e-7)).to(best_precision(matrix.device))
    for _ in range(5):
        square = near @ near.T
        near = near.addmm(square.addmm(square, square, beta=-4.775, alpha=2.0315), near, beta=3.4445)
    return near


def _is_hidden(weight: Tensor) -> bool:
    return weight.ndim > 1 and min(weight.shape[:2]) >= 32


def _flat(weight: Tensor) -> Tensor:
    """A channels-last kernel as a matrix over the same memory."""
    return weight.movedim(1, -1).view(len(weight), -1)

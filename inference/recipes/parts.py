"""A recipe is data: the networks to train, each with its settings."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from inference.errors import InputError

Kind = Literal["segmenter", "strips", "squares", "two-stage"]

MOST_MINUTES = 14 * 24 * 60
MOST_EPOCHS = 1000
MOST_MEMBERS = 30


@dataclass(frozen=True)
class Options:
    """What may be changed in a recipe. None means the recipe's own choice."""

    minutes: float | None = None
    """For each network."""
    epochs: float | None = None
    backbone: str | None = None
    """A timm architecture."""
    seed: int = 0
    members: int = 1
    """`default`: how many classifiers to train."""
    segmentation: bool = False
    """`default`: train the segmenter too."""
    from_imagenet: bool = False
    """`default`: start from ImageNet weights, not from a model."""
    features: str | None = None
    grouping: str | None = None
    hidden: int | None = None
    studies: bool = False
    """`two-stage-mlp`: also sweep the hidden size and compare other classifiers."""

    def __post_init__(self) -> None:
        limits = {"minutes": MOST_MINUTES, "epochs": MOST_EPOCHS, "members": MOST_MEMBERS, "hidden": 4096}
        for name, most in limits.items():
            if (value := getattr(self, name)) is not None and not 0 < value <= most:
                raise InputError(f"The number for {name} must be above 0 and at most {most:,}.")
        if not 0 <= self.seed < 2**31:
            raise InputError(f"The seed must be from 0 to {2**31 - 1}.")


@dataclass(frozen=True)
class Member:
    """One network to train."""

    name: str
    kind: Kind
    settings: dict[str, Any] = field(default_factory=dict)
    seed: int = 0


@dataclass(frozen=True)
class Recipe:
    name: str
    members: tuple[Member, ...]
    headline: str = ""
    """The variant that evaluation reports; empty for the sum rule alone."""

    @classmethod
    def of(cls, stored: dict[str, Any]) -> Recipe:
        """The inverse of `dataclasses.asdict`."""
        return cls(stored["name"], tuple(Member(**member) for member in stored["members"]), stored["headline"])

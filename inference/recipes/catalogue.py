"""The recipes on offer, and how long they take."""

import math
from dataclasses import dataclass

from inference.ensemble import recipe as ensemble
from inference.errors import InputError
from inference.recipes import default
from inference.recipes.parts import Member, Options, Recipe
from inference.twostage import recipe as twostage

GPU_SPEED_UP = 30
"""An ordinary GPU against one processor core: half of what an H200 reached."""


@dataclass(frozen=True)
class Offer:
    name: str
    title: str
    description: str
    options: tuple[str, ...]
    """The fields of `Options` that it heeds."""


_SCHEDULE = ("minutes", "epochs", "seed")
_PAPER = "CDA(3)+STR(3)+FT(3)"

CATALOGUE = (
    Offer(
        default.NAME,
        "Default",
        "Fine-tunes the live model on your chromosomes. Takes minutes on an ordinary processor.",
        (*_SCHEDULE, "members", "segmentation", "from_imagenet"),
    ),
    Offer(
        f"resnet50:{_PAPER}",
        "ResNet-50 ensemble",
        "ResNet-50s on rotated, straightened and frequency-filtered crops, fused by the sum rule. Wants a GPU.",
        (*_SCHEDULE, "backbone"),
    ),
    Offer(f"swin:{_PAPER}", "Swin ensemble", "The same with Swin transformers. Wants a GPU.", (*_SCHEDULE, "backbone")),
    Offer(
        "two-stage-mlp",
        "Two-stage MLP",
        "Small networks on length, area and band profile: first the size group, then the class.",
        (*_SCHEDULE, "features", "grouping", "hidden", "studies"),
    ),
)


def plan(name: str, options: Options) -> Recipe:
    for planner in (default.plan, twostage.plan, ensemble.plan):
        if recipe := planner(name, options):
            return recipe
    raise InputError(f"There is no recipe {name!r}. Choose {', '.join(offer.name for offer in CATALOGUE)} or the like.")


def estimate(member: Member, chromosomes: int, cores: int, gpu: bool) -> float:
    """The seconds that it takes to train one member on this many chromosomes."""
    seconds = {"squares": ensemble.seconds, "two-stage": twostage.seconds}.get(member.kind, default.seconds)
    speed = 1 if member.kind == "two-stage" else GPU_SPEED_UP if gpu else min(cores, 16) ** 0.75
    return float(min(seconds(member, chromosomes) / speed, 60 * (member.settings.get("minutes") or math.inf)))

"""The `default` recipe: the bundled model's own networks."""

from inference.errors import InputError
from inference.recipes.parts import Kind, Member, Options, Recipe

NAME = "default"
PAIRS_EXPECTED = "With pairs expected"

EPOCHS, MINUTES = 40, 10.0
"""A network trains until either is reached."""
MINUTES_FROM_IMAGENET = 120.0
CHROMOSOMES_A_STEP = 128
SECONDS_A_STEP: dict[Kind, float] = {"strips": 0.57, "segmenter": 0.75}
"""On one processor core with bfloat16."""


def plan(name: str, options: Options) -> Recipe | None:
    if name.strip().casefold() != NAME:
        return None
    if options.backbone:
        raise InputError("The default recipe keeps its own backbone. Name an ensemble, such as CDA(1), to use another.")
    epochs, minutes = options.epochs, options.minutes
    if epochs is None and minutes is None:
        epochs, minutes = (None, MINUTES_FROM_IMAGENET) if options.from_imagenet else (EPOCHS, MINUTES)
    settings = {"epochs": epochs, "minutes": minutes, "from_imagenet": options.from_imagenet}
    members = [
        Member(f"Classifier {n + 1}", "strips", {**settings, "place": n}, options.seed + n)
        for n in range(options.members)
    ]
    segmenter = [Member("Segmenter", "segmenter", settings, options.seed)] * options.segmentation
    return Recipe(NAME, (*segmenter, *members), PAIRS_EXPECTED)


def steps(member: Member, chromosomes: int) -> int | None:
    epochs = member.settings["epochs"]
    return None if epochs is None else max(round(epochs * chromosomes / CHROMOSOMES_A_STEP), 1)


def seconds(member: Member, chromosomes: int) -> float:
    return (steps(member, chromosomes) or float("inf")) * SECONDS_A_STEP[member.kind]

"""The `two-stage-mlp` recipe. Nothing here needs torch."""

from collections.abc import Collection

from inference.errors import InputError
from inference.recipes.parts import Member, Options, Recipe

NAME = "two-stage-mlp"
TWO_STAGES = "The group, then the class"
REASSIGNED = "With surplus chromosomes reassigned"

FEATURES = {"c1": 32, "c2": 32, "c3": 131, "c4": 3}
"""How many values each of the paper's feature sets has."""
GROUPINGS = {
    "1": ((*range(7),), (*range(7, 15),), (*range(15, 24),)),
    "2": ((*range(5),), (*range(5, 15), 22), (*range(15, 22), 23)),
}
"""The paper's models 1 and 2: three groups of indices into `karyotype.CLASSES`."""

EPOCHS = 50
SECONDS_A_SAMPLE = 1.6e-5
"""On one processor core, for each epoch."""
SECONDS_A_CHROMOSOME = 2e-3
"""To measure it."""
SECONDS_OF_STUDIES = 0.013
"""For each chromosome."""


def plan(name: str, options: Options) -> Recipe | None:
    if name.strip().casefold() != NAME:
        return None
    if options.backbone:
        raise InputError(f"{NAME} has no backbone. Name an ensemble, such as CDA(1), to use one.")
    settings = {
        "features": _choice("feature set", options.features or "c3", FEATURES),
        "grouping": _choice("grouping", options.grouping or "2", GROUPINGS),
        "hidden": options.hidden,
        "studies": options.studies,
        "epochs": options.epochs or EPOCHS,
        "minutes": options.minutes,
    }
    return Recipe(NAME, (Member("Two-stage MLP", "two-stage", settings, options.seed),), TWO_STAGES)


def _choice(what: str, given: str, choices: Collection[str]) -> str:
    if (choice := given.strip().casefold()) not in choices:
        raise InputError(f"There is no {what} {given[:40]!r}. Choose from {', '.join(choices)}.")
    return choice


def seconds(member: Member, chromosomes: int) -> float:
    once = SECONDS_A_CHROMOSOME + member.settings["studies"] * SECONDS_OF_STUDIES
    return float(chromosomes * (once + member.settings["epochs"] * SECONDS_A_SAMPLE))

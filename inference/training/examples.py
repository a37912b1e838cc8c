"""What a run learns from and is judged on."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from inference.arrays import Floats
from inference.errors import InputError
from inference.karyotype import CLASSES
from inference.splits import TRAIN, Place

Holdout = int | str
"""A fold's number; or the side that is judged, while the train side is learnt from."""

LEAST_CASES = 2


@dataclass(frozen=True)
class Labelled:
    """One chromosome, with as much as its data set knows of it."""

    label: str
    box: Sequence[float]
    """x, y, width and height, tight."""
    mask: bytes | None = None
    """From `Mask.to_bytes`, since a run holds millions."""
    ends: Floats | None = None
    """The p end and the q end."""
    rearranged: bool = False
    """Whether it is known to be structurally abnormal, so that its bands must not be learnt as normal."""


@dataclass(frozen=True, eq=False)
class Example:
    """A metaphase with its chromosomes, or a crop of one chromosome."""

    name: str
    digest: str
    """The SHA-256 of its image file."""
    grey: Callable[[], Floats]
    chromosomes: Sequence[Labelled]
    places: Sequence[Place]
    """One for each chromosome."""
    case: str = ""
    """Its patient, if known."""
    cell: str = ""
    """The cell that a crop was cut from, if known."""
    loose: bool = False
    """Whether it is a crop."""
    abnormal: bool = False
    source: str = ""
    """The data set that it came from, if several are mixed."""


def learnt(place: Place, holdout: Holdout) -> bool:
    return place.side == TRAIN if isinstance(holdout, str) else place.fold not in (None, holdout)


def judged(place: Place, holdout: Holdout) -> bool:
    return holdout in (place.side, place.fold)


def check_enough(rows: Iterable[tuple[str, str, Place]], holdout: Holdout, judging: bool = True) -> None:
    """Refuse chromosomes (case, label, place) that cannot give a sound model, or with `judging` a figure for it."""
    cases: set[object] = set()
    labels: set[str] = set()
    held = False
    for index, (case, label, place) in enumerate(rows):
        held |= judged(place, holdout) and label in CLASSES
        if learnt(place, holdout):
            cases.add(case or index)
            labels.add(label)
    where = f"outside fold {holdout}" if isinstance(holdout, int) else "on the train side"
    if len(cases) < LEAST_CASES:
        raise InputError(f"Training needs at least {LEAST_CASES} cases {where}, and has {len(cases)}. Add more cases.")
    if missing := [label for label in CLASSES if label not in labels]:
        raise InputError(
            f"There is no chromosome {', '.join(missing)} {where}, so the model would never call one. "
            "Add cases that have it, or split with another seed."
        )
    if judging and not held:
        held_out = f"Fold {holdout}" if isinstance(holdout, int) else f"The {holdout} side"
        raise InputError(
            f"{held_out} is empty, so nothing could be measured. Add more cases, or hold out another part."
        )

"""How the apps above this one protect, declare and clear what they hold."""

from collections.abc import Callable
from dataclasses import dataclass

from annotation.cases.models import Case, Cell, Patient
from annotation.labs.models import Member


@dataclass(frozen=True)
class TouchedVersion:
    """A data set version that holds images of a patient."""

    id: int
    dataset: str
    number: int
    images: int


GUARDS: list[Callable[[Case | Cell, Member], None]] = []
"""Each is called before a case, or a cell on its own, is deleted, and raises to refuse."""

CLEAN_UPS: list[Callable[[Case], None]] = []
"""Each is called after the guards and before a case is deleted, to discard what no cascade reaches."""

HOLDERS: list[Callable[[Patient], list[TouchedVersion]]] = []
"""Each says what a patient's erasure would leave incomplete."""

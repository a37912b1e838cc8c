"""What a model said of held-out chromosomes, as plain data."""

from typing import TypedDict


class Row(TypedDict):
    name: str
    """The example's."""
    index: int
    """Among the example's chromosomes."""
    case: str
    abnormal: bool
    """Whether its cell is."""
    fold: int | str
    true: str
    predicted: str
    probabilities: list[float]
    """Of the 24 classes, by the sum rule."""
    variants: dict[str, str]
    """What other ways of deciding would have predicted."""


class CellRow(TypedDict):
    """A whole metaphase, analysed with no help from its labels."""

    name: str
    case: str
    abnormal: bool
    missed: int
    spurious: int
    wrong: int


class Predictions(TypedDict):
    rows: list[Row]
    cells: list[CellRow]

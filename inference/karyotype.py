"""What the analysis of one cell returns."""

from dataclasses import dataclass, field
from typing import Literal

from inference.arrays import Floats
from inference.masks import Mask

CLASSES = (*(str(number) for number in range(1, 23)), "X", "Y")
ACROCENTRIC = ("13", "14", "15", "21", "22")
MARKER = "marker"
UNASSIGNED = "unassigned"
LABELS = (*CLASSES, MARKER, UNASSIGNED)

CONFIDENT = 0.9

# class: another class is plausible. outline: it may be a piece, or more than one. prior: the expected number of
# copies, not the bands, decided its class. structure: its bands fit no normal chromosome well.
Doubt = Literal["class", "outline", "prior", "structure"]


@dataclass(frozen=True, eq=False)
class Chromosome:
    mask: Mask
    axis: Floats
    """Evenly spaced points, shape (n, 2), from the tip of the p arm to the tip of the q arm."""
    centromere: float
    """The fraction of the axis's length that lies between the p end and the centromere."""
    label: str = UNASSIGNED
    score: float = 0.0
    """The probability that this is one whole chromosome of class `label`."""
    probabilities: dict[str, float] = field(default_factory=dict)
    """The likeliest classes, best first."""
    doubts: tuple[Doubt, ...] = ()
    """Why a person should look at this call; empty for a confident one."""
    oddity: tuple[float, float] | None = None
    """With the doubt `structure`: where the bands look wrong, from and to, as fractions of the axis."""


@dataclass(frozen=True, eq=False)
class Karyotype:
    chromosomes: list[Chromosome]
    notices: list[str] = field(default_factory=list)
    """Sentences for the user about the cell as a whole."""

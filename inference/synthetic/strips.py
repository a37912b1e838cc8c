"""One straight chromosome, painted from its bands."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from inference.arrays import Floats
from inference.bands import LENGTHS, Band
from inference.karyotype import ACROCENTRIC
from inference.synthetic.plans import Plan
from inference.synthetic.texture import clouds

# How dark Giemsa makes a band, from 0 for the palest euchromatin to 1 for the darkest G band.
_DARKNESS = {
    "gneg": 0.0,
    "gpos25": 0.3,
    "gpos50": 0.6,
    "gpos75": 0.9,
    "gpos100": 1.15,
    "acen": 0.85,
    "gvar": 0.35,
    "stalk": -0.3,
}
# The tables give all variable heterochromatin one shade, but on slides it differs by chromosome.
_HETEROCHROMATIN = {"1": 1.25, "3": 0.9, "9": 0.05, "16": 1.3, "19": 0.6, "Y": 0.7}

HALF_WIDTH = 0.85
"""How far a strip reaches to each side of its axis, in chromosome widths."""


@dataclass(frozen=True)
class Look:
    """What all chromosomes of a cell share. Lengths are in chromosome widths, except `width`, in pixels."""

    width: float
    longest: float
    pale: float
    """The optical density of a pale band."""
    contrast: float
    """What a dark band adds to it."""
    softness: float
    groove: float
    """How clearly the two chromatids show."""
    grain: float

    @classmethod
    def random(cls, rng: np.random.Generator, width: float, longest: float | None) -> "Look":
        longest = longest or rng.uniform(9.5, 13.5)
        return cls(
            width=width,
            longest=longest,
            pale=rng.uniform(0.2, 0.36),
            contrast=rng.uniform(0.8, 1.15),
            softness=rng.uniform(0.085, 0.12),
            groove=rng.uniform(0.3, 1.7) / longest,
            grain=rng.uniform(0.04, 0.08),
        )


@dataclass(frozen=True)
class Strip:
    planes: Floats
    """Shape (rows, columns, 2), p end at the top: optical density, and how much of each pixel is covered."""
    centromere: float


def paint(plan: Plan, look: Look, rng: np.random.Generator) -> Strip:
    darkness, girth, centromere = _profiles(plan, look, rng)
    width, rows = look.width, len(darkness)
    columns = round(2 * HALF_WIDTH * width)
    along = np.arange(rows)[:, None] + 0.5
    across = ((np.arange(columns) + 0.5) * 2 / columns - 1) * HALF_WIDTH * width
    side = (across > 0).astype(np.intp)

    waist = 1 - rng.uniform(0.2, 0.38) * np.exp(-0.5 * ((along - centromere * rows) / (0.3 * width)) ** 2)
    ripple = 1 + 0.05 * clouds(rng, (rows, 2), (0.6 * width, 1))[:, side]
    radius = width / 2 * rng.normal(1.03, 0.03) * waist * ripple * (girth + 0.1 * (darkness - 0.4))[:, None]
    into_tip = np.clip(1 - np.minimum(along, rows - along) / (0.5 * width), 0, 1)
    reach = (np.abs(across / radius) ** 2.4 + into_tip**2.4) ** (1 / 2.4)
    cover = np.clip(0.5 + (1 - reach) * radius / (0.1 * width), 0, 1)

    # The bands of the two chromatids lie a little out of step, and slant.
    slant = 0.14 * clouds(rng, (rows, 1), (width, 1)) * across
    banding = np.interp(along + slant, along[:, 0], darkness)
    groove = 1 - look.groove * np.exp(-0.5 * (across / (0.12 * width)) ** 2) * waist**4
    thickness = 1 - 0.3 * np.minimum(reach, 1) ** 3
    grain = 1 + look.grain * clouds(rng, (rows, columns), (0.22 * width, 0.3 * width))
    density = (look.pale + look.contrast * banding).clip(0.1) * groove * thickness * grain * rng.normal(1, 0.04)
    return Strip(np.dstack([density * cover, cover]).astype(np.float32), centromere)


def _profiles(plan: Plan, look: Look, rng: np.random.Generator) -> tuple[Floats, Floats, float]:
    """Darkness and relative width for each pixel of the length, and the centromere's fraction."""
    parts = [(piece.label, band) for piece in plan.pieces for band in piece.bands()]
    lengths, darkness, girth = np.array([_band(label, band, rng) for label, band in parts]).T
    edges = np.cumsum(lengths * rng.lognormal(0, 0.1, len(parts))) * look.longest * look.width * rng.normal(1, 0.035)
    last_of_p = next(i for i, (_, band) in enumerate(parts) if band.stain == "acen" and band.name.startswith("p"))
    rows = max(round(edges[-1]), round(look.width))

    def sampled(values: Floats, sigma: float) -> Floats:
        fine = values[np.searchsorted(edges, (np.arange(4 * rows) + 0.5) * edges[-1] / (4 * rows))]
        return np.asarray(gaussian_filter1d(fine, 4 * sigma * look.width, mode="nearest")[2::4], np.float32)

    darkness *= rng.normal(1, 0.08, len(parts))
    # Stain spreads from a dark band into its neighbours, so that bands close together read as one block.
    shade = 0.8 * sampled(darkness, look.softness) + 0.2 * sampled(darkness, 3 * look.softness)
    return shade, sampled(girth, 0.12), float(edges[last_of_p] / edges[-1])


def _band(label: str, band: Band, rng: np.random.Generator) -> tuple[float, float, float]:
    """A band's length, darkness and width. Heterochromatin and satellites vary from one person to the next."""
    length, darkness, girth = (band.end - band.start) * LENGTHS[label], _DARKNESS[band.stain], 1.0
    if label in ACROCENTRIC and band.name.startswith("p") and band.stain != "acen":
        length *= rng.uniform(0.55, 1.15)
        girth = 0.6 if band.stain == "stalk" else 0.8
    elif band.stain == "gvar":
        length *= rng.uniform(0.7, 1.2)
        darkness, girth = _HETEROCHROMATIN[label], 0.9
    return length, darkness, girth

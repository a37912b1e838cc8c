"""What each of the paper's transforms makes of one chromosome. Nothing here needs torch."""

import numpy as np

from inference.arrays import Bytes
from inference.ensemble import cda
from inference.ensemble.filters import FILTERS
from inference.ensemble.recipe import ROTATIONS, SIDE
from inference.ensemble.straightening import straighten

SHOWN_ROTATIONS = 2
_OUTCOMES = {
    "straight": "Unchanged: straight already",
    "straightened": "Straightened",
    "rejected": "Unchanged: failed the checks",
}


def previews(cutout: Bytes, seed: int) -> list[tuple[str, Bytes]]:
    """Titled squares as a network would be given them: the original, CDA's, STR's, then FT's three."""
    rng, square = np.random.default_rng(seed), cda.framed(cutout, SIDE)
    angles = sorted(cda.STEP * (1 + rng.choice(ROTATIONS, SHOWN_ROTATIONS, replace=False)))
    straight, outcome = straighten(square)
    return [
        ("Original", square),
        *((f"CDA, {angle}°", cda.placed(square, cda.placement(square, angle, rng))) for angle in angles),
        (_OUTCOMES[outcome], cda.framed(cda.tight(straight), SIDE)),
        *((title, apply(square, rng)) for title, apply in FILTERS.items()),
    ]

"""Which chromosomes may be rearranged, judged beside the rest of their cell, and where."""

import numpy as np
from scipy import ndimage

from inference.arrays import Floats, Indices
from inference.classification.assignment import NO_CLASS

# Rounded from a fit on rearrangements that were spliced in training cells.
USUAL, OF_THE_CELL, OF_THE_HOMOLOGUE = -5.4, 0.85, 2.3
FLAGGED = -0.1
"""A suspicion above this is pointed out: about 0.3 times in a normal training cell."""
ENOUGH = 20


def suspicion(rearranged: Floats, lengths: Floats, columns: Indices) -> Floats:
    """The classifier's logits, less what poor bands add to all of them, and more where a pair differs in length."""
    odds = rearranged - (OF_THE_CELL * (np.median(rearranged) - USUAL) if len(rearranged) >= ENOUGH else 0)
    for column in set(columns) - {NO_CLASS}:
        if len(pair := np.flatnonzero(columns == column)) == 2:
            odds[pair] += OF_THE_HOMOLOGUE * min(np.ptp(np.log1p(lengths[pair])), 0.5)
    return np.asarray(odds, np.float32)


def oddity(odd: Floats) -> tuple[float, float]:
    """The stretch round the likeliest place, as far as it stays nearer that than the least likely."""
    runs, _ = ndimage.label(odd >= (odd.max() + odd.min()) / 2)
    places = np.flatnonzero(runs == runs[odd.argmax()])
    return float(places[0] / len(odd)), float((places[-1] + 1) / len(odd))

"""How much each axis adds to the log odds of a set of axes, by what both networks and the stain say of it."""

import numpy as np
from scipy.ndimage import map_coordinates

from inference.arrays import Floats
from inference.classification.reading import Readings
from inference.geometry import lengths
from inference.stain import EDGE, Stain

# Rounded from a fit to the corrections of training cells, some with spliced abnormal chromosomes.
BASE = -3.3
WEIGHTS = {"shape": 0.9, "whole": 0.55, "sure": 1.7, "length": 0.4, "dark": -13, "pale": -11, "edge": -5}
KEPT, NOTICED = 0.05, -1.0
"""Gains with which an axis that has no rival just stays, or is left out with a notice."""


def evidence(axes: Floats, logits: Floats, readings: Readings, stain: Stain, usual_density: float) -> dict[str, Floats]:
    """Each is bounded, so that no single oddity outweighs a plain chromosome."""
    density = densities(axes, stain)
    room = np.minimum(axes.min(axis=1), stain.density.shape[::-1] - axes.max(axis=1)).min(axis=1)
    return {
        "shape": logits.clip(-5, 4),
        "whole": readings.whole.clip(-4, 6),
        "sure": -np.log(1.005 - readings.clear),
        "length": np.minimum(lengths(axes) / stain.width, 10),
        "dark": (density.mean(axis=1) / usual_density - 1.2).clip(0, 0.3),
        "pale": (density < EDGE).mean(axis=1),
        "edge": (room < stain.width / 2).astype(np.float32),
    }


def gains(signs: dict[str, Floats]) -> Floats:
    total = BASE + sum(WEIGHTS[name] * signs[name] for name in WEIGHTS)
    shape, whole, plain = signs["shape"], signs["whole"], (signs["dark"] < 0.05) & (signs["edge"] == 0)
    # An unknown class loses against a rival, but alone never drops a well-shaped object: it may be a marker.
    # The smallest markers have the shape of a speck, and only the classifier tells them from one.
    speck = plain & (shape > -3) & (signs["pale"] < 0.3)
    sound = plain & (shape > np.maximum(-1 - whole, 0))
    least = np.select([sound, speck & (whole > 1.2), speck & (whole > 0)], [0.3 + 0.1 * shape, KEPT, NOTICED], -np.inf)
    return np.asarray(np.maximum(total, least), np.float32)


def densities(axes: Floats, stain: Stain) -> Floats:
    """At the points of each axis, without its tips."""
    return np.asarray(map_coordinates(stain.density, axes[:, 1:-1, ::-1].transpose(2, 0, 1), order=1))

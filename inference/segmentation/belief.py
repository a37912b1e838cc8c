"""How much each axis adds to the log odds of a set of axes, by what both networks and the stain say of it."""

import cv2
import numpy as np
from scipy.ndimage import map_coordinates

from inference.arrays import Floats
from inference.classification.reading import Readings
from inference.geometry import length, lengths, rescaled, straighten
from inference.segmentation.field import Window
from inference.stain import EDGE, WIDTH, Stain, resized

# Rounded from a fit to the corrections of training cells, some with spliced abnormal chromosomes.
BASE = -3.3
WEIGHTS = {"shape": 0.9, "whole": 0.55, "sure": 1.7, "length": 0.4, "dark": -13, "pale": -11, "edge": -5}
KEPT, NOTICED = 0.05, -1.0
"""Gains with which an axis that has no rival just stays, or is left out with a notice."""
DUST_GRAIN, SURE_OF_IT = 1.9, 2.5
"""An axis with this many times the usual grain needs this gain to stay: it may be a chromosome under dust."""


class Evidence:
    """What speaks for each axis in a window of the stain, beside the `likely` chromosomes there."""

    def __init__(self, stain: Stain, window: Window, likely: Floats) -> None:
        self.stain, self.origin = stain, np.array([window[1].start, window[0].start], np.float32)
        scaled = resized(stain.density[window], WIDTH / stain.width)
        fine, coarse = (cv2.GaussianBlur(scaled, (0, 0), sigma) for sigma in (0.6, 1.2))
        self.layers = np.dstack([scaled, fine - coarse])
        self.usual_density = max(float(np.median(self._densities(likely).mean(axis=1))), 0.1)
        self.usual_grain = float(np.median(self._grains(likely)))

    def of(self, axes: Floats, logits: Floats, readings: Readings) -> dict[str, Floats]:
        """Each weighted sign is bounded, so that no single oddity outweighs a plain chromosome."""
        density, width = self._densities(axes), self.stain.width
        room = np.minimum(axes.min(axis=1), self.stain.density.shape[::-1] - axes.max(axis=1)).min(axis=1)
        return {
            "shape": logits.clip(-5, 4),
            "whole": readings.whole.clip(-4, 6),
            "sure": -np.log(1.005 - readings.clear),
            "length": np.minimum(lengths(axes) / width, 10),
            "dark": (density.mean(axis=1) / self.usual_density - 1.2).clip(0, 0.3),
            "pale": (density < EDGE).mean(axis=1),
            "edge": (room < width / 2).astype(np.float32),
            "grain": self._grains(axes) / self.usual_grain,
        }

    def _densities(self, axes: Floats) -> Floats:
        """At the points of each axis, without its tips."""
        return np.asarray(map_coordinates(self.stain.density, axes[:, 1:-1, ::-1].transpose(2, 0, 1), order=1))

    def _grains(self, axes: Floats) -> Floats:
        """The fine detail along each axis, for its density."""
        scaled = rescaled(axes - self.origin, WIDTH / self.stain.width)
        strips = [straighten(self.layers, axis, 0.4 * WIDTH, (max(int(length(axis) / 2), 4), 9)) for axis in scaled]
        return np.array([(each[..., 1].std() + 1e-4) / max(each[..., 0].mean(), 0.05) for each in strips], np.float32)


def gains(signs: dict[str, Floats]) -> Floats:
    total = BASE + sum(WEIGHTS[name] * signs[name] for name in WEIGHTS)
    shape, whole, plain = signs["shape"], signs["whole"], (signs["dark"] < 0.05) & (signs["edge"] == 0)
    # An unknown class loses against a rival, but alone never drops a well-shaped object: it may be a marker.
    # The smallest markers have the shape of a speck, and only the classifier tells them from one.
    speck = plain & (shape > -3) & (signs["pale"] < 0.3)
    sound = plain & (shape > np.maximum(-1 - whole, 0))
    least = np.select([sound, speck & (whole > 1.2), speck & (whole > 0)], [0.3 + 0.1 * shape, KEPT, NOTICED], -np.inf)
    gain = np.maximum(total, least)
    # Dust bends the light, so it is sharper than its cell's chromatin. The networks never see the two side by side.
    dust = (signs["grain"] > DUST_GRAIN) & (gain < SURE_OF_IT)
    return np.asarray(np.where(dust, np.minimum(gain, NOTICED), gain), np.float32)

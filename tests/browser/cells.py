"""Synthetic cells, as they are and with the mistakes that a model makes."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations

import numpy as np

from inference.corrections.shapes import Shape, grown
from inference.geometry import point_at
from inference.karyotype import Chromosome, Karyotype
from inference.synthetic import Style, normal, png, spread


@dataclass(frozen=True)
class Slide:
    content: bytes
    truth: list[Chromosome]

    def of(self, label, copy=0):
        return [each for each in self.truth if each.label == label][copy]

    def found(self, without=(), plus=()):
        return self.content, Karyotype([each for each in self.truth if each not in without] + list(plus))

    def crossing(self):
        return max(combinations(self.truth, 2), key=lambda pair: pair[0].mask.overlap(pair[1].mask))

    def touching(self):
        pairs = [pair for pair in combinations(self.truth, 2) if not set(pair) & set(self.crossing())]
        return max(pairs, key=lambda pair: grown(pair[0].mask, 2).overlap(pair[1].mask))

    def apart(self):
        """The chromosomes that lie well clear of all others, longest first."""
        clear = [one for one in self.truth if sum(bool(grown(one.mask, 5).overlap(b.mask)) for b in self.truth) == 1]
        return sorted(clear, key=lambda each: -each.mask.area)


@cache
def slide(seed=1):
    grey, truth = spread(seed, normal("XY"), Style(crossings=1, touching=1, nuclei=0, debris=0))
    sure = [replace(each, score=0.99, probabilities={each.label: 0.99}, doubts=()) for each in truth.chromosomes]
    return Slide(png(grey), sure)


def called(mask):
    """What a model might make of these pixels."""
    return Chromosome(mask, Shape.of(mask).axis, 0.5, "4", 0.3, {"4": 0.5, "5": 0.4}, ("outline",))


def border_of(one, other):
    """A line between two chromosomes that touch."""
    border = (grown(one.mask, 3) & grown(other.mask, 3)).points()
    centre = border.mean(axis=0)
    direction = np.linalg.svd(border - centre)[2][0]
    reach = np.abs((border - centre) @ direction).max() + 3
    return [centre - reach * direction, centre + reach * direction]


def across(axis, fraction, reach=14):
    """A line across a chromosome."""
    here, ahead = point_at(axis, fraction), point_at(axis, fraction + 0.02)
    dx, dy = (ahead - here) / np.hypot(*(ahead - here))
    return [here + step * reach * np.array([dy, -dx]) for step in (-1, 0, 1)]

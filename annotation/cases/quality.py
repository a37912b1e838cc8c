"""How inviting a spread is to analyse. It orders the gallery, and knows nothing of classes or of 46."""

from collections.abc import Sequence
from itertools import combinations

from inference.corrections.shapes import Shape
from inference.geometry import length

LONG = 8.0
"""The mean length of chromosomes, in widths, beyond which longer is no better."""
FEWEST = 23
"""Fewer objects than a haploid set are a fragment of a spread."""


def quality(shapes: Sequence[Shape]) -> float:
    """From 0 to 1: the share of chromosomes that no other crosses, times how long they are for their width."""
    area = sum(shape.mask.area for shape in shapes)
    if not area:
        return 0.0
    crossed = {
        index
        for (first, one), (second, other) in combinations(enumerate(shapes), 2)
        if one.mask.overlap(other.mask)
        for index in (first, second)
    }
    total_length = sum(length(shape.axis) for shape in shapes)
    slenderness = (total_length / len(shapes)) / (area / total_length) if total_length else 0.0
    return round((1 - len(crossed) / len(shapes)) * min(slenderness / LONG, 1) * min(len(shapes) / FEWEST, 1), 3)

"""One metaphase and its karyogram, read as one labelled cell."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Protocol

import cv2
import numpy as np

from inference.arrays import Floats
from inference.centromere import locate
from inference.corrections.shapes import span_on, stretch_of
from inference.geometry import length
from inference.karyotype import CONFIDENT, MARKER, Chromosome, Doubt, Karyotype
from inference.masks import Mask
from inference.pairing.layout import NAMES, Evidence, read_classes
from inference.pairing.matching import SHARED, Match, clash, match
from inference.pairing.shapes import carried, lookalikes, upright_axis
from inference.pairing.sheet import Sheet, disc
from inference.stain import Stain

LEAST_FIT = 0.45
"""A figure whose best fit is worse than this was not found."""
UNSURE = 0.6
"""No doubtful fit has a higher score."""

DOUBTFUL_FIT = "Check the outline and the p end of {}: the karyogram's picture has no sure fit in the metaphase."
DOUBTFUL_CLASS = "Check the class of {}: the karyogram's layout could be read another way."
NOT_FOUND = "The karyogram has {} that could not be found in the metaphase. The count here is too low until you add it."
LEFT_OUT = "The metaphase seems to hold {} that the karyogram leaves out. Check whether that belongs to this cell."


class Model(Protocol):
    """What pairing needs of an `Analyzer`."""

    def analyze(self, grey: Floats) -> Karyotype: ...

    def classify(self, grey: Floats, chromosomes: Sequence[Chromosome], fixed: Mapping[int, str]) -> Karyotype: ...


def pair(spread: Floats, sheet: Floats, analyzer: Model) -> Karyotype:
    """The chromosomes of a lab's karyogram, with the lab's classes, as they lie in the spread that it was made from.

    Raises `InputError` if the sheet is no karyogram, or not this spread's.
    """
    page, stain = Sheet.of(sheet), Stain.of(spread)
    matches = match(page, stain)
    axes = {each.figure: upright_axis(each.figure, page.width) for each in matches}
    found = _registered(matches, axes, stain)
    sure = {each.figure for each in matches if each.sure and each.figure in found}

    spare: list[Chromosome] = []
    if len(sure) < len(matches) or _has_leftovers(stain, found.values()):
        spare = _outside(analyzer.analyze(spread).chromosomes, [found[figure] for figure in sure])
    unsure = [each.figure for each in matches if each.figure not in sure]
    found = _improved(found, lookalikes(page, unsure, stain, spare))

    opinions = dict(zip(found, analyzer.classify(spread, list(found.values()), {}).chromosomes, strict=True))
    evidence = [
        Evidence(figure, length(axis), opinions[figure].probabilities if figure in found else {})
        for figure, axis in axes.items()
    ]
    classes = dict(zip(axes, read_classes(page, evidence), strict=True))
    chromosomes = [_labelled(found[f], opinions[f], *classes[f], f in sure, stain) for f in found]
    chromosomes.sort(key=lambda chromosome: NAMES.index(chromosome.label))
    notices = {
        NOT_FOUND: _listed(label for figure, (label, _) in classes.items() if figure not in found),
        LEFT_OUT: _counted(sum(map(_looks_whole, _outside(spare, found.values())))),
        DOUBTFUL_FIT: _listed(each.label for each in chromosomes if "outline" in each.doubts),
        DOUBTFUL_CLASS: _listed(each.label for each in chromosomes if "class" in each.doubts),
    }
    return Karyotype(chromosomes, [notice.format(which) for notice, which in notices.items() if which])


def _registered(matches: Sequence[Match], axes: Mapping[Mask, Floats], stain: Stain) -> dict[Mask, Chromosome]:
    """By figure, the chromosomes that a rigid fit found, with the fit as their score."""
    placements = [each.placement for each in matches if each.placement and each.placement.fit.score > LEAST_FIT]
    return {
        each.figure: Chromosome(mask, each.fit.moved(axes[each.figure]), 0.5, score=each.fit.score)
        for each, mask in zip(placements, carried(placements, stain), strict=True)
        if mask.area
    }


def _improved(found: Mapping[Mask, Chromosome], offers: Mapping[Mask, Chromosome]) -> dict[Mask, Chromosome]:
    """Take each offer that scores better than its figure's rigid fit, and than any fit that lies in its place."""
    kept = dict(found)
    for figure, offer in offers.items():
        rivals = {key: each for key, each in kept.items() if key is figure or clash(each.mask, offer.mask)}
        if offer.score > max((each.score for each in rivals.values()), default=LEAST_FIT):
            kept = {key: each for key, each in kept.items() if key not in rivals} | {figure: offer}
    return kept


def _has_leftovers(stain: Stain, chromosomes: Iterable[Chromosome]) -> bool:
    """Whether any stain outside the chromosomes is thick enough to be one more."""
    rest = stain.stained.astype(np.uint8)
    for chromosome in chromosomes:
        rest[chromosome.mask.window][chromosome.mask.pixels] = 0
    return bool(cv2.erode(rest, disc(0.5 * stain.width)).any())


def _outside(chromosomes: Iterable[Chromosome], others: Iterable[Chromosome]) -> list[Chromosome]:
    covered = Mask.union(other.mask for other in others)
    return [each for each in chromosomes if each.mask.overlap(covered) < SHARED * each.mask.area]


def _looks_whole(chromosome: Chromosome) -> bool:
    """A marker has no class and so no score, but a sure outline."""
    return chromosome.score > 0.5 or "outline" not in chromosome.doubts


def _labelled(
    found: Chromosome, opinion: Chromosome, label: str, certainty: float, fits: bool, stain: Stain
) -> Chromosome:
    reasons: dict[Doubt, bool] = {
        "class": certainty < CONFIDENT,
        "outline": not fits,
        "structure": "structure" in opinion.doubts and label != MARKER,
    }
    oddity = opinion.oddity if reasons["structure"] else None
    return replace(
        found,
        centromere=locate(stain, found.mask, found.axis, label),
        label=label,
        score=certainty * (1 if fits else min(found.score, UNSURE)),
        probabilities=opinion.probabilities,
        doubts=tuple(doubt for doubt, holds in reasons.items() if holds),
        oddity=oddity and span_on(found.axis, stretch_of(opinion.axis, oddity)),
    )


def _counted(count: int) -> str:
    return f"{count} chromosome{'s' * (count > 1)}" if count else ""


def _listed(labels: Iterable[str]) -> str:
    """Such as "2 chromosomes (7, X)"."""
    names = sorted(labels, key=NAMES.index)
    return f"{_counted(len(names))} ({', '.join(names)})" if names else ""

"""Finding the chromosomes of a field: the segmenter proposes, and the classifier's reading of the bands decides."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from inference.arrays import Floats, Indices
from inference.classification.network import Classifier
from inference.classification.reading import Reader, Readings, usual_length
from inference.errors import InputError
from inference.geometry import lengths
from inference.segmentation import belief
from inference.segmentation.field import Window, tiles
from inference.segmentation.network import POINTS, Segmenter
from inference.segmentation.proposals import Candidates, Survey
from inference.segmentation.rereading import rereadings, unexplained
from inference.segmentation.selection import apart, best_set, rivals
from inference.stain import Stain

LEAST_LOGIT, LEAST_LOGIT_REREAD = -3.5, -5.0
"""The classifier is spared the axes that the segmenter thinks less of than this."""
POSSIBLE_GAIN, POSSIBLE_GAIN_WEDGED = -2.0, -5.0
"""A rejected axis above this may yet be a chromosome."""
SOUND = 0.8
"""An axis that is less likely than this to be whole and of one class gets a second look."""
PARTED = 0.5
"""How far each piece is believed, at most, of what the segmenter saw as one chromosome: it may be a translocation."""
LOOKS = 2
MOST_READ, MOST_DOUBTFUL, MOST_STARTS, MOST_REREAD = 500, 8, 32, 80
MOST_CHROMOSOMES = 400


@dataclass(frozen=True)
class Found:
    """Axes, with what both networks think of each."""

    axes: Floats
    readings: Readings
    whole: Floats
    """The probability that each axis follows one object from tip to tip."""
    gains: Floats
    """See `belief`."""
    passed_over: tuple[Floats, ...] = ()
    """Axes on stain of their own that were too unlikely to keep. One may yet be a chromosome."""

    def __getitem__(self, index: np.ndarray) -> Found:
        return Found(self.axes[index], self.readings[index], self.whole[index], self.gains[index], self.passed_over)

    def __add__(self, other: Found) -> Found:
        axes, whole, gains = (np.concatenate([vars(self)[n], vars(other)[n]]) for n in ("axes", "whole", "gains"))
        return Found(axes, self.readings + other.readings, whole, gains, self.passed_over + other.passed_over)

    def plausible(self, width: float) -> bool:
        """Whether any of them is long like a chromosome. Where there are none, nuclei or dust set the width."""
        return bool((lengths(self.axes[self.whole > 0.5]) > 2.2 * width).any())

    def best(self, width: float) -> Indices:
        return best_set(self.gains, self.axes, width)


def find(segmenter: Segmenter, classifiers: Sequence[Classifier], stain: Stain) -> Found | None:
    everywhere: Found | None = None
    for window in tiles(stain):
        if (found := _in_tile(segmenter, classifiers, stain, window)) is not None:
            everywhere = found if everywhere is None else (both := everywhere + found)[both.best(stain.width)]
            if len(everywhere.axes) > MOST_CHROMOSOMES:
                raise InputError(f"The image holds over {MOST_CHROMOSOMES} chromosomes. Crop it to one spread.")
    if everywhere is None or not everywhere.plausible(stain.width):
        return None
    return everywhere


def _in_tile(segmenter: Segmenter, classifiers: Sequence[Classifier], stain: Stain, window: Window) -> Found | None:
    survey = Survey(segmenter, stain.density[window], stain.width, (window[1].start, window[0].start))
    first = survey.candidates().above(LEAST_LOGIT, MOST_READ)
    likely = first.axes[(first.logits > -1) & ~np.tril(rivals(first.axes, stain.width)).any(axis=1)]
    if not len(likely):
        return None
    reader = Reader(classifiers, stain, usual_length(list(likely)))
    evidence = belief.Evidence(stain, window, likely)

    def judged(candidates: Candidates) -> Found:
        readings = reader.read(candidates.axes)
        whole = expit(0.6 * candidates.logits + 0.5 * readings.whole + 0.5)
        signs = evidence.of(candidates.axes, candidates.logits, readings)
        return Found(candidates.axes, readings, whole, belief.gains(signs))

    found, doubted = judged(first), np.zeros(0, int)
    best = found.best(stain.width)
    for look in range(LOOKS):
        sound = found.whole * found.readings.clear
        doubtful = np.setdiff1d(best[sound[best] < SOUND], doubted)
        doubtful = doubtful[np.argsort(sound[doubtful])[:MOST_DOUBTFUL]]
        missed = unexplained(stain, window, found.axes[best])
        rough = rereadings([*found.axes[doubtful], *missed], found.axes[best], stain.width)
        if not look:
            starts = survey.starts()
            free = ~rivals(np.concatenate([starts, found.axes[np.setdiff1d(best, doubtful)]]), stain.width)
            rough += list(starts[free[: len(starts), len(starts) :].all(axis=1)][:MOST_STARTS])
        more = survey.near(np.reshape(rough, (-1, POINTS, 2)), found.axes).above(LEAST_LOGIT_REREAD, MOST_REREAD)
        if not len(more.axes):
            break
        found, doubted, before = found + judged(more), np.append(doubted, doubtful), best
        if np.array_equal(best := found.best(stain.width), before):
            break
    return _settled(found, best, first.axes[first.logits > 0], reader, stain, window) if len(best) else None


def _settled(found: Found, best: Indices, well_shaped: Floats, reader: Reader, stain: Stain, window: Window) -> Found:
    """The chosen axes, with all that should make a person doubt them."""
    chosen = found[best]
    clashes = rivals(np.concatenate([well_shaped, chosen.axes]), stain.width)[: len(well_shaped), len(well_shaped) :]
    parted = clashes[clashes.sum(axis=1) > 1].any(axis=0)
    # Stain that touches a chromosome may be a small one wedged against it, which the networks judge badly.
    # Between two chromosomes their opinion counts for nothing.
    missed = [(axis, 1) for axis in unexplained(stain, window, chosen.axes)]
    missed += [
        (found.axes[index], 1 if found.gains[index] > POSSIBLE_GAIN_WEDGED else 2)
        for index in np.flatnonzero(apart(found.axes, chosen.axes, stain))
    ]
    wedged = [axis for axis, least in missed if _neighbours(axis, chosen.axes, stain.width) >= least]
    possible = np.reshape([*found.axes[found.gains > POSSIBLE_GAIN], *wedged], (-1, POINTS, 2))
    return replace(
        chosen,
        readings=reader.confirm(chosen.axes, chosen.readings),
        whole=np.where(parted, np.minimum(chosen.whole, PARTED), chosen.whole),
        passed_over=tuple(possible[apart(possible, chosen.axes, stain)]),
    )


def _neighbours(axis: Floats, others: Floats, width: float) -> int:
    return int((np.linalg.norm(others[:, None] - axis[:, None], axis=-1).min(axis=(1, 2)) < width).sum())

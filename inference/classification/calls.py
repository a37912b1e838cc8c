"""From what the networks read to what a technologist is shown: classes, scores, doubts and notices."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.special import expit

from inference.arrays import Floats
from inference.centromere import locate
from inference.classification import structure
from inference.classification.assignment import NO_CLASS, assign
from inference.classification.reading import Readings
from inference.geometry import length
from inference.karyotype import CLASSES, CONFIDENT, UNASSIGNED, Chromosome, Doubt, Karyotype
from inference.masks import Mask
from inference.stain import Stain

ALTERNATIVES = 4
FAMILIAR = 0.88
"""In a cell like those that the model learnt from, the chromosomes are on average this clearly of one class."""
UNSURE = 0.6
"""No score is higher than this where the bands alone do not support it."""
MOST_IN_A_SPREAD = 75

UNFAMILIAR = (
    "This image is unlike the G-banded spreads that the model learnt from: it may be unbanded, stained another way "
    "or not a metaphase. Check every chromosome."
)
TOO_MANY = "There are {count} objects: the image may hold more than one spread, or a polyploid cell."
NORMAL_BY_PRIOR = (
    "This cell looks normal only because pairs are expected: by their bands alone its chromosomes do not all pair up. "
    "Check the marked ones for a gain or a loss."
)
NORMAL_BY_OMISSION = (
    "This cell looks normal only if some stain that was left out is no chromosome. Check the spread for a further one."
)
NORMAL_BY_DOUBTFUL = (
    "This cell looks normal only if every marked outline is one whole chromosome. One may be debris, a piece, or two."
)


def call(
    stain: Stain,
    masks: Sequence[Mask],
    axes: Sequence[Floats],
    readings: Readings,
    whole: Floats,
    fixed: Mapping[int, str],
    passed_over: bool = False,
) -> Karyotype:
    """`whole` is the probability that each outline is right; `fixed` holds the classes that a person has set.

    `passed_over` says that something which could be a further chromosome was left out.
    """
    by_bands = readings.classes.sum(axis=2)
    rearranged = expit(readings.rearranged)
    whole = np.where([_cut_off(mask, stain) for mask in masks], np.minimum(whole, UNSURE), whole)
    # A doubtful outline says less of its class, so it does not push a sound chromosome out of its place.
    trust = np.sqrt(whole)[:, None]
    options = np.column_stack([by_bands**trust, (0.005 + 0.5 * rearranged * (1 - readings.clear) ** 2) ** trust[:, 0]])
    decided = {row: CLASSES.index(label) if label in CLASSES else NO_CLASS for row, label in fixed.items()}
    columns, sure = assign(options, decided)
    unaided = np.array([decided.get(row, column) for row, column in enumerate(options.argmax(axis=1))])
    familiar = readings.clear.mean() >= FAMILIAR
    suspicion = structure.suspicion(readings.rearranged, np.array([length(axis) for axis in axes]), columns)
    crowded = len(axes) > MOST_IN_A_SPREAD
    chromosomes = []
    for row, column in enumerate(columns):
        label = fixed.get(row, (*CLASSES, UNASSIGNED)[column])
        direction = readings.classes[row, column] if column < NO_CLASS else readings.classes[row].sum(axis=0)
        way = -1 if direction.argmax() else 1
        axis = axes[row][::way].copy()
        moved = column != unaided[row]
        class_score = float(sure[row]) if column < NO_CLASS or row in fixed else 0.0
        if row not in fixed and (moved or crowded or not familiar):
            class_score = min(class_score, UNSURE)
        score = class_score * float(whole[row])
        reasons: dict[Doubt, bool] = {
            "class": score < CONFIDENT and not moved and class_score < max(CONFIDENT, whole[row]),
            "outline": score < CONFIDENT and whole[row] <= max(CONFIDENT, class_score),
            "prior": moved,
            "structure": bool(familiar and suspicion[row] > structure.FLAGGED and whole[row] > 0.5),
        }
        likeliest = {CLASSES[i]: round(float(by_bands[row, i]), 4) for i in np.argsort(-by_bands[row])[:ALTERNATIVES]}
        doubts = tuple(doubt for doubt, holds in reasons.items() if holds)
        centromere = locate(stain, masks[row], axis, label)
        oddity = structure.oddity(readings.odd[row, ::way]) if reasons["structure"] else None
        chromosomes.append(Chromosome(masks[row], axis, centromere, label, score, likeliest, doubts, oddity))
    notices = {
        UNFAMILIAR: not familiar,
        TOO_MANY.format(count=len(axes)): crowded,
        NORMAL_BY_OMISSION: _is_normal(columns) and passed_over,
        NORMAL_BY_PRIOR: _is_normal(columns) and not _is_normal(unaided),
        NORMAL_BY_DOUBTFUL: _is_normal(columns)
        and any(whole[row] < UNSURE and row not in fixed for row in range(len(axes))),
    }
    return Karyotype(chromosomes, [notice for notice, holds in notices.items() if holds])


def _cut_off(mask: Mask, stain: Stain) -> bool:
    """Whether the edge of the image runs through it: it may be part of a chromosome, or of a nucleus."""
    rows, columns = stain.density.shape
    x, y, width, height = mask.box
    return min(x, y, columns - x - width, rows - y - height) <= 0


def _is_normal(columns: Iterable[int]) -> bool:
    counts = Counter(columns)
    *autosomes, x, y, other = (counts[column] for column in range(NO_CLASS + 1))
    return set(autosomes) == {2} and (x, y) in ((2, 0), (1, 1)) and not other

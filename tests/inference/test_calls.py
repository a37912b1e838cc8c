"""The cell's prior may settle a close call, but never hides a gain or a loss."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inference.classification import calls
from inference.classification.reading import Readings
from inference.classification.structure import FLAGGED, suspicion
from inference.karyotype import CLASSES, CONFIDENT
from inference.masks import Mask
from inference.segmentation.selection import best_set
from inference.stain import Stain

NORMAL = [*CLASSES[:22], *CLASSES[:22], "X", "Y"]


def called(beliefs, fixed=None, rearranged=(), whole=1.0, direction=0):
    """Call a cell in which each chromosome's bands give a class, or a mapping of classes to probabilities."""
    classes = np.full((len(beliefs), len(CLASSES), 2), 1e-4, np.float32)
    for row, belief in enumerate(beliefs):
        for label, probability in ({belief: 0.98} if isinstance(belief, str) else belief).items():
            classes[row, CLASSES.index(label), direction] = probability
    logits = np.float32([5 if row in rearranged else -5 for row in range(len(beliefs))])
    count = len(beliefs)
    masks, axes = [Mask(1, 1, np.ones((40, 10), bool))] * count, [np.float32([[5, 0], [5, 39]])] * count
    stain = Stain(np.ones((42, 12), np.float32), 10, bright=False)
    return calls.call(
        stain,
        masks,
        axes,
        Readings(classes, np.full(count, 5), logits, np.tile([0.1, 0.9, 0.6, 0.1, 0.5], (count, 1))),
        np.float32([whole] + [1] * (count - 1)),
        fixed or {},
    )


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.sampled_from(CLASSES), max_size=4), st.sets(st.integers(0, 45), max_size=4))
def test_clear_bands_keep_their_class_whatever_is_gained_or_lost(gained, lost):
    labels = [label for index, label in enumerate(NORMAL) if index not in lost] + gained
    assert [each.label for each in called(labels).chromosomes] == labels


def test_a_cell_that_is_normal_only_by_the_prior_says_so():
    karyotype = called([{"2": 0.6, "1": 0.38}, *NORMAL[1:]])
    first = karyotype.chromosomes[0]
    assert (first.label, first.doubts) == ("1", ("prior",))
    assert first.score < CONFIDENT
    assert karyotype.notices == [calls.NORMAL_BY_PRIOR]


def test_a_cell_that_is_normal_only_by_a_doubtful_object_says_so():
    karyotype = called(NORMAL, whole=0.3)
    assert karyotype.chromosomes[0].doubts == ("outline",)
    assert karyotype.notices == [calls.NORMAL_BY_DOUBTFUL]


def test_a_normal_cell_is_confident_and_has_no_notice():
    karyotype = called(NORMAL)
    assert not karyotype.notices
    assert all(each.score >= CONFIDENT and not each.doubts for each in karyotype.chromosomes)


def test_a_marker_does_not_fill_the_gap_of_a_lost_chromosome():
    first = called([{"1": 0.2, "5": 0.2, "9": 0.3}, *NORMAL[1:]], rearranged={0}).chromosomes[0]
    assert "structure" in first.doubts
    assert first.label == "unassigned"


def test_suspicion_is_judged_beside_the_cell_and_the_homologue():
    columns, lengths, logits = np.arange(46) // 2, np.full(46, 50.0), np.full(46, -5, np.float32)
    plain = suspicion(logits, lengths, columns)
    assert suspicion(logits + 6, lengths, columns).max() < FLAGGED
    lengths[0] = 35
    assert np.flatnonzero(suspicion(logits, lengths, columns) > plain).tolist() == [0, 1]


@pytest.mark.parametrize(("direction", "oddity"), [(0, (0.2, 0.6)), (1, (0.4, 0.8))])
def test_a_flag_has_a_place_that_is_counted_from_the_p_end(direction, oddity):
    flagged, other, *_ = called(NORMAL, rearranged={0}, direction=direction).chromosomes
    assert (flagged.oddity, other.oddity) == (oddity, None)


def test_a_class_that_a_person_set_stays():
    chromosomes = called(NORMAL, fixed={0: "21", 1: "marker"}).chromosomes
    assert [each.label for each in chromosomes] == ["21", "marker", *NORMAL[2:]]


def test_an_unbanded_cell_is_never_confident():
    karyotype = called([{label: 0.4} for label in NORMAL])
    assert calls.UNFAMILIAR in karyotype.notices
    assert all(each.score < CONFIDENT and each.doubts for each in karyotype.chromosomes)


@pytest.mark.parametrize(
    ("gains", "chosen"), [([3, 1, 1, 1], [0, 3]), ([1.5, 1, 1, 1], [1, 2, 3]), ([3, 1, 1, -1], [0])]
)
def test_a_whole_rivals_its_halves_but_not_what_crosses_it(gains, chosen):
    ends = [((0, 50), (100, 50)), ((0, 50), (48, 50)), ((52, 50), (100, 50)), ((25, 0), (25, 100))]
    axes = np.float32([np.linspace(*pair, 16) for pair in ends])
    assert best_set(np.float32(gains), axes, 10).tolist() == chosen

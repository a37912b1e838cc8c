from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inference.errors import InputError
from inference.geometry import project
from inference.karyotype import CLASSES
from inference.splits import TEST, TRAIN, Place
from inference.training import sources
from inference.training.corpus import prepare
from inference.training.examples import Example, Labelled, check_enough
from inference.weights import BUNDLED


@pytest.fixture(scope="module")
def crowded():
    return sources.synthetic(5)[4]


def test_boxes_become_the_axes_that_the_masks_give(crowded, tmp_path):
    boxed = replace(crowded, chromosomes=[Labelled(each.label, each.box) for each in crowded.chromosomes])
    true, found = prepare([crowded, boxed], tmp_path, BUNDLED).cells(TEST)
    assert found.alone.sum() < 40
    pairs = zip(found.axes[found.traced], true.axes[found.traced], strict=True)
    assert sum(np.abs(project(ours, theirs)[1]).mean() < 3 for ours, theirs in pairs) >= 44


def test_held_out_chromosomes_of_a_cell_are_not_learnt_from(crowded, tmp_path):
    places = [Place(TRAIN, 1 + index % 2) for index in range(len(crowded.chromosomes))]
    (cell,) = prepare([replace(crowded, places=places)], tmp_path, BUNDLED).cells(1)
    assert cell.traced.tolist() == [place.fold == 2 for place in places]
    assert not (cell.alone & ~cell.traced).any()


def cell(number, case):
    rng = np.random.default_rng(number)
    chromosomes = [Labelled(label, rng.uniform(5, 500, 4).tolist()) for label in CLASSES]
    return Example(f"{number}.png", str(number), lambda: None, chromosomes, [], case)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.sampled_from("abcdefg"), min_size=1, max_size=20), st.integers(2, 5), st.integers(0, 9))
def test_folds_keep_each_case_and_each_copy_whole(cases, folds, seed):
    examples = [cell(number, case) for number, case in enumerate(cases)]
    examples.append(replace(examples[0], digest="saved again", case="renamed"))
    split = sources.in_folds(examples, folds, seed, by_chromosome=False)
    assert len({(each.case, place.fold) for each in split for place in each.places}) == len(set(cases)) + 1
    assert split[0].places == split[-1].places


def test_a_split_by_chromosome_divides_a_cell():
    (split,) = sources.in_folds([cell(0, "a")], 3, 0, by_chromosome=True)
    assert {place.fold for place in split.places} == {1, 2, 3}


@pytest.mark.parametrize(
    ("cases", "labels", "message"),
    [
        ("a", CLASSES, "at least 2 cases"),
        ("ab", CLASSES[:-1], "no chromosome Y"),
        ("ab", CLASSES, "test side is empty"),
    ],
)
def test_too_little_data_is_refused_with_what_to_do(cases, labels, message):
    with pytest.raises(InputError, match=f"{message}.* Add"):
        check_enough([(case, label, Place(TRAIN, 1)) for case in cases for label in labels], TEST)

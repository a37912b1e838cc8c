from collections import Counter, defaultdict
from dataclasses import replace

import cv2
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from inference import duplicates
from inference.splits import TEST, Plan, Unit, split
from tests.labelled import spread

CELLS = st.lists(st.tuples(st.integers(0, 15), st.integers(0, 60), st.sampled_from("abc"), st.integers(1, 50)))
PLANS = st.builds(Plan, st.integers(0, 99), st.floats(0, 0.45), st.floats(0, 0.45), st.integers(2, 6))


def units_of(cells):
    return [
        Unit(f"cell {n}", [("patient", patient), ("image", image)], stratum, weight)
        for n, (patient, image, stratum, weight) in enumerate(cells)
    ]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(CELLS, CELLS, PLANS, PLANS)
def test_no_patient_or_image_is_on_two_sides_and_test_patients_stay(cells, more, plan, next_plan):
    first = split(units_of(cells), plan)
    assert len(first.places) == len(cells)
    past = defaultdict(set)
    for index, place in first.places.items():
        past[cells[index][0]].add(place.side)
    units = [replace(unit, past=past[unit.keys[0][1]]) for unit in units_of(cells + more)]
    second = split(units, next_plan)

    for result in (first, second):
        places = defaultdict(set)
        for index, place in result.places.items():
            assert (place.fold is None) == (place.side == TEST)
            for key in units[index].keys:
                places[key].add(place)
        assert all(len(found) == 1 for found in places.values())
    for index, place in second.places.items():
        assert not units[index].past or (place.side == TEST) == (TEST in units[index].past)
    assert sorted([*second.places, *(index for group in second.left_out for index in group)]) == [*range(len(units))]
    assert all(len({side == TEST for i in group for side in units[i].past}) == 2 for group in second.left_out)


def test_sides_and_folds_are_balanced_in_each_stratum():
    strata = ["XX"] * 100 + ["XY"] * 80 + ["abnormal"] * 20
    units = [Unit(str(n), stratum=stratum) for n, stratum in enumerate(strata)]
    places = split(units, Plan(validation=0.1, test=0.2, folds=4)).places
    assert Counter(strata[n] for n, place in places.items() if place.side == TEST) == {
        "XX": 20,
        "XY": 16,
        "abnormal": 4,
    }
    assert Counter(strata[n] for n, place in places.items() if place.fold == 2) == {"XX": 20, "XY": 16, "abnormal": 4}


def test_the_seed_decides_and_the_order_does_not():
    units = [Unit(str(n)) for n in range(50)]

    def tested(units, seed):
        return {units[n].name for n, place in split(units, Plan(seed)).places.items() if place.side == TEST}

    assert tested(units, 1) == tested(units[::-1], 1) != tested(units, 2)


def test_three_patients_fill_three_sides():
    assert len({place.side for place in split([Unit(name) for name in "abc"], Plan()).places.values()}) == 3


def test_a_layout_survives_turning_mirroring_and_one_wrong_class():
    def layout(seed, matrix, relabelled=False):
        chromosomes = spread(seed)[1]
        labels = [each.label for each in chromosomes]
        labels[0] = "2" if relabelled else labels[0]
        return duplicates.layout(labels, [(*(each.axis.mean(axis=0) @ matrix + 40), 0, 0) for each in chromosomes])

    layouts = [layout(seed, np.eye(2)) for seed in range(4)] + [layout(2, np.array([[1, 2], [2, -1]]), True)]
    layouts += [duplicates.layout(["1", "2"], [(0, 0, 1, 1), (5, 5, 1, 1)])] * 2
    assert list(duplicates.alike(layouts, duplicates.SAME_LAYOUT)) == [(2, 4)]
    far_apart = [*layouts[:3], *[0 * layouts[0]] * 900, layouts[4], layouts[1]]
    assert sorted(duplicates.alike(far_apart, duplicates.SAME_LAYOUT)) == [(1, 904), (2, 903)]


def test_a_texture_survives_scale_and_contrast_but_tells_homologues_apart():
    grey, chromosomes = spread(0)
    first, second = (cv2.resize(grey[each.mask.window], (200, 200)) for each in chromosomes[:2])
    textures = [duplicates.texture(each) for each in (first, second, 1 - 0.5 * cv2.resize(first, (300, 300)))]
    assert list(duplicates.alike(textures, duplicates.SAME_TEXTURE)) == [(0, 2)]


def test_loose_crops_leave_no_side_without_a_cell():
    cells = [Unit(f"cell {n}", stratum="normal", weight=46) for n in range(5)]
    crops = [Unit(f"crop {n}", stratum=str(n % 24), single=True) for n in range(120)]
    places = split(cells + crops, Plan(folds=3)).places
    assert {places[index].side for index in range(5)} == {"train", "validation", "test"}
    assert sum(places[index].side == "test" for index in range(5, 125)) == 12

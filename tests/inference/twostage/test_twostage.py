from dataclasses import replace

import cv2
import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from inference.cutouts import Cutouts
from inference.errors import InputError
from inference.karyotype import CLASSES
from inference.recipes.catalogue import plan
from inference.recipes.parts import Options
from inference.training.session import Session
from inference.twostage import features, method, studies
from inference.twostage.deciding import decided, probabilities, reassigned
from inference.twostage.recipe import GROUPINGS, REASSIGNED, TWO_STAGES

quick = settings(max_examples=40, derandomize=True, deadline=None)
MALE = np.r_[np.arange(22).repeat(2), 22, 23]
FEMALE = np.arange(23).repeat(2)


def settings_of(**options):
    return plan("two-stage-mlp", Options(**options)).members[0].settings


def cell_of(pixels, labels=()):
    return Cutouts(list(pixels), np.array(labels, int), len(pixels) > 1, np.arange(len(pixels)))


def rod(length, width=12):
    """With a bright band a quarter of the way along."""
    pixels = np.full((length, width), 100, np.uint8)
    pixels[length // 5 : 3 * length // 10] = 200
    return pixels


def test_the_groupings_are_the_papers_and_cover_each_class_once():
    first, second = ([[CLASSES[n] for n in group] for group in GROUPINGS[name]] for name in "12")
    assert [(group[0], group[-1]) for group in first] == [("1", "7"), ("8", "15"), ("16", "Y")]
    assert [(group[0], group[-2], group[-1]) for group in second] == [
        ("1", "4", "5"),
        ("6", "15", "X"),
        ("16", "22", "Y"),
    ]
    assert all(sorted(n for group in groups for n in group) == list(range(24)) for groups in GROUPINGS.values())


@pytest.mark.parametrize(
    ("options", "message"),
    [({"features": "c5"}, "c1, c2, c3, c4"), ({"grouping": "7"}, "1, 2"), ({"backbone": "resnet18"}, "no backbone")],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(InputError, match=message):
        settings_of(**options)


def test_hidden_layers_follow_the_papers_rule_unless_given():
    for options, sizes in (({}, [66, 66, 66, 68, 71, 69]), ({"hidden": 4}, [4] * 6)):
        assert [each[0].out_features for each in method.build(settings_of(**options), None).perceptrons] == sizes


def test_a_rod_is_measured_as_drawn():
    measures = features.measure(rod(100))
    assert measures.sizes == pytest.approx([220, 1200, 100], rel=0.03)
    assert np.median(measures.widths) == pytest.approx(12, abs=0.3)
    assert np.flatnonzero(measures.intensities > 150).mean() / 63 in (
        pytest.approx(0.25, abs=0.02),
        pytest.approx(0.75, abs=0.02),
    )
    assert (measures.along.min(), measures.along.max()) == (100, 200)


def test_the_axis_follows_a_bend():
    arc = cv2.ellipse(np.zeros((100, 100), np.uint8), (50, 50), (40, 40), 0, 0, 180, 150, 11)
    assert features.measure(arc).sizes[2] == pytest.approx(40 * np.pi + 11, rel=0.06)


@pytest.mark.parametrize(("name", "count"), [("c1", 32), ("c2", 32), ("c3", 131), ("c4", 3)])
def test_only_c1_depends_on_brightness(name, count):
    bright, dim = features.vectors([cell_of([rod(100)]), cell_of([rod(100) // 2])], name)
    assert bright.shape == (2, count)
    assert np.allclose(bright, dim, atol=1e-3) == (name != "c1")


def test_sizes_are_relative_to_the_whole_cell_even_when_one_row_is_chosen():
    small, large = (cell_of([rod(zoom * (40 + 4 * n), zoom * 12) for n in range(20)]) for zoom in (1, 2))
    sizes = features.vectors([small], "c4")
    assert np.allclose(sizes, features.vectors([large], "c4"), atol=0.03)
    assert np.array_equal(features.vectors([replace(small, chosen=np.array([19]))], "c4"), sizes[19:])
    assert sizes[0, 0, 2] < -0.5 < 0.4 < sizes[19, 0, 2]


@quick
@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=30), elements=st.sampled_from([0, 1, 90, 255])))
def test_any_cutout_has_finite_features(cutout):
    assert np.isfinite(features.vectors([cell_of([cutout])], "c3")).all()


def test_the_highest_membership_decides_between_two_groups_that_claim_a_chromosome():
    groups = GROUPINGS["2"]
    stages = [np.array([[1 - inside, inside]]) for inside in (0.6, 0.9, 0)]
    stages += [np.eye(len(group))[-1:] for group in groups]
    assert CLASSES[decided(stages, groups)[0]] == "X"
    assert probabilities(stages, groups)[0, [4, 22]] == pytest.approx([0.4, 0.6])


@pytest.mark.parametrize("true", [MALE, FEMALE], ids=["male", "female"])
def test_the_least_likely_of_a_surplus_moves_to_the_class_that_lacks_one(true):
    chances = np.eye(24)[true] + 1e-3
    chances[8, [3, 4]] = 0.6, 0.4
    assert reassigned(chances.argmax(axis=1), chances).tolist() == true.tolist()


def test_a_surplus_stays_where_no_class_lacks_one():
    trisomy = np.r_[FEMALE, 20]
    assert reassigned(trisomy, np.eye(24)[trisomy]).tolist() == trisomy.tolist()


@quick
@given(st.integers(0, 2**16))
def test_46_chromosomes_always_end_as_pairs(seed):
    chances = np.random.default_rng(seed).dirichlet(np.ones(24), 46)
    assert sorted(reassigned(chances.argmax(axis=1), chances)) in (MALE.tolist(), FEMALE.tolist())


@pytest.fixture(scope="module")
def cells():
    """Each class has a length and a band of its own, and lies either way up."""
    rng = np.random.default_rng(0)

    def drawn(label):
        pixels = rng.integers(90, 110, (110 - 3 * label, 10), dtype=np.uint8)
        pixels[np.array_split(np.arange(len(pixels)), 12)[label % 5 + 1]] = 200
        return pixels[:: rng.choice([1, -1])]

    return [cell_of([drawn(label) for label in MALE], MALE) for _ in range(5)]


@pytest.fixture(scope="module")
def network(cells, tmp_path_factory):
    torch.manual_seed(0)
    network = method.build(settings_of(), None)
    method.fit(network, settings_of(epochs=6), cells[:4], Session(tmp_path_factory.mktemp("fit")))
    return network


def test_the_networks_learn_whichever_end_is_up(network, cells):
    chances = method.read(network, settings_of(), cells[4:])
    turned = cell_of([each[::-1, ::-1] for each in cells[4].pixels])
    assert chances.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert np.mean(chances.argmax(axis=1) == MALE) > 0.9
    assert np.mean(method.read(network, settings_of(), [turned]).argmax(axis=1) == MALE) > 0.9


def test_reassignment_is_a_variant_and_never_what_is_read_or_reported(network, cells, tmp_path):
    pixels = cells[4].pixels
    unbalanced = cell_of([*pixels[:43], pixels[40], *pixels[44:]])  # +21,-22
    variants = method.variants(network, settings_of(), cells[:4], [unbalanced], Session(tmp_path))
    read = method.read(network, settings_of(), [unbalanced]).argmax(axis=1)
    assert [np.sum(each == 20) for each in (read, variants[TWO_STAGES], variants[REASSIGNED])] == [3, 3, 2]
    assert plan("two-stage-mlp", Options()).headline == TWO_STAGES


def test_the_studies_sweep_sizes_and_set_each_family_flat_against_two_stages(network, cells, tmp_path, monkeypatch):
    monkeypatch.setattr(studies, "HIDDEN_SIZES", (1, 24))
    variants = method.variants(network, settings_of(epochs=6, studies=True), cells[:3], cells[4:], Session(tmp_path))
    right = {title: np.mean(classes == MALE) for title, classes in variants.items()}
    assert right["Hidden units: 1"] < 0.7 < min(right["Hidden units: 24"], right[studies.BEST_SIZES])
    assert right["Decision stump, flat"] < right["Decision stump, two stages"]
    assert min(right["Linear support vectors, two stages"], right["Nearest neighbour, flat"]) > 0.8
    assert len(right) == 2 + 3 + 2 * len(studies.families(131, 0))

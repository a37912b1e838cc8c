import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import fft, signal

from inference.ensemble import cda, filters
from inference.ensemble.previews import previews
from inference.ensemble.straightening import WHITENESS, rotation_score, smoothed, straighten, valleys, whiteness

quick = settings(max_examples=40, derandomize=True, deadline=None)


def bent(*points):
    """A rod with a bright first arm, a waist, and a dim second arm."""
    image = np.zeros((160, 160), np.uint8)
    for start, end, level in zip(points, points[1:], (200, 100), strict=False):
        cv2.line(image, start, end, level, 9)
    for tip, level in ((points[0], 200), (points[2], 100)):
        cv2.line(image, tip, np.rint(0.2 * np.array(tip) + 0.8 * np.array(points[1])).astype(int).tolist(), level, 15)
    return image


ELBOW = bent((50, 30), (90, 75), (55, 130))


def test_cda_adds_23_rotations_of_each_image():
    sources, angles = cda.copies(2, 1)
    assert angles[sources == 1].tolist() == list(range(0, 360, 15))
    assert cda.copies(2, None)[1].tolist() == [0, 0]


def test_thinning_keeps_the_originals_and_one_copy_in_so_many():
    sources, angles = cda.copies(8, 8)
    assert sources[angles == 0].tolist() == list(range(8))
    assert sorted(angles[angles > 0]) == list(range(15, 360, 15))


@quick
@given(st.integers(1, 23), st.integers(0, 2**16))
def test_an_offset_loses_none_of_the_chromosome(turns, seed):
    moved = cda.placed(ELBOW, cda.placement(ELBOW, 15 * turns, np.random.default_rng(seed)))
    assert moved.mean() == pytest.approx(ELBOW.mean(), rel=0.005)


def test_a_speck_does_not_limit_the_offsets():
    specked = ELBOW.copy()
    specked[0, 0] = specked[-1, -1] = 9
    first, second, third = (
        cda.placement(image, 45, np.random.default_rng(seed)) for image, seed in ((ELBOW, 0), (specked, 0), (ELBOW, 1))
    )
    assert np.array_equal(first, second)
    assert not np.allclose(first, third, atol=1)


def test_a_frame_keeps_the_size_of_whatever_fits():
    assert cda.tight(cda.framed(np.ones((30, 8), np.uint8), 64)).shape == (30, 8)
    assert cda.tight(cda.framed(np.ones((128, 8), np.uint8), 64)).shape == (64, 4)


def test_the_rotation_score_weighs_the_peaks_and_the_valley_between_them():
    projection = np.repeat([30, 10, 20], 40) + np.r_[np.zeros(40), np.linspace(-1, 1, 40) ** 2, np.zeros(40)]
    score, row = rotation_score(cv2.GaussianBlur(projection[:, None], (1, 0), 1, sigmaY=5)[:, 0])
    assert score == pytest.approx(0.67 * 10 / 50 + 0.33 * 10 / 50, abs=0.003)
    assert 55 < row < 65
    assert rotation_score(np.arange(50))[0] == np.inf


@pytest.mark.parametrize("image", [ELBOW, ELBOW[:, ::-1].copy()], ids=["right", "left"])
def test_an_elbow_becomes_one_upright_piece_with_its_top_on_top(image):
    result, outcome = straighten(image)
    rod = cda.tight(result)
    assert (outcome, result.shape) == ("straightened", image.shape)
    assert whiteness(image) < WHITENESS < whiteness(result)
    assert 130 < len(rod) < 160
    assert (rod[20].max(), rod[-20].max()) == (200, 100)
    assert np.count_nonzero(rod[10:-10] > 30, axis=1).min() >= 8, "the gap is filled"


def test_a_white_background_gives_the_complement():
    assert np.array_equal(straighten(~ELBOW)[0], ~straighten(ELBOW)[0])


def test_a_straight_chromosome_and_one_that_fails_the_checks_are_returned_as_they_are():
    zigzag = bent((80, 50), (80, 80), (80, 110))
    cv2.line(zigzag, (50, 20), (80, 50), 150, 15)
    cv2.line(zigzag, (80, 110), (110, 140), 150, 15)
    for image, expected in ((bent((80, 20), (80, 80), (80, 140)), "straight"), (zigzag, "rejected")):
        result, outcome = straighten(image)
        assert outcome == expected
        assert np.array_equal(result, image)


def wave(cycles):
    return np.tile(np.cos(2 * np.pi * cycles * (np.arange(64) + 0.5) / 64), (64, 1))


@pytest.mark.parametrize(("apply", "slow"), [(filters.without_slow_waves, 2), (filters.without_slow_cosines, 4.5)])
def test_the_first_and_third_filters_keep_only_what_is_past_their_limit(apply, slow):
    fast = 50 * wave(np.floor(slow) + 1)
    result = apply((120 + 50 * wave(slow) + fast).round().astype(np.uint8), None)
    assert np.abs(result - fast.clip(0)).max() < 1.5


def test_the_second_filter_drops_half_the_coefficients(monkeypatch):
    spectra = []
    monkeypatch.setattr(fft, "ifft2", lambda spectrum: spectra.append(spectrum) or spectrum)
    rng = np.random.default_rng(0)
    filters.without_random_waves(rng.integers(256, size=(33, 32), dtype=np.uint8), rng)
    assert np.mean(spectra[0] == 0) == 0.5


def test_previews_differ_from_each_other_and_repeat_with_the_seed():
    shown = previews(cda.tight(ELBOW), 3)
    assert len({image.tobytes() for _, image in shown}) == len(dict(shown)) == 7
    assert "Straightened" in dict(shown)
    assert all(np.array_equal(image, dict(shown)[title]) for title, image in previews(cda.tight(ELBOW), 3))


@quick
@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=40), elements=st.sampled_from([0, 1, 90, 255])))
def test_any_cutout_can_be_previewed(cutout):
    assert {(image.shape, image.dtype.name) for _, image in previews(cutout, 0)} == {((224, 224), "uint8")}


@pytest.mark.parametrize("seed", range(20))
def test_smoothing_and_minima_are_those_of_scipy(seed):
    values = np.random.default_rng(seed).integers(0, 4, 11 + seed * 3)
    np.testing.assert_allclose(smoothed(values), signal.savgol_filter(values.astype(float), 11, 3), atol=1e-9)
    np.testing.assert_array_equal(valleys(values), signal.find_peaks(-values)[0])

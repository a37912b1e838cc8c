import numpy as np

from inference.finding import POSSIBLE_GAIN
from inference.segmentation.belief import gains

SPECK = {"shape": -2.5, "whole": 0, "sure": 0.3, "length": 1.4, "dark": 0, "pale": 0, "edge": 0, "grain": 1}


def gain(**signs):
    return gains({name: np.array([value], np.float32) for name, value in (SPECK | signs).items()})[0]


def test_a_speck_is_kept_noticed_or_dropped_by_its_bands():
    assert gain(whole=2) > 0 > gain(whole=0.5) > POSSIBLE_GAIN > gain(whole=-2)


def test_a_very_dark_speck_is_debris():
    assert gain(whole=2, dark=0.2) < POSSIBLE_GAIN


def test_a_grainy_speck_is_left_out_with_a_notice_but_a_plain_chromosome_under_dust_stays():
    assert 0 > gain(whole=2, grain=3) > POSSIBLE_GAIN
    assert gain(shape=3, whole=4, sure=4, length=5, grain=3) == gain(shape=3, whole=4, sure=4, length=5) > 0
    assert gain(whole=-2, grain=3) < POSSIBLE_GAIN

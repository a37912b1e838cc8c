import numpy as np

from inference.finding import POSSIBLE_GAIN
from inference.segmentation.belief import gains

SPECK = {"shape": -2.5, "whole": 0, "sure": 0.3, "length": 1.4, "dark": 0, "pale": 0, "edge": 0}


def gain(**signs):
    return gains({name: np.array([value], np.float32) for name, value in (SPECK | signs).items()})[0]


def test_a_speck_is_kept_noticed_or_dropped_by_its_bands():
    assert gain(whole=2) > 0 > gain(whole=0.5) > POSSIBLE_GAIN > gain(whole=-2)


def test_a_very_dark_speck_is_debris():
    assert gain(whole=2, dark=0.2) < POSSIBLE_GAIN

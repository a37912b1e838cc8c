import cv2
import numpy as np
import pytest

from inference.analyzer import Analyzer
from inference.cutouts import of_crop
from inference.karyotype import CLASSES
from inference.synthetic import Style, spread


@pytest.fixture(scope="module")
def analyzer():
    return Analyzer()


@pytest.fixture(scope="module")
def crops():
    grey, truth = spread(3, style=Style(crossings=0, touching=0))
    chosen = truth.chromosomes[::3]
    return [np.where(each.mask.pixels, grey[each.mask.window], 1) for each in chosen], [each.label for each in chosen]


@pytest.mark.parametrize(
    "saved",
    [lambda grey: grey, lambda grey: np.pad(1 - grey, 40), lambda grey: cv2.resize(np.rot90(grey), None, fx=2, fy=2)],
    ids=["tight", "bright and padded", "turned and enlarged"],
)
def test_crops_are_read_however_they_were_saved(analyzer, crops, saved):
    read = analyzer.read_crops([saved(grey) for grey in crops[0]]).argmax(axis=1)
    assert sum(CLASSES[column] == label for column, label in zip(read, crops[1], strict=True)) >= len(read) - 2


def test_a_chromosome_that_touches_two_corners_is_not_taken_for_background():
    grey = cv2.line(np.zeros((60, 60), np.float32), (0, 0), (59, 59), 0.8, 9)
    assert np.array_equal(of_crop(grey) > 0, grey > 0)
    assert np.array_equal(of_crop(1 - grey), of_crop(grey))


def test_a_blank_crop_or_a_speck_is_no_error(analyzer):
    speck = np.pad(np.ones((1, 1), np.float32), 20)
    assert analyzer.read_crops([np.zeros((30, 30), np.float32), speck]).sum(axis=1) == pytest.approx(1, abs=0.01)

import numpy as np

from inference.evaluation.constructed import NORMAL, constructed
from inference.karyotype import CLASSES


def cell(labels, abnormal=False, sure=1.0):
    """Chromosome 21 shares what it is not sure of with 22, and 22 with 21."""
    chances = np.eye(len(CLASSES))
    chances[20:22, 20:22] = [[sure, 1 - sure], [1 - sure, sure]]
    return [{"true": each, "abnormal": abnormal, "probabilities": chances[CLASSES.index(each)]} for each in labels]


def test_clear_bands_show_every_gain_and_loss():
    assert constructed([cell(NORMAL[0])]) == {"trisomies": [True] * 23, "monosomies": [True] * 23}


def test_bands_that_favour_the_wrong_class_hide_its_gain():
    outcomes = constructed([cell(NORMAL[1], sure=0.4)])
    assert outcomes["trisomies"].count(False) == 2
    assert len(outcomes["monosomies"]) == 24


def test_only_normal_cells_are_used():
    cells = [cell(NORMAL[0], abnormal=True), cell(NORMAL[0][1:]), cell([*NORMAL[0][1:], "21"])]
    assert constructed(cells) == {"trisomies": [], "monosomies": []}

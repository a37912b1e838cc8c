"""The two-stage classifier as a member of a model. This module is a `committee.Method`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from inference.arrays import Floats, Indices
from inference.cutouts import Cutouts
from inference.training.session import Session
from inference.twostage.deciding import decided, probabilities, reassigned
from inference.twostage.features import vectors
from inference.twostage.network import TwoStage, teach
from inference.twostage.recipe import REASSIGNED, TWO_STAGES


def build(settings: Mapping[str, Any], session: Session | None) -> TwoStage:
    return TwoStage(settings)


def fit(network: TwoStage, settings: Mapping[str, Any], cells: Sequence[Cutouts], session: Session) -> None:
    teach([network], settings, vectors(cells, settings["features"]), _labels(cells), session)


def read(network: TwoStage, settings: Mapping[str, Any], cells: Sequence[Cutouts]) -> Floats:
    return probabilities(network.answers(vectors(cells, settings["features"])), network.groups)


def variants(
    network: Any, settings: Mapping[str, Any], training: Sequence[Cutouts], held: Sequence[Cutouts], session: Session
) -> dict[str, Indices]:
    """The class of each chosen row of `held`, by each of the paper's ways of deciding."""
    judged = vectors(held, settings["features"])
    stages = network.answers(judged)
    classes, chances = decided(stages, network.groups), probabilities(stages, network.groups)
    paired, ends = classes.copy(), np.cumsum([len(cell.chosen) for cell in held])
    for cell, end in zip(held, ends, strict=True):
        if cell.one_cell:
            rows = slice(end - len(cell.chosen), end)
            paired[rows] = reassigned(classes[rows], chances[rows])
    results = {TWO_STAGES: classes, REASSIGNED: paired}
    if settings["studies"]:
        from inference.twostage import studies  # Only they need scikit-learn, which is slow to load.

        taught, labels = vectors(training, settings["features"]), _labels(training)
        cells = np.repeat(np.arange(len(training)), [len(cell.chosen) for cell in training])
        results |= studies.sweep(settings, taught, labels, cells, judged, session)
        results |= studies.comparison(network.groups, taught, labels, judged, session)
    return results


def _labels(cells: Sequence[Cutouts]) -> Indices:
    return np.concatenate([cell.labels for cell in cells])

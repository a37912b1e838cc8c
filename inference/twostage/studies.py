"""The paper's experiments around its classifier: the size of the hidden layer, and other families of classifier."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from scipy.special import softmax
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from inference.arrays import Floats, Indices
from inference.karyotype import CLASSES
from inference.training.session import Progress, Session
from inference.twostage.deciding import ELSEWHERE, Groups, decided, targets
from inference.twostage.network import TwoStage, teach

HIDDEN_SIZES = (1, 2, 3, 4, 6, 8, 12, 17, 24, 34, 48, 70)
CHOOSING_ONE_IN = 5
BEST_SIZES = "Hidden units: the best for each network"


def sweep(
    settings: Mapping[str, Any], taught: Floats, labels: Indices, cells: Indices, judged: Floats, session: Session
) -> dict[str, Indices]:
    """Each size for all six networks, then each network at its best size, chosen on training cells set aside."""
    torch.manual_seed(session.seed)
    networks = [TwoStage({**settings, "hidden": size}) for size in HIDDEN_SIZES]
    groups, aside = networks[0].groups, cells % CHOOSING_ONE_IN == 1
    teach(networks, settings, taught[~aside], labels[~aside], replace(session, folder=session.folder / "sweep"))
    answers, wanted = [network.answers(judged) for network in networks], targets(labels[aside], groups)
    calls = np.array([[each.argmax(axis=1) for each in network.answers(taught[aside])] for network in networks])
    best = [answers[size][place] for place, size in enumerate((calls == wanted).sum(axis=2).argmax(axis=0))]
    titles = [*(f"Hidden units: {size}" for size in HIDDEN_SIZES), BEST_SIZES]
    return {title: decided(stages, groups) for title, stages in zip(titles, [*answers, best], strict=True)}


def families(values: int, seed: int) -> dict[str, Any]:
    """scikit-learn's nearest counterpart of each family in the paper's table 2."""
    tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=seed)
    stump = clone(tree).set_params(max_depth=1)
    return {
        "Commonest class": DummyClassifier(),
        "Decision stump": stump,
        "Naive Bayes": GaussianNB(),
        "Nearest neighbour": KNeighborsClassifier(1),
        "Weighted neighbours": KNeighborsClassifier(weights="distance", metric="manhattan"),
        "Decision tree": tree,
        "Bagged trees": BaggingClassifier(tree, 10, max_features=0.25, random_state=seed),
        "Random forest": RandomForestClassifier(10, random_state=seed),
        "AdaBoost": AdaBoostClassifier(stump, n_estimators=10, random_state=seed),
        "Boosted trees": HistGradientBoostingClassifier(max_iter=10, max_depth=3, max_bins=32, random_state=seed),
        "Logistic regression": LogisticRegression(),
        "Radial basis network": make_pipeline(Nystroem(random_state=seed), StandardScaler(), LogisticRegression()),
        "Linear support vectors": LinearSVC(tol=1e-2, random_state=seed),
        "Multilayer perceptron": MLPClassifier(
            (values + len(CLASSES)) // 2, "logistic", learning_rate_init=0.01, max_iter=30, random_state=seed
        ),
    }


def comparison(groups: Groups, taught: Floats, labels: Indices, judged: Floats, session: Session) -> dict[str, Indices]:
    """Each family as one classifier of 24 classes, and in two stages."""
    mean, deviation = taught.mean(axis=(0, 1)), taught.std(axis=(0, 1)).clip(1e-3)
    taught, judged = (taught - mean) / deviation, (judged - mean) / deviation
    counts = [2] * len(groups) + [len(group) for group in groups]
    results, chosen = {}, families(taught.shape[-1], session.seed)
    for number, (name, family) in enumerate(chosen.items()):
        session.report(Progress(number / len(chosen), 0, 0, {}, saved=False))
        results[f"{name}, flat"] = _answers(family, taught, labels, len(CLASSES), judged).argmax(axis=1)
        tasks = zip(targets(labels, groups), counts, strict=True)
        stages = [_answers(family, taught, wanted, count, judged) for wanted, count in tasks]
        results[f"{name}, two stages"] = decided(stages, groups)
    return results


def _answers(family: Any, taught: Floats, wanted: Indices, count: int, judged: Floats) -> Floats:
    """Learn from both directions of each chromosome, and average what the two say."""
    rows, values = wanted != ELSEWHERE, taught.shape[-1]
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # Of few iterations, or few samples.
        model = clone(family).fit(taught[rows].reshape(-1, values), wanted[rows].repeat(2))
    if hasattr(model, "predict_proba"):
        chances = model.predict_proba(judged.reshape(-1, values))
    else:
        margins = model.decision_function(judged.reshape(-1, values))
        chances = softmax(margins if margins.ndim == 2 else np.column_stack([-margins, margins]), axis=1)
    answers = np.zeros((len(judged), count), np.float32)
    answers[:, model.classes_] = chances.reshape(len(judged), 2, -1).mean(axis=1)
    return answers

import numpy as np
import pytest
from sklearn import metrics as reference

from inference.evaluation.metrics import interval, metrics
from inference.evaluation.reports import tables
from inference.karyotype import CLASSES


def rows_of(true, probabilities):
    return [
        {
            "name": f"{n}.png",
            "index": 0,
            "case": str(n // 20),
            "abnormal": n < 20,
            "fold": 1 + n // 200,
            "true": CLASSES[column],
            "predicted": CLASSES[each.argmax()],
            "probabilities": each.tolist(),
            "variants": {},
        }
        for n, (column, each) in enumerate(zip(true, probabilities, strict=True))
    ]


def test_figures_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    true = rng.integers(24, size=400)
    probabilities = rng.dirichlet(np.full(24, 0.2), 400) * 0.8 + 0.2 * np.eye(24)[true]
    predicted, rows = probabilities.argmax(axis=1), rows_of(true, probabilities)
    figures = metrics([{"rows": rows[:200], "cells": []}, {"rows": rows[200:], "cells": []}])
    expected = reference.precision_recall_fscore_support(true, predicted, average="macro")[:3]
    assert [figures[key] for key in ("precision", "recall", "f1")] == pytest.approx(expected)
    assert figures["auc"] == pytest.approx(reference.roc_auc_score(true, probabilities, multi_class="ovr"))
    assert figures["confusion"]["counts"] == reference.confusion_matrix(true, predicted).tolist()
    assert figures["folds"]["2"] == pytest.approx(np.mean(true[200:] == predicted[200:]))
    assert figures["abnormal"]["accuracy"] == pytest.approx(np.mean(true[:20] == predicted[:20]))
    assert figures["intervals"]["accuracy"][0] < figures["accuracy"] < figures["intervals"]["accuracy"][1]


def test_an_interval_widens_when_errors_gather_in_cases():
    rows = [{"case": str(n // 20), "name": ""} for n in range(400)]
    spread, gathered = (interval(rows, values) for values in ([0, 1] * 200, [0] * 200 + [1] * 200))
    assert spread == [0.5, 0.5]
    assert gathered[1] - gathered[0] > 0.3
    assert interval(rows[:20], [1] * 20) is None


@pytest.mark.parametrize(("count", "doubted"), [(60, True), (400, False)])
def test_an_interval_from_few_patients_is_marked(count, doubted):
    true = np.arange(count) % 24
    figures = metrics([{"rows": rows_of(true, np.eye(24)[true]), "cells": []}])
    assert ("too narrow" in tables(figures, "Alone")[0].note) == doubted

import csv
import hashlib
import json

import pytest
from click.testing import CliRunner

from inference.analyzer import Analyzer
from inference.synthetic import png
from inference.weights import BUNDLED, describe, training_images
from karyo.cli import main
from tests import labelled


def karyo(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "cells.zip"
    path.write_bytes(labelled.zipped(labelled.coco({"a": [1], "b": [3], "c": [5], "d": [7]})))
    return path


def test_a_trained_model_works_and_names_the_images_it_learnt_from(data, tmp_path):
    out = tmp_path / "ours"
    result = karyo("train", data, "--out", out, "--segmentation", "--epochs", 0.1)
    assert result.exit_code == 0, result.output
    analyzer, bundled = Analyzer(out), describe()
    assert not {each.sha256 for each in analyzer.model.networks} & {each.sha256 for each in bundled.networks}
    assert analyzer.model.lineage["base"] == bundled.digest
    assert len(analyzer.analyze(labelled.spread(9)[0]).chromosomes) == pytest.approx(46, abs=3)
    learnt = training_images(out) - training_images(BUNDLED)
    assert len(learnt) == 4
    assert hashlib.sha256(labelled.coco({"a": [1]})["slides/a_1.png"]).hexdigest() in learnt

    again = karyo("train", data, "--out", out)
    assert "holds a model" in again.stderr
    assert describe(out) == analyzer.model


@pytest.mark.slow
def test_crops_are_judged_once_each_and_their_cells_stay_whole(tmp_path):
    crops, out = tmp_path / "crops", tmp_path / "figures"
    for seed in (1, 3, 5, 7):
        grey, chromosomes = labelled.spread(seed)
        for n, each in enumerate({each.label: each for each in chromosomes}.values()):
            (crops / each.label).mkdir(parents=True, exist_ok=True)
            crop = (1 - grey[each.mask.window]) * each.mask.pixels
            (crops / each.label / f"cell{seed}_{n}.png").write_bytes(png(crop))
    result = karyo("evaluate", crops, "--folds", 2, "--group-by", "(cell.)_", "--epochs", 0.1, "--out", out)
    assert result.exit_code == 0, result.output
    with (out / "predictions.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    figures = json.loads((out / "metrics.json").read_text())
    assert sorted(row["file"] for row in rows) == sorted(p.relative_to(crops).as_posix() for p in crops.glob("*/*"))
    assert len({(row["case"], row["fold"]) for row in rows}) == 4
    assert figures["accuracy"] == pytest.approx(sum(row["true"] == row["predicted"] for row in rows) / len(rows))
    assert min(figures[key] for key in ("accuracy", "precision", "recall", "f1")) > 0.5
    assert not figures["leaky"]
    assert sorted(path.name for path in out.iterdir()) == ["metrics.json", "predictions.csv"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--recipe", "best"], "There is no recipe 'best'"),
        (["--minutes", "0"], "minutes must be above 0"),
        (["--folds", "2", "--fold", "3"], "only 2 folds"),
        (["--group-by", "(slides|_)"], "at least 2 cases"),
    ],
)
def test_a_mistake_is_named(data, tmp_path, options, message):
    result = karyo("evaluate", data, "--out", tmp_path / "out", *options)
    assert result.exit_code != 0
    assert message in result.stderr

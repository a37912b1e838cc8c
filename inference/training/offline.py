"""Whole runs in one process, for the commands. An interrupted run resumes when it is started again."""

import hashlib
import json
import shutil
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from inference.evaluation.metrics import metrics
from inference.evaluation.predicting import predict
from inference.evaluation.predictions import Predictions
from inference.evaluation.tables import prediction_rows
from inference.recipes.parts import Recipe
from inference.splits import TEST
from inference.spreadsheets import write_csv
from inference.training.corpus import Corpus, prepare
from inference.training.examples import Example, Holdout, check_enough
from inference.training.members import DESCRIPTION, assemble, train_member
from inference.training.session import Progress, Session
from inference.weights import ModelInfo, describe, training_images

METRICS, PREDICTIONS = "metrics.json", "predictions.csv"


@dataclass(frozen=True)
class Run:
    recipe: Recipe
    examples: Sequence[Example]
    base: Path
    out: Path
    report: Callable[[str, Progress], None]
    """Is told the stage, and how far it has come."""
    backbone_file: Path | None = None

    def train(self) -> ModelInfo:
        """Learn from all examples, and write the model to `out`."""
        self._check([TEST], judging=False)
        model = self._model(TEST, "", self.out)
        shutil.rmtree(self._work)
        return model

    def evaluate(self, folds: Sequence[int], leaky: bool) -> dict[str, Any]:
        """Train and judge a model for each of these folds, and write the figures and predictions to `out`."""
        self._check(folds, judging=True)
        rounds = [self._round(fold) for fold in folds]
        seen = training_images(self.base) if self._inherits else set()
        figures = metrics(rounds) | {
            "leaky": leaky or any(each.loose and not each.case for each in self.examples),
            "images_seen_by_base": sum(each.digest in seen for each in self.examples),
            "lineage": self._lineage,
        }
        (self.out / METRICS).write_text(json.dumps(figures, indent=2) + "\n", "utf-8")
        write_csv(self.out / PREDICTIONS, prediction_rows(rounds))
        shutil.rmtree(self._work)
        return figures

    @property
    def _inherits(self) -> bool:
        """Whether the classifiers start from the base model's, and not from ImageNet's or none."""
        return any(each.kind == "strips" and not each.settings["from_imagenet"] for each in self.recipe.members)

    @cached_property
    def _lineage(self) -> dict[str, Any]:
        data = hashlib.sha256()
        for each in self.examples:
            data.update(repr((each.digest, each.places, [(c.label, c.box) for c in each.chromosomes])).encode())
        recipe, base = asdict(self.recipe), describe(self.base).digest
        return {"data": data.hexdigest(), "recipe": recipe, "base": base, "code": version("karyo")}

    @property
    def _work(self) -> Path:
        """Named for the run, so that another never resumes from it."""
        return self.out / f"unfinished-{hashlib.sha256(json.dumps(self._lineage).encode()).hexdigest()[:12]}"

    @cached_property
    def _corpus(self) -> Corpus:
        def progress(share: float) -> None:
            self.report("Preparing", Progress(share, 0, 0, {}, saved=False))

        return prepare(self.examples, self._work / "cells", self.base, progress)

    def _check(self, holdouts: Sequence[Holdout], judging: bool) -> None:
        rows = [
            (each.case or each.digest, chromosome.label, place)
            for each in self.examples
            for chromosome, place in zip(each.chromosomes, each.places, strict=True)
        ]
        for holdout in holdouts:
            check_enough(rows, holdout, judging)

    def _model(self, holdout: Holdout, stage: str, out: Path) -> ModelInfo:
        folders = [self._work / str(holdout) / str(number) for number in range(len(self.recipe.members))]
        for member, folder in zip(self.recipe.members, folders, strict=True):
            if not (folder / DESCRIPTION).exists():
                session = Session(folder, member.seed, partial(self.report, stage + member.name), self.backbone_file)
                train_member(member, self._corpus, holdout, self.base, session)
        return assemble(self.out.resolve().name, self.base, folders, self._corpus, holdout, out, self._lineage)

    def _round(self, fold: int) -> Predictions:
        folder, stage = self._work / str(fold), f"Fold {fold}: "
        done = folder.with_suffix(".json")
        if not done.exists():
            self._model(fold, stage, folder / "model")
            session = Session(folder / "judging", report=partial(self.report, f"{stage}judging"))
            judged = predict(folder / "model", self.recipe, self._corpus, fold, session)
            (folder / "judged").write_text(json.dumps(judged), "utf-8")
            (folder / "judged").replace(done)
            shutil.rmtree(folder)
        predictions: Predictions = json.loads(done.read_bytes())
        return predictions

import json
from dataclasses import asdict
from types import SimpleNamespace

import pytest

from annotation.datasets.imports.adopting import ADOPT_JOB
from annotation.jobs import worker
from annotation.jobs.models import Job
from annotation.registry import admission, services
from annotation.training import comparing, steps
from inference.karyotype import CLASSES
from inference.training import members
from inference.training.corpus import Batch, Corpus
from inference.training.examples import judged
from inference.training.session import Progress
from inference.weights import BUNDLED, describe
from tests.annotation.datasets.conftest import Curator
from tests.annotation.registry.models import write_classifier
from tests.labelled import coco

CASES = {f"T-{seed}": [seed] for seed in (1, 3, 5, 7)}


class Trainer(Curator):
    """An admin at the API."""

    def version(self, cases=CASES, **split):
        self.add(coco(cases))
        Job.objects.filter(name=ADOPT_JOB).update(state="done")  # Training reads the labels as they came.
        return self.freeze(**{"validation": 0, "test": 0.25, "folds": 3} | split)["id"]

    def train(self, version, **form):
        return self.post("runs", {"version": version, **form})["id"]

    def finished(self, run):
        self.run_jobs("training")
        found = self.get(f"runs/{run}")
        assert found["phase"] == "finished", found["error"]
        return found

    def refused(self, url, body=None, status=400):
        response = self.api.post(f"/api/{url}/", body or {})
        assert response.status_code == status, response.data
        return response.data["detail"]

    def download(self, url):
        response = self.api.get(f"/api/{url}")
        assert response.status_code == 200
        return response.filename, b"".join(response.streaming_content)


@pytest.fixture
def trainer(client_for, admin, run_jobs, monkeypatch, settings, tmp_path):
    monkeypatch.setattr(worker, "BEAT_SECONDS", 3600)
    settings.FILE_UPLOAD_TEMP_DIR = tmp_path
    return Trainer(client_for(admin), run_jobs)


@pytest.fixture
def networks(monkeypatch):
    """Stands in for the arithmetic: four reports of training, and calls that are right unless `mistakes` says so."""
    state = SimpleNamespace(starts=[], after_report=lambda step: None, mistakes={}, backbones=[])

    def train_member(member, corpus, holdout, base, session):
        session.folder.mkdir(exist_ok=True)
        first = int(session.checkpoint.read_text()) if session.checkpoint.exists() else 0
        state.starts.append((holdout, member.name, first))
        state.backbones.append(session.backbone_file and session.backbone_file.read_bytes())
        for step in range(first + 1, 5):
            if step % 2 == 0:
                session.checkpoint.write_text(str(step))
            session.report(Progress(step / 4, step, step, {"loss": 1 / step}, saved=step % 2 == 0))
            state.after_report(step)
        network = write_classifier(session.folder / members.NETWORK, member.seed)
        (session.folder / members.DESCRIPTION).write_text(json.dumps(asdict(network)))

    def prepare(examples, cache, base, progress):
        progress(1)
        return Corpus([Batch(None, [each], True) for each in examples])

    def predict(model, recipe, corpus, holdout, session):
        new, rows = describe(model).digest != describe(BUNDLED).digest, []
        for example, index in (row for batch in corpus.batches for row in batch.rows):
            if judged(example.places[index], holdout):
                true = example.chromosomes[index].label
                called = state.mistakes.get(true, true) if new else true
                row = {"name": example.name, "index": index, "case": example.case, "abnormal": False, "fold": holdout}
                row |= {"true": true, "predicted": called, "variants": {"Alone": called}}
                rows.append(row | {"probabilities": [float(label == called) for label in CLASSES]})
        return {"rows": rows, "cells": []}

    monkeypatch.setattr(members, "train_member", train_member)
    monkeypatch.setattr(admission, "try_out", services.facts)
    for module in (steps, comparing):
        monkeypatch.setattr(module, "prepare", prepare)
        monkeypatch.setattr(module, "predict", predict)
    return state

import io
from dataclasses import replace
from types import SimpleNamespace
from zipfile import ZipFile

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.jobs import worker
from annotation.jobs.models import Queue
from annotation.karyograms import tasks
from annotation.registry.models import TrainedModel
from inference.karyotype import Karyotype


class Opinions:
    """Agrees with every label, except at the indexes in `differs`, and reverses every axis."""

    def __init__(self):
        self.differs = {}

    def outline_boxes(self, grey, boxes, labels):
        assert not labels
        return []

    def read_crops(self, greys):
        """A crop 20 pixels wide is of class 7, and each pixel more makes that a tenth less likely than 8."""
        eight = np.array([(grey.shape[1] - 20) / 10 for grey in greys])
        return np.outer(1 - eight, np.eye(24)[6]) + np.outer(eight, np.eye(24)[7])

    def classify(self, grey, chromosomes, fixed):
        return Karyotype(
            [
                replace(
                    each,
                    axis=each.axis[::-1].copy(),
                    label=fixed[index],
                    score=0.99,
                    probabilities=self.differs.get(index, {fixed[index]: 0.99}),
                )
                for index, each in enumerate(chromosomes)
            ]
        )


@pytest.fixture
def opinions(lab, monkeypatch):
    model = SimpleNamespace(analyzer=Opinions(), record=TrainedModel.objects.create(lab=lab, name="m", digest="0"))
    monkeypatch.setattr(tasks, "model_for", lambda lab_id: model)
    return model.analyzer


class Curator:
    """A technologist at the API. Each step runs the bulk queue; the model's jobs wait for `run_jobs()`."""

    def __init__(self, api, run_jobs):
        self.api, self.run_jobs = api, run_jobs
        self._dataset = None

    def post(self, url, body=None, **options):
        response = self.api.post(f"/api/{url}/", body or {}, **options)
        assert response.status_code < 300, response.data
        self.run_jobs(Queue.BULK)
        return response.data

    def get(self, url, **query):
        response = self.api.get(f"/api/{url}/", query)
        assert response.status_code == 200, response.data
        return response.json()

    def stage(self, files, kind="labels"):
        key = self.post("imports", {"kind": kind})["id"]
        body = {"files": [SimpleUploadedFile("f", content) for content in files.values()], "paths": list(files)}
        self.post(f"imports/{key}/files", body, format="multipart")
        return key

    def preview(self, key, **options):
        self.post(f"imports/{key}/preview", options)
        return self.get(f"imports/{key}")

    def start(self, key, **terms):
        self.post(f"imports/{key}/start", terms)
        return self.get(f"imports/{key}")

    def add(self, files, kind="labels", terms=None, **options):
        key = self.stage(files, kind)
        assert self.preview(key, **options)["error"] == ""
        done = self.start(key, **terms or {})
        assert done["finished_at"], done["error"]
        return done

    @property
    def dataset(self):
        self._dataset = self._dataset or f"datasets/{self.post('datasets', {'name': 'All'})['id']}"
        return self._dataset

    def summary(self, **criteria):
        assert self.api.patch(f"/api/{self.dataset}/", {"criteria": criteria}).status_code == 200
        return self.get(f"{self.dataset}/summary")

    def freeze(self, **split):
        key = self.post(f"{self.dataset}/freeze", split)["id"]
        version = self.get(f"versions/{key}")
        assert version["finished_at"], version["error"]
        return version

    def export(self, version, file_format):
        key = self.post(f"versions/{version['id']}/export", {"format": file_format})["id"]
        assert self.get(f"exports/{key}")["error"] == ""
        archive = ZipFile(io.BytesIO(b"".join(self.api.get(f"/api/exports/{key}/download/").streaming_content)))
        return {name: archive.read(name) for name in archive.namelist()}

    def edit(self, cell, op, **arguments):
        revision = self.get(f"cells/{cell}/karyogram")["revision"]
        body = {"key": f"k{revision}", "revision": revision, "operation": {"op": op, **arguments}}
        return self.post(f"cells/{cell}/edits", body)["karyogram"]


@pytest.fixture
def curator(api, run_jobs, monkeypatch):
    # A heartbeat's thread would wait for the transaction that holds the whole test.
    monkeypatch.setattr(worker, "BEAT_SECONDS", 3600)
    return Curator(api, run_jobs)

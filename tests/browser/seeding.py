"""Puts cells with a given karyotype into a running server's database, so that no test rests on the model's calls."""

import io
import os
import secrets
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context

import django


@contextmanager
def seeder(server):
    """A function from [(image file's bytes, Karyotype)] to the ids of those cells, in a given or a new case."""
    server.admin()
    variables = server.environment | {"DJANGO_SETTINGS_MODULE": "karyo.settings"}
    with ProcessPoolExecutor(1, get_context("spawn"), _connect, (variables,)) as process:
        yield lambda cells, case=None: process.submit(_seed, cells, case).result()


def accept(client, cell):
    """Accepts a cell as it stands, and returns its case."""
    found = client.get(f"/api/cells/{cell}/karyogram/")
    operation = {"op": "accept", "labels": {each["id"]: each["label"] for each in found["chromosomes"]}}
    client.post(f"/api/cells/{cell}/edits/", {"key": "accept", "revision": found["revision"], "operation": operation})
    return found["case"]


def _connect(variables):
    os.environ.clear()
    os.environ.update(variables)
    django.setup()


def _seed(cells, case_id):
    from django.db import transaction

    from annotation.cases.models import Case, Patient
    from annotation.cases.uploads import upload
    from annotation.karyograms import store
    from annotation.karyograms.suggestions import with_analysis
    from annotation.labs.models import Member
    from annotation.registry.models import TrainedModel

    admin = Member.objects.get(username="admin")
    ids = []
    # One transaction, so that the worker finds each cell already analysed.
    with transaction.atomic():
        model, _ = TrainedModel.objects.get_or_create(lab=admin.lab, name="truth", digest="0" * 64)
        case = Case.objects.filter(pk=case_id).first() or Case.objects.create(
            lab=admin.lab,
            patient=Patient.objects.create(lab=admin.lab),
            created_by=admin,
            accession=f"S-{secrets.randbelow(10**8)}",
            synthetic=True,
        )
        for number, (content, karyotype) in enumerate(cells, start=1):
            (cell,) = upload(case=case, file=io.BytesIO(content), name=f"spread-{number}.png", by=admin).added
            stored = store.read(store.cells().get(pk=cell.pk))
            state = with_analysis(stored.state, karyotype.chromosomes, model.pk, spared=(), deleted=())
            with store.writing(stored, state, model_id=model.pk):
                ids.append(cell.pk)
    return ids

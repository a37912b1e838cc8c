import io
import itertools
import os

import numpy as np
import pytest
from celery import current_app
from django.core.cache import cache
from django.db import connection
from PIL import Image
from rest_framework.test import APIClient

from annotation.cases import uploads
from annotation.cases.models import Case, Patient
from annotation.jobs import worker
from annotation.jobs.models import Queue
from annotation.labs.models import Lab, Member, Role
from tests.server import PASSWORD


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has every service that a test may ask for, so a skip there is a failure. It has no GPU."""
    report = yield
    if report.skipped and os.environ.get("KARYO_TEST_NO_SKIPS") and "gpu" not in getattr(report, "keywords", ()):
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr}"
    return report


pytest_make_collect_report = pytest_runtest_makereport


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("django_db") or {"db", "transactional_db"} & set(item.fixturenames):
            item.add_marker("database")
        if item.nodeid.startswith("tests/browser/"):
            # Under `--dist=loadgroup`, one process runs them all, on one server and one browser.
            item.add_marker(pytest.mark.xdist_group("browser"))


@pytest.fixture
def wakes(monkeypatch):
    """The queues that were sent a message. No broker is involved: `run_jobs` stands in for the workers."""
    sent = []
    monkeypatch.setattr(current_app, "send_task", lambda name, args, **options: sent.append(options["queue"]))
    return sent


@pytest.fixture
def lab(db, wakes, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    cache.clear()
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        # Django ends a transactional test by deleting every row. That also installs the trigger again.
        connection.cursor().execute("DROP TRIGGER audit_no_delete")
    return Lab.objects.create(name="Cytogenetics")


@pytest.fixture
def other_lab(lab):
    return Lab.objects.create(name="Another lab")


@pytest.fixture
def make_member(lab):
    numbers = itertools.count(1)

    def make(role=Role.TECHNOLOGIST, lab=lab, **fields):
        username = fields.pop("username", f"{role}{next(numbers)}")
        member = Member(lab=lab, role=role, **{"username": username, "name": username.title()} | fields)
        member.set_password(PASSWORD)
        member.save()
        return member

    return make


@pytest.fixture
def technologist(make_member):
    return make_member(Role.TECHNOLOGIST)


@pytest.fixture
def admin(make_member):
    return make_member(Role.ADMIN)


@pytest.fixture
def viewer(make_member):
    return make_member(Role.VIEWER)


@pytest.fixture
def outsider(make_member, other_lab):
    """An admin of another lab."""
    return make_member(Role.ADMIN, lab=other_lab)


@pytest.fixture
def client_for():
    def make(member):
        client = APIClient()
        client.force_login(member)
        return client

    return make


@pytest.fixture
def api(client_for, technologist):
    return client_for(technologist)


@pytest.fixture
def make_case(technologist):
    numbers = itertools.count(1)

    def make(by=technologist, **fields):
        fields.setdefault("accession", f"C-{next(numbers)}")
        return Case.objects.create(lab=by.lab, patient=Patient.objects.create(lab=by.lab), created_by=by, **fields)

    return make


@pytest.fixture
def case(make_case):
    return make_case()


@pytest.fixture
def make_cell(case):
    """Upload a grey image in 0..1 (by default, new noise each time). Its analysis is left queued."""
    seeds = itertools.count(1)

    def make(grey=None, case=case, name="cell.png"):
        if grey is None:
            grey = np.random.default_rng(next(seeds)).random((80, 120))
        file = io.BytesIO()
        Image.fromarray(np.round(grey * 255).astype(np.uint8)).save(file, "PNG", compress_level=1)
        file.seek(0)
        (cell,) = uploads.upload(case=case, file=file, name=name, by=case.created_by).added
        return cell

    return make


@pytest.fixture
def run_jobs(lab):
    """Run the waiting jobs of the given queues (by default, of all) in this process, as a worker does."""

    def run(*queues):
        while any(worker.run_next(queue) for queue in queues or Queue.values):
            pass

    return run

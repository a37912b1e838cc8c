"""Lists, search and case pages in a lab of 100,000 cells, with a million audit events. Linux only.

    make bench ARGS=tests/benchmarks/test_worklist.py

80,000 cells are in 4,000 of the lab's own cases, and 20,000 in imported cases of one cell each. None of these pages
reads a chromosome or an image, so there are none.
"""

import os
import statistics
import time
from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.benchmarks.rows import COPY
from tests.server import Server, karyo

REPEATS = 20

FILL = """
import random
from datetime import timedelta
from django.utils import timezone
from annotation.cases.models import Case, Cell, Patient, Specimen
from annotation.jobs.models import Job
from annotation.karyograms.models import Edit, Karyogram
from annotation.labs.models import AuditEvent, Member
from annotation.registry.models import TrainedModel

random.seed(0)
by, now = Member.objects.get(), timezone.now()
own = {"lab_id": by.lab_id}

def multiply(model, template, count, **columns):
    template.save()
    copy(model, count, f"{model._meta.pk.column} = {template.pk}", **columns)

with transaction.atomic():
    patients = Patient.objects.bulk_create(
        Patient(identifier=f"MRN-{n}" * (n < 4000), name=f"Zoë Müller-{n}" * (n < 4000), **own) for n in range(24_000)
    )
    cases = []
    for n, patient in enumerate(patients):
        case = Case(patient=patient, accession=f"BM-{n}", from_import=n >= 4000, created_by=by, **own)
        if n < 4000:
            received = now - timedelta(days=(4000 - n) / 8)
            case.received_on, case.due_on = received.date(), received.date() + timedelta(days=10)
            case.specimen, case.assignee = random.choice(Specimen.values), random.choice([by, None])
            case.urgency = random.choice(["routine"] * 8 + ["urgent", "stat"])
        if n < 3800:
            case.stage, case.result, case.signed_at = "signed", "46,XX[20]", received + timedelta(days=9)
        cases.append(case)
    Case.objects.bulk_create(cases)
    multiply(Job, Job(name="analyse", queue="bulk", state="done", **own), 99_999)
    multiply(
        Cell, Cell(case=cases[0], number=1, pixel_hash="0", count=46, reviewed=True, created_by=by, **own), 99_999,
        case_id="CASE WHEN n < 80000 THEN n / 20 + 1 ELSE n - 75999 END", number="n % 20 + 1", job_id="n + 1",
        file_hash=DIGEST, pixel_hash=DIGEST,
    )
    model = TrainedModel.objects.create(name="Model", digest="0", **own)
    facts = {"acceptance": {"level": "karyotyped"}}
    multiply(Karyogram, Karyogram(cell_id=1, model=model, facts=facts, **own), 99_999, cell_id="n + 1")
    edit = Edit(cell_id=1, key="k", revision=0, op="cut", changed=[], patch={}, standing="done", by=by, **own)
    multiply(Edit, edit, 399_999, cell_id="n / 5 + 1", key="n", revision="n")
    multiply(
        AuditEvent, AuditEvent(actor=by, action="case.create", target_type="cell", target_id="1", **own), 1_000_000,
        at="datetime('now', ((n - 1000000) * 40) || ' seconds')", case_key="n / 250 + 1", target_id="n / 13 + 1",
        topic="CASE WHEN n % 50000 = 0 THEN 'models' WHEN n % 20 = 0 THEN 'views' ELSE 'edits' END",
    )
"""

PAGES = {
    "Worklist": "/api/cases/?stage=unsigned&order=priority",
    "Worklist, one assignee": "/api/cases/?stage=unsigned&order=priority&assignee=1",
    "All cases, last page": "/api/cases/?origin=any&order=priority&page=480",
    "Search": "/api/cases/?search=mrn-39&order=priority",
    "Search with imports, not ASCII": "/api/cases/?search=m%C3%BCller+zo%C3%AB&origin=any&order=priority",
    "Accession number": "/api/cases/?accession=bm-3900&origin=any",
    "Record number": "/api/patients/?identifier=mrn-3900",
    "Case": "/api/cases/3900/",
    "Its cells": "/api/cases/3900/cells/",
    "Its patient's cases": "/api/cases/?patient=3900&origin=any",
    "What an erasure touches": "/api/patients/3900/erasure/",
    "Audit trail": "/api/audit/",
    "Audit trail of a case": "/api/audit/?case=20",
    "Audit trail, a rare topic": "/api/audit/?topic=models",
    "Audit trail, a common topic": "/api/audit/?topic=edits",
    "Audit trail, a rare topic of one member": "/api/audit/?topic=models&actor=1",
    "Audit trail, a common topic of one case": "/api/audit/?topic=edits&actor=1&case=20",
    "Dashboard, 12 months": "/api/dashboard/?days=365",
}


def processor_seconds(server):
    ticks = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def measure(server, name, call, repeats=REPEATS):
    times, before = [], processor_seconds(server)
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    used, slow = (processor_seconds(server) - before) / repeats, sorted(times)[int(0.95 * (repeats - 1))]
    print(f"| {name} | {statistics.median(times) * 1000:.0f} | {slow * 1000:.0f} | {used * 1000:.0f} |")
    return slow


def test_a_large_lab(tmp_path):
    with Server(tmp_path, "--no-workers") as server:
        client = server.admin()
        filled = karyo(tmp_path, "manage", "shell", "-c", COPY + FILL)
        assert filled.returncode == 0, filled.stderr
        print("\n| Request | Median, ms | 95th percentile, ms | Server's CPU, ms |\n|---|---|---|---|")
        slowest = {name: measure(server, name, lambda url=url: client.get(url)) for name, url in PAGES.items()}

        measure(server, "24,000 cases as CSV", lambda: client.get("/api/cases/csv/?origin=any"), 1)
        rows = "".join(f"New-{n},MRN-{n + 3000},1980-02-29,marrow\n" for n in range(5000))
        file = SimpleUploadedFile("cases.csv", f"Accession,MRN,Born,Specimen\n{rows}".encode())
        body = encode_multipart(BOUNDARY, {"file": file})
        measure(
            server,
            "Import 5,000 cases",
            lambda: client.request("POST", "/api/cases/import/", body, MULTIPART_CONTENT),
            1,
        )
        assert client.get("/api/cases/?search=New-")["count"] == 5000
    assert {name: seconds for name, seconds in slowest.items() if seconds > 0.2} == {}

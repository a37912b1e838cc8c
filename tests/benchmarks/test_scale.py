"""Every GET of the API, an edit, the pages and the commands, in labs of 1,000 and 100,000 cells with their chromosomes.

    make bench ARGS=tests/benchmarks/test_scale.py

KARYO_BENCH_CELLS=200,1000 sets other sizes. One case of 20 synthetic cells is uploaded and accepted, and the database
copies its rows. The copies have no files, so the backup times rows alone. SQLite and Linux only.
"""

import os
import re
import statistics
import time
from pathlib import Path
from urllib.error import HTTPError

import pytest

from tests.benchmarks.rows import COPY
from tests.browser.cells import slide
from tests.browser.chromium import chromium, sign_in
from tests.browser.seeding import accept, seeder
from tests.server import Server, Worker, karyo
from tests.system.lab import edit

SIZES = [int(size) for size in os.environ.get("KARYO_BENCH_CELLS", "1000,100000").split(",")]
REPEATS, SECONDS_A_ROUTE = 20, 4
WITH_A_ROW = ("cases", "cells", "patients", "datasets")
PAGES = [
    *("", "cases/1", "cases/1/review", "cases/1/compare", "cells/1", "inbox", "dashboard", "datasets", "datasets/1"),
    *(f"datasets/1/{tab}" for tab in ("gallery", "mislabelled", "versions")),
    *("training", "models", "reporting", "audit", "members", "system", "tokens"),
]
# From the start of a fresh load to the last answer of the API, pictures apart.
LOADED = """() => Math.max(...performance.getEntriesByType("resource")
  .filter((each) => each.initiatorType === "fetch").map((each) => each.responseEnd))"""

FILL = """
with transaction.atomic():
    Job.objects.update(state="done")
    Case.objects.update(synthetic=False)
    copy(Patient, COPIES, id="id + n", identifier="'MRN-' || n", name="'Patient ' || n")
    copy(Case, COPIES, id="id + n", patient_id="patient_id + n", accession="'BM-' || n")
    copy(Cell, COPIES, id="id + 20 * n", case_id="case_id + n", file_hash=DIGEST, pixel_hash=DIGEST)
    for model in (Karyogram, Chromosome, Edit):
        copy(model, COPIES, cell_id="cell_id + 20 * n", layout="randomblob(44)")
"""


def fill(server, cells):
    client = server.admin()
    with seeder(server) as seed:
        for cell in seed([slide(number).found() for number in range(20)]):
            accept(client, cell)
    copied = karyo(server.data_dir, "manage", "shell", "-c", f"COPIES = {cells // 20 - 1}{COPY}{FILL}")
    assert copied.returncode == 0, copied.stderr
    assert client.get("/api/cases/")["count"] == cells // 20
    client.post("/api/datasets/", {"name": "All"})


def peak(server):
    """The most memory that the web process has taken, in MB."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) // 1000


def timed(server, call):
    times, before = [], peak(server)
    while len(times) < REPEATS and sum(times) < SECONDS_A_ROUTE:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return sorted(times)[round(0.95 * (len(times) - 1))], statistics.median(times), peak(server) - before


def addresses(client):
    name = client.get("/api/cells/1/karyogram/")["chromosomes"][0]["id"]
    for path, operations in client.get("/api/schema/")["paths"].items():
        if "get" in operations and ("{" not in path or path.split("/")[2] in WITH_A_ROW):
            wanted = {each["name"] for each in operations["get"].get("parameters", [])}
            yield re.sub(r"\{\w+\}", "1", path.replace("{name}", name)) + "?label=1" * ("label" in wanted)
    yield "/api/cases/?search=patient+7"
    yield "/api/datasets/1/gallery/?disputed=true"


def time_pages(server):
    print("\n| Page, loaded afresh | Median of 3, ms |\n|---|---|")
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1920, "height": 1080})
        sign_in(page, server.admin())
        for path in PAGES:
            times = []
            for _ in range(3):
                page.goto(f"{server.url}/{path}", wait_until="networkidle")
                times.append(page.evaluate(LOADED))
            print(f"| /{path} | {statistics.median(times):.0f} |")


@pytest.mark.parametrize("cells", SIZES)
def test_a_lab_of(tmp_path, cells, monkeypatch):
    monkeypatch.setattr("tests.server.PATIENCE", 3600)
    with Server(tmp_path / "lab", "--no-workers") as server:
        fill(server, cells)
        client = server.admin()
        results, revisions = {}, iter(range(1, 1000))
        for url in addresses(client):
            try:
                results[url] = timed(server, lambda url=url: client.get(url))
            except HTTPError as error:
                if error.code >= 500:
                    raise
                print(f"\nNot timed: {url} answers {error.code}", end="")
        results["An edit"] = timed(server, lambda: edit(client, 20, next(revisions)))
        print(f"\n\n| {cells:,} cells | 95th percentile, ms | Median, ms | Peak grew by, MB |\n|---|---|---|---|")
        for url, (slow, usual, grown) in sorted(results.items(), key=lambda result: -result[1][0]):
            print(f"| {url} | {slow * 1000:.0f} | {usual * 1000:.0f} | {grown} |")
        time_pages(server)
        with Worker(server.data_dir, "bulk"):
            for _ in range(1 if cells > 10_000 else 2):  # A short search would time the worker's start.
                start = time.monotonic()
                client.post("/api/datasets/1/duplicates/")
                client.finished("/api/datasets/1/duplicates/")
        print(f"The search for duplicates: {time.monotonic() - start:.1f} s")
        print(f"The web process took at most {peak(server)} MB; target 300 MB")

    backup = tmp_path / "backup"
    for folder, *command in (("lab", "verify"), ("lab", "backup", backup), ("new", "restore", backup)):
        start = time.monotonic()
        result = karyo(tmp_path / folder, *command)
        said = (result.stdout or result.stderr).partition("\n")[0]  # Then come the copies' missing files.
        assert said.startswith(("Error: Checked", "Backed up", "Restored")), result.stderr[-2000:]
        print(f"{command[0]}: {time.monotonic() - start:.0f} s. {said}")

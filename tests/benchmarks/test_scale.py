"""Every request of the API, the pages, the jobs and the commands, in labs of 1,000 and 100,000 cells.

    make bench ARGS=tests/benchmarks/test_scale.py

KARYO_BENCH_CELLS=1000,5000 sets other sizes, from 1,000. SQLite and Linux only.
"""

import os
import re
import statistics
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from tests.benchmarks import large_lab
from tests.benchmarks.writes import write_everything
from tests.browser.chromium import chromium, sign_in
from tests.server import PASSWORD, Client, Server, Worker, karyo

SIZES = [int(size) for size in os.environ.get("KARYO_BENCH_CELLS", "1000,100000").split(",")]
REPEATS, SECONDS_A_ROUTE = 20, 4
MOST_EXPORTED = 5000
"""Each cell's picture is first made and stored, which would take an hour at the large size."""
PAGES = [
    *("", "cases/1", "cases/1/review", "cases/1/compare", "cells/1", "inbox", "dashboard", "datasets", "datasets/1"),
    *(f"datasets/1/{tab}" for tab in ("gallery", "mislabelled", "versions")),
    *("training", "models", "reporting", "audit", "members", "system", "tokens"),
    *("versions/2", "imports/1", "runs/1", "models/2", "training/transforms"),
]
# From the start of a fresh load to the last answer of the API, pictures apart.
LOADED = """() => Math.max(...performance.getEntriesByType("resource")
  .filter((each) => each.initiatorType === "fetch").map((each) => each.responseEnd))"""


def peak(command):
    """The most memory that its process has taken, in MB."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{command.process.pid}/status").read_text())[1]) // 1000


class TimedClient(Client):
    """Adds to `times`, under each request's method and route, its time and what it added to the server's peak."""

    def __init__(self, server, routes, times):
        super().__init__(server.url)
        self.server, self.routes, self.times = server, sorted(routes, key=lambda route: route.count("{")), times

    def request(self, method, path, *body):
        address, _, query = path.partition("?")
        route = next(each for each in self.routes if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", each), address))
        before, start = peak(self.server), time.perf_counter()
        answer = super().request(method, path, *body)
        self.times[method, route, query].append((time.perf_counter() - start, peak(self.server) - before))
        return answer


def addresses(client, paths):
    name = client.get("/api/cells/1/karyogram/")["chromosomes"][0]["id"]
    query = {"label": 1, "chromosome": 1, "true": 1, "predicted": 1, "step": 1, "earlier": 3, "text": "del(5)(q13q33)"}
    call = client.get("/api/runs/1/calls/?true=1&predicted=1")["results"][0]["id"]
    for path, operations in paths.items():
        if "get" in operations and not path.endswith(("{number}.pdf", "/erasure/")):  # The writes read those.
            wanted = [each["name"] for each in operations["get"].get("parameters", []) if each["name"] in query]
            key = 2 if path.startswith(("/api/versions/", "/api/models/")) else 1
            address = path.format(id=key, name=name, call=call, level=550)
            yield address + "?" * bool(wanted) + "&".join(f"{each}={query[each]}" for each in wanted)
    yield "/api/cases/?search=patient+7"
    yield "/api/datasets/1/gallery/?disputed=true"


def time_requests(server, rounds):
    paths, times = server.admin().get("/api/schema/")["paths"], defaultdict(list)
    admin, other = (TimedClient(server, paths, times) for _ in range(2))
    admin.post("/api/session/", {"username": "admin", "password": PASSWORD})
    for url in addresses(server.admin(), paths):
        start = time.monotonic()
        for _ in range(REPEATS):
            if time.monotonic() < start + SECONDS_A_ROUTE:
                admin.get(url)
    for n in rounds:
        write_everything(admin, other, server.data_dir / "karyo.sqlite3", n)
        admin.get(f"/api/cases/{30 + n}/reports/1.pdf")
    print("\n| Request | Samples | 95th percentile, ms | Median, ms | Peak grew by, MB |\n|---|---|---|---|---|")
    for name, samples in sorted(times.items(), key=lambda row: max(row[1]), reverse=True):
        seconds, growth = np.array(samples).T
        slow, usual = 1000 * np.percentile(seconds, [95, 50], method="nearest")
        print(f"| {' '.join(name)} | {len(samples)} | {slow:.0f} | {usual:.0f} | {growth.sum():.0f} |")
    untimed = {(method.upper(), path) for path in paths for method in paths[path]} - {name[:2] for name in times}
    assert untimed == {("POST", "/api/setup/")}  # It works only before there is a lab.


@contextmanager
def stopwatch(name, worker):
    start = time.monotonic()
    yield
    print(f"{name}: {time.monotonic() - start:.1f} s; the worker has taken {peak(worker)} MB", flush=True)


def time_jobs(server, cells):
    client = server.admin()
    with Worker(server.data_dir, "bulk") as worker:
        large_lab.add_a_run(server)
        with stopwatch("\nThe search for duplicates", worker):
            client.post("/api/datasets/1/duplicates/")
            client.finished("/api/datasets/1/duplicates/")
        with stopwatch("A freeze", worker):
            client.post("/api/datasets/1/freeze/", {})
            client.finished("/api/versions/2/")
        if cells <= MOST_EXPORTED:
            with stopwatch("An export as COCO", worker):
                client.finished(f"/api/exports/{client.post('/api/versions/2/export/', {'format': 'coco'})['id']}/")
    large_lab.shell(server, large_lab.VERSIONS)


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
        large_lab.add_cells(server, cells)
        time_jobs(server, cells)
        time_pages(server)
        time_requests(server, range(large_lab.ROUNDS))
        print(f"The web process took at most {peak(server)} MB; target 300 MB", flush=True)

    backup = tmp_path / "backup"
    for folder, *command in (("lab", "verify"), ("lab", "backup", backup), ("new", "restore", backup)):
        start = time.monotonic()
        result = karyo(tmp_path / folder, *command)
        assert result.returncode == 0, result.stderr[-2000:]
        print(f"{command[0]}: {time.monotonic() - start:.0f} s. {result.stdout.splitlines()[0]}", flush=True)

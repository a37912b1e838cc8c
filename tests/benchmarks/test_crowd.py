"""20 people edit at once, during an upload of 200 images and an import of 2,000 cells, on SQLite and on PostgreSQL.

    make bench ARGS=tests/benchmarks/test_crowd.py

Each person has a cell, and every two seconds or so changes a class or, one time in four, a shape. All three workers
run. KARYO_BENCH_SHARE=0.02 shrinks the upload and the import.
"""

import gc
import os
import random
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from inference.synthetic import png
from tests import labelled
from tests.browser.cells import slide
from tests.browser.seeding import seeder
from tests.postgres import Postgres
from tests.server import Server

SHARE = float(os.environ.get("KARYO_BENCH_SHARE", 1))
PEOPLE, UPLOADED, IMPORTED = 20, round(200 * SHARE), round(2000 * SHARE)
PIECE = 16_000_000


def work(client, cell, stop):
    """The seconds until each edit was confirmed. A refusal or an error is raised."""
    found, dice, times = client.get(f"/api/cells/{cell}/karyogram/"), random.Random(cell), []
    while not stop.wait(dice.uniform(1, 3)):
        target = dice.choice(found["chromosomes"])
        operation = {"op": "classify", "targets": [target["id"]], "label": str(dice.randint(1, 22))}
        if dice.random() < 0.25:
            operation = {"op": "brush", "target": target["id"], "stroke": target["axis"][:2], "radius": 8}
        body = {"key": f"k{len(times)}", "revision": found["revision"], "operation": operation}
        start = time.perf_counter()
        found = client.post(f"/api/cells/{cell}/edits/", body)["karyogram"]
        times.append(time.perf_counter() - start)
    return times


def upload(client, pictures):
    case = client.post("/api/cases/", {"accession": "Upload"})["id"]
    cells = [client.upload(case, "cell.png", picture)["added"][0]["id"] for picture in pictures]
    assert {client.analysed(cell)["state"] for cell in cells} == {"ready"}


def bring_in(client, archive):
    url = f"/api/imports/{client.post('/api/imports/', {})['id']}/"
    for offset in range(0, len(archive), PIECE):
        client.send_piece(url, "set.zip", offset, archive[offset : offset + PIECE])
    for stage in ("preview", "start"):
        client.post(f"{url}{stage}/", {})
        assert client.finished(url)["preview"]["cells"] == IMPORTED


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_twenty_people(tmp_path, database, monkeypatch):
    monkeypatch.setattr("tests.server.PATIENCE", 3600)
    pictures = [png(labelled.spread(number % 10)[0][number // 10 :]) for number in range(UPLOADED)]
    archive = labelled.zipped(labelled.coco({f"I{n}": [n % 10] for n in range(IMPORTED)}, masks=False))
    with ExitStack() as stack:
        variables = {"DATABASE_URL": stack.enter_context(Postgres(durable=True)).url()} if database != "sqlite" else {}
        server = stack.enter_context(Server(tmp_path, **variables))
        with seeder(server) as seed:
            people = [(server.add_member(f"person{n}"), seed([slide(n).found()])[0]) for n in range(PEOPLE)]
        gc.freeze()  # A full collection here stops all the clients for over 100 ms, which would count as the server's.
        stop, start = threading.Event(), time.monotonic()
        with ThreadPoolExecutor(PEOPLE + 2) as pool:
            editing = [pool.submit(work, client, cell, stop) for client, cell in people]
            try:
                for load in [
                    pool.submit(upload, server.admin(), pictures),
                    pool.submit(bring_in, server.admin(), archive),
                ]:
                    load.result()
            finally:
                stop.set()
        times = sorted(1000 * seconds for person in editing for seconds in person.result())
    print(
        f"\n{database}: {len(times):,} edits in {time.monotonic() - start:.0f} s, with no error. "
        f"Median {statistics.median(times):.0f} ms, 95th percentile {times[int(0.95 * len(times))]:.0f} ms, "
        f"slowest {times[-1]:.0f} ms; target 250 ms"
    )

"""People at work on a real server, who try again as the pages do."""

import itertools
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError

import numpy as np

from inference.synthetic import png
from tests.server import PATIENCE

HOOKS = str(Path(__file__).parent / "hooks")


def sql(path, statement):
    with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def noise(seed, size=100):
    return png(np.random.default_rng(seed).random((size, size)))


def insist(request):
    """Send it until it is answered. A fault may be answered with 503, and with no other error."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            return request()
        except (OSError, HTTPException) as error:
            if (isinstance(error, HTTPError) and error.code != 503) or time.monotonic() > deadline:
                raise
            time.sleep(0.1)


def edit(client, cell, revision):
    operation = {"op": "band_level", "level": (400, 550)[revision % 2]}
    return client.post(
        f"/api/cells/{cell}/edits/", {"key": f"k{revision}", "revision": revision, "operation": operation}
    )


@contextmanager
def repeating(action, pause=0.0):
    """Do `action(0)`, `action(1)` and so on in the background. Gives the growing list of the answers."""
    answers, stop = [], threading.Event()

    def repeat():
        for number in itertools.count():
            answers.append(insist(lambda number=number: action(number)))
            if stop.wait(pause):
                return

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(repeat)
        try:
            yield answers
        finally:
            stop.set()
            running.result()


def assert_each_edit_is_stored_once(client, cell, answers):
    assert [answer["revision"] for answer in answers] == list(range(1, len(answers) + 1))
    assert client.get(f"/api/cells/{cell}/karyogram/")["revision"] == len(answers)


def assert_each_upload_is_stored_once(client, case, answers):
    acknowledged = [cell["id"] for answer in answers for cell in answer["added"] + answer["duplicates"]]
    assert acknowledged == sorted(cell["id"] for cell in client.get(f"/api/cases/{case}/cells/"))
    assert len(acknowledged) == len(answers)

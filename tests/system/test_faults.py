"""Faults among real processes. Nothing acknowledged is lost or done twice, and work resumes or names its cause."""

import hashlib
import shutil
import subprocess
from contextlib import closing, suppress
from http.client import HTTPConnection
from urllib.error import HTTPError

import psutil
import pytest
from django.test.client import MULTIPART_CONTENT

from annotation.jobs.services import GAVE_UP
from inference.synthetic import png
from karyo.storage import RESERVE_BYTES
from tests import labelled
from tests.postgres import Postgres
from tests.server import Server, Worker, karyo, wait_for
from tests.services import Redis
from tests.system.lab import (
    HOOKS,
    assert_each_edit_is_stored_once,
    assert_each_upload_is_stored_once,
    edit,
    noise,
    repeating,
    sql,
)


def start_work(server):
    """The admin, a case to upload into, and a cell of another to edit."""
    admin = server.admin()
    uploads, edits = (admin.post("/api/cases/", {"accession": name})["id"] for name in "AB")
    return admin, uploads, admin.upload(edits, "cell.png", noise(0))["added"][0]["id"]


def wait_for_more(*lists, count=3):
    before = [len(each) for each in lists]
    wait_for(lambda: all(len(now) >= then + count for now, then in zip(lists, before, strict=True)), "work", 0.01)


def test_the_web_server_is_killed_in_uploads_and_edits(tmp_path):
    with Server(tmp_path, "--no-workers") as server:
        admin, case, cell = start_work(server)
        with (
            repeating(lambda number: admin.upload(case, "cell.png", noise(number + 1))) as uploads,
            repeating(lambda number: edit(admin, cell, number)) as edits,
            closing(HTTPConnection(server.url.removeprefix("http://"))) as half_sent,
        ):
            headers = {"Content-Type": MULTIPART_CONTENT, "Content-Length": "9000000"}
            half_sent.request("POST", f"/api/cases/{case}/cells/", bytes(2_000_000), headers)
            wait_for_more(uploads, edits)
            server.kill_and_restart()
            wait_for_more(uploads, edits)
        assert_each_upload_is_stored_once(admin, case, uploads)
        assert_each_edit_is_stored_once(admin, cell, edits)
        # The kill may or may not have fallen between a write and its answer, so this case is also made by hand.
        assert edit(admin, cell, len(edits) - 1)["revision"] == len(edits)
        assert admin.upload(case, "cell.png", noise(1))["added"] == []
        assert sql(tmp_path / "karyo.sqlite3", "SELECT count(*) FROM jobs_job") == [(len(uploads) + 1,)]
        assert karyo(tmp_path, "verify").stdout.startswith("Intact")


@pytest.mark.slow
def test_redis_and_postgresql_are_restarted_under_load(tmp_path):
    with Postgres() as postgres, Redis() as redis:
        shared = {"DATABASE_URL": postgres.url(), "REDIS_URL": redis.url()}
        with Server(tmp_path, "--no-workers", **shared) as server, Worker(tmp_path, "bulk", **shared) as worker:
            admin, case, cell = start_work(server)
            admin.analysed(cell)

            def upload(number):
                return admin.upload(case, "cell.png", png(labelled.spread(1)[0][number:]))

            with repeating(upload, 1.5) as uploads, repeating(lambda n: edit(admin, cell, n), 0.1) as edits:
                redis.stop()
                wait_for_more(uploads, edits, count=2)
                assert not admin.get("/api/system/")["broker_answers"]
                redis.start()
                wait_for(lambda: postgres.query("SELECT id FROM jobs_job WHERE state = 'running'"), "a job", 0.01)
                postgres.stop()
                with pytest.raises(HTTPError, match="503"):
                    admin.get("/api/cases/")
                wait_for(lambda: "OperationalError" in worker.log, "the worker to meet the fault")
                postgres.start()
                wait_for_more(uploads, edits, count=1)
            assert_each_upload_is_stored_once(admin, case, uploads)
            assert_each_edit_is_stored_once(admin, cell, edits)
            counts = {admin.analysed(each["id"])["count"] for each in admin.get(f"/api/cases/{case}/cells/")}
            assert all(30 < count < 60 for count in counts)
            assert worker.process.poll() is None


@pytest.mark.slow
def test_an_image_that_always_crashes_the_worker_fails_alone(tmp_path):
    poison = noise(1)
    with Server(tmp_path, PYTHONPATH=HOOKS, KARYO_TEST_POISON=hashlib.sha256(poison).hexdigest()) as server:
        admin = server.admin()
        case = admin.post("/api/cases/", {"accession": "A"})["id"]
        cells = [admin.upload(case, "cell.png", each)["added"][0] for each in (poison, png(labelled.spread(1)[0]))]
        bad, good = (admin.analysed(cell["id"]) for cell in cells)
        assert (bad["state"], bad["error"], good["state"]) == ("failed", GAVE_UP, "ready")
        assert [job["arguments"] for job in admin.get("/api/failed-jobs/")["results"]] == [{"cell": bad["id"]}]


@pytest.mark.slow
def test_training_goes_on_after_its_worker_is_stopped_and_killed(tmp_path):
    def job():
        return sql(tmp_path / "karyo.sqlite3", f"SELECT state, interruptions FROM jobs_job WHERE id = ({step})")[0]

    step = "SELECT job_id FROM training_step WHERE task = 'train'"
    with Server(tmp_path, "--no-workers") as server:
        admin = server.admin()
        with Worker(tmp_path, "bulk"):
            url = f"/api/imports/{admin.post('/api/imports/', {})['id']}/"
            admin.send_piece(url, "set.zip", 0, labelled.zipped(labelled.coco({f"T{n}": [n] for n in (1, 3, 5)})))
            for stage in ("preview", "start"):
                admin.post(f"{url}{stage}/", {})
                admin.finished(url)
            dataset = admin.post("/api/datasets/", {"name": "Set"})["id"]
            version = admin.post(f"/api/datasets/{dataset}/freeze/", {"validation": 0, "test": 0.3})["id"]
            admin.finished(f"/api/versions/{version}/")
        url = f"/api/runs/{admin.post('/api/runs/', {'version': version, 'options': {'minutes': 1.2}})['id']}/"

        with Worker(tmp_path, "training"):
            wait_for(lambda: job() == ("running", 0), "training to start")
        assert job() == ("queued", 0)

        with Worker(tmp_path, "training") as worker:
            wait_for(lambda: list(tmp_path.glob("files/labs/*/runs/*/work/*.checkpoint")), "a checkpoint")
            worker.process.kill()
        reached = admin.get(url)["steps"][0]["seconds"]

        with Worker(tmp_path, "training"):
            wait_for(lambda: job() == ("running", 1), "the silent worker's job to be taken over")
            later = wait_for(lambda: (now := admin.get(url)["steps"][0]["seconds"]) != reached and now, "progress")
            assert later > reached
            wait_for(lambda: admin.get(url)["phase"] != "running", "the run to end", pause=1)
        assert admin.get(url)["phase"] == "finished"
        assert [model["origin"] for model in admin.get("/api/models/")["results"]].count("trained") == 1
        assert karyo(tmp_path, "verify").stdout.startswith("Intact")


@pytest.fixture
def small_disk(tmp_path):
    folder, size = tmp_path / "disk", RESERVE_BYTES + 30_000_000
    folder.mkdir()
    if not psutil.LINUX or subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", folder]).returncode:
        pytest.skip("Needs the right to mount a tmpfs")
    yield folder
    subprocess.run(["umount", folder], check=True)


@pytest.mark.slow
def test_the_disk_fills_up(small_disk, tmp_path):
    def fill(leaving):
        with suppress(OSError), (small_disk / "filler").open("ab", buffering=0) as file:
            while shutil.disk_usage(small_disk).free >= leaving:
                file.write(bytes(1_000_000))

    with Server(small_disk, "--no-workers", log_dir=tmp_path) as server:
        admin, case, cell = start_work(server)
        uploads, edits = [admin.upload(case, "cell.png", png(labelled.spread(1)[0]))], [edit(admin, cell, 0)]

        fill(leaving=RESERVE_BYTES // 2)
        with pytest.raises(HTTPError, match=r"(?s)507.*disk is full"):
            admin.upload(case, "cell.png", noise(1))
        edits.append(edit(admin, cell, 1))
        with Worker(small_disk, "bulk", log_dir=tmp_path):
            analysed = uploads[0]["added"][0]["id"]
            assert "disk is full" in admin.analysed(analysed)["error"]

            fill(leaving=0)
            with pytest.raises(HTTPError, match=r"(?s)507.*disk is full"):  # noqa: PT012
                while len(edits) < 1000:  # The database's journal has room for some more.
                    edits.append(edit(admin, cell, len(edits)))
            assert admin.get("/api/cases/")["count"] == 2

            (small_disk / "filler").unlink()
            edits.append(edit(admin, cell, len(edits)))
            uploads.append(admin.upload(case, "cell.png", noise(1)))
            admin.post("/api/failed-jobs/retry-all/")
            assert admin.analysed(analysed)["count"] > 30
        assert_each_upload_is_stored_once(admin, case, uploads)
        assert_each_edit_is_stored_once(admin, cell, edits)
        assert karyo(small_disk, "verify").stdout.startswith("Intact")

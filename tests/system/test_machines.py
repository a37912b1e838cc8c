"""From one machine to several: a backup of SQLite goes into PostgreSQL and S3, and work goes on over Redis."""

import hashlib

import pytest
import redis

from inference.synthetic import png
from tests import labelled
from tests.postgres import Postgres
from tests.server import Server, Worker, karyo, wait_for
from tests.services import S3, Redis
from tests.system.lab import HOOKS, assert_each_edit_is_stored_once, edit, noise, repeating


@pytest.mark.slow
def test_a_lab_moves_to_several_machines_and_works_on(tmp_path):
    with Server(tmp_path / "old", "--no-workers") as old:
        admin = old.admin()
        case = admin.post("/api/cases/", {"accession": "A", "patient": {"name": "Zoë Example"}})["id"]
        (first,) = admin.upload(case, "first.png", picture := png(labelled.spread(1)[0]))["added"]
        with repeating(lambda number: edit(admin, first["id"], number), pause=0.2) as answers:
            backed_up = karyo(old.data_dir, "backup", tmp_path / "backup")
        assert_each_edit_is_stored_once(admin, first["id"], answers)
        assert backed_up.returncode == 0, backed_up.stderr

    with Postgres() as postgres, Redis() as broker, S3() as s3:
        bucket = s3.create_bucket("karyo")
        shared = {
            "DATABASE_URL": postgres.url(),
            "REDIS_URL": broker.url(),
            "KARYO_STORAGE_URL": s3.url("karyo/site"),
            "KARYO_SECRET_KEY": (tmp_path / "backup/secret-key").read_text(),
            "PYTHONPATH": HOOKS,
            "KARYO_TEST_HOSTS_FILE": str(tmp_path / "hosts"),
        }
        restored = karyo(tmp_path / "web", "restore", tmp_path / "backup", **shared)
        assert restored.stdout == backed_up.stdout.replace("Backed up", "Restored"), restored.stderr

        with Server(tmp_path / "web", "--no-workers", **shared) as web:
            admin = web.sign_in("admin")
            assert admin.get(f"/api/cases/{case}/")["patient"]["name"] == "Zoë Example"
            assert admin.get(f"/api/cells/{first['id']}/original/") == picture
            (second,) = admin.upload(case, "second.png", noise(2))["added"]
            assert second["id"] > first["id"]

            archive = labelled.zipped(labelled.coco({"B": [2]}))
            url = f"/api/imports/{admin.post('/api/imports/', {})['id']}/"
            for start, end in ((0, 1000), (1000, 2000), (1000, None)):
                admin.send_piece(url, "set 1/é.zip", start, archive[start:end])
            admin.post(f"{url}preview/", {})

            with redis.Redis.from_url(broker.url()) as messages:
                waiting = messages.lrange("karyo:bulk", 0, -1)
                assert messages.rpush("karyo:bulk", *waiting, *waiting) == 3 * len(waiting) > 0
            with Worker(tmp_path / "worker", "bulk", **shared) as worker:
                assert admin.analysed(first["id"])["count"] > 30
                assert admin.finished(url)["preview"]["cells"] == 1
                admin.post(f"{url}start/", {})
                assert admin.finished(url)["finished_at"]
                wait_for(lambda: not admin.get("/api/system/")["queues"][1]["running"], "the import to clear up")
                assert [(each["queue"], each["alive"]) for each in admin.get("/api/system/")["workers"]] == [
                    ("bulk", True)
                ]
            assert worker.process.returncode == 0
            assert admin.get("/api/system/")["workers"] == []
            assert postgres.query("SELECT max(attempt) FROM jobs_job") == [(1,)]

            names = [each.key for each in bucket.objects.all()]
            digest = hashlib.sha256(noise(2)).hexdigest()
            assert f"site/labs/1/originals/{digest[:2]}/{digest}" in names
            assert [name for name in names if "/imports/" in name] == []
            assert [path for path in tmp_path.glob("w*/files/**/*") if path.is_file()] == []
    # No outside connection. waitress also looks up its default address to listen on.
    assert set((tmp_path / "hosts").read_text().split()) - {"0.0.0.0"} == {"127.0.0.1"}


@pytest.mark.slow
def test_a_backup_goes_to_postgresql_and_s3_and_back_with_the_same_checksum(tmp_path):
    with Server(tmp_path / "old") as old:
        admin = old.admin()
        case = admin.post("/api/cases/", {"accession": "A"})["id"]
        (cell,) = admin.upload(case, "cell.png", png(labelled.spread(1)[0]))["added"]
        admin.analysed(cell["id"])
        edit(admin, cell["id"], 0)
        karyogram = admin.get(f"/api/cells/{cell['id']}/karyogram/")
    first = karyo(tmp_path / "old", "backup", tmp_path / "first")
    with Postgres() as postgres, S3() as s3:
        s3.create_bucket("karyo")
        shared = {"DATABASE_URL": postgres.url(), "KARYO_STORAGE_URL": s3.url("karyo"), "KARYO_SECRET_KEY": "k" * 32}
        assert "Set KARYO_SECRET_KEY" in karyo(tmp_path / "web", "restore", tmp_path / "first", **shared).stdout
        assert karyo(tmp_path / "web", "verify", **shared).stdout.startswith("Intact")
        assert karyo(tmp_path / "web", "backup", tmp_path / "second", **shared).stdout == first.stdout != ""

        lonely = karyo(tmp_path / "worker", "worker", "--queue", "bulk", **shared)
        assert lonely.stderr.startswith("Error: REDIS_URL")
        elsewhere = karyo(tmp_path / "web", "serve", "--port", "0", DATABASE_URL=postgres.url())
        assert elsewhere.stderr.startswith("Error: KARYO_STORAGE_URL or KARYO_DATA_DIR")
        unmade = karyo(tmp_path / "web", "serve", "--port", "0", **shared | {"KARYO_STORAGE_URL": s3.url("other")})
        assert unmade.stderr.startswith("Error: KARYO_STORAGE_URL: files cannot be stored")
    assert karyo(tmp_path / "new", "verify", tmp_path / "second").stdout.startswith("Intact")
    assert karyo(tmp_path / "new", "restore", tmp_path / "second").returncode == 0
    assert karyo(tmp_path / "new", "lab", "unlock", "Admin", "--password", "colcemid-harvest").returncode == 0
    with Server(tmp_path / "new", "--no-workers") as new:
        assert new.sign_in("admin", "colcemid-harvest").get(f"/api/cells/{cell['id']}/karyogram/") == karyogram

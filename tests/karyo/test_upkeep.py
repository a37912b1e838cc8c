"""Backing up, restoring and verifying, in this process. tests/system restores across databases and storages."""

import gzip
import json
import os
import shutil
import sqlite3
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection

from annotation.cases import files
from annotation.cases.models import Case, Cell
from annotation.jobs.models import Job
from annotation.labs.models import Token
from inference.errors import InputError
from karyo.upkeep import backups, inventory, restoring, tables, verifying
from tests.rows import Rows
from tests.server import karyo

ODD_JSON = {"z": [-0.0, 1.0, 1e22, 1e-7, 2**60], "a": 'é \\ "\n\U0001f9ec', "": None}


def stored(name):
    return Path(default_storage.path(name))


def age(name):
    os.utime(stored(name), (time.time() - 2 * 86400,) * 2)


@pytest.fixture
def cell(transactional_db, make_cell):
    return make_cell()


@pytest.fixture
def backup(cell, tmp_path):
    assert backups.back_up(tmp_path / "backup")["lacking"] == []
    return backups.Backup(tmp_path / "backup")


def test_a_row_of_every_model_comes_back_on_an_empty_machine(cell, lab, tmp_path):
    given = {"cases.Cell": cell, "cases.Case": cell.case, "labs.Member": cell.created_by}
    rows = Rows(lab, given | {"jobs.Job": {"arguments": ODD_JSON}})
    for model in tables.lasting(apps).values():
        rows[model]
    assert rows[Token].pk
    deleted = Job.objects.create(lab=lab).pk
    Job.objects.filter(pk=deleted).delete()
    manifest = backups.back_up(tmp_path / "backup")
    assert {inventory.area(line) for line in manifest["lacking"]} == {"inbox", "reports", "backbones"}
    assert all(table["rows"] for table in manifest["tables"].values())

    restored = karyo(tmp_path / "new", "restore", tmp_path / "backup")
    assert restored.stdout == f"Restored {backups.describe(manifest)}.\n", restored.stderr
    for result in (restored, karyo(tmp_path / "new", "verify", tmp_path / "backup")):
        assert result.returncode == 1
        assert set(manifest["lacking"]) < set(result.stderr.splitlines())
    assert (tmp_path / "new/files" / files.original_path(cell)).read_bytes()[:4] == b"\x89PNG"
    with closing(sqlite3.connect(tmp_path / "new/karyo.sqlite3")) as database:
        assert json.loads(database.execute("SELECT arguments FROM jobs_job ORDER BY -id").fetchone()[0]) == ODD_JSON
        assert database.execute("SELECT seq FROM sqlite_sequence WHERE name = 'jobs_job'").fetchall() == [(deleted,)]
        assert database.execute("SELECT * FROM labs_token").fetchall() == []
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            database.execute("DELETE FROM labs_auditevent")


def test_a_backup_shows_one_moment_and_lets_others_write(cell, make_cell, make_case, tmp_path, monkeypatch):
    def work():
        make_cell(case=make_case())
        cell.delete()
        files.delete_unused(cell)
        connection.close()

    def take_while_others_work(take=inventory.take):
        (thread := threading.Thread(target=work)).start()
        thread.join()
        return take()

    monkeypatch.setattr(inventory, "take", take_while_others_work)
    manifest = backups.back_up(tmp_path / "backup")
    assert (Case.objects.count(), manifest["tables"]["cases.case"]["rows"], manifest["lacking"]) == (2, 1, [])
    assert manifest["files"][files.original_path(cell)] == cell.file_hash


@pytest.mark.parametrize("part", ["file", "row", "table", "key"])
def test_a_damaged_backup_is_noticed(backup, cell, part):
    assert list(backup.faults()) == []
    table = backup.folder / "tables/cases.case.jsonl.gz"
    if part == "file":
        backup.file(files.original_path(cell)).write_bytes(b"other")
    elif part == "row":
        table.write_bytes(gzip.compress(gzip.decompress(table.read_bytes()).replace(b"C-1", b"C-2")))
    elif part == "table":
        table.write_bytes(table.read_bytes()[:-20])
    else:
        (backup.folder / backups.KEY).unlink()
    assert len(list(backup.faults())) == 1


def test_nothing_is_overwritten(backup):
    with pytest.raises(InputError, match="not empty"):
        backups.back_up(backup.folder)
    with pytest.raises(InputError, match="has a lab"):
        restoring.restore(backup)
    assert list(backup.faults()) == []


def test_a_backup_that_fails_leaves_nothing_that_could_pass_for_one(cell, tmp_path, monkeypatch):
    def full(*files):
        raise OSError("No space left on device")

    monkeypatch.setattr(shutil, "copyfileobj", full)
    with pytest.raises(OSError, match="No space"):
        backups.back_up(tmp_path / "backup")
    assert list((tmp_path / "backup").iterdir()) == []
    with pytest.raises(InputError, match="no finished backup"):
        backups.Backup(tmp_path / "backup")


def test_missing_and_damaged_files_are_named_with_their_cell(cell, make_cell, case, tmp_path):
    other = make_cell()
    assert verifying.verify().faults == []
    stored(files.original_path(cell)).write_bytes(b"rot")
    stored(files.original_path(other)).unlink()
    faults = [
        f"{files.original_path(cell)} is damaged (cell {cell.pk} of case {case.pk}).",
        f"{files.original_path(other)} is missing (cell {other.pk} of case {case.pk}).",
    ]
    lacking = backups.back_up(tmp_path / "backup")["lacking"]
    assert sorted(verifying.verify().faults) == sorted(lacking) == sorted(faults)


def test_only_old_files_of_no_row_are_orphans(cell, make_cell, lab):
    gone = make_cell()
    Cell.objects.filter(pk=gone.pk).delete()
    others = [files.derived_path(cell, "stain.npz"), f"labs/{lab.pk}/unknown/file"]
    for name in others:
        default_storage.save(name, ContentFile(b"kept"))
    for name in (*others, files.original_path(cell), files.original_path(gone)):
        age(name)
    assert verifying.verify().orphans == [files.original_path(gone)]
    verifying.remove_orphan(files.original_path(gone))
    assert not stored(files.original_path(gone)).exists()

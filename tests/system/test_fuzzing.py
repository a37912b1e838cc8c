"""schemathesis sends what the schema allows, and what it forbids, to every operation of a real server."""

import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.browser.cells import slide
from tests.browser.seeding import accept, seeder
from tests.postgres import Postgres
from tests.server import Server, Worker

# Every key is 1, so that requests get past the look-up of their row.
CONFIG = """
[parameters]
"path.id" = 1
"""


def fill(server):
    admin = server.admin()
    with seeder(server) as seed:
        cases = [accept(admin, seed([slide(number).found()])[0]) for number in (1, 2, 3)]
    dataset = admin.post("/api/datasets/", {"name": "Set", "criteria": {"cases": cases, "synthetic": True}})["id"]
    with Worker(server.data_dir, "bulk", **server.environment):
        url = f"/api/versions/{admin.post(f'/api/datasets/{dataset}/freeze/', {'validation': 0, 'test': 0.3})['id']}/"
        admin.finished(url)
    admin.post("/api/runs/", {"version": 1})
    admin.post("/api/imports/", {})
    admin.post("/api/tokens/", {"name": "To be revoked"})
    member = server.add_member("fuzzer", "admin")
    admin.request("PATCH", "/api/members/2/", {"can_check": True, "can_sign": True})
    return member.post("/api/tokens/", {"name": "Fuzzer"})["secret"]


@pytest.mark.slow
@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_no_request_is_answered_with_a_server_error(tmp_path, database):
    with ExitStack() as stack:
        variables = {"DATABASE_URL": stack.enter_context(Postgres()).url()} if database == "postgresql" else {}
        server = stack.enter_context(Server(tmp_path, "--no-workers", **variables))
        token = fill(server)
        (tmp_path / "schemathesis.toml").write_text(CONFIG)
        command = [
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/api/schema/"),
            *("--header", f"Authorization: Bearer {token}", "--checks", "not_a_server_error", "--seed", "1"),
            *("--phases", "fuzzing", "--mode", "all", "--max-examples", "20", "--no-shrink"),
            *("--suppress-health-check", "all", "--request-timeout", "120"),
        ]
        # What deletes comes last, because the other operations need those rows.
        runs = [
            subprocess.run([*command, choice, "DELETE"], cwd=tmp_path, capture_output=True, text=True)
            for choice in ("--exclude-method", "--include-method")
        ]
        print(*(run.stdout + run.stderr for run in runs))
        assert [run.returncode for run in runs] == [0, 0]

"""`karyo serve` and its workers as real processes."""

import signal
import socket
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.error import HTTPError

import psutil
import pytest

from inference.synthetic import png, spread
from tests.server import PASSWORD, PATIENCE, Client, Server, karyo, wait_for
from tests.system.lab import sql


def workers(server):
    """The live worker processes, by queue."""
    commands = {child: child.cmdline() for child in psutil.Process(server.process.pid).children() if alive(child)}
    return {words[words.index("--queue") + 1]: child for child, words in commands.items() if "--queue" in words}


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def has_torch(process):
    return any("libtorch" in mapping.path for mapping in process.memory_maps())


@pytest.mark.slow
def test_a_killed_worker_is_replaced_its_job_finishes_and_sigterm_ends_all(tmp_path):
    tmp_path /= "Données #1 100%25?"
    with Server(tmp_path) as server:
        admin = server.admin()
        case = admin.post("/api/cases/", {"accession": "A"})["id"]
        bulk = workers(server)["bulk"]
        if psutil.LINUX:
            wait_for(lambda: has_torch(bulk), "the model to load before any upload")
        (cell,) = admin.upload(case, "cell.png", png(spread(1)[0]))["added"]
        started = "SELECT id FROM jobs_job WHERE state != 'queued'"
        wait_for(lambda: sql(tmp_path / "karyo.sqlite3", started), "the job to start", pause=0.01)
        bulk.kill()

        assert admin.analysed(cell["id"])["count"] > 30
        assert sql(tmp_path / "karyo.sqlite3", "SELECT attempt, interruptions FROM jobs_job") == [(2, 1)]
        wait_for(lambda: not sql(tmp_path / "broker.sqlite3", "SELECT * FROM kombu_message"), "messages to be pruned")
        running = workers(server)
        assert set(running) == {"interactive", "bulk", "training"}
        if psutil.LINUX:
            processes = running | {"web": psutil.Process(server.process.pid)}
            assert {name for name, process in processes.items() if has_torch(process)} == {"interactive", "bulk"}
    assert server.process.returncode == 0
    assert not any(map(alive, running.values()))


@pytest.mark.slow
def test_workers_do_not_outlive_a_killed_server(tmp_path):
    with Server(tmp_path) as server:
        running = workers(server)
        assert len(running) == 3
        server.process.kill()
        wait_for(lambda: not any(map(alive, running.values())), "the workers to end")


@pytest.mark.slow
def test_sessions_survive_ctrl_c_and_a_further_lab_sees_nothing(tmp_path):
    with Server(tmp_path, "--no-workers") as first:
        admin = first.admin()
        admin.post("/api/cases/", {"accession": "A"})
        assert first.url.startswith("http://127.0.0.1:")
        assert workers(first) == {}
        first.process.send_signal(signal.SIGINT)
        assert first.process.wait(PATIENCE) == 0
    assert [(tmp_path / name).stat().st_mode & 0o077 for name in ("secret-key", "karyo.sqlite3")] == [0, 0]

    refused = karyo(tmp_path, "lab", "create", "Second", "--admin", "admin", "--password", PASSWORD)
    assert refused.returncode == 1
    assert "username is taken" in refused.stderr
    created = karyo(tmp_path, "lab", "create", "Second", stdin=f"boss\n{PASSWORD}\n{PASSWORD}\n")
    assert created.returncode == 0, created.stderr
    assert sql(tmp_path / "karyo.sqlite3", "SELECT name FROM labs_lab") == [("Cytogenetics",), ("Second",)]

    with Server(tmp_path, "--no-workers") as second:
        admin.url = second.url
        assert admin.get("/api/cases/")["count"] == 1
        assert second.sign_in("boss").get("/api/cases/")["count"] == 0
        assert "/api/cases/" in Client(second.url).get("/api/schema/")["paths"]
        with pytest.raises(HTTPError, match="401"):
            Client(second.url).get("/api/cases/")

        taken = karyo(tmp_path, "serve", "--port", second.url.rsplit(":")[-1])
        assert taken.returncode == 1
        assert "Choose another --port" in taken.stderr
    assert "/setup#" not in second.log


def test_behind_a_tls_proxy_cookies_are_secure_and_writes_pass(tmp_path):
    with Server(tmp_path, "--no-workers", KARYO_URL="https://karyo.invalid/") as server:
        assert server.setup_link.startswith("https://karyo.invalid/setup#")
        cookies = {cookie.name: cookie for cookie in server.admin().cookies}
        assert all(cookie.secure for cookie in cookies.values())
        headers = {
            "Host": "karyo.invalid",
            "Origin": "https://karyo.invalid",
            "Cookie": "; ".join(f"{name}={cookie.value}" for name, cookie in cookies.items()),
            "X-CSRFToken": cookies["csrftoken"].value,
            "Content-Type": "application/json",
        }
        with closing(HTTPConnection(server.url.removeprefix("http://"))) as proxy:
            proxy.request("POST", "/api/cases/", '{"accession": "A"}', headers)
            assert proxy.getresponse().status == 201


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("KARYO_URL", "karyo"),
        ("KARYO_DATA_DIR", str(Path(__file__))),
        ("KARYO_WATCH_DIR", str(Path(__file__))),
        ("KARYO_IDLE_MINUTES", "1h"),
        ("KARYO_SECRET_KEY", "hunter2"),
        ("DATABASE_URL", "karyo"),
        ("DATABASE_URL", "mysql://karyo:hunter2@127.0.0.1:{port}/karyo"),
        ("REDIS_URL", "redis://:hunter2/3@127.0.0.1:{port}"),
        ("KARYO_STORAGE_URL", "http://127.0.0.1:{port}/bucket"),
        pytest.param("DATABASE_URL", "postgresql://karyo:hunter2@127.0.0.1:{port}/karyo", marks=pytest.mark.slow),
        pytest.param("REDIS_URL", "redis://:hunter2@127.0.0.1:{port}", marks=pytest.mark.slow),
        pytest.param("KARYO_STORAGE_URL", "http://key:hunter2@127.0.0.1:{port}/bucket", marks=pytest.mark.slow),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, name, value):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        variables = {"KARYO_SECRET_KEY": "k" * 32, name: value.replace("{port}", str(deaf.getsockname()[1]))}
        result = karyo(tmp_path, "serve", "--port", "0", **variables)
    assert "hunter2" not in result.stderr
    assert result.returncode == 1
    assert result.stderr.startswith(f"Error: {name}")


def test_help_loads_neither_django_nor_torch(tmp_path):
    result = karyo(tmp_path, "--help", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "serve" in result.stdout
    assert "click" in imported
    assert not imported & {"django", "torch"}

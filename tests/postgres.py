"""A real PostgreSQL server of the tests' own, on loopback. The test settings use it, so it needs no Django."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Postgres:
    """`with Postgres() as server:` runs it. Between `stop` and `start` it keeps its data and its port."""

    def __init__(self, durable=False):
        self._fsync = "on" if durable else "off"

    def __enter__(self):
        # Debian keeps the server's programs off PATH.
        initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        if initdb is None:
            pytest.skip("Needs PostgreSQL's initdb")
        self._programs = Path(initdb).parent
        self._user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        self._folder = Path(tempfile.mkdtemp(prefix="karyo-postgres-"))
        if self._user:
            shutil.chown(self._folder, self._user)
        self.port = free_port()
        self._run("initdb", "--username=karyo", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *error):
        if (self._folder / "postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-c listen_addresses=127.0.0.1 -c port={self.port} -c unix_socket_directories="
        options += f" -c fsync={self._fsync}"
        self._run("pg_ctl", "start", "--wait", "--timeout=180", f"--log={self._folder / 'log'}", f"--options={options}")

    def stop(self):
        """As in a crash: the next start replays the journal."""
        self._run("pg_ctl", "stop", "--mode=immediate")

    def url(self):
        return f"postgresql://karyo@127.0.0.1:{self.port}/postgres"

    def query(self, statement):
        with psycopg.connect(self.url()) as connection:
            return connection.execute(statement).fetchall()

    def _run(self, program, *arguments):
        command = [self._programs / program, f"--pgdata={self._folder}", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, stdout=subprocess.DEVNULL, check=True)

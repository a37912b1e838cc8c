"""A real Redis and an S3 server of the tests' own, on loopback."""

import shutil
import socket
import subprocess
import sys
import tempfile

import boto3
import pytest

from tests.postgres import free_port
from tests.server import wait_for


class _Service:
    """`with Service() as service:` runs it. Between `stop` and `start` it keeps its port and forgets its data."""

    def __enter__(self):
        self.port = free_port()
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self._process = subprocess.Popen(self._command(), cwd=tempfile.gettempdir(), **quiet)
        wait_for(self._listens, type(self).__name__, pause=0.05)

    def stop(self):
        self._process.kill()
        self._process.wait()

    def _listens(self):
        assert self._process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Redis(_Service):
    def _command(self):
        if not shutil.which("redis-server"):
            pytest.skip("Needs redis-server")
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"


class S3(_Service):
    def _command(self):
        return [sys.executable, "-m", "moto.server", "--host", "127.0.0.1", "--port", str(self.port)]

    def create_bucket(self, name):
        keys = {"aws_access_key_id": "key", "aws_secret_access_key": "se/cret", "region_name": "us-east-1"}
        return boto3.resource("s3", endpoint_url=f"http://127.0.0.1:{self.port}", **keys).create_bucket(Bucket=name)

    def url(self, path):
        return f"http://key:se%2Fcret@127.0.0.1:{self.port}/{path}"

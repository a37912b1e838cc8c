"""A real `karyo serve` on a free port, and a small HTTP client for it."""

import json
import os
import re
import subprocess
import sys
import time
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

PASSWORD = "giemsa-trypsin-550"
PATIENCE = 180


def wait_for(condition, what, pause=0.25):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(pause)
    return value


def environment(data_dir):
    """For a process that uses SQLite in `data_dir`, whatever database the other tests use."""
    inherited = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
    return inherited | {"KARYO_DATA_DIR": str(data_dir), "KARYO_LOG_DETAILS": "1"}


def karyo(data_dir, *arguments, stdin="", **variables):
    return subprocess.run(
        [sys.executable, "-m", "karyo", *map(str, arguments)],
        env=environment(data_dir) | variables,
        input=stdin,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        start_new_session=True,  # Without a terminal, passwords are read from standard input.
    )


class Client:
    """Keeps cookies like a browser. Returns decoded JSON, or bytes; a refusal raises `HTTPError`."""

    def __init__(self, url):
        self.url = url
        self.cookies = CookieJar()
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.cookies))

    def request(self, method, path, body=None, content_type="application/json"):
        csrf = next((cookie.value for cookie in self.cookies if cookie.name == "csrftoken"), "")
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        request = Request(self.url + path, data, {"Content-Type": content_type, "X-CSRFToken": csrf}, method=method)
        try:
            with self._opener.open(request, timeout=PATIENCE) as response:
                content = response.read()
                return json.loads(content) if response.headers.get_content_subtype().endswith("json") else content
        except HTTPError as error:
            error.add_note(error.read().decode())
            raise

    def get(self, path):
        return self.request("GET", path)

    def post(self, path, body=None):
        return self.request("POST", path, body)

    def upload(self, case_id, name, content):
        body = encode_multipart(BOUNDARY, {"file": SimpleUploadedFile(name, content)})
        return self.request("POST", f"/api/cases/{case_id}/cells/", body, MULTIPART_CONTENT)

    def send_piece(self, import_url, path, offset, content):
        piece = {"paths": path, "offsets": offset, "files": SimpleUploadedFile("piece", content)}
        return self.request("POST", f"{import_url}files/", encode_multipart(BOUNDARY, piece), MULTIPART_CONTENT)

    def finished(self, url, pause=0.25):
        """The import, version or export at `url`, once its job has succeeded."""
        row = wait_for(lambda: not (row := self.get(url))["busy"] and row, url, pause)
        assert not row["error"], row["error"]
        return row

    def analysed(self, cell_id):
        """The cell, once its analysis has ended."""

        def ended():
            cell = self.get(f"/api/cells/{cell_id}/")
            return cell["state"] in ("ready", "failed") and cell

        return wait_for(ended, f"the analysis of cell {cell_id}")


class _Command:
    """A `karyo` command that runs for as long as its `with` block."""

    def __init__(self, data_dir, *arguments, log_dir=None, **variables):
        self.data_dir = Path(data_dir)
        self.arguments = arguments
        self.environment = environment(data_dir) | variables
        self._log = Path(log_dir or data_dir) / f"{arguments[0]}.log"

    def __enter__(self):
        self.data_dir.mkdir(parents=True, exist_ok=True)
        with self._log.open("wb") as log:
            command = [sys.executable, "-m", "karyo", *self.arguments]
            # Linux gives each session its share of the cores. In ours, other tests would starve the polite workers.
            self.process = subprocess.Popen(
                command, env=self.environment, stdout=log, stderr=subprocess.STDOUT, start_new_session=True
            )
        return self

    def __exit__(self, *error):
        self.process.terminate()
        self.process.wait(PATIENCE)
        print(self.log)

    @property
    def log(self):
        return self._log.read_text()


class Worker(_Command):
    def __init__(self, data_dir, queue, **options):
        super().__init__(data_dir, "worker", "--queue", queue, **options)


class Server(_Command):
    """`with Server(folder) as server:` runs it; further arguments go to `karyo serve`."""

    def __init__(self, data_dir, *arguments, **options):
        super().__init__(data_dir, "serve", "--port", "0", *arguments, **options)
        self._admin = None

    def __enter__(self):
        super().__enter__()
        try:
            wait_for(lambda: "is running at" in self.log or self.process.poll() is not None, "the server")
            assert self.process.poll() is None, self.log
            self.url = re.search(r"is running at (\S+)", self.log)[1]
            Client(self.url).get("/healthz")
        except BaseException:
            self.__exit__()
            raise
        return self

    def kill_and_restart(self):
        self.process.kill()
        self.__exit__()
        self.arguments += ("--port", self.url.rpartition(":")[2])
        self.__enter__()

    @property
    def setup_link(self):
        return wait_for(lambda: re.search(r"(\S+/setup#\S+)\n", self.log), "the set-up link")[1]

    def admin(self):
        """A client signed in as `admin`. The first call creates the lab."""
        if self._admin is None:
            self._admin = Client(self.url)
            lab = {"lab_name": "Cytogenetics", "name": "Admin", "username": "admin", "password": PASSWORD}
            self._admin.post("/api/setup/", lab | {"secret": self.setup_link.split("#")[1]})
        return self._admin

    def add_member(self, username, role="technologist"):
        """A client signed in as a new member of the lab."""
        member = {"username": username, "name": username.title(), "role": role, "password": PASSWORD}
        self.admin().post("/api/members/", member)
        return self.sign_in(username)

    def sign_in(self, username, password=PASSWORD):
        client = Client(self.url)
        client.post("/api/session/", {"username": username, "password": password})
        return client

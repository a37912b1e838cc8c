"""A Label Studio on loopback, with its analytics, error reports and update check off."""

import json
import os
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from inference.karyotype import CLASSES
from tests.postgres import free_port
from tests.server import PASSWORD, Client, wait_for

EMAIL = "benchmark@example.org"
QUIET = {"COLLECT_ANALYTICS": "false", "LATEST_VERSION_CHECK": "false", "SENTRY_DSN": "", "FRONTEND_SENTRY_DSN": ""}
CONFIG = '<View><Image name="image" value="$image"/><BrushLabels name="label" toName="image">{}</BrushLabels></View>'
FILES_A_REQUEST = 100

# Runs in Label Studio's environment, and turns each mask, given as the runs of its pixels row by row, into a brush.
TO_BRUSHES = """
import json, sys
from label_studio_sdk.converter import brush

# Its encoder first finds the runs in four channels of the whole image, which takes minutes. They are known.
brush.base_rle_encode = lambda _: ([4 * run for run in runs], runs, [255 * (n % 2) for n in range(len(runs))])
for line in sys.stdin:
    runs = json.loads(line)
    print(json.dumps(brush.encode_rle(range(4 * sum(runs)))))
"""


@contextmanager
def label_studio(environment, folder):
    """A client that is signed in."""
    port = free_port()
    command = [Path(environment, "bin/label-studio"), "start", "--no-browser", "--internal-host", "127.0.0.1"]
    command += ["--port", str(port), "--data-dir", folder, "--username", EMAIL, "--password", PASSWORD]
    variables = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"} | QUIET
    with (folder / "log").open("wb") as log, subprocess.Popen(command, env=variables, stdout=log, stderr=log) as server:
        try:
            client = Client(f"http://127.0.0.1:{port}")

            def answers():
                assert server.poll() is None, (folder / "log").read_text()
                with suppress(OSError):
                    return client.get("/user/login/")

            wait_for(answers, "Label Studio", pause=1)
            form = urlencode({"email": EMAIL, "password": PASSWORD, "persist_session": "on"}).encode()
            client.request("POST", "/user/login/", form, "application/x-www-form-urlencoded")
            yield client
        finally:
            server.terminate()


def brushes(environment, runs):
    lines = "\n".join(map(json.dumps, runs))
    done = subprocess.run(
        [Path(environment, "bin/python"), "-c", TO_BRUSHES], input=lines, capture_output=True, text=True, check=True
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def region(name, label, rle, image):
    return {
        "id": name,
        "type": "brushlabels",
        "from_name": "label",
        "to_name": "image",
        "original_width": image["width"],
        "original_height": image["height"],
        "value": {"format": "rle", "rle": rle, "brushlabels": [label]},
    }


def import_cells(client, cells):
    """Each cell is its file's name, its content and its regions. Returns the project's address and its tasks' keys."""
    labels = "".join(f'<Label value="{label}"/>' for label in CLASSES)
    project = client.post("/api/projects/", {"title": "Benchmark", "label_config": CONFIG.format(labels)})["id"]
    url, tasks = f"/api/projects/{project}", []
    for first in range(0, len(cells), FILES_A_REQUEST):
        some = cells[first : first + FILES_A_REQUEST]
        body = encode_multipart(BOUNDARY, {name: SimpleUploadedFile(name, content) for name, content, _ in some})
        keys = client.request("POST", f"{url}/import?commit_to_project=false", body, MULTIPART_CONTENT)
        stored = client.get(f"{url}/file-uploads?{urlencode({'ids': keys['file_upload_ids']})}")
        paths = [row["file"] for row in sorted(stored, key=lambda row: row["id"])]
        given = [
            {"data": {"image": f"/data/{path}"}, "annotations": [{"result": regions}]}
            for path, (_, _, regions) in zip(paths, some, strict=True)
        ]
        tasks += client.post(f"{url}/import?return_task_ids=true", given)["task_ids"]
    return project, tasks

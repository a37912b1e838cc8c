"""Karyo and Label Studio side by side, on the same 200 cells with their masks. Both use SQLite.

    python -m venv /tmp/peer && /tmp/peer/bin/pip install label-studio
    KARYO_BENCH_PEER=/tmp/peer KARYO_BENCH_LABELS=pki3/train.json make bench ARGS=tests/benchmarks/test_peer.py

The labels are COCO with masks as RLE. Turning them into Label Studio's own format is not timed.
"""

import io
import json
import os
import statistics
import time
from collections import defaultdict
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from pycocotools import mask as rle

from tests.benchmarks import label_studio
from tests.browser.cells import slide
from tests.browser.chromium import chromium, sign_in
from tests.labelled import zipped
from tests.server import Server

CELLS = 200
EDITED, OPENED = 20, 3
WINDOW = {"width": 1920, "height": 1080}
DRAWN = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


class Stopwatch:
    def __init__(self):
        self.times = defaultdict(list)

    def __call__(self, name, work, *arguments):
        start = time.perf_counter()
        result = work(*arguments)
        self.times[name].append(time.perf_counter() - start)
        print(f"{name}: {self.times[name][-1]:.3f} s", flush=True)
        return result


@pytest.fixture(scope="module")
def cells():
    """The COCO document of the first cells, and their files by name."""
    if not (os.environ.get("KARYO_BENCH_PEER") and (given := os.environ.get("KARYO_BENCH_LABELS"))):
        pytest.skip("Needs KARYO_BENCH_PEER and KARYO_BENCH_LABELS")
    document = json.loads(Path(given).read_bytes())
    images = {image["id"]: image for image in document["images"][:CELLS]}
    document |= {
        "images": list(images.values()),
        "annotations": [each for each in document["annotations"] if each["image_id"] in images],
    }
    return document, {
        each["file_name"]: Path(given).parent.joinpath(each["file_name"]).read_bytes() for each in images.values()
    }


def open_pages(timed, client, addresses, ready):
    """Each is loaded afresh, until the frame that shows its masks. The first only fills the browser's cache."""
    with chromium() as browser:
        page = browser.new_page(viewport=WINDOW)
        sign_in(page, client)

        def show(address):
            page.goto(client.url + address, wait_until="commit")
            page.wait_for_function(ready)
            page.evaluate(DRAWN)

        show(addresses[0])
        for address in addresses[1 : OPENED + 1]:
            page.goto("about:blank")
            timed("Open a cell's page", show, address)


def time_karyo(folder, document, files):
    timed, archive = Stopwatch(), zipped(files | {"labels.json": json.dumps(document)})
    with Server(folder) as server:
        client = server.admin()
        case = client.post("/api/cases/", {"accession": "The worker has started"})["id"]
        client.analysed(client.upload(case, "cell.png", slide().content)["added"][0]["id"])

        def bring_in():
            url = f"/api/imports/{client.post('/api/imports/', {})['id']}/"
            client.send_piece(url, "set.zip", 0, archive)
            client.post(f"{url}start/", {})
            assert client.finished(url, pause=0.05)["preview"]["chromosomes"] == len(document["annotations"])

        def export():
            dataset = client.post("/api/datasets/", {"name": "All"})["id"]
            url = f"/api/versions/{client.post(f'/api/datasets/{dataset}/freeze/', {})['id']}/"
            client.finished(url, pause=0.05)
            url = f"/api/exports/{client.post(f'{url}export/', {'format': 'coco'})['id']}/"
            client.finished(url, pause=0.05)
            return client.get(f"{url}download/")

        timed("Import", bring_in)
        timed("The model's second opinion of every cell", lambda: [client.analysed(n + 2) for n in range(CELLS)])
        exported = json.loads(ZipFile(io.BytesIO(timed("Export as COCO", export))).read("annotations.json"))
        assert len(exported["annotations"]) == len(document["annotations"])
        keys = range(2, EDITED + 2)
        ready = "() => document.querySelector('[aria-label=Spread][aria-busy=false]')"
        open_pages(timed, client, [f"/cells/{key}" for key in keys], ready)
        for key in keys:
            found = timed("Read a cell by the API", client.get, f"/api/cells/{key}/karyogram/")
            operation = {"op": "classify", "targets": [found["chromosomes"][0]["id"]], "label": "Y"}
            edit = {"key": "benchmark", "revision": found["revision"], "operation": operation}
            timed("Save a change of class", client.post, f"/api/cells/{key}/edits/", edit)
    return timed.times


def runs(annotation):
    pixels = rle.decode(annotation["segmentation"]).ravel()
    return np.diff([0, *np.flatnonzero(pixels[1:] != pixels[:-1]) + 1, len(pixels)]).tolist()


def time_label_studio(folder, document, files):
    timed, environment = Stopwatch(), os.environ["KARYO_BENCH_PEER"]
    names = {each["id"]: each["name"] for each in document["categories"]}
    images, regions = {each["id"]: each for each in document["images"]}, defaultdict(list)
    brushes = label_studio.brushes(environment, map(runs, document["annotations"]))
    for each, brush in zip(document["annotations"], brushes, strict=True):
        key = each["image_id"]
        regions[key].append(label_studio.region(f"r{each['id']}", names[each["category_id"]], brush, images[key]))
    given = [(Path(each["file_name"]).name, files[each["file_name"]], regions[key]) for key, each in images.items()]
    with label_studio.label_studio(environment, folder) as client:
        project, tasks = timed("Import", label_studio.import_cells, client, given)
        keys, url = tasks[:EDITED], f"/api/projects/{project}/export"
        ready = "() => document.querySelector('.konvajs-content canvas') && document.querySelector('.lsf-tree__node')"
        open_pages(timed, client, [f"/projects/{project}/data?task={key}" for key in keys], ready)
        for key in keys:
            (found,) = timed("Read a cell by the API", client.get, f"/api/tasks/{key}/")["annotations"]
            found["result"][0]["value"]["brushlabels"] = ["Y"]
            change = {"result": found["result"]}
            timed("Save a change of class", client.request, "PATCH", f"/api/annotations/{found['id']}/", change)
        assert len(timed("Export in its own format, without images", client.get, f"{url}?exportType=JSON")) == CELLS
        assert timed("Export as COCO", client.get, f"{url}?exportType=BRUSH_TO_COCO")
    return timed.times


def test_side_by_side(cells, tmp_path_factory, monkeypatch):
    monkeypatch.setattr("tests.server.PATIENCE", 7200)
    ours = time_karyo(tmp_path_factory.mktemp("karyo"), *cells)
    theirs = time_label_studio(tmp_path_factory.mktemp("peer"), *cells)
    print("\n| Median, ms | Karyo | Label Studio | Ratio |\n|---|---|---|---|")
    for name in ours | theirs:
        own, other = (1000 * statistics.median(times.get(name, [np.nan])) for times in (ours, theirs))
        print(f"| {name} | {own:,.0f} | {other:,.0f} | {other / own:.1f} |")

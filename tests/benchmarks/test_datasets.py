"""Importing, freezing and exporting 2,151 cells labelled with boxes, and the gallery at 100,000 crops. Linux only.

    KARYO_BENCH_LABELS=taichung/train.json make bench ARGS=tests/benchmarks/test_datasets.py

Without a COCO file, synthetic cells stand in. Only the bulk worker runs, so the model makes no masks meanwhile.
"""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from inference.synthetic import Style
from tests.browser.chromium import chromium, sign_in
from tests.labelled import coco
from tests.server import Server

CELLS = 2151

# Stands in for the model's half hour: every imported box becomes a chromosome 1 whose mask is that box.
FILL_THE_GALLERY = """
import numpy as np
from django.db import transaction
from annotation.cases.models import Cell
from annotation.datasets.models import ImportedCell
from annotation.karyograms import census
from annotation.karyograms.models import Chromosome, Karyogram
from annotation.karyograms.state import Item
from inference.corrections.shapes import Shape
from inference.masks import Mask

with transaction.atomic():
    for row in ImportedCell.objects.all():
        own = {"lab_id": row.lab_id, "cell_id": row.pk}
        rows = []
        for place, label in enumerate(row.labels):
            x, y, width, height = map(int, label["box"])
            shape = Shape(Mask(x, y, np.ones((height, width), bool)), np.linspace((x, y), (x, y + height), 32))
            fields = vars(Item.of(shape, "model", place)) | {"chosen_label": "1", "suggested_label": "1"}
            rows.append(Chromosome(name=f"c{place}", **own, **fields))
        Chromosome.objects.bulk_create(rows)
        counted = census.stored_counts([Item(row.mask, row.axis, "model", "1") for row in rows])
        Cell.objects.filter(pk=row.pk).update(class_counts=counted, vouched=True)
        Karyogram.objects.create(stamp=1, facts={"acceptance": {"level": "karyotyped"}}, **own)
"""

SCROLL = """
async () => {
  const grid = document.querySelector(".tiles"), start = await new Promise(requestAnimationFrame);
  let frames = 0;
  for (; (await new Promise(requestAnimationFrame)) - start < 3000; frames++) grid.scrollTop += 25;
  return frames / 3;
}
"""
IN_VIEW = """
(least) => {
  const tiles = [...document.querySelectorAll(".tile")];
  return tiles[0]?.offsetTop >= least && tiles.every((tile) => tile.querySelector("img")?.naturalWidth);
}
"""


def source():
    """Each file's path and content."""
    if given := os.environ.get("KARYO_BENCH_LABELS"):
        labels = Path(given)
        yield labels.name, labels.read_bytes()
        for image in json.loads(labels.read_bytes())["images"]:
            yield image["file_name"], (labels.parent / image["file_name"]).read_bytes()
    else:
        cases = {f"case{n}": [(3 * n + cell) % 60 for cell in range(3)] for n in range(CELLS // 3)}
        yield from coco(cases, masks=False, style=Style(nuclei=0)).items()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("datasets"), "--no-workers") as server:
        yield server


def measured(server, name, url):
    """Let a fresh worker run the job that the row at `url` waits for."""
    start = time.monotonic()
    worker = subprocess.Popen([sys.executable, "-m", "karyo", "worker", "--queue", "bulk"], env=server.environment)
    try:
        while (row := server.admin().get(url))["busy"]:
            assert worker.poll() is None
            time.sleep(1)
        seconds = time.monotonic() - start
        memory = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{worker.pid}/status").read_text())[1]) / 1000
        cpu = sum(map(int, Path(f"/proc/{worker.pid}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")
    finally:
        worker.kill()
        worker.wait()
    assert row["error"] == ""
    print(f"\n{name}: {seconds:.0f} s ({cpu:.0f} s of CPU), {memory:.0f} MB; targets 120 s, 1000 MB", end="")
    return row


@pytest.fixture(scope="module")
def imported(server):
    client, files = server.admin(), list(source())
    url, start = f"/api/imports/{client.post('/api/imports/', {})['id']}/", time.monotonic()
    for first in range(0, len(files), 100):
        paths, contents = zip(*files[first : first + 100], strict=True)
        body = {"paths": paths, "files": [SimpleUploadedFile("file", content) for content in contents]}
        client.request("POST", f"{url}files/", encode_multipart(BOUNDARY, body), MULTIPART_CONTENT)
    print(f"\nUpload: {time.monotonic() - start:.0f} s", end="")
    client.post(f"{url}preview/", {})
    measured(server, "Preview", url)
    client.post(f"{url}start/", {})
    preview = measured(server, "Import", url)["preview"]
    print("\n" + ", ".join(f"{preview[name]:,} {name}" for name in ("cases", "cells", "chromosomes")), end="")
    return preview, client.post("/api/datasets/", {"name": "Benchmark"})["id"]


def test_freezing_and_exporting(server, imported):
    client, (preview, dataset) = server.admin(), imported
    url = f"/api/versions/{client.post(f'/api/datasets/{dataset}/freeze/', {})['id']}/"
    card = measured(server, "Freeze", url)["card"]
    assert card["whole"]["chromosomes"] == preview["chromosomes"]
    print(
        f"\nCells on each side: {[side['cells'] for side in card['sides']]}; {card['duplicate_sets']} duplicates",
        end="",
    )
    export = client.post(f"{url}export/", {"format": "coco"})
    assert measured(server, "Export as COCO", f"/api/exports/{export['id']}/")["size"]


def test_the_gallery(server, imported):
    preview, dataset = imported
    command = [sys.executable, "-m", "karyo", "manage", "shell", "--no-imports", "--command", FILL_THE_GALLERY]
    subprocess.run(command, env=server.environment, check=True)
    for part in ("summary/", "gallery/?label=1&offset=90000&limit=200", "gallery/?disputed=true"):
        start = time.monotonic()
        server.admin().get(f"/api/datasets/{dataset}/{part}")
        print(f"\n{part}: {time.monotonic() - start:.2f} s", end="")
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        sign_in(page, server.admin())
        page.goto(f"{server.url}/datasets/{dataset}/gallery")
        page.get_by_text(f"{preview['chromosomes']:,} crops").wait_for()
        page.wait_for_function(IN_VIEW, arg=0)
        start = time.monotonic()
        page.locator(".tiles").evaluate("grid => grid.scrollTop = 1e6")
        page.wait_for_function(IN_VIEW, arg=9e5)
        print(f"\nJump far into {preview['chromosomes']:,} crops: {time.monotonic() - start:.2f} s", end="")
        print(f"\nScroll: {page.evaluate(SCROLL):.0f} frames a second", end="")

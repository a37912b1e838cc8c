"""Serve from the wheel installed in the given folder, and see that it has its pages, weights and data files."""

import re
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from django.conf import settings

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from inference.synthetic import png, spread
from tests.server import Server, Worker

wheel = Path(sys.argv[1]).resolve()
settings.configure()
for name in ("bin/karyo", "karyo/static/index.html", "annotation/__init__.py", "inference/__init__.py"):
    assert (wheel / name).is_file(), f"The wheel lacks {name}"

# PYTHONPATH goes before the checkout's editable install, which lends only the dependencies.
variables = {"PYTHONPATH": str(wheel)}
with tempfile.TemporaryDirectory() as folder, chdir(folder), Server(folder, "--no-workers", **variables) as server:
    admin = server.admin()
    for address in re.findall(r'"(/static/[^"]+)"', admin.get("/").decode()):
        assert admin.get(address), address
    case = admin.post("/api/cases/", {"accession": "A"})
    with Worker(folder, "bulk", **variables):
        cell = admin.analysed(admin.upload(case["id"], "cell.png", png(spread(1)[0]))["added"][0]["id"])
    assert cell["state"] == "ready", cell["error"]
    assert admin.get(f"/api/cells/{cell['id']}/karyogram.png").startswith(b"\x89PNG")
    assert admin.get("/api/ideograms/550/")
print(f"The wheel serves its pages, and its model found {cell['count']} chromosomes.")

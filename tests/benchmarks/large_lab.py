"""A lab with any number of accepted cells, and something of every other kind."""

from tests import labelled
from tests.benchmarks.rows import COPY
from tests.browser.cells import slide
from tests.browser.seeding import accept, seeder
from tests.server import Worker, karyo, wait_for
from tests.system.lab import noise

ROUNDS = 5
"""How many of each thing there are for the writes that use one up."""

CELLS = """
Job.objects.update(state="done")
Case.objects.update(synthetic=False)
copy(Patient, COPIES, id="id + n", identifier="'MRN-' || n", name="'Patient ' || n")
copy(Case, COPIES, id="id + n", patient_id="patient_id + n", accession="'BM-' || n")
copy(Cell, COPIES, id="id + 20 * n", case_id="case_id + n", pixel_hash=DIGEST)
for model in (Karyogram, Chromosome, Edit):
    copy(model, COPIES, cell_id="cell_id + 20 * n", layout="randomblob(44)")
"""
INBOX = f"""
from django.core.files.storage import default_storage
from annotation.cases.files import original_path

for number in range({2 * ROUNDS}):
    row = InboxFile.objects.create(lab_id=1, name=f"{{number}}.png", reason="No case", readable=True)
    for path in (row.path, row.thumbnail_path):
        default_storage.save(path, default_storage.open(original_path(Cell.objects.get(pk=1))))
"""
# A third version, in which a tenth of the second has changed. The run and the export become those of the second.
VERSIONS = """
copy(Version, 1, "id = 2", id="3", number="2")
copy(Entry, 1, "version_id = 2", version_id="3", digest=f"CASE WHEN id % 10 THEN digest ELSE {DIGEST} END")
for entry in Entry.objects.filter(version=1):
    Call.objects.filter(entry=entry).update(entry=Entry.objects.get(version=2, key=entry.key))
for model in (Run, Export):
    model.objects.update(version=2)
"""


def shell(server, code):
    script = f"{COPY}with transaction.atomic():" + code.replace("\n", "\n    ")
    done = karyo(server.data_dir, "manage", "shell", "-c", script)
    assert done.returncode == 0, done.stderr


def add_cells(server, cells):
    """One case of 20 synthetic cells is accepted. The database copies it, and the copies share its files."""
    client = server.admin()
    with seeder(server) as seed:
        for cell in seed([slide(number).found() for number in range(20)]):
            accept(client, cell)
    shell(server, CELLS.replace("COPIES", str(cells // 20 - 1)) + INBOX)
    assert client.get("/api/cases/")["count"] == cells // 20
    client.post("/api/datasets/", {"name": "All"})


def add_a_run(server):
    """Import a few cells and a crop. Freeze and export the cells, and train on them. Needs a bulk worker."""
    client = server.admin()
    for files in (labelled.coco({f"T{seed}": [seed] for seed in (1, 3, 5, 7)}), {"1/crop.png": noise(0)}):
        url = f"/api/imports/{client.post('/api/imports/', {})['id']}/"
        client.send_piece(url, "set.zip", 0, labelled.zipped(files))
        client.post(f"{url}start/", {})
        client.finished(url)
    client.post("/api/datasets/", {"name": "Imported", "criteria": {"imports": [1]}})
    client.post("/api/datasets/2/freeze/", {"validation": 0, "test": 0.25, "folds": 3})
    client.finished("/api/versions/1/")
    client.post("/api/versions/1/export/", {"format": "coco"})
    client.finished("/api/exports/1/")
    client.post("/api/runs/", {"version": 1, "recipe": "two-stage-mlp"})
    with Worker(server.data_dir, "training"):
        wait_for(lambda: client.get("/api/runs/1/")["phase"] in ("finished", "failed"), "the run")
    assert client.get("/api/runs/1/")["phase"] == "finished"

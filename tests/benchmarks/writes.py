"""Every write of the API in a large lab, as its people would send them. No worker runs, so jobs are only queued."""

import numpy as np
import pyotp
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from safetensors.numpy import save

from tests.browser.cells import slide
from tests.server import PASSWORD
from tests.system.lab import edit, noise, sql


def send(client, method, url, name, content, **fields):
    body = encode_multipart(BOUNDARY, {"file": SimpleUploadedFile(name, content), **fields})
    return client.request(method, url, body, MULTIPART_CONTENT)


def made(client, url, body):
    return f"{url}{client.post(url, body)['id']}/"


def people(admin, other, n):
    """Leaves `other` signed in as someone who may check and sign."""
    account = {"username": f"checker{n}", "password": PASSWORD}
    member = made(admin, "/api/members/", account | {"name": "Checker", "role": "technologist"})
    admin.request("PATCH", member, {"can_check": True, "can_sign": True})
    other.post("/api/session/", account)
    other.request("DELETE", "/api/session/")
    other.post("/api/session/", account)
    secret = other.get("/api/me/two-factor/")["secret"]
    other.request(
        "PUT", "/api/me/two-factor/", {"password": PASSWORD, "secret": secret, "code": pyotp.TOTP(secret).now()}
    )
    other.post("/api/me/two-factor/off/", {"password": PASSWORD})
    other.post("/api/tokens/", {"name": "Script"})
    other.request("DELETE", f"/api/tokens/{other.get('/api/tokens/')[0]['id']}/")


def settings(admin, n):
    profile = made(admin, "/api/profiles/", {"name": f"Profile {n}"})
    admin.request("PATCH", profile, {"count": 30})
    admin.request("DELETE", profile)
    admin.request("PATCH", "/api/reporting/", {"footer": f"Footer {n}"})
    send(admin, "PUT", "/api/reporting/logo/", "logo.png", noise(n))
    admin.request("DELETE", "/api/reporting/logo/")
    admin.request("PUT", "/api/retention/", {"years": 20 + n})
    pattern = admin.get("/api/watched-folder/")["pattern"]
    admin.request("PATCH", "/api/watched-folder/", {"enabled": False})
    admin.post("/api/watched-folder/trial/", {"pattern": pattern, "name": "BM-7.001.tif"})


def cases(admin, database, n):
    case = made(admin, "/api/cases/", {"accession": f"N-{n}"})
    admin.request("PATCH", case, {"indication": "Pancytopenia"})
    admin.request("PATCH", f"{case}terms/", {"tags": ["new"]})
    admin.post(f"{case}counts/", {"count": 46})
    cell = f"/api/cells/{send(admin, 'POST', f'{case}cells/', 'cell.png', slide(20 + n).content)['added'][0]['id']}/"
    admin.request("PATCH", cell, {"slide": "A"})

    def fail():
        return sql(
            database, "UPDATE jobs_job SET state = 'failed' WHERE id = (SELECT max(id) FROM jobs_job) RETURNING id"
        )

    fail()
    admin.post(f"{cell}retry/")
    admin.post(f"/api/failed-jobs/{fail()[0][0]}/retry/")
    fail()
    admin.post("/api/failed-jobs/retry-all/")
    admin.request("DELETE", f"/api/failed-jobs/{fail()[0][0]}/")
    admin.post(f"{cell}move/", {"accession": "BM-1"})
    admin.request("DELETE", cell)
    admin.post(f"/api/inbox/{2 * n + 1}/file/", {"accession": f"N-{n}"})
    admin.request("DELETE", f"/api/inbox/{2 * n + 2}/")
    send(
        admin,
        "POST",
        "/api/cases/import/",
        "cases.csv",
        "\n".join(["accession", *(f"C{n}-{i}" for i in range(50))]).encode(),
    )
    admin.post("/api/cases/demo/")
    admin.request("DELETE", f"/api/cases/{10 + n}/")
    # Or it would list every other case, since the copies share their files.
    sql(database, f"UPDATE cases_cell SET file_hash = pixel_hash WHERE case_id = {20 + n}")
    erasure = f"/api/patients/{20 + n}/erasure/"
    admin.post(erasure, {"versions": [each["id"] for each in admin.get(erasure)["versions"]]})


def review(admin, other, n):
    url, cell = f"/api/cases/{30 + n}/review/", 20 * (30 + n)

    def step(client, name, **fields):
        return client.post(f"{url}{name}/", {"digest": client.get(url)["digest"], "password": PASSWORD, **fields})

    written = {"result": "46,XX[20]", "interpretation": "Written for a benchmark.", "revision": 0}
    admin.request("PATCH", url, written)
    step(admin, "override", verdict="valid", reason="Checked by eye.")
    step(other, "comment", cell=cell, text="Look again.")
    step(admin, "answer", comment=admin.get(f"/api/cases/{30 + n}/comments/")[0]["id"], text="It holds.")
    step(admin, "analyse")
    step(other, "return", reason="Once more.")
    step(admin, "analyse")
    step(other, "preliminary")
    step(other, "check")
    step(other, "sign", reason="For a benchmark.")
    step(other, "addendum", text="Nothing further.")
    step(other, "reopen", reason="To amend it.")
    other.request("PUT", "/api/me/password/", {"current_password": PASSWORD, "password": PASSWORD[::-1]})


def data(admin, n):
    edit(admin, 20 * (40 + n), 1)
    tiles = admin.get("/api/datasets/1/gallery/?label=1")["results"][:20]
    admin.post("/api/datasets/relabel/", {"tiles": {each["id"]: "1" for each in tiles}, "label": None})
    dataset = made(admin, "/api/datasets/", {"name": f"Set {n}"})
    admin.request("PATCH", dataset, {"description": "For a benchmark."})
    admin.post(f"{dataset}duplicates/")
    admin.post(f"{dataset}freeze/", {})
    admin.request("DELETE", dataset)
    admin.post("/api/versions/3/export/", {"format": "coco"})
    for stage in ("preview", "start"):
        source = made(admin, "/api/imports/", {})
        admin.send_piece(source, "1/crop.png", 0, noise(n))
        admin.post(f"{source}{stage}/", {})
        admin.request("DELETE", source)


def models(admin, n):
    backbone = send(admin, "POST", "/api/backbones/", "model.safetensors", save({"weight": np.full(10**7, n, "f4")}))
    admin.request("DELETE", f"/api/backbones/{backbone['id']}/")
    admin.post("/api/runs/estimate/", {"version": 2})
    run = made(admin, "/api/runs/", {"version": 2})
    admin.post(f"{run}cancel/")
    admin.post(f"{run}resume/")
    admin.request("DELETE", run)
    trained, live = admin.get("/api/runs/1/")["model"]["id"], admin.get("/api/models/live/")["model"]["id"]
    admin.post(f"/api/models/{trained}/comparisons/", {"version": 2})
    admin.post(f"/api/models/{trained}/promote/", {"confirmed": True})
    admin.post(f"/api/models/{trained}/rollback/")
    admin.post("/api/models/join/", {"name": f"Both {n}", "models": [live, trained]})
    packed = admin.get(f"/api/models/{live}/export/")
    model = f"/api/models/{send(admin, 'POST', '/api/models/import/', 'model', packed[:1000], more=True)['id']}/"
    send(admin, "POST", f"{model}pieces/", "model", packed[1000:], offset=1000)
    admin.request("DELETE", model)


def write_everything(admin, other, database, n):
    people(admin, other, n)
    settings(admin, n)
    review(admin, other, n)
    data(admin, n)
    models(admin, n)
    cases(admin, database, n)

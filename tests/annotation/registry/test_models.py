import io
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.jobs import worker
from annotation.registry import admission, services
from annotation.registry.live import live_model
from tests.annotation.registry.models import packed
from tests.labelled import zipped


@pytest.fixture
def client(client_for, admin, monkeypatch):
    monkeypatch.setattr(worker, "BEAT_SECONDS", 3600)
    return client_for(admin)


@pytest.fixture
def add(client, run_jobs):
    """Import a file, in two pieces."""

    def send(url, content, **form):
        response = client.post(url, {"file": SimpleUploadedFile("a.karyo", content), **form}, format="multipart")
        assert response.status_code < 300, response.data
        return response.data

    def add(content):
        url = f"/api/models/{send('/api/models/import/', content[:5], more=True)['id']}/"
        send(f"{url}pieces/", content[5:], offset=5)
        run_jobs()
        return client.get(url).data

    return add


@pytest.fixture
def untried(monkeypatch):
    monkeypatch.setattr(admission, "try_out", services.facts)


def unzipped(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_an_imported_model_goes_live_and_exports_as_it_came(client, add, api, lab, other_lab, tmp_path):
    model = add(content := packed(tmp_path, 1))
    assert (model["name"], model["usable"], model["lineage"], model["images"]) == ("Model 1", True, {"seed": 1}, 1)
    url = f"/api/models/{model['id']}"
    assert client.post(f"{url}/promote/").data["code"] == "unconfirmed"
    assert client.post(f"{url}/promote/", {"confirmed": True}).status_code == 204
    assert live_model(lab.pk).analyzer.model.digest == model["digest"]
    assert services.live(other_lab.pk).origin == "bundled"
    files = unzipped(b"".join(client.get(f"{url}/export/").streaming_content))
    assert files == unzipped(content)
    assert {name.rpartition(".")[2] for name in files} == {"json", "txt", "safetensors"}
    assert api.get(f"{url}/export/").status_code == 403
    client.post(f"{url}/rollback/")
    assert live_model(lab.pk).record.origin == "bundled"


def test_models_join_into_an_ensemble_that_has_seen_what_each_has(client, add, run_jobs, untried, tmp_path):
    parts = [add(packed(tmp_path, seed)) for seed in (1, 2)]
    key = client.post("/api/models/join/", {"name": "Both", "models": [each["id"] for each in parts]}).data["id"]
    assert client.post(f"/api/models/{key}/promote/", {"confirmed": True}).status_code == 400
    run_jobs()
    joined = client.get(f"/api/models/{key}/").data
    assert [each["kind"] for each in joined["networks"]] == ["segmenter", "strips", "strips"]
    assert (joined["images"], joined["lineage"]) == (2, {"joined": [each["digest"] for each in parts]})
    assert "as “Model 1”" in add(packed(tmp_path, 1))["error"]
    assert client.delete(f"/api/models/{parts[0]['id']}/").status_code == 204
    assert client.get(f"/api/models/{key}/export/").status_code == 200


def test_a_damaged_file_is_refused_and_leaves_nothing(add, settings, tmp_path):
    files = unzipped(content := packed(tmp_path, 1))
    for wrong, told in [
        (b"no model at all", "not a Karyo model"),
        (content[: len(content) // 2], "only part of one"),
        (zipped(files | {"weights.pkl": b"."}), "not a Karyo model"),
        (zipped(files | {"segmenter.safetensors": b"."}), "damaged"),
        (zipped(files | {"model.json": files["model.json"].replace(b'"format": 1', b'"format": 9')}), "Upgrade"),
        (packed(tmp_path, 1, change=float("nan")), "fails on a test cell"),
    ]:
        model = add(wrong)
        assert told in model["error"]
        assert str(tmp_path.parent) not in model["error"]
        assert not model["usable"]
    assert not [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


def test_backbone_weights_must_be_safetensors(client):
    file = SimpleUploadedFile("resnet50.pth", zipped({"archive/data.pkl": b"."}))
    assert "model.safetensors" in client.post("/api/backbones/", {"file": file}, format="multipart").data["detail"]
    assert client.get("/api/backbones/").data["count"] == 0

import csv
import io

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image
from safetensors.numpy import save

from annotation.cases.models import Case
from annotation.jobs import services as jobs
from annotation.jobs import worker
from annotation.jobs.models import Job
from annotation.labs.models import AuditEvent
from annotation.training.models import Run
from inference.errors import InputError
from tests.pdfs import text_of


class KilledError(BaseException):
    """Passes every handler, as the death of a process does."""


def stored(settings):
    return sorted(path.name for path in settings.MEDIA_ROOT.glob("labs/*/runs/**/*") if path.is_file())


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_a_run_gives_a_model_with_its_lineage_and_figures(
    trainer, networks, settings, tmp_path, django_capture_on_commit_callbacks
):
    networks.mistakes = {"21": "22"}
    version, name = trainer.version(), "=1+1 #strong[x]"
    with django_capture_on_commit_callbacks(execute=True):
        run = trainer.finished(trainer.train(version, name=name, options={"seed": 7, "members": 2}))
    assert networks.starts == [("test", "Classifier 1", 0), ("test", "Classifier 2", 0)]
    assert (run["accuracy"], run["share"], run["leaks"]) == (44 / 46, 1, [])
    assert run["confusion"]["counts"][20][21] == 2
    curve = trainer.get(f"runs/{run['id']}/curve", step=run["steps"][0]["id"])
    assert [(point["share"], point["figures"]["loss"]) for point in curve[::3]] == [(0.25, 1), (1, 0.25)]

    model = trainer.get(f"models/{run['model']['id']}")
    assert (model["name"], model["live"], len(model["networks"])) == (name, False, 3)
    assert model["lineage"]["dataset"] == trainer.get(f"versions/{version}")["digest"]
    assert (model["lineage"]["recipe"], model["lineage"]["seed"]) == ("default", 7)
    assert stored(settings) == ["predictions.csv"]
    assert not list(tmp_path.glob("training/*"))

    calls = trainer.get(f"runs/{run['id']}/calls", true="21", predicted="22")["results"]
    assert len(calls) == 2
    assert 15 < max(Image.open(io.BytesIO(trainer.api.get(calls[0]["picture_url"]).content)).size) < 60
    figures = rows_of(trainer.download(f"runs/{run['id']}/figures.csv")[1])
    values = {(row["table"], row["row"], row["column"]): row["value"] for row in figures}
    assert float(values["Overall", "Accuracy", "Value"]) == 44 / 46
    assert (values["Confusion", "21", "22"], values["Run", "Name", ""]) == ("2", f"'{name}")
    predictions = trainer.download(f"runs/{run['id']}/predictions.csv")[1]
    assert len(rows_of(predictions)) == 46
    assert b"T-" not in predictions
    text = text_of(trainer.download(f"runs/{run['id']}/evaluation.pdf")[1])
    assert name in text
    assert "Accuracy 95.65%" in text
    assert "Leaky" not in text

    case = Case.objects.get(cells=calls[0]["cell"])
    trainer.api.patch(f"/api/cases/{case.pk}/terms/", {"barred": True})
    assert trainer.get(f"runs/{run['id']}/calls", true="21", predicted="22")["count"] == 0
    assert trainer.api.get(calls[0]["picture_url"]).status_code == 404


def test_members_and_folds_are_separate_jobs_and_a_leaky_split_is_labelled(trainer, networks):
    form = {"version": trainer.version(grouping="chromosome", folds=2), "held_out": "folds"}
    form["options"] = {"members": 2, "minutes": 3}
    estimate = trainer.post("runs/estimate", form)
    assert estimate["networks"] == 6
    assert 6 * 180 < estimate["seconds"] < 7 * 180
    key = trainer.train(**form)
    assert Job.objects.filter(queue="training", state="queued").count() == 6
    run = trainer.finished(key)
    assert [holdout for holdout, _, _ in networks.starts] == ["test", "test", 1, 1, 2, 2]
    assert list(run["metrics"]["folds"]) == ["1", "2"]
    assert run["leaks"] == estimate["cautions"] == ["Leaky. Patients on more than one side or fold: 4."]
    for file, read in (("evaluation.pdf", text_of), ("figures.csv", bytes.decode)):
        name, content = trainer.download(f"runs/{key}/{file}")
        assert "leaky" in name
        assert run["leaks"][0] in read(content)
    (comparison,) = trainer.get(f"models/{run['model']['id']}/comparisons")
    assert "never seen" in comparison["error"]


def test_a_killed_worker_is_resumed_from_the_stored_checkpoint(trainer, networks):
    def die(step):
        if step == 3:
            raise KilledError

    key, networks.after_report = trainer.train(trainer.version()), die
    with pytest.raises(KilledError):
        worker.run_next("training")
    assert trainer.get(f"runs/{key}")["steps"][0]["share"] == 0.75
    jobs.recover(Job.objects.all())
    networks.after_report = lambda step: None
    run = trainer.finished(key)
    assert [first for _, _, first in networks.starts] == [0, 2]
    assert len(trainer.get(f"runs/{key}/curve", step=run["steps"][0]["id"])) == 4


def test_a_cancelled_run_stops_and_can_be_resumed_or_deleted(
    trainer, networks, settings, django_capture_on_commit_callbacks
):
    key = trainer.train(trainer.version(), options={"members": 2})
    networks.after_report = lambda step: step == 2 and trainer.post(f"runs/{key}/cancel")
    trainer.run_jobs("training")
    run = trainer.get(f"runs/{key}")
    assert (run["phase"], run["model"], run["steps"][0]["share"], len(networks.starts)) == ("cancelled", None, 0.5, 1)
    assert trainer.api.get(f"/api/runs/{key}/evaluation.pdf").status_code == 409

    networks.after_report = lambda step: None
    trainer.post(f"runs/{key}/resume")
    trainer.post(f"runs/{key}/resume")
    model = trainer.finished(key)["model"]
    assert [first for _, _, first in networks.starts] == [0, 2, 0]
    assert trainer.refused(f"runs/{key}/cancel", status=409) == "This run has finished."
    with django_capture_on_commit_callbacks(execute=True):
        assert trainer.api.delete(f"/api/runs/{key}/").status_code == 204
    assert stored(settings) == []
    assert trainer.get(f"models/{model['id']}")["usable"]
    actions = AuditEvent.objects.filter(target_type="run").order_by("pk").values_list("action", flat=True)
    assert list(actions) == ["run.start", "run.cancel", "run.resume", "run.resume", "run.delete"]


@pytest.mark.parametrize(("error", "told"), [(InputError("No download."), "No download."), (MemoryError(), "memory")])
def test_a_failed_member_halts_the_others_until_the_run_is_resumed(trainer, networks, error, told):
    def fail(step):
        raise error

    weights = save({"weight": np.ones(2)})
    backbone = trainer.post("backbones", {"file": SimpleUploadedFile("w", weights)}, format="multipart")["id"]
    key = trainer.train(trainer.version(), options={"members": 2, "from_imagenet": True}, backbone_file=backbone)
    networks.after_report = fail
    trainer.run_jobs("training")
    run = trainer.get(f"runs/{key}")
    assert (run["phase"], networks.backbones) == ("failed", [weights])
    assert told in run["error"]
    assert trainer.api.delete(f"/api/backbones/{backbone}/").status_code == 409
    networks.after_report = lambda step: None
    trainer.post(f"runs/{key}/resume")
    trainer.finished(key)
    assert trainer.api.delete(f"/api/backbones/{backbone}/").status_code == 204


def test_a_case_that_is_barred_during_a_run_enters_no_model(trainer, networks):
    key = trainer.train(trainer.version())
    worker.run_next("training")
    trainer.api.patch(f"/api/cases/{Case.objects.first().pk}/terms/", {"barred": True})
    trainer.run_jobs("training")
    run = trainer.get(f"runs/{key}")
    assert (run["phase"], run["model"]) == ("failed", None)
    assert run["error"] == trainer.refused(f"runs/{key}/resume", status=409)


def test_a_run_that_cannot_succeed_says_what_to_do(trainer, networks, api, client_for, outsider):
    few = trainer.version({"F-1": [2], "F-2": [4]})
    female = trainer.version({"F-3": [6]})
    version = trainer.version(folds=20)
    for form, told in [
        ({"version": few}, "at least 2 cases"),
        ({"version": female}, "no chromosome Y"),
        ({"held_out": "validation"}, "validation side is empty"),
        ({"recipe": "best"}, "no recipe 'best'"),
        ({"recipe": "CDA(3)+XY(1)"}, "no part of an ensemble"),
        ({"recipe": "CDA(30)", "held_out": "folds"}, "at most 500"),
        ({"options": {"minutes": 0}}, "minutes"),
        ({"options": {"minuts": 1}}, "no such field"),
    ]:
        assert told in trainer.refused("runs", {"version": version} | form)
    assert api.post("/api/runs/", {"version": version}).status_code == 403
    assert client_for(outsider).post("/api/runs/", {"version": version}).status_code == 404
    assert not Run.objects.exists()

    key = trainer.train(version, held_out="folds")
    trainer.run_jobs("training")
    assert "is empty" in trainer.get(f"runs/{key}")["error"]
    assert networks.starts == []


def test_the_list_of_runs_takes_no_more_queries_as_it_grows(trainer):
    version, counts = trainer.version(), []
    for _ in range(2):
        trainer.train(version)
        with CaptureQueriesContext(connection) as queries:
            assert trainer.get("runs")["results"][0]["phase"] == "waiting"
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_transforms_are_shown_on_the_labs_chromosomes(trainer):
    url = f"versions/{trainer.version({'F-1': [2]}, test=0)}/transforms"
    first, again, other = (trainer.get(url, chromosome="2", seed=seed) for seed in (1, 1, 2))
    assert first == again != other
    assert len({each["picture"] for each in first}) >= 6
    assert "No chromosome Y" in trainer.api.get(f"/api/{url}/", {"chromosome": "Y"}).data["detail"]

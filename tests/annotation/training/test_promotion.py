from annotation.cases.models import Case, Cell
from annotation.datasets.models import Version
from annotation.labs.models import AuditEvent
from annotation.training import comparing, examples
from annotation.training.comparisons import NOT_COMPARED


def live(trainer):
    return trainer.get("models/live")["model"]["id"]


def test_a_sound_candidate_goes_live_at_once_and_is_rolled_back_once(trainer, networks, api):
    bundled, version = live(trainer), trainer.version()
    model = trainer.finished(trainer.train(version))["model"]["id"]
    (comparison,) = trainer.get(f"models/{model}/comparisons")
    assert comparison["patients"] == 1
    assert [(line["count"], line["candidate"], line["worse"]) for line in comparison["lines"]] == [
        (46, "100.00%", False),
        (24, "100.00%", False),
        (24, "100.00%", False),
    ]
    assert api.post(f"/api/models/{model}/promote/").status_code == 403
    trainer.post(f"models/{model}/promote")
    assert live(trainer) == model
    assert trainer.api.delete(f"/api/models/{model}/").status_code == 409

    # The folds hold the patients that the live model has learnt from.
    run = trainer.finished(trainer.train(version, held_out="folds", options={"seed": 1}))
    assert run["base"]["id"] == model
    assert run["leaks"][0].endswith("had learnt from: 3.")

    trainer.post(f"models/{model}/rollback")
    trainer.refused(f"models/{model}/rollback", status=409)
    assert live(trainer) == bundled
    assert trainer.refused(f"models/{run['model']['id']}/promote", status=409) == NOT_COMPARED
    events = AuditEvent.objects.filter(action__in=["model.promote", "model.rollback"])
    assert [(event.actor.role, event.target_id) for event in events] == [("admin", str(model))] * 2


def test_a_less_accurate_candidate_is_asked_for_again(trainer, networks):
    networks.mistakes = {"21": "22"}
    model = trainer.finished(trainer.train(trainer.version()))["model"]["id"]
    told = trainer.refused(f"models/{model}/promote", status=409)
    assert told.startswith("Accuracy: 95.65%, which is worse than the live model's 100.00%.")
    assert live(trainer) != model
    trainer.post(f"models/{model}/promote", {"confirmed": True})
    assert live(trainer) == model
    assert AuditEvent.objects.get(action="model.promote").details["concerns"] == told.splitlines()


def test_a_candidate_that_is_as_accurate_but_hides_trisomies_is_asked_for_again(trainer, networks, monkeypatch):
    def hesitant(model, *arguments):
        """Its calls are right, but it hardly tells 21 from 22."""
        found = predict(model, *arguments)
        if model.name != "bundled":
            for row in found["rows"]:
                if row["true"] in ("21", "22"):
                    row["probabilities"][20:22] = 0.45, 0.55
        return found

    predict = comparing.predict
    monkeypatch.setattr(comparing, "predict", hesitant)
    model = trainer.finished(trainer.train(trainer.version()))["model"]["id"]
    assert trainer.refused(f"models/{model}/promote", status=409).startswith("Constructed trisomies found: 95.83%")


def test_a_patient_counts_as_seen_through_any_image_of_the_lab(trainer, make_cell):
    version = Version.objects.get(pk=trainer.version({"A": [1, 2], "B": [3], "C": [4]}))
    keys = {name: {f"cell:{cell.pk}" for cell in Cell.objects.filter(case__accession=name)} for name in "ABC"}
    first = Cell.objects.filter(case__accession="A").first()
    later = make_cell(case=Case.objects.get(accession="B"))
    assert examples.seen(version, set()) == set()
    assert examples.seen(version, {first.file_hash}) == keys["A"]
    assert examples.seen(version, {later.file_hash}) == keys["B"]
    Case.objects.filter(accession="C").update(patient=first.case.patient)
    assert examples.seen(version, {first.file_hash}) == keys["A"] | keys["C"]

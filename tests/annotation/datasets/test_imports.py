import io
from collections import Counter

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from annotation.cases.files import original_path
from annotation.cases.models import Case, Cell, Patient
from annotation.datasets.imports import storing
from annotation.datasets.models import Crop, Import
from annotation.jobs import services as jobs
from annotation.jobs import worker
from annotation.jobs.models import Job, Queue
from annotation.karyograms import store
from inference import karyogram, synthetic
from inference.formats import archives
from tests.labelled import coco, spread, zipped

USUAL = synthetic.Style(nuclei=0)


def state(cell):
    return store.read(store.cells().get(pk=cell.pk)).state


def crop(seed):
    return synthetic.png(np.random.default_rng(seed).random((30, 20)))


def stored_files(settings):
    return [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file() and "imports" not in path.parts]


def test_a_zip_becomes_cases_with_accepted_cells_that_keep_masks_and_polarity(curator, opinions, run_jobs, settings):
    key = curator.stage({"set.ZIP": zipped(coco({"A": [0, 1], "B": [2]}) | {"Thumbs.db": b"x"})})
    preview = curator.preview(key)["preview"]
    assert [preview[name] for name in ("format", "cells", "cases", "chromosomes")] == ["coco", 3, 2, 138]
    assert not Case.objects.exists()

    assert curator.start(key, tag=" Old  Scanner", stain="g")["cells"]["waiting"] == 3
    assert Counter(Cell.objects.values_list("case__accession", flat=True)) == {"A": 2, "B": 1}
    assert curator.summary(tags=["old scanner"], stains=["g"])["chromosomes"] == 138
    assert not list(settings.MEDIA_ROOT.glob("labs/*/imports/*"))

    run_jobs()
    assert curator.get(f"imports/{key}")["cells"]["accepted"] == 3
    found = {item.mask: item for item in state(Cell.objects.earliest("pk")).chromosomes.values()}
    for truth in spread(0)[1]:
        item = found[truth.mask.to_bytes()]
        assert (item.chosen_label, item.origin) == (truth.label, "drawn")
        assert np.hypot(*(item.axis_from_p[0] - truth.axis[0])) < np.hypot(*(item.axis_from_p[0] - truth.axis[-1]))


def test_boxes_get_masks_from_the_model_and_are_recorded_as_such(curator, run_jobs):
    curator.add(coco({"A": [0]}, masks=False, style=USUAL))
    assert curator.freeze()["card"]["boxes_only"] == 46
    run_jobs()
    items = sorted(state(Cell.objects.get()).chromosomes.values(), key=lambda item: item.place)
    truth = spread(0, USUAL)[1]
    assert [item.chosen_label for item in items] == [each.label for each in truth]
    assert np.median([item.shape.mask.iou(each.mask) for item, each in zip(items, truth, strict=True)]) > 0.7
    card = curator.freeze()["card"]
    assert (card["masks_by_model"], card["masks_by_people"], card["boxes_only"]) == (46, 0, 0)


def test_pairs_become_labelled_cells_and_a_wrong_sheet_goes_to_a_person(curator, run_jobs, settings):
    def sheet(seed):
        grey, chromosomes = spread(seed, USUAL)
        file = io.BytesIO()
        karyogram.draw(grey, karyogram.arrange(chromosomes), reviewed=True).save(file, "PNG")
        return file.getvalue()

    files = {f"K7.00{seed}.A.png": synthetic.png(spread(seed, USUAL)[0]) for seed in (0, 1, 2)}
    sheets = {"K7.000.K.png": sheet(0), "K7.001.K.png": crop(1), "K7.003.A.png": crop(3), "K7.003.K.png": b"x"}
    key = curator.stage(files | sheets, kind="pairs")
    assert [each["file"] for each in curator.preview(key)["preview"]["left_out"]] == ["K7.002.A.png", "K7.003.K.png"]
    assert "K7" not in str(curator.start(key))
    assert curator.summary(review="any")["cells"] == 0
    run_jobs()
    good, bad = Case.objects.get(accession="K7").cells.order_by("number")
    assert Counter(item.label for item in state(good).chromosomes.values()) == Counter(
        each.label for each in spread(0, USUAL)[1]
    )
    failure = curator.get(f"imports/{key}")["cells"]["attention"][0]
    assert (failure["title"], "cannot be paired" in failure["reason"]) == ("K7.001.A.png", True)
    assert not bad.reviewed
    assert len(list(settings.MEDIA_ROOT.rglob("sheet-*"))) == 1


@pytest.mark.parametrize("how", ["score", "unchecked"])
def test_predictions_never_come_in_as_accepted(curator, opinions, run_jobs, how):
    scored = coco({"A": [0]}, change=lambda document: document["annotations"][0].update(score=0.9))
    done = curator.add(scored) if how == "score" else curator.add(coco({"A": [0]}), checked=False)
    assert "unreviewed" in done["preview"]["notes"][0]
    assert curator.summary()["cells"] == 0
    run_jobs()
    assert (curator.summary()["cells"], curator.summary(review="unreviewed")["cells"]) == (0, 1)
    assert "model-labelled" in curator.freeze()["card"]["warnings"][0]


def test_a_script_may_skip_the_preview_and_sees_the_pictures_at_once(curator):
    curator.start(curator.stage(coco({"A": [0]})))
    cell = Cell.objects.get()
    for name, size in (("thumbnail.webp", 400), ("display.png", max(cell.width, cell.height))):
        assert max(Image.open(io.BytesIO(curator.api.get(f"/api/cells/{cell.pk}/{name}").getvalue())).size) == size


def test_numbers_from_zero_and_unknown_labels_are_asked_about(curator):
    key = curator.stage({"0/a_1.png": crop(1), "23/a_2.png": crop(2), "nucleus/b_1.png": crop(3)})
    curator.post(f"imports/{key}/start")
    assert "numbered from 0" in curator.get(f"imports/{key}")["error"]
    assert "numbered from 0" in curator.preview(key)["preview"]["questions"][0]
    assert curator.api.post(f"/api/imports/{key}/start/", {}).status_code == 409
    labels = curator.preview(key, first_number=0)["preview"]["labels"]
    assert [(each["given"], each["read_as"]) for each in labels] == [("nucleus", None), ("0", "1"), ("23", "Y")]
    curator.preview(key, first_number=0, classes={"nucleus": "skip"}, case_rule="before_first")
    curator.start(key)
    assert sorted(Crop.objects.values_list("label", "group__case__accession")) == [("1", "a"), ("Y", "a")]


@pytest.mark.parametrize("same", [True, False])
def test_a_known_accession_is_asked_about_and_its_case_is_left_alone(curator, make_case, same):
    case = make_case(accession="a")
    key = curator.stage(coco({"A": [0]}))
    assert "accession number" in curator.preview(key)["preview"]["questions"][0]
    curator.preview(key, same_patients=same)
    curator.start(key)
    added = Cell.objects.get().case
    assert (added.accession, added.patient == case.patient) == ("A (2)", same)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (lambda: {"a.zip": zipped({"../evil.json": "{}"})}, "outside its folder"),
        (lambda: {"a.zip": b"PK nothing"}, "a.zip is truncated"),
        (lambda: {"a.xml": b'<!DOCTYPE a [<!ENTITY b "c">]><annotation>&b;</annotation>'}, "a.xml: XML that declares"),
        (lambda: {"labels.json": coco({"A": [0]})["labels.json"]}, "A_0.png: The image is missing"),
        (lambda: coco({"A": [0]}, change=lambda d: d["annotations"][3].update(category_id=99)), "annotation 4"),
        (lambda: coco({"A": [0]}, change=lambda d: d["annotations"][3].update(keypoints="x")), "A_0.png"),
        (lambda: {"notes.txt": b"hello"}, "No labels as"),
    ],
)
def test_a_bad_source_is_reported_with_file_and_cause(curator, files, words):
    row = curator.preview(curator.stage(files()))
    assert words in row["error"]
    assert row["preview"] is None


def test_an_archive_past_the_limit_is_refused(curator, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1000)
    assert "unpacks to more than" in curator.preview(curator.stage({"a.zip": zipped({"a": bytes(2000)})}))["error"]


def test_a_failure_at_the_last_step_leaves_nothing_and_can_be_tried_again(curator, monkeypatch, settings):
    def with_a_crop(document):
        document["images"].append({"id": 9, "file_name": "c.png", "crop": True, "case": "A"})
        document["annotations"].append({"image_id": 9, "category_id": 0, "bbox": [0, 0, 20, 30]})

    key = curator.stage(coco({"A": [0], "B": [1]}, change=with_a_crop) | {"c.png": crop(1)})
    curator.preview(key)
    with monkeypatch.context() as patch:
        patch.setattr(storing.audit, "record", lambda *_, **__: 1 / 0)
        assert curator.start(key)["error"]
    assert [model.objects.count() for model in (Patient, Case, Cell, Crop)] == [0, 0, 0, 0]
    assert stored_files(settings) == []
    assert curator.start(key)["finished_at"]
    assert [model.objects.count() for model in (Patient, Case, Cell, Crop)] == [2, 2, 2, 1]


def test_a_job_that_runs_again_adds_nothing_twice(curator, opinions, run_jobs):
    curator.add(coco({"A": [0]}))
    run_jobs()
    before = state(Cell.objects.get())
    Job.objects.update(state="running")
    jobs.release(Job.objects.all())
    run_jobs()
    assert state(Cell.objects.get()) == before
    assert not Job.objects.exclude(state="done").exists()


def test_a_repeated_image_is_kept_once_unless_its_labels_differ(curator):
    def relabelled(document):
        document["annotations"][0]["category_id"] = 5

    assert curator.add(coco({"A": [0, 0]}))["preview"]["repeats"] == 1
    key = curator.stage(coco({"B": [0, 0]}, change=relabelled))
    curator.preview(key)
    assert "with other labels" in curator.start(key)["error"]
    assert Cell.objects.count() == 1
    assert curator.api.get(f"/api/cells/{Cell.objects.get().pk}/display.png").status_code == 200


def test_the_preview_counts_files_that_the_lab_has_whatever_their_folder(curator, make_cell):
    uploaded = original_path(make_cell(name="Monday/slide 2/1.png"))
    curator.add({"7/2.png": crop(2), "7/3.png": crop(3)})
    again = {"8/1.png": default_storage.open(uploaded).read(), "8/2.png": crop(2), "8/3.png": crop(4)}
    notes = curator.preview(curator.stage(again))["preview"]["notes"]
    assert notes[-1].startswith("Image files that your lab already has: 2.")


def test_work_done_before_the_models_job_stays(curator, opinions):
    curator.add(coco({"A": [0]}))
    cell = Cell.objects.get()
    curator.edit(cell.pk, "polygon", id="mine", points=[[1, 1], [12, 1], [12, 12], [1, 12]])
    assert cell.job.pk == Job.objects.get(name="adopt_labels", queue=Queue.INTERACTIVE).pk
    worker.run_next(Queue.INTERACTIVE)
    assert "mine" in state(cell).chromosomes
    assert (len(state(cell).chromosomes), state(cell).accepted) == (47, None)


def test_a_file_arrives_in_pieces_and_no_path_leaves_the_upload(curator):
    key, content = curator.post("imports")["id"], zipped(coco({"A": [0]}))

    def send(path, offset, piece):
        body = {"files": [SimpleUploadedFile("f", piece)], "paths": [path], "offsets": [offset]}
        return curator.api.post(f"/api/imports/{key}/files/", body, format="multipart").status_code

    assert [send(path, 0, b"x") for path in ("../a", "/a", "C:\\a", "b\\..\\..\\a")] == [400] * 4
    assert [send("a.zip", at, content[at : at + size]) for at, size in [(0, 99), (200, 9), (99, 9), (99, 10**7)]] == [
        *(204, 400, 204, 204)
    ]
    row = curator.preview(key)
    assert (row["received"], row["preview"]["cells"]) == (len(content), 1)


def test_only_an_admin_takes_back_an_import_and_not_from_a_version(curator, client_for, admin, run_jobs, settings):
    kept = curator.add({"1/a.png": crop(1)})["id"]
    curator.freeze()
    url = f"/api/imports/{curator.add(coco({'A': [0]}))['id']}/"
    assert curator.api.delete(url).status_code == 403
    assert client_for(admin).delete(f"/api/imports/{kept}/").status_code == 409
    assert client_for(admin).delete(url).status_code == 204
    run_jobs(Queue.BULK)
    assert (Case.objects.count(), Patient.objects.count(), Import.objects.get().pk) == (0, 0, kept)


def test_metaphases_and_karyograms_in_two_folders_pair_by_name(curator):
    spreads = zipped({"2019/p1_1.png": crop(1), "2019/p1_2.png": crop(2), "2019/p2_1.png": crop(3)})
    sheets = {f"karyograms/sheets/{name}.PNG": crop(9) for name in ("p1_1", "p1_2", "p2_1")}
    row = curator.preview(curator.stage({"metaphases/a.zip": spreads} | sheets, kind="pairs"), case_rule="before_last")
    assert [row["preview"][name] for name in ("cells", "cases", "left_out_count")] == [3, 2, 0]


def test_an_import_that_is_discarded_while_it_runs_leaves_nothing(curator, monkeypatch, settings):
    key = curator.stage(coco({"A": [0]}))
    curator.preview(key)

    def discarding(*arguments):
        assert curator.api.delete(f"/api/imports/{key}/").status_code == 204
        return {}

    monkeypatch.setattr(storing, "_store_crops", discarding)
    curator.post(f"imports/{key}/start")
    assert (Cell.objects.count(), Import.objects.count(), Job.objects.exclude(state="done").count()) == (0, 0, 0)
    assert not [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]

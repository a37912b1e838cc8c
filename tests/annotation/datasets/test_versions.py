import io
import json
from collections import Counter
from datetime import timedelta

import numpy as np
import pytest
import yaml
from django.utils import timezone
from PIL import Image, PngImagePlugin
from pycocotools.coco import COCO

from annotation.cases.models import Case, Cell, Patient
from annotation.datasets import versions
from annotation.datasets.labels import mask_of
from annotation.datasets.models import Crop, Entry, Export, ImportedCell, Snapshot, Version
from inference import synthetic
from tests.labelled import coco, spread, zipped

SIX = {name: [seed] for seed, name in enumerate("ABCDEF")}
THIRDS = {"validation": 0.33, "test": 0.33}


def sides(version):
    entries = Entry.objects.filter(version=version["id"])
    return dict(entries.values_list("snapshot__cell__case__accession", "side"))


def test_later_edits_never_change_a_version_and_show_in_a_comparison(curator, opinions, run_jobs):
    curator.add(coco({"A": [0], "B": [1]}))
    run_jobs()
    first = curator.freeze()
    before = curator.export(first, "coco")
    assert curator.freeze()["digest"] == first["digest"]
    assert Snapshot.objects.count() == 2

    tile = curator.get(f"{curator.dataset}/gallery", label="21")["results"][0]
    curator.post("datasets/relabel", {"tiles": {tile["id"]: "21"}, "label": "22"})
    curator.add(coco({"C": [2]}))
    later = curator.freeze()
    assert later["digest"] != first["digest"]
    assert later["card"]["whole"]["abnormal_cells"] == 1
    assert curator.export(first, "coco") == before
    found = curator.get(f"versions/{later['id']}/compare", earlier=first["id"])
    assert [found[kind] for kind in ("added", "removed", "changed", "same")] == [1, 0, 1, 1]
    assert {(each["title"], each["reason"]) for each in found["images"]} == {
        ("C · cell 1", "added"),
        ("A · cell 1", "changed"),
    }
    assert curator.api.delete(f"/api/{curator.dataset}/").status_code == 409


def test_a_test_patient_stays_there_and_a_straddling_group_is_listed(curator):
    curator.add(coco(SIX))
    version = curator.freeze(**THIRDS)
    first = sides(version)
    assert [(side["cells"], side["male_cells"]) for side in version["card"]["sides"]] == [(2, 1)] * 3
    assert version["card"]["leaks"] == []
    tested = sorted(case for case, side in first.items() if side == "test")

    curator.add(coco({tested[0]: [6]}), same_patients=True)
    second = sides(curator.freeze(seed=5, **THIRDS))
    assert sorted(case for case, side in second.items() if side == "test") == sorted([*tested, f"{tested[0]} (2)"])

    trained = next(case for case, side in first.items() if side == "train")
    Case.objects.filter(accession=trained).update(patient=Case.objects.get(accession=tested[1]).patient)
    third = curator.freeze(**THIRDS)
    assert {case["accession"] for case in third["left_out"][0]["cases"]} == {trained, tested[1]}
    assert not {trained, tested[1]} & sides(third).keys()


def test_a_split_of_single_chromosomes_is_leaky_wherever_it_goes(curator):
    curator.add(coco({"A": [0], "B": [1]}))
    version = curator.freeze(grouping="chromosome", validation=0, test=0.25)
    assert [side["chromosomes"] for side in version["card"]["sides"]] == [69, 0, 23]
    assert version["card"]["leaks"][0].startswith("Leaky")
    files = curator.export(version, "coco")
    document = json.loads(files["annotations.json"])
    assert Counter(each["split"] for each in document["annotations"]) == {"train": 69, "test": 23}
    assert document["info"]["leaks"]
    assert b"Leaky" in files["README.md"]
    assert curator.api.post(f"/api/versions/{version['id']}/export/", {"format": "voc"}).status_code == 400


def crops(start):
    noise = (np.random.default_rng(start + n).random((30, 20)) for n in range(12))
    return {f"{n % 3 + 1}/c{n // 3}_{n}.png": synthetic.png(grey) for n, grey in enumerate(noise)}


def test_cells_and_loose_crops_each_reach_every_side(curator):
    curator.add(coco({"A": [0], "B": [2], "C": [4]}))
    curator.add(crops(0), case_rule="before_first")
    card = curator.freeze()["card"]
    assert [(side["cells"], side["crops"]) for side in card["sides"]] == [(1, 6), (1, 3), (1, 3)]
    assert not any("loose crops" in text for text in card["warnings"])


def test_a_card_names_the_sides_without_a_cell_and_a_comparison_names_crops(curator):
    curator.add(coco({"A": [0]}))
    first = curator.freeze()
    curator.add(crops(0), case_rule="before_first")
    later = curator.freeze()
    assert "Sides with loose crops but none of the whole cells: validation, test." in later["card"]["warnings"]
    found = curator.get(f"versions/{later['id']}/compare", earlier=first["id"])
    assert found["images"][0]["title"] == "c0 · c0_0.png"


def test_the_folder_of_a_class_names_no_case(curator):
    files = {f"{case}/{name}": content for n, case in enumerate("AB") for name, content in crops(100 * n).items()}
    preview = curator.preview(curator.stage(files), case_rule="folder")["preview"]
    assert {each["text"] for each in preview["examples"]} == {"A", "B"}


def test_crops_are_split_by_their_cell_and_are_leaky_without_one(curator):
    curator.add(crops(0), case_rule="before_first")
    version = curator.freeze(validation=0.25, test=0.25)
    assert [(side["cases"], side["crops"]) for side in version["card"]["sides"]] == [(2, 6), (1, 3), (1, 3)]
    assert version["card"]["leaks"] == []
    curator.add(crops(100))
    assert "Crops from no known cell: 12" in curator.freeze()["card"]["leaks"][0]


@pytest.mark.parametrize("file_format", ["coco", "labelme", "voc", "yolo", "crops"])
def test_an_export_names_nobody_and_comes_back_whole(curator, file_format):
    source = coco({"Smith": [0], "Jones": [1]})
    info = PngImagePlugin.PngInfo()
    info.add_text("Author", "Smith")
    Image.open(io.BytesIO(source["slides/Smith_0.png"])).save(tagged := io.BytesIO(), "PNG", pnginfo=info)
    curator.add(source | {"slides/Smith_0.png": tagged.getvalue()})
    Patient.objects.update(name="Smith")
    files = curator.export(curator.freeze(validation=0, test=0.5), file_format)
    for word in ("Smith", "Jones", "slides"):
        assert not any(word in name or word.encode() in content for name, content in files.items())
    table = files[{"coco": "annotations.json", "crops": "manifest.csv"}.get(file_format, "split.csv")]
    assert b"train" in table
    assert b"test" in table

    again = curator.add({"export.zip": zipped(files)})
    assert (again["preview"]["chromosomes"], again["preview"]["cases"]) == (92, 2)
    truth = [each for seed in (0, 1) for each in spread(seed)[1]]
    if file_format == "crops":
        assert sorted(Crop.objects.values_list("label", flat=True)) == sorted(each.label for each in truth)
        return
    labels = [label for cell in ImportedCell.objects.filter(source=again["id"]) for label in cell.labels]
    assert sorted((each["label"], *each["box"]) for each in labels) == sorted((e.label, *e.mask.box) for e in truth)
    if file_format != "voc":
        assert {mask_of(each).to_bytes() for each in labels} == {each.mask.to_bytes() for each in truth}
    if file_format == "yolo":
        assert yaml.safe_load(files["data.yaml"])["test"] == "images/test"


def test_pycocotools_reads_the_export(curator, tmp_path):
    curator.add(coco({"A": [0]}))
    (tmp_path / "a.json").write_bytes(curator.export(curator.freeze(), "coco")["annotations.json"])
    read = COCO(tmp_path / "a.json")
    areas = sorted(int(read.annToMask(each).sum()) for each in read.anns.values())
    assert areas == sorted(each.mask.area for each in spread(0)[1])


def test_erasing_or_barring_a_case_leaves_a_hash_and_an_incomplete_version(curator, client_for, admin, viewer):
    curator.add(coco({"A": [0], "B": [1], "C": [2]}))
    version = curator.freeze()
    export = curator.post(f"versions/{version['id']}/export", {"format": "voc"})
    old = f"/api/exports/{export['id']}/download/"
    assert client_for(viewer).get(old).status_code == 403
    erased, barred, _ = Case.objects.order_by("pk")
    curator.api.patch(f"/api/cases/{barred.pk}/terms/", {"barred": True})
    assert curator.api.get(old).status_code == 409
    assert client_for(admin).delete(f"/api/cases/{erased.pk}/").status_code == 204

    now = curator.get(f"versions/{version['id']}")
    assert (now["missing"], now["digest"], Entry.objects.count(), Snapshot.objects.count()) == (
        2,
        version["digest"],
        3,
        2,
    )
    assert curator.api.get(old).status_code == 404
    files = curator.export(version, "voc")
    assert sum(name.endswith(".png") for name in files) == 1
    assert b"Incomplete" in files["README.md"]
    (frozen,) = versions.read(versions.available(Version.objects.get()))
    assert (frozen.image, frozen.grey().shape) == (Cell.objects.latest("pk"), spread(2)[0].shape)


@pytest.mark.parametrize("split", [{}, {"test": 0.6, "validation": 0.4}, {"folds": 1}, {"test": "nan"}, {"sed": 1}])
def test_an_empty_data_set_or_an_impossible_split_is_refused(curator, split):
    if split:
        curator.add(coco({"A": [0]}))
    assert curator.api.post(f"/api/{curator.dataset}/freeze/", split).status_code == 400
    assert not Version.objects.exists()


def test_an_export_is_deleted_after_a_day(curator, settings):
    curator.add(coco({"A": [0]}))
    curator.export(curator.freeze(), "voc")
    Export.objects.update(created_at=timezone.now() - timedelta(hours=25))
    assert curator.api.get(f"/api/exports/{Export.objects.get().pk}/download/").status_code == 404
    curator.freeze()
    assert not list(settings.MEDIA_ROOT.rglob("*.zip"))


def test_nobody_takes_a_cell_from_a_version_and_only_an_admin_its_case(curator, client_for, admin):
    curator.add(coco({"A": [0]}), checked=False)
    curator.add({"1/b_1.png": synthetic.png(spread(1)[0])}, case_rule="before_first")
    curator.summary(review="any")
    version = curator.freeze()
    refusal = client_for(admin).delete(f"/api/cells/{Cell.objects.get().pk}/")
    assert (refusal.status_code, "Version 1 of the data set All" in refusal.data["detail"]) == (409, True)
    assert [curator.api.delete(f"/api/cases/{case.pk}/").status_code for case in Case.objects.all()] == [403, 403]

    curator.add(coco({"Copy": [0]}), checked=False)
    assert curator.api.delete(f"/api/cells/{Cell.objects.latest('pk').pk}/").status_code == 204
    assert curator.get(f"versions/{version['id']}")["missing"] == 0
    assert sum(name.endswith(".png") for name in curator.export(version, "coco")) == 2

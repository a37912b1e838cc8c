import numpy as np
from django.utils import timezone

from annotation.cases.models import Case, Cell
from annotation.datasets.imports import crops
from annotation.datasets.models import Crop, Entry, ImportedCell
from inference import synthetic
from tests.labelled import coco, spread


def gallery(curator, **query):
    return curator.get(f"{curator.dataset}/gallery", **query)


def relabel(curator, tiles, label):
    return curator.post("datasets/relabel", {"tiles": {tile["id"]: tile["label"] for tile in tiles}, "label": label})


def test_cells_are_chosen_by_each_criterion_and_never_from_a_barred_case(curator):
    first = curator.add(coco({"A": [0, 1]}), terms={"tag": "old", "stain": "g", "specimen": "blood"})
    curator.add(coco({"B": [2]}))
    case, today = Case.objects.get(accession="B"), str(timezone.localdate())
    for criteria, cells in [
        ({}, 3),
        ({"cases": [case.pk]}, 1),
        ({"specimens": ["blood", "tissue"]}, 2),
        ({"stains": ["unstated"]}, 1),
        ({"tags": ["OLD"]}, 2),
        ({"imports": [first["id"]]}, 2),
        ({"added_from": today, "added_until": today}, 3),
        ({"added_until": "2001-01-01"}, 0),
        ({"review": "unreviewed"}, 0),
    ]:
        assert curator.summary(**criteria)["cells"] == cells, criteria
    assert curator.api.patch(f"/api/{curator.dataset}/", {"criteria": {"tag": ["old"]}}).status_code == 400

    terms = curator.api.patch(f"/api/cases/{case.pk}/terms/", {"barred": True, "tags": ["x"]}).json()
    assert terms == {"barred": True, "stain": "unstated", "tags": ["x"]}
    assert curator.summary(cases=[case.pk], review="any")["cells"] == 0
    Case.objects.update(synthetic=True)
    assert (curator.summary()["cells"], curator.summary(synthetic=True)["cells"]) == (0, 2)


def test_a_cell_that_was_only_counted_or_was_reopened_is_not_accepted(curator, opinions, run_jobs):
    curator.add(coco({"A": [0, 1, 2]}))
    run_jobs()
    counted, reopened, _ = Cell.objects.order_by("pk")
    curator.edit(counted.pk, "accept", level="counted")
    curator.edit(reopened.pk, "reopen")
    summary = curator.summary()
    assert (summary["cells"], summary["case_sizes"]) == (1, [{"cells": 1, "cases": 1}])
    assert [summary["progress"][0][name] for name in ("accepted", "begun", "untouched")] == [1, 2, 0]
    assert {each["label"]: each["count"] for each in summary["classes"]}["X"] == 2
    assert curator.summary(review="any")["unreviewed"] == 2


def test_the_gallery_pages_through_cells_and_then_loose_crops(
    curator, opinions, run_jobs, django_assert_max_num_queries
):
    curator.add(coco({"A": [0, 1]}))
    curator.add({f"7/{n}.png": synthetic.png(np.random.default_rng(n).random((30, 20))) for n in range(3)})
    run_jobs()
    pages = [gallery(curator, label="7", offset=offset, limit=3) for offset in (0, 3, 6)]
    tiles = [tile for page in pages for tile in page["results"]]
    assert (pages[0]["count"], [tile["cell"] is None for tile in tiles]) == (7, [False] * 4 + [True] * 3)
    assert len({tile["id"] for tile in tiles}) == 7
    assert {curator.api.get(tile["picture_url"])["Content-Type"] for tile in tiles} == {"image/png"}
    with django_assert_max_num_queries(10):
        gallery(curator, label="7")

    assert relabel(curator, tiles[-2:], "8")["changed"] == 2
    assert sorted(Crop.objects.values_list("label", flat=True)) == ["7", "8", "8"]
    assert len(relabel(curator, tiles[-2:], "9")["refused"]) == 2


def test_disputed_labels_are_ranked_and_leave_the_list_once_decided(curator, opinions, run_jobs):
    opinions.differs = {0: {"2": 0.6, "1": 0.4}, 4: {"20": 0.9, "19": 0.1}}
    curator.add(coco({"A": [0]}))
    run_jobs()
    sure, unsure = gallery(curator, disputed=True)["results"]
    assert [(tile["label"], tile["model_label"]) for tile in (sure, unsure)] == [("5", "20"), ("1", "2")]
    relabel(curator, [unsure], None)
    assert relabel(curator, [sure], "20") == {"changed": 1, "reopened": [], "refused": []}
    assert gallery(curator, disputed=True)["count"] == 0
    assert gallery(curator, label="20")["count"] == 3
    assert [edit["op"] for edit in curator.get(f"cells/{sure['cell']}/edits")["results"]] == ["accept", "classify"]


def test_loose_crops_are_ranked_among_the_disputed(curator, opinions, run_jobs, monkeypatch):
    monkeypatch.setattr(crops, "CROPS_A_JOB", 2)
    opinions.differs = {0: {"2": 0.7, "1": 0.3}}
    curator.add(coco({"A": [0]}))
    curator.add({f"7/{n}.png": synthetic.png(np.random.default_rng(n).random((30, n))) for n in (20, 26, 29)})
    assert curator.summary()["unread"] == 3
    run_jobs()
    assert curator.summary()["unread"] == 0

    sure, _, unsure = tiles = gallery(curator, disputed=True)["results"]
    assert [(tile["model_label"], tile["model_probability"]) for tile in tiles] == [("8", 0.9), ("2", 0.7), ("8", 0.6)]
    assert gallery(curator, disputed=True, label="7", offset=1) == {"count": 2, "results": [unsure]}
    relabel(curator, [sure], "8")
    relabel(curator, [unsure], None)
    assert gallery(curator, disputed=True)["count"] == 1


def test_relabelling_reopens_a_patients_own_cell_and_never_acts_on_a_stale_view(
    curator, opinions, run_jobs, client_for, outsider
):
    curator.add(coco({"A": [0]}))
    run_jobs()
    ImportedCell.objects.all().delete()
    tiles = gallery(curator, label="21")["results"]
    body = {"tiles": {tiles[0]["id"]: "21"}, "label": "1"}
    assert client_for(outsider).post("/api/datasets/relabel/", body).json()["changed"] == 0
    assert [each["cell"] for each in relabel(curator, tiles[:1], "22")["reopened"]] == [tiles[0]["cell"]]
    assert curator.summary()["cells"] == 0
    assert relabel(curator, tiles, "5")["changed"] == 0
    assert curator.edit(tiles[0]["cell"], "undo")["accepted"]
    assert gallery(curator, label="21")["count"] == 2


def test_exact_and_near_duplicates_are_found_and_stay_on_one_side(curator):
    grey = spread(1)[0]

    def transposed(document):
        image = document["images"][0]
        image["width"], image["height"] = image["height"], image["width"]
        for each in document["annotations"]:
            x, y, width, height = each["bbox"]
            each["bbox"] = [y, x, height, width]

    curator.add(coco({"A": [0], "B": [0], "C": [1], "D": [2], "E": [3]}))
    curator.add(coco({"F": [1]}, masks=False, change=transposed) | {"slides/F_1.png": synthetic.png(1 - grey.T)})
    assert curator.get(f"{curator.dataset}/duplicates")["finished_at"] is None
    assert curator.post(f"{curator.dataset}/duplicates")["busy"]
    sets = curator.get(f"{curator.dataset}/duplicates")["sets"]
    assert [(each["exact"], each["across_cases"], [m["title"][0] for m in each["members"]]) for each in sets] == [
        (True, True, ["A", "B"]),
        (False, True, ["C", "F"]),
    ]
    assert curator.freeze(validation=0.33, test=0.33)["card"]["duplicate_sets"] == 2
    sides = dict(Entry.objects.values_list("snapshot__cell__case__accession", "side"))
    Cell.objects.filter(case__accession="B").delete()
    left = curator.get(f"{curator.dataset}/duplicates")
    assert (left["count"], len(left["sets"])) == (1, 1)
    assert (sides["A"], sides["C"], len(set(sides.values()))) == (sides["B"], sides["F"], 3)

import io

import jsonschema
import numpy as np
import pytest
from drf_spectacular.generators import SchemaGenerator
from PIL import Image

from inference.karyotype import Chromosome
from inference.masks import Mask
from tests import bars


def picture(response):
    assert response.status_code == 200
    return Image.open(io.BytesIO(response.getvalue()))


def strict(schema):
    """OpenAPI 3.0 as a JSON schema that allows no further fields."""
    if isinstance(schema, list):
        return [strict(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    result = {key: strict(value) for key, value in schema.items()}
    if "properties" in result:
        result["additionalProperties"] = False
    return {"anyOf": [result, {"type": "null"}]} if result.pop("nullable", False) else result


def test_a_later_page_of_a_file_is_named_by_its_page(editor):
    editor.cell.page = 1
    editor.cell.save(update_fields=["page"])
    assert editor.client.get(f"{editor.url}/karyogram/").json()["name"] == f"{editor.cell.file_name}, page 2"


def test_the_answers_match_the_schema(editor, case):
    editor.cut_the_pair()
    editor.do("mark", marks=[{"id": "a", "kind": "arrow", "point": [9, 9], "tail": [1, 1], "chromosome": "piece"}])
    get = editor.client.get
    answers = {
        "EditResult": editor.accept(),
        "Conflict": editor.send("reopen", revision=0).json(),
        "PaginatedHistoryEntryList": get(f"{editor.url}/edits/").json(),
        "Profile": get(f"{editor.url}/profiles/?label=1").json()[0],
        "ComparedCell": get(f"/api/cases/{case.pk}/compare/?label=1").json()[0],
        "Ideogram": get("/api/ideograms/400/").json()[0],
    }
    components = strict(SchemaGenerator().get_schema(public=True)["components"])

    for name, answer in answers.items():
        jsonschema.Draft4Validator({"$ref": f"#/components/schemas/{name}", "components": components}).validate(answer)


def test_a_viewer_looks_but_does_not_edit_and_another_lab_sees_nothing(editor, case, client_for, viewer, outsider):
    long = editor[editor.one("1")]
    paths = [f"{editor.url}/{rest}" for rest in ("karyogram/", "edits/", "profiles/?label=1", "karyogram.png")]
    paths += [f"{editor.url}/karyogram.tiff", long["straight_url"], long["straight_url"].replace("straight", "upright")]
    paths += [f"/api/cases/{case.pk}/compare/?label=1"]

    for member, reading, writing in ((viewer, 200, 403), (outsider, 404, 404)):
        editor.client = client_for(member)
        assert {editor.client.get(path).status_code for path in paths} == {reading}
        assert editor.send("delete", targets=[long["id"]]).status_code == writing
    editor.client.logout()
    assert {editor.client.get(path).status_code for path in paths} == {401}

    editor.client = client_for(viewer)
    assert (editor.reload()["editable"], editor.view["revision"]) == (False, 0)


def test_a_signed_case_is_read_only(editor, case):
    case.stage = "signed"
    case.save(update_fields=["stage"])
    assert (editor.reload()["signed"], editor.view["editable"]) == (True, False)
    assert editor.send("reclassify").json()["code"] == "signed"


def test_an_edit_wakes_the_model_only_if_it_has_a_question(editor, wakes):
    wakes.clear()
    editor.do("mirror", target=editor.one("1"), mirrored=True)
    assert wakes == []
    editor.cut_the_pair()
    assert wakes == ["interactive"]


def test_a_cell_knows_its_neighbours_in_the_case(make_cell, make_case, open_cell):
    first, _, second, third = make_cell(), make_cell(case=make_case()), make_cell(), make_cell()

    views = [open_cell(cell).view for cell in (first, second, third)]

    assert [(view["previous"], view["next"]) for view in views] == [
        (None, second.pk),
        (first.pk, third.pk),
        (second.pk, None),
    ]


@pytest.mark.parametrize("count", [1, 30])
def test_query_counts_do_not_grow_with_chromosomes_or_edits(
    waiting, analyzer, case, run_jobs, django_assert_max_num_queries, count
):
    axis, block = bars.points((2, 0), (2, 9)), np.ones((10, 5), bool)
    analyzer.found += [Chromosome(Mask(10 * n, 0, block), axis + np.float32([10 * n, 0]), 0.5) for n in range(count)]
    with django_assert_max_num_queries(32):
        run_jobs("interactive")
    for level in range(count // 5):
        waiting.do("band_level", level=400 + level)

    with django_assert_max_num_queries(7):
        waiting.reload()
    with django_assert_max_num_queries(21):
        waiting.cut_the_pair()
    with django_assert_max_num_queries(21):
        waiting.accept()
    for path in (f"{waiting.url}/edits/", f"/api/cases/{case.pk}/compare/?label=unassigned"):
        with django_assert_max_num_queries(5):
            assert waiting.client.get(path).status_code == 200


def test_a_chromosomes_pictures_stand_upright_and_are_cached_only_while_current(editor):
    bent = editor[editor.one("X")]

    response = editor.client.get(bent["straight_url"])
    straight = np.asarray(picture(response))
    upright = picture(editor.client.get(bent["straight_url"].replace("straight", "upright")))

    assert "immutable" in response["Cache-Control"]
    assert straight.shape[0] == pytest.approx(bent["length"], abs=6)
    assert (straight[5:-5, straight.shape[1] // 2] == (pytest.approx(0, abs=90), 255)).all()
    assert upright.height == pytest.approx(bent["extent"]["above"] + bent["extent"]["below"], abs=4)
    assert upright.width == pytest.approx(bent["extent"]["left"] + bent["extent"]["right"], abs=4)
    editor.do("flip", target=bent["id"], p_end=bent["axis"][-1])
    assert editor[bent["id"]]["straight_url"] != bent["straight_url"]
    assert editor.client.get(bent["straight_url"])["Cache-Control"] == "no-store"
    editor.do("delete", targets=[bent["id"]])
    assert editor.client.get(bent["straight_url"]).status_code == 404


def test_a_band_profile_runs_from_p_to_q(make_cell, analyzer, run_jobs, open_cell):
    grey = bars.slide()
    grey[190:210, 55:65] = 0.9
    editor = open_cell(make_cell(grey))
    run_jobs()

    def palest():
        (profile,) = editor.client.get(f"{editor.url}/profiles/?label=1").json()
        return (10 + np.argmin(profile["values"][10:-10])) / len(profile["values"])

    assert palest() == pytest.approx(0.2, abs=0.04)
    editor.reload()
    editor.do("flip", target=editor.one("1"), p_end=[200, 200])
    assert palest() == pytest.approx(0.8, abs=0.04)
    assert editor.client.get(f"{editor.url}/profiles/?label=23").status_code == 400


def test_the_compare_view_lists_every_cell_also_one_that_lacks_the_class(editor, case, make_cell, run_jobs, open_cell):
    other = open_cell(make_cell(bars.slide()[:-1]))
    run_jobs()
    make_cell()
    other.reload()
    other.do("classify", targets=[other.one("Y")], label="X")
    other.accept()

    rows = {label: editor.client.get(f"/api/cases/{case.pk}/compare/?label={label}").json() for label in "XY"}

    assert [len(row["chromosomes"]) for row in rows["X"]] == [1, 2, 0]
    assert [len(row["chromosomes"]) for row in rows["Y"]] == [1, 0, 0]
    assert [(row["analysed"], row["accepted"]) for row in rows["Y"]] == [(True, False), (True, True), (False, False)]


def test_the_karyogram_exports_alike_as_png_and_tiff_and_shows_a_persons_marks(editor, case):
    def red(image):
        pixels = np.asarray(image).astype(int)
        return ((pixels[..., 0] > 180) & (pixels[..., 1] < 50)).sum()

    case.accession = 'B/24 "Müller"\r\n'
    case.save()
    plain = picture(editor.client.get(f"{editor.url}/karyogram.png"))
    arrow = {"id": "a", "kind": "arrow", "point": [110, 195], "tail": [110, 160], "chromosome": editor.one("1")}
    editor.do("mark", marks=[arrow])

    png, tiff = (editor.client.get(f"{editor.url}/karyogram.{suffix}") for suffix in ("png", "tiff"))

    assert tiff["Content-Disposition"].endswith("b-24-m%C3%BCller-cell-1-karyogram.tiff")
    png, tiff = picture(png), picture(tiff)
    assert (png.format, tiff.format) == ("PNG", "TIFF")
    assert np.array_equal(png, tiff)
    assert red(png) > 20 > red(plain)


def test_an_empty_cell_has_no_karyogram_to_export(waiting):
    assert "no chromosomes yet" in waiting.client.get(f"{waiting.url}/karyogram.png").json()["detail"]


def test_ideograms_come_at_three_levels(api):
    counts = [sum(len(each["bands"]) for each in api.get(f"/api/ideograms/{n}/").json()) for n in (400, 550, 850)]

    assert 300 < counts[0] < counts[1] < counts[2]
    assert api.get("/api/ideograms/500/").status_code == 404

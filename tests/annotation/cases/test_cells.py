import numpy as np
import pytest

from annotation.cases.models import Case, Cell
from annotation.cases.quality import quality
from annotation.labs.models import AuditEvent
from inference.corrections.shapes import Shape
from inference.masks import Mask


@pytest.fixture
def count(api, case):
    return lambda **body: api.post(f"/api/cases/{case.pk}/counts/", body)


def test_cells_counted_at_the_microscope_have_numbers_but_no_image(api, case, count, make_cell):
    make_cell()
    cells = count(count=46, sex_chromosomes="yx", culture="A", copies=3).data
    assert [(cell["number"], cell["sex_chromosomes"], cell["level"]) for cell in cells] == [
        (number, "XY", "counted") for number in (2, 3, 4)
    ]
    assert not any(cell["has_image"] or cell["also_in"] or cell["thumbnail_url"] for cell in cells)
    url = f"/api/cells/{cells[0]['id']}/"
    for part in ("display.png", "thumbnail.webp", "original/", "karyogram/"):
        assert api.get(url + part).status_code == 404
    assert api.patch(url, {"count": 45}).data["count"] == 45
    assert api.delete(url).status_code == 204
    assert api.get(f"/api/cases/{case.pk}/").data["reviewed_count"] == 2


@pytest.mark.parametrize(
    ("level", "chromosomes", "sex", "findings", "refused"),
    [
        ("analysed", 45, "XY", "-7,del(20)(q11.2q13.1)", None),
        ("analysed", 45, "X", "", None),
        ("analysed", 45, "XY", "", "findings"),
        ("analysed", 46, "", "", "sex_chromosomes"),
        ("counted", 45, "", "", None),
        ("counted", 44, "XY", "-7", None),
        ("counted", 46, "XY", "del(20)(q99)", "findings"),
        ("counted", 0, "XY", "", "count"),
    ],
)
def test_an_analysis_by_eye_must_account_for_its_count(count, level, chromosomes, sex, findings, refused):
    answer = count(level=level, count=chromosomes, sex_chromosomes=sex, findings=findings)
    assert (list(answer.data["fields"]) == [refused]) if refused else answer.status_code == 201


def test_the_count_of_an_image_cannot_be_typed(api, make_cell):
    assert api.patch(f"/api/cells/{make_cell().pk}/", {"count": 46}).status_code == 400


def test_a_rejected_cell_stays_listed_counts_for_nothing_and_can_be_taken_back(api, case, make_cell):
    cell = make_cell()
    Cell.objects.update(reviewed=True)
    api.patch(f"/api/cells/{cell.pk}/", {"rejection": "Broken spread", "slide": "B", "coordinates": "120.5 x 11"})
    (shown,) = api.get(f"/api/cases/{case.pk}/cells/").data
    assert (shown["rejection"], shown["slide"]) == ("Broken spread", "B")
    assert api.get(f"/api/cases/{case.pk}/").data.items() >= {"reviewed_count": 0, "rejected_count": 1}.items()
    table = b"".join(api.get(f"/api/cases/{case.pk}/cells/csv/").streaming_content).decode()
    assert table.splitlines()[1] == "1,cell.png,B,,,120.5 x 11,,rejected,,,,Broken spread"
    api.patch(f"/api/cells/{cell.pk}/", {"rejection": ""})
    assert Cell.objects.in_use().count() == 1
    assert {"cell.reject", "cell.change", "cell.restore"} < set(AuditEvent.objects.values_list("action", flat=True))


def test_a_move_keeps_the_image_and_voids_both_checks(api, case, make_case, make_cell):
    cell, target = make_cell(), make_case(accession="Right")
    make_cell(case=target)
    Case.objects.update(stage="checked")
    moved = api.post(f"/api/cells/{cell.pk}/move/", {"accession": "right"}).data
    assert (moved["case"], moved["number"]) == (target.pk, 2)
    assert api.get(moved["image_url"]).status_code == 200
    assert set(Case.objects.values_list("stage", flat=True)) == {"open"}
    moves = AuditEvent.objects.filter(action__startswith="cell.move").values_list("action", "case_key")
    assert dict(moves) == {"cell.move_out": case.pk, "cell.move_in": target.pk}


def test_a_refused_move_changes_nothing(api, case, make_case, make_cell, outsider):
    grey = np.random.default_rng(0).random((80, 120))
    cell = make_cell(grey)
    make_cell(grey, case=make_case(accession="Twin"))
    make_case(accession="Signed", stage="signed")
    make_case(accession="Demo", synthetic=True)
    make_case(accession="Theirs", by=outsider)
    Case.objects.filter(pk=case.pk).update(stage="checked")
    for accession, status in {"Twin": 409, "Signed": 409, "Demo": 409, "Theirs": 400, case.accession: 400}.items():
        assert api.post(f"/api/cells/{cell.pk}/move/", {"accession": accession}).status_code == status
    assert Case.objects.get(cells=cell, pk=case.pk).stage == "checked"


def test_a_signed_case_takes_no_change_to_its_cells(api, case, count, make_case, make_cell):
    url, other = f"/api/cells/{make_cell().pk}/", make_case()
    Case.objects.filter(pk=case.pk).update(stage="signed")
    answers = [
        count(count=46),
        api.patch(url, {"rejection": "Ugly"}),
        api.post(url + "move/", {"accession": other.accession}),
        api.post(url + "edits/", {"key": "k", "revision": 0, "operation": {"op": "band_level", "level": 550}}),
        api.delete(url),
    ]
    assert [answer.data["code"] for answer in answers] == ["signed"] * 5


def bars(number, length=40, pitch=8):
    return [
        Shape(Mask(0, row * pitch, np.ones((6, length), bool)), np.array([[0, 3], [length, 3]], np.float32))
        for row in range(number)
    ]


def test_quality_favours_long_and_free_chromosomes_and_no_particular_count():
    assert quality(bars(46)) > quality(bars(46, length=20)) > quality(bars(46, pitch=4)) == quality([]) == 0
    assert quality(bars(46)) == quality(bars(45)) == quality(bars(26)) == quality(bars(69)) > quality(bars(8))

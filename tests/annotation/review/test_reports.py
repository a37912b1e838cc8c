import hashlib
import io
import json
from zipfile import ZipFile

import pypdfium2
import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from annotation.cases.models import Case, Patient, Retention
from annotation.labs.models import AuditEvent
from annotation.review import document
from annotation.review.models import Report
from tests.pdfs import pictures_in, text_of

RESULT = "46,XY,del(5)(q13q33)[2]/46,XY[18]"


@pytest.fixture
def alone(signer):
    assert signer.client.patch("/api/reporting/", {"second_check": False}).status_code == 200
    return signer


def test_a_signed_report_has_all_that_it_must_and_its_hash(checked, signer):
    assert "DRAFT" in text_of(signer.file("draft.pdf"))
    (report,) = signer.step("sign")["reports"]
    pdf = signer.file("reports/1.pdf")
    text = text_of(pdf)
    for words in (
        *("FINAL REPORT", "Test Patient", "R-1", "Bone marrow", "Pancytopenia", RESULT, "ISCN 2024", "deletion of 5q"),
        *("20 20 3 400", "G-banding", "dividing cells", "Analysed by Technologist1", "Checked by Checker"),
        "Signed by Director",
    ):
        assert words in text
    assert "DRAFT" not in text
    assert "Reservations" not in text
    assert b"<pdfaid:part>2</pdfaid:part>" in pdf
    assert pictures_in(pdf) == 2
    assert hashlib.sha256(pdf).hexdigest() == report["sha256"]
    assert AuditEvent.objects.get(action="case.sign").details["sha256"] == report["sha256"]

    with default_storage.open(Report.objects.get().path, "ab") as file:
        file.write(b" ")
    assert "not the one that was signed" in signer.client.get(report["url"]).json()["detail"]


def test_an_unmet_profile_takes_a_reason_and_a_lone_signer_is_named_as_such(add_cell, alone):
    add_cell()
    alone.write(interpretation="Normal, in one cell.")
    alone.step("analyse")
    assert "Counted: 1 of 20" in alone.step("sign", 400)
    alone.step("sign", reason="Poor growth")
    text = text_of(alone.file("reports/1.pdf"))
    for words in ("Counted: 1 of 20", "Poor growth", "No second person checked this case"):
        assert words in text


def test_addenda_and_amendments_keep_the_original(ready, case, alone, analyst):
    assert alone.step("preliminary")["stage"] == "open"
    alone.step("addendum", 409, text="Too early")
    alone.step("analyse")
    alone.step("sign")
    original = alone.file("reports/2.pdf")
    assert alone.step("addendum", text="FISH confirms it.")["stage"] == "signed"
    analyst.step("reopen", 403, reason="Wrong band")
    alone.step("reopen", reason="Wrong band")
    alone.write(interpretation="Corrected.")
    alone.step("preliminary", 409)
    alone.step("analyse")
    reports = alone.step("sign")["reports"]

    issued = [(report["issue"], report["replaced"]) for report in reports]
    assert issued == [("preliminary", True), ("final", True), ("addendum", False), ("amended", False)]
    assert alone.file("reports/2.pdf") == original
    expected = [
        ["PRELIMINARY REPORT", "may change", "Analysis not complete"],
        ["replaces the preliminary report"],
        ["ADDENDUM", "adds to report 2", "FISH confirms it."],
        ["AMENDED REPORT", "replaces report 2", "Wrong band", "Corrected.", "addendum (report 3)"],
    ]
    for number, wanted in enumerate(expected, start=1):
        text = text_of(alone.file(f"reports/{number}.pdf"))
        assert [words for words in wanted if words not in text] == []
    case.refresh_from_db()
    assert case.signed_at == Report.objects.get(number=2).signed_at < case.reported_at


def test_a_failed_culture_is_reported_without_cells(case, alone, django_capture_on_commit_callbacks):
    alone.step("analyse", 409)
    alone.write(failure="The specimen was clotted.")
    alone.step("analyse")
    alone.step("sign")
    text = text_of(alone.file("reports/1.pdf"))
    assert "FAILED CULTURE" in text
    assert "No result: the culture failed The specimen was clotted." in text

    path = Report.objects.get().path
    Retention.objects.create(lab=case.lab, years=0)
    with django_capture_on_commit_callbacks(execute=True):
        assert alone.client.delete(f"{alone.url}/").status_code == 204
    assert not default_storage.exists(path)


def test_a_name_prints_as_typed_or_nothing_is_signed(case, alone):
    alone.write(failure='#panic("x") *a* <b>')
    for name, status in (("A\U0010fffd", 400), ("王小明 Иванова Nguyễn", 200)):
        Patient.objects.update(name=name)
        alone.step("analyse")
        answer = alone.step("sign", status)
        assert status == 200 or "U+10FFFD" in answer
    text = text_of(alone.file("reports/1.pdf"))
    assert name in text
    assert '#panic("x") *a* <b>' in text


def test_an_edit_while_the_pdf_is_set_stops_the_signature(checked, analyst, signer, monkeypatch):
    def edited_meanwhile(*arguments):
        analyst.write(interpretation="Another")
        return b"pdf"

    monkeypatch.setattr(document, "signed", edited_meanwhile)
    signer.step("sign", 409)
    assert not Report.objects.exists()


def test_a_report_follows_the_labs_format(add_cell, signer):
    add_cell()
    add_cell("+8")
    client, logo = signer.client, io.BytesIO()
    Image.new("CMYK", (300, 100)).save(logo, "JPEG")
    for content, status in ((b"<svg/>", 400), (logo.getvalue(), 200)):
        sent = {"file": SimpleUploadedFile("logo.jpg", content)}
        assert client.put("/api/reporting/logo/", sent, format="multipart").status_code == status
    result, *rest, karyograms = client.get("/api/reporting/").json()["sections"]
    for wrong in (
        {"sections": rest},
        {"sections": [result | {"shown": False}, *rest, karyograms]},
        {"stock_texts": [{"name": "No text"}]},
        {"time_zone": "../etc"},
    ):
        assert client.patch("/api/reporting/", wrong).status_code == 400
    sections = [*rest, result | {"title": "Befund"}, karyograms | {"shown": False}]
    own = {"paper": "us-letter", "address": "1 Test Street", "time_zone": "Asia/Tokyo", "sections": sections}
    assert client.patch("/api/reporting/", own).status_code == 200

    pdf = signer.file("draft.pdf")
    text = text_of(pdf)
    assert pypdfium2.PdfDocument(pdf)[0].get_size() == (612, 792)
    assert pictures_in(pdf) == 1
    assert "1 Test Street" in text
    assert "JST" in text
    assert text.index("+8 in cell 2: not clonal") < text.index("Befund")


def test_a_case_is_exported_with_its_images_as_uploaded(ready, add_cell, alone):
    unreviewed = add_cell(level=None)
    alone.step("preliminary")
    exported = json.loads(alone.file("export.json"))
    assert (exported["patient"]["identifier"], exported["review"]["result"]) == ("R-1", RESULT)
    first, *_, counted, last = exported["cells"]
    assert [each["abnormality"] for each in first["chromosomes"] if each["abnormality"]] == ["del(5)(q13q33)"]
    assert (counted["count"], last["accepted"], last["chromosomes"][0]["decided_by"]) == (46, None, "model")

    archive = ZipFile(io.BytesIO(alone.file("export.zip")))
    assert json.loads(archive.read("case.json")) == exported
    assert hashlib.sha256(archive.read(last["image"])).hexdigest() == unreviewed.file_hash
    assert archive.read("reports/1-preliminary.pdf") == alone.file("reports/1.pdf")
    assert sum(name.startswith("karyograms/") for name in archive.namelist()) == 3
    assert AuditEvent.objects.filter(action="case.export").count() == 3


def test_a_prenatal_report_gives_the_level_of_a_mosaic_and_knows_the_mother_from_the_fetus(case, analyst):
    Case.objects.filter(pk=case.pk).update(specimen="amniotic_fluid")
    Patient.objects.filter(pk=case.patient_id).update(sex="female")
    for culture in "AB":
        for notes in ({"count": 47, "findings": "+21"}, {"count": 46, "copies": 2}):
            body = {"sex_chromosomes": "XY", "level": "analysed", "culture": culture, **notes}
            assert analyst.client.post(f"{analyst.url}/counts/", body).status_code == 201
    assert analyst.look()["concerns"] == ["The stated sex is female, but there is a Y in cells 1–6."]
    Patient.objects.filter(pk=case.patient_id).update(birth_date="1990-01-01")
    assert analyst.look()["concerns"] == []
    assert "+21 is in 2 cells from 2 cultures: level III mosaicism." in text_of(analyst.file("draft.pdf"))

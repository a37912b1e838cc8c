import csv
import io
from datetime import date

import pytest

from annotation.cases.models import Case, Patient
from annotation.labs.models import AuditEvent


def listed(api, **query):
    return [case["accession"] for case in api.get("/api/cases/", query).data["results"]]


def downloaded(response):
    return list(csv.DictReader(io.StringIO(b"".join(response.streaming_content).decode("utf-8-sig"), newline="")))


@pytest.fixture
def cases(make_case, technologist, admin):
    make_case(accession="no date", assignee=technologist)
    make_case(accession="later", assignee=technologist, due_on=date(2026, 5, 9))
    make_case(accession="sooner", assignee=admin, due_on=date(2026, 5, 2), stage="checked", result="46,XX")
    make_case(accession="urgent", urgency="urgent", due_on=date(2026, 6, 1), specimen="bone_marrow")
    make_case(accession="signed", urgency="stat", stage="signed", result="47,XY,+21")
    make_case(accession="stat", urgency="stat", assignee=technologist)
    make_case(accession="imported", from_import=True)


def test_the_worklist_goes_by_urgency_then_due_date(api, cases, technologist):
    assert listed(api, order="priority") == ["stat", "urgent", "sooner", "later", "no date", "signed"]
    assert listed(api, order="priority", assignee=technologist.pk) == ["stat", "later", "no date"]


def test_filters_combine_and_imported_cases_show_only_when_asked_for(api, cases):
    assert listed(api, stage="unsigned", assignee=0) == listed(api, specimen="bone_marrow") == ["urgent"]
    assert listed(api, stage="checked") == listed(api, due_by="2026-05-02") == ["sooner"]
    assert listed(api, urgency="stat", stage="unsigned") == listed(api, accession="STAT") == ["stat"]
    assert listed(api, search="imported") == []
    assert listed(api, origin="import") == listed(api, search="imported", origin="any") == ["imported"]


def test_only_a_signed_result_is_shown(api, cases):
    assert {case["result"] for case in api.get("/api/cases/").data["results"]} == {"", "47,XY,+21"}
    assert {row["Result"] for row in downloaded(api.get("/api/cases/csv/"))} == {"", "47,XY,+21"}


def test_a_patients_other_cases_are_listed(api, make_case):
    make_case()
    for accession in "AB":
        made = api.post("/api/cases/", {"accession": accession, "patient": {"identifier": "7"}}).data
    assert listed(api, patient=made["patient"]["id"]) == ["B", "A"]


def test_a_case_goes_only_to_a_technologist_of_the_lab(api, case, admin, viewer, outsider, make_member):
    for member in (viewer, outsider, make_member(is_active=False)):
        assert "assignee" in api.patch(f"/api/cases/{case.pk}/", {"assignee": member.pk}).data["fields"]
    assert api.patch(f"/api/cases/{case.pk}/", {"assignee": admin.pk}).data["assignee_name"] == admin.name
    assert {member["id"] for member in api.get("/api/assignees/").data} == {admin.pk, case.created_by_id}


def test_a_specimen_is_not_received_before_it_is_collected(api):
    body = {"accession": "A", "collected_on": "2026-03-02", "received_on": "2026-03-01"}
    assert list(api.post("/api/cases/", body).data["fields"]) == ["received_on"]


def test_planning_and_an_unchanged_form_keep_a_check_and_other_changes_void_it(api, make_case, admin):
    url = f"/api/cases/{make_case(stage='checked').pk}/"
    form = api.get(url).json() | {"assignee": admin.pk, "urgency": "stat", "due_on": "2026-01-05"}
    assert api.patch(url, form).data.items() >= {"stage": "checked", "urgency": "stat"}.items()
    assert api.patch(url, {"specimen": "tissue"}).data["stage"] == "open"


def test_a_corrected_patient_voids_the_checks_of_all_their_unsigned_cases(api, make_case):
    checked, signed, current = make_case(stage="checked"), make_case(stage="signed"), make_case()
    Case.objects.update(patient=current.patient)
    api.patch(f"/api/cases/{current.pk}/", {"patient": {"sex": "male"}})
    assert dict(Case.objects.values_list("pk", "stage")) == {
        checked.pk: "open",
        signed.pk: "signed",
        current.pk: "open",
    }
    assert api.patch(f"/api/cases/{signed.pk}/", {"patient": {"name": "Other"}}).data["code"] == "signed"


def test_the_list_exports_whole_as_text_that_no_spreadsheet_runs(api, make_case):
    case = make_case(accession="=1+1", indication="query MDS;=cmd|x", referrer="@SUM(A1)")
    Patient.objects.filter(pk=case.patient_id).update(name="Zoë 李")
    for _ in range(60):
        make_case(urgency="urgent")
    (row,) = downloaded(api.get("/api/cases/csv/", {"urgency": "routine"}))
    assert [row[name] for name in ("Accession", "Name", "Indication", "Referrer")] == [
        *["'=1+1", "Zoë 李", "query MDS;'=cmd|x", "'@SUM(A1)"]
    ]
    assert len(downloaded(api.get("/api/cases/csv/"))) == 61
    exports = AuditEvent.objects.filter(action="worklist.export").order_by("pk")
    assert [event.details["cases"] for event in exports] == [1, 61]

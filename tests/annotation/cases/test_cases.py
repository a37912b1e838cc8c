import json

import pytest

from annotation.cases import tasks
from annotation.cases.models import Case, Cell, Patient
from annotation.jobs import worker
from annotation.jobs.handlers import HANDLERS
from annotation.jobs.models import Job
from annotation.labs.models import AuditEvent
from inference.errors import InputError
from inference.synthetic import DEMO_CASES

PATIENT = {"identifier": "MRN-77", "name": "Zoë Müller", "birth_date": "1980-02-29", "sex": "female"}


@pytest.fixture
def create(api):
    return lambda accession, **patient: api.post("/api/cases/", {"accession": accession, "patient": patient})


def test_a_case_needs_only_an_accession_number(api):
    response = api.post("/api/cases/", {"accession": " B-1 "})
    assert (response.status_code, response.data["accession"], response.data["cell_count"]) == (201, "B-1", 0)


def test_an_accession_number_is_used_once_in_a_lab(create, client_for, outsider):
    create("BM-1")
    assert "accession" in create("bm-1").data["fields"]
    assert client_for(outsider).post("/api/cases/", {"accession": "BM-1"}).status_code == 201


def test_a_known_record_number_adds_the_case_to_that_patient_and_fills_gaps(create):
    first = create("A", identifier="MRN-77", name="Zoë Müller").data["patient"]
    second = create("B", identifier="mrn-77", name="zoë  MÜLLER", birth_date="1980-02-29", sex="female").data["patient"]
    assert second == {"id": first["id"], **PATIENT}


@pytest.mark.parametrize(("field", "value"), [("name", "Someone Else"), ("birth_date", "1981-01-01"), ("sex", "male")])
def test_details_that_contradict_the_record_number_are_refused(create, field, value):
    create("A", **PATIENT)
    assert list(create("B", **PATIENT | {field: value}).data["fields"]) == [f"patient.{field}"]
    assert Case.objects.count() == 1


def test_patients_without_a_record_number_are_never_merged(create):
    assert create("A", name="Lee").data["patient"]["id"] != create("B", name="Lee").data["patient"]["id"]


@pytest.mark.parametrize("day", ["0058-03-02", "2999-01-01", "1981-02-29", "02/03/1958"])
def test_an_impossible_or_ambiguous_date_of_birth_is_refused(create, day):
    assert "patient.birth_date" in create("A", birth_date=day).data["fields"]


def test_a_corrected_name_shows_in_all_cases_of_the_patient(api, create):
    first, second = (create(accession, **PATIENT).data["id"] for accession in "AB")
    api.patch(f"/api/cases/{first}/", {"patient": PATIENT | {"name": "Zoe Miller"}})
    assert api.get(f"/api/cases/{second}/").data["patient"]["name"] == "Zoe Miller"


def test_a_corrected_record_number_moves_that_case_alone(api, create):
    first, second = (create(accession, **PATIENT).data["id"] for accession in "AB")
    moved = api.patch(f"/api/cases/{second}/", {"patient": {"identifier": "MRN-78", "name": "Other"}}).data["patient"]
    assert (moved["identifier"], moved["birth_date"]) == ("MRN-78", None)
    assert api.get(f"/api/cases/{first}/").data["patient"].items() >= PATIENT.items()

    api.patch(f"/api/cases/{second}/", {"patient": {"identifier": "MRN-77"}})
    assert Patient.objects.get().cases.count() == 2


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("bm-27", ["BM-27.1"]),
        ("MÜLLER, zoë", ["BM-27.1"]),
        ("mrn-7", ["BM-27.1"]),
        ("(", ["X(2)"]),
        (".*", []),
        ("%", []),
    ],
)
def test_search_takes_words_literally_in_any_case(api, create, search, found):
    create("BM-27.1", **PATIENT)
    create("X(2)")
    assert [case["accession"] for case in api.get("/api/cases/", {"search": search}).data["results"]] == found


def test_lists_count_cells_by_state_in_a_fixed_number_of_queries(
    api, case, make_case, make_cell, django_assert_num_queries
):
    reviewed, failed, _ = (make_cell() for _ in range(3))
    Cell.objects.filter(pk=reviewed.pk).update(reviewed=True)
    Job.objects.filter(pk=reviewed.job_id).update(state="done")
    Job.objects.filter(pk=failed.job_id).update(state="failed")
    make_cell(case=make_case())
    with django_assert_num_queries(5):
        row = api.get("/api/cases/").data["results"][-1]
    api.get(f"/api/cases/{case.pk}/")  # The first view is audited.
    with django_assert_num_queries(5):
        cells = api.get(f"/api/cases/{case.pk}/cells/").data
    assert [row[f"{name}_count"] for name in ("cell", "pending", "failed", "reviewed")] == [3, 1, 1, 1]
    assert [cell["state"] for cell in cells] == ["ready", "failed", "queued"]


def test_a_failed_analysis_shows_its_cause_and_can_be_tried_again(api, make_cell, run_jobs, monkeypatch):
    def refuse(attempt, cell):
        raise InputError("Too faint.")

    run_jobs()
    monkeypatch.setitem(HANDLERS, "analyse", refuse)
    url = f"/api/cells/{make_cell().pk}/"
    assert api.post(url + "retry/").status_code == 409
    run_jobs()
    assert api.get(url).data.items() >= {"state": "failed", "error": "Too faint."}.items()
    assert api.post(url + "retry/").status_code == 202
    assert api.get(url).data.items() >= {"state": "queued", "error": ""}.items()


def test_only_an_admin_deletes_a_persons_work(api, case, make_cell, client_for, admin):
    make_cell()
    worked_on = make_cell()
    Cell.objects.filter(pk=worked_on.pk).update(edited=True)
    assert api.delete(f"/api/cells/{worked_on.pk}/").status_code == 403
    assert api.delete(f"/api/cases/{case.pk}/").status_code == 403
    assert Cell.objects.count() == 2
    assert client_for(admin).delete(f"/api/cases/{case.pk}/").status_code == 204
    assert (Cell.objects.count(), Patient.objects.count()) == (0, 0)


def test_a_removed_cells_number_is_not_used_again(api, make_cell):
    api.delete(f"/api/cells/{make_cell().pk}/")
    assert make_cell().number == 2


def test_the_audit_trail_names_rows_and_holds_no_identifier(api, create, make_cell, technologist):
    case = Case.objects.get(pk=create("BM-2718", **PATIENT).data["id"])
    cell = make_cell(case=case, name="mueller.png")
    api.patch(f"/api/cases/{case.pk}/", {"patient": {"name": "Zoe Miller"}})
    api.delete(f"/api/cases/{case.pk}/")
    events = AuditEvent.objects.filter(actor=technologist).order_by("pk")
    assert list(events.filter(target_type="cell").values_list("action", "target_id")) == [
        ("cell.upload", str(cell.pk)),
        ("cell.remove", str(cell.pk)),
    ]
    text = json.dumps(list(events.values("action", "target_id", "details")))
    assert not [word for word in ("BM-2718", "MRN", "ller", "1980-") if word in text]


def test_demo_cases_load_once_even_if_their_job_runs_twice(api):
    for _ in range(2):
        cases = api.post("/api/cases/demo/").data
    assert len(cases) == Case.objects.count() == Job.objects.count() == len(DEMO_CASES)
    assert all(case["synthetic"] and case["preparing"] for case in cases)

    attempt = worker.claim("bulk")
    for _ in range(2):
        tasks.draw_demo_case(attempt, **attempt.job.arguments)
    assert Cell.objects.count() == Job.objects.filter(name="analyse").count() == len(DEMO_CASES[0].cells)

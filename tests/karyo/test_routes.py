"""Every route of the API, as each kind of caller. A new route is covered without being listed here."""

import re

import pytest
from django.db import transaction
from drf_spectacular.generators import EndpointEnumerator
from rest_framework.test import APIClient

from annotation.labs.access import LabView
from annotation.labs.services import create_token
from tests.rows import MARKER, Rows

PUBLIC = {"/api/setup/", "/api/session/", "/api/schema/"}
PERSONAL = ("/api/me/", "/api/tokens/")
NO_LAB_DATA = ("/api/me/", "/api/ideograms/", "/api/iscn/")
# What only admins may read, and what they alone may also change.
ADMINS_READ = re.compile(r"/api/(members|system|failed-jobs|audit)/|.*/erasure/")
ADMINS_WRITE = re.compile(rf"{ADMINS_READ.pattern}|/api/(models|runs|backbones|retention)/")

VIEWS = {(method, path): view.cls for path, _, method, view in EndpointEnumerator().get_api_endpoints()}
GUARDED = [(method, path) for method, path in VIEWS if path not in PUBLIC]
OF_A_LAB = [(method, path) for method, path in GUARDED if not path.startswith(NO_LAB_DATA)]


@pytest.fixture
def rows(lab, case, make_cell, technologist):
    technologist.name = case.patient.name = case.accession = lab.name = MARKER
    for row in (technologist, case.patient, case, lab):
        row.save()
    given = {
        "labs.Member": technologist,
        "labs.Token": create_token(member=technologist, name=MARKER)[0],
        "jobs.Job": {"state": "failed"},
        "cases.Patient": case.patient,
        "cases.Case": case,
        "cases.Cell": make_cell(name=f"{MARKER}.png"),
    }
    rows = Rows(lab, given)
    for route in OF_A_LAB:
        rows[VIEWS[route].queryset.model]
    return rows


@pytest.fixture
def call(rows):
    """Call a route on the lab's own row, and undo what it did."""

    def request(client, method, path):
        if (method, path) in OF_A_LAB:
            path = re.sub(r"\{\w+\}", str(rows[VIEWS[method, path].queryset.model].pk), path, count=1)
        with transaction.atomic():
            response = client.generic(method, re.sub(r"\{\w+\}", "1", path) + "?label=1", "{}", "application/json")
            response.body = b"".join(response.streaming_content) if response.streaming else response.content
            transaction.set_rollback(True)
        return response

    return request


def test_every_route_on_a_labs_data_goes_through_the_permission_layer():
    assert len(OF_A_LAB) > 100
    assert [route for route in OF_A_LAB if not issubclass(VIEWS[route], LabView)] == []


def test_a_stranger_is_asked_to_sign_in(call):
    assert [route for route in GUARDED if call(APIClient(), *route).status_code != 401] == []


def test_a_deactivated_member_is_a_stranger(call, client_for, admin):
    client = APIClient(headers={"Authorization": f"Bearer {create_token(member=admin, name='script')[1]}"})
    admin.is_active = False
    admin.save()
    assert [route for route in GUARDED if call(client, *route).status_code != 401] == []


def test_a_viewer_changes_nothing_of_the_lab(call, client_for, viewer):
    writes = [(method, path) for method, path in GUARDED if method != "GET" and not path.startswith(PERSONAL)]
    client = client_for(viewer)
    assert [route for route in writes if call(client, *route).status_code != 403] == []


@pytest.mark.parametrize("role", ["viewer", "technologist"])
def test_only_an_admin_reaches_what_is_an_admins(call, client_for, make_member, role):
    client = client_for(make_member(role))
    theirs = [route for route in GUARDED if (ADMINS_READ if route[0] == "GET" else ADMINS_WRITE).match(route[1])]
    assert [route for route in theirs if call(client, *route).status_code != 403] == []


def test_the_labs_own_admin_is_let_in(call, client_for, technologist):
    """So the refusals of the other tests are about the caller, and not about rows that no one could reach."""
    technologist.role, technologist.can_check, technologist.can_sign = "admin", True, True
    technologist.save()
    client = client_for(technologist)
    client.raise_request_exception = False  # Some views cannot make sense of rows that are made up.
    answers = {route: call(client, *route) for route in OF_A_LAB}
    assert [route for route, answer in answers.items() if answer.status_code in (401, 403)] == []
    keyed = {route: VIEWS[route].queryset.model for route in OF_A_LAB if "{" in route[1]}
    assert {model for route, model in keyed.items() if answers[route].status_code != 404} == set(keyed.values())
    assert MARKER.encode() in answers["GET", "/api/cases/"].body


def test_another_labs_admin_finds_no_row_and_no_word_of_this_lab(call, rows, client_for, make_member, other_lab):
    client = client_for(make_member("admin", lab=other_lab, can_check=True, can_sign=True))
    answers = {route: call(client, *route) for route in OF_A_LAB}
    assert [route for route, answer in answers.items() if "{" in route[1] and answer.status_code != 404] == []
    assert [route for route, answer in answers.items() if MARKER.encode() in answer.body] == []
    for route, answer in answers.items():
        if isinstance(page := getattr(answer, "data", None), dict) and "results" in page:
            assert rows[VIEWS[route].queryset.model].pk not in [each["id"] for each in page["results"]], route


@pytest.mark.parametrize(
    "body",
    [
        "{}",
        "[]",
        "null",
        "{",
        pytest.param("[" * 5000, id="deep"),
        '{"patient": 1, "accession": "\\u0000", "name": "\\ud800"}',
    ],
)
def test_a_malformed_body_gets_an_error_in_words(client_for, admin, body):
    for url in ("/api/cases/", "/api/members/", "/api/tokens/", "/api/session/", "/api/setup/"):
        response = client_for(admin).post(url, body, content_type="application/json")
        assert response.status_code == 400
        assert isinstance(response.data["detail"], str)


def test_a_huge_body_is_refused_before_it_is_parsed(lab, settings):
    body = {"username": "a" * settings.DATA_UPLOAD_MAX_MEMORY_SIZE, "password": "b"}
    assert "too large" in APIClient().post("/api/session/", body).json()["detail"]


def test_an_unknown_address_in_the_api_is_not_answered_with_the_page(api):
    for url in ("/api/nothing/", f"/api/cases/{10**30}/"):
        assert api.get(url).json()["code"] == "not_found"


def test_a_scripts_first_slips_are_answered_with_what_to_do(api, case):
    assert "Authorization: Bearer" in APIClient().get("/api/cases/").data["detail"]
    assert "final slash" in api.get("/api/cases").json()["detail"]
    assert "application/json" in api.post("/api/cases/", {"accession": "A"}, format="multipart").data["detail"]
    assert "multipart/form-data" in api.post(f"/api/cases/{case.pk}/cells/", {"file": "a.tif"}).data["detail"]


def test_a_foreign_host_name_is_refused(lab):
    assert "KARYO_URL" in APIClient().get("/healthz", HTTP_HOST="elsewhere.invalid").json()["detail"]

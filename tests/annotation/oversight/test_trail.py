from datetime import timedelta

import pytest
from django.utils import timezone
from rest_framework.test import APIClient

from annotation.labs import audit
from tests.server import PASSWORD


@pytest.fixture
def read(client_for, admin):
    client = client_for(admin)
    return lambda **query: client.get("/api/audit/", query).data["results"]


def test_the_trail_tells_a_cases_story_and_is_filtered(api, read, technologist, make_case, make_cell, outsider):
    APIClient().post("/api/session/", {"username": technologist.username, "password": PASSWORD})
    audit.record(outsider, "member.sign_in", outsider)
    case = make_case(accession="BM-1")
    cell = make_cell(case=case)
    for url in (f"/api/cells/{cell.pk}/karyogram/", f"/api/cases/{case.pk}/", f"/api/cells/{cell.pk}/original/"):
        api.get(url)
    story = [(event["action"], event["subject"], event["accession"]) for event in read(accession="bm-1")]
    assert story == [("cell.download", "Cell 1", "BM-1"), ("case.view", "", "BM-1"), ("cell.upload", "Cell 1", "BM-1")]
    assert [event["actor_name"] for event in read(topic="sign_ins")] == [technologist.name]
    assert [event["action"] for event in read(topic="exports", actor=technologist.pk)] == ["cell.download"]
    soon = (timezone.now() + timedelta(minutes=1)).isoformat()
    assert (len(read(until=soon)), read(since=soon), read(accession="none")) == (4, [], [])

    api.delete(f"/api/cases/{case.pk}/")
    assert {event["accession"] for event in read(case=case.pk)} == {None}


def test_only_an_admin_reads_it_and_nobody_writes_to_it(api, client_for, admin):
    assert api.get("/api/audit/").status_code == api.get("/api/audit/csv/").status_code == 403
    assert {client_for(admin).generic(method, "/api/audit/").status_code for method in ("POST", "DELETE")} == {405}


def test_pages_and_the_export_lose_no_event(client_for, admin, make_case, django_assert_max_num_queries):
    case, client = make_case(accession="=1+1"), client_for(admin)
    audit.record_all(audit.event(admin, "case.view", case) for _ in range(150))
    with django_assert_max_num_queries(7):
        first = client.get("/api/audit/").data
    second = client.get(first["next"]).data
    assert len({event["id"] for event in first["results"] + second["results"]}) == 150

    lines = b"".join(client.get("/api/audit/csv/").streaming_content).decode().splitlines()
    assert len(lines) == 152
    assert ",case.view,'=1+1," in lines[1]
    assert ",audit.export," in lines[-1]


@pytest.mark.parametrize(
    ("action", "topic"),
    [("case.check_voided", "checks"), ("model.promote", "models"), ("cell.cut", "edits"), ("a.b", "administration")],
)
def test_every_action_has_a_topic(action, topic):
    assert audit.topic_of(action) == topic

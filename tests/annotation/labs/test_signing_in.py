"""Pauses, the second factor, temporary passwords and the idle time-out."""

import time
from datetime import timedelta

import pyotp
import pytest
from django.contrib.sessions.backends.base import UpdateError
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.utils import timezone
from rest_framework.test import APIClient

from annotation.labs import throttling
from annotation.labs.models import AuditEvent, Tries
from tests.server import PASSWORD

OWN = "colcemid-harvest"


def sign_in(member, client=None, **body):
    return (client or APIClient()).post("/api/session/", {"username": member.username, "password": PASSWORD} | body)


@pytest.fixture
def wait(monkeypatch):
    now = [time.time()]
    monkeypatch.setattr(time, "time", lambda: now[0])
    return lambda minutes: now.append(now.pop() + minutes * 60)


@pytest.fixture
def phone(api, wait):
    """The technologist's authenticator app: a function that gives the code on show."""
    secret = api.get("/api/me/two-factor/").data["secret"]

    def code():
        return pyotp.TOTP(secret).at(int(time.time()))

    assert api.put("/api/me/two-factor/", {"secret": secret, "code": code(), "password": PASSWORD}).status_code == 204
    wait(1)
    return code


def test_a_pause_ends_by_itself(technologist):
    for _ in range(throttling.MAX_A_USERNAME):
        sign_in(technologist, password="wrong")
    assert sign_in(technologist).status_code == 429
    Tries.objects.update(since=timezone.now() - timedelta(minutes=throttling.PAUSE_MINUTES, seconds=1))
    assert sign_in(technologist).status_code == 200


def test_wrong_passwords_for_many_usernames_pause_their_address_and_right_ones_do_not(technologist, monkeypatch):
    monkeypatch.setattr(throttling, "MAX_AN_ADDRESS", 3)
    assert {sign_in(technologist).status_code for _ in range(5)} == {200}
    assert [sign_in(technologist, username=f"user{n}").status_code for n in range(4)] == [400, 400, 400, 429]
    assert sign_in(technologist, APIClient(REMOTE_ADDR="127.0.0.2")).status_code == 200


def test_a_password_cannot_be_guessed_from_an_open_session(api):
    change = {"current_password": "wrong", "password": OWN}
    statuses = [api.put("/api/me/password/", change).status_code for _ in range(throttling.MAX_A_USERNAME + 1)]
    assert statuses[-2:] == [400, 429]


def test_the_second_factor_is_needed_and_each_code_works_once(technologist, phone):
    client = APIClient()
    assert sign_in(technologist, client).data["code"] == "code_needed"
    assert sign_in(technologist, client, password="wrong", code=phone()).status_code == 400
    assert client.get("/api/me/").status_code == 401
    assert sign_in(technologist, client, code=f" {phone()[:3]} {phone()[3:]}").data["two_factor"]
    assert "code" in sign_in(technologist, code=phone()).data["fields"]


def test_the_right_password_does_not_buy_more_guesses_of_the_code(technologist, phone):
    for _ in range(throttling.MAX_A_USERNAME):
        assert sign_in(technologist).status_code == 409
        assert sign_in(technologist, code="wrong").status_code == 400
    assert sign_in(technologist, code=phone()).status_code == 429


def test_turning_it_on_needs_the_password_and_a_code_and_ends_other_sessions(api, client_for, technologist):
    elsewhere, secret = client_for(technologist), api.get("/api/me/two-factor/").data["secret"]
    body = {"secret": secret, "code": pyotp.TOTP(secret).now(), "password": PASSWORD}
    for name in ("code", "password", "secret"):
        assert list(api.put("/api/me/two-factor/", body | {name: "wrong"}).data["fields"]) == [name]
    assert not elsewhere.get("/api/me/").data["two_factor"]
    api.put("/api/me/two-factor/", body)
    assert (api.get("/api/me/").status_code, elsewhere.get("/api/me/").status_code) == (200, 401)


def test_its_owner_turns_it_off_with_the_password(api, technologist, phone):
    assert api.post("/api/me/two-factor/off/", {"password": "wrong"}).status_code == 400
    assert api.post("/api/me/two-factor/off/", {"password": PASSWORD}).status_code == 204
    assert sign_in(technologist).status_code == 200


def test_an_admin_resets_the_factor_of_a_lost_phone(client_for, admin, technologist, phone):
    answer = client_for(admin).patch(f"/api/members/{technologist.pk}/", {"reset_two_factor": True})
    assert not answer.data["two_factor"]
    assert sign_in(technologist).status_code == 200
    assert AuditEvent.objects.get(action="member.two_factor_off").actor == admin


def test_a_password_set_by_an_admin_must_be_replaced_and_ends_all_access(api, client_for, admin, technologist, phone):
    script = APIClient(headers={"Authorization": f"Bearer {api.post('/api/tokens/', {'name': 'a'}).data['secret']}"})
    for _ in range(throttling.MAX_A_USERNAME):
        sign_in(technologist, password="forgotten")
    client_for(admin).patch(f"/api/members/{technologist.pk}/", {"password": PASSWORD})
    assert (api.get("/api/me/").status_code, script.get("/api/me/").status_code) == (401, 401)

    assert sign_in(technologist).data["code"] == "new_password_needed"
    for refused in (PASSWORD, "password123"):
        assert "new_password" in sign_in(technologist, new_password=refused, code=phone()).data["fields"]
    assert sign_in(technologist, new_password=OWN).data["code"] == "code_needed"
    assert sign_in(technologist, password=OWN).status_code == 400
    assert sign_in(technologist, api, new_password=OWN, code=phone()).status_code == 200
    assert api.get("/api/me/").status_code == 200
    assert sign_in(technologist).status_code == 400
    assert sign_in(technologist, password=OWN).data["code"] == "code_needed"


def test_work_keeps_a_login_and_a_pages_polling_does_not(api, wait):
    for _ in range(3):
        wait(20)
        assert api.get("/api/cases/").status_code == 200
    wait(20)
    assert api.get("/api/cases/", headers={"X-Idle-Seconds": str(20 * 60)}).status_code == 200
    wait(11)
    assert [api.get("/api/cases/").status_code for _ in range(2)] == [401, 401]
    assert AuditEvent.objects.filter(action="member.time_out").count() == 1


def test_work_does_not_prolong_a_login_past_its_hours(technologist, wait):
    sign_in(technologist, client := APIClient())
    ends = Session.objects.get().expire_date
    wait(5)
    assert client.get("/api/me/").status_code == 200
    assert Session.objects.get().expire_date == ends


def test_a_request_passes_when_its_activity_cannot_be_written(api, wait, monkeypatch):
    def refuse(session):
        raise UpdateError

    monkeypatch.setattr(SessionStore, "save", refuse)
    wait(5)
    assert api.get("/api/cases/").status_code == 200

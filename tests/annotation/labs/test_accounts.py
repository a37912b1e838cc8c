from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import IntegrityError, transaction
from django.utils import timezone
from rest_framework.test import APIClient

from annotation.labs import audit, setup, throttling
from annotation.labs.models import AuditEvent, Lab, Member, SetupLink, Token
from tests.server import PASSWORD

NEW_LAB = {"lab_name": "Genetics", "name": "Admin", "username": "Admin", "password": PASSWORD}
NEW_MEMBER = {"name": "Technologist", "username": "tech", "role": "technologist", "password": PASSWORD}


def sign_in(client, username, password=PASSWORD):
    return client.post("/api/session/", {"username": username, "password": password})


def with_token(secret):
    return APIClient(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})


@pytest.mark.django_db
class TestSetup:
    def test_the_link_creates_one_lab_and_signs_its_admin_in_with_no_grants(self):
        body = NEW_LAB | {"secret": setup.issue_setup_secret()}
        client = APIClient()
        assert client.post("/api/setup/", body).status_code == 201
        me = client.get("/api/me/").data
        assert (me["username"], me["role"], me["can_check"], me["can_sign"]) == ("admin", "admin", False, False)
        assert APIClient().post("/api/setup/", body | {"username": "second"}).status_code == 400
        assert Lab.objects.count() == 1
        assert setup.issue_setup_secret() is None

    def test_a_replaced_or_expired_link_is_refused(self):
        replaced, expired = setup.issue_setup_secret(), setup.issue_setup_secret()
        assert APIClient().post("/api/setup/", NEW_LAB | {"secret": replaced}).status_code == 400
        SetupLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
        assert APIClient().post("/api/setup/", NEW_LAB | {"secret": expired}).status_code == 400
        assert APIClient().get("/api/setup/").data == {"needed": True}

    def test_a_weak_password_does_not_use_up_the_link(self):
        body = NEW_LAB | {"secret": setup.issue_setup_secret()}
        assert "password" in APIClient().post("/api/setup/", body | {"password": "password123"}).data["fields"]
        assert APIClient().post("/api/setup/", body).status_code == 201

    def test_createsuperuser_makes_an_admin(self, monkeypatch):
        monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", PASSWORD)
        call_command("createsuperuser", username="Root", interactive=False)
        assert sign_in(APIClient(), "root").data["role"] == "admin"


def test_signing_in_and_out_is_audited(technologist):
    client = APIClient()
    assert sign_in(client, technologist.username, "wrong").data == sign_in(client, "nobody").data
    assert sign_in(client, f" {technologist.username.upper()} ").data["id"] == technologist.pk
    assert client.delete("/api/session/").status_code == 204
    assert client.get("/api/me/").status_code == 401
    actions = AuditEvent.objects.order_by("pk").values_list("action", flat=True)
    assert list(actions) == ["member.sign_in_failed", "member.sign_in", "member.sign_out"]


def test_repeated_wrong_passwords_pause_that_username(technologist, admin):
    for _ in range(throttling.MAX_A_USERNAME):
        assert sign_in(APIClient(), technologist.username, "wrong").status_code == 400
    assert sign_in(APIClient(), technologist.username).status_code == 429
    assert sign_in(APIClient(), admin.username).status_code == 200


def test_a_session_needs_the_csrf_token_and_a_form_cannot_sign_in(technologist):
    client = APIClient(enforce_csrf_checks=True)
    form = {"username": technologist.username, "password": PASSWORD}
    assert client.post("/api/session/", form, format="multipart").status_code == 415
    sign_in(client, technologist.username)
    assert client.post("/api/cases/", {"accession": "A"}).status_code == 403
    token = client.cookies["csrftoken"].value
    assert client.post("/api/cases/", {"accession": "A"}, HTTP_X_CSRFTOKEN=token).status_code == 201


def test_changing_a_password_keeps_this_session_and_ends_the_others(api, client_for, technologist):
    elsewhere = client_for(technologist)
    change = {"current_password": PASSWORD, "password": "colcemid-harvest"}
    assert "current_password" in api.put("/api/me/password/", change | {"current_password": "wrong"}).data["fields"]
    assert api.put("/api/me/password/", change).status_code == 204
    assert (api.get("/api/me/").status_code, elsewhere.get("/api/me/").status_code) == (200, 401)
    assert sign_in(elsewhere, technologist.username, "colcemid-harvest").status_code == 200


def test_an_admin_adds_a_member_and_grants_separately(client_for, admin):
    client = client_for(admin)
    member = client.post("/api/members/", NEW_MEMBER).data
    assert (member["can_check"], member["can_sign"], "password" in member) == (False, False, False)
    assert "username" in client.post("/api/members/", NEW_MEMBER | {"username": "TECH"}).data["fields"]
    assert client.patch(f"/api/members/{member['id']}/", {"can_check": True}).data["can_check"]
    assert client.patch(f"/api/members/{member['id']}/", {"role": "viewer"}).status_code == 400
    assert sign_in(APIClient(), "tech").data.items() >= {"role": "technologist", "can_check": True}.items()


def test_a_technologist_cannot_manage_members(api, technologist):
    assert api.get("/api/members/").status_code == 403
    assert api.patch(f"/api/members/{technologist.pk}/", {"role": "admin"}).status_code == 403


@pytest.mark.parametrize("change", [{"role": "technologist"}, {"is_active": False}])
def test_a_lab_keeps_one_active_admin(client_for, admin, outsider, make_member, change):
    client = client_for(admin)
    assert client.patch(f"/api/members/{admin.pk}/", change).status_code == 409
    assert Member.objects.filter(pk=admin.pk, role="admin", is_active=True).exists()
    make_member("admin")
    assert client.patch(f"/api/members/{admin.pk}/", change).status_code == 200


def test_deactivation_ends_sessions_and_tokens(api, client_for, admin, technologist):
    script = with_token(api.post("/api/tokens/", {"name": "script"}).data["secret"])
    client_for(admin).patch(f"/api/members/{technologist.pk}/", {"is_active": False})
    assert (api.get("/api/me/").status_code, script.get("/api/me/").status_code) == (401, 401)
    assert sign_in(APIClient(), technologist.username).status_code == 400


def test_a_token_is_personal_stored_as_a_hash_and_revocable(api, client_for, admin):
    created = api.post("/api/tokens/", {"name": "script"}).data
    script, url = with_token(created["secret"]), f"/api/tokens/{created['token']['id']}/"
    assert script.post("/api/cases/", {"accession": "A"}).status_code == 201
    assert created["secret"] not in str(list(Token.objects.values())) + str(api.get("/api/tokens/").data)
    assert api.get("/api/tokens/").data[0]["last_used_at"]
    assert client_for(admin).get("/api/tokens/").data == []
    assert client_for(admin).delete(url).status_code == 404
    assert api.delete(url).status_code == 204
    assert script.get("/api/cases/").status_code == 401


@pytest.mark.parametrize("change", [lambda events: events.update(action="other"), lambda events: events.delete()])
def test_the_database_refuses_changes_to_the_audit_trail(admin, change):
    audit.record(admin, "member.change", admin)
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        change(AuditEvent.objects.all())

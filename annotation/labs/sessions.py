"""Signing in and out, and the idle time-out."""

import time
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.base import UpdateError
from django.db import DatabaseError
from django.http import HttpRequest
from rest_framework.exceptions import ValidationError

from annotation.labs import audit, services, throttling, two_factor
from annotation.labs.errors import ConflictError
from annotation.labs.models import Member
from inference.errors import InputError

ACTIVE_AT = "active_at"
# Coarse, so that reads do not each become a write.
ACTIVITY_PRECISION_SECONDS = 60


class CodeNeededError(ConflictError):
    code = "code_needed"


class NewPasswordNeededError(ConflictError):
    code = "new_password_needed"


def sign_in(request: HttpRequest, *, username: str, password: str, code: str = "", new_password: str = "") -> Member:
    """Check a password and start a session. Unknown usernames are answered, and paused, like known ones."""
    username, address = Member.normalize_username(username), request.META.get("REMOTE_ADDR", "")
    with throttling.attempt(username, address):
        member = auth.authenticate(request, username=username, password=password)
        if not isinstance(member, Member):
            _record_failure(username)
            raise InputError("The username or password is wrong, or the account is deactivated.")
    if member.password_is_temporary:
        if not new_password:
            raise NewPasswordNeededError("An admin chose this password. Replace it with one of your own.")
        if new_password == password:
            raise ValidationError({"new_password": "Choose one that the admin does not know."})
        services.set_password(member, new_password, field="new_password")
    if member.two_factor:
        if not code:
            raise CodeNeededError("Enter the code from your authenticator app.")
        with throttling.attempt(username, address):
            try:
                two_factor.use_code(member, code)
            except ValidationError:
                _record_failure(username)
                raise
    if member.password_is_temporary:
        services.save_own_password(member)
    throttling.forgive(username)
    start(request, member)
    return member


def confirm_password(member: Member, password: str, field: str | None = None) -> None:
    """Ask a signed-in member for their password again, before a weighty step. Call it outside transactions."""
    with throttling.attempt(member.username):
        if not member.check_password(password):
            message = "This is not your password."
            raise ValidationError({field: message}) if field else InputError(message)


def start(request: HttpRequest, member: Member) -> None:
    request.session.clear_expired()
    request.session.flush()
    auth.login(request, member)
    # As a date, so that saving the session again does not prolong it.
    request.session.set_expiry(timedelta(seconds=settings.SESSION_COOKIE_AGE))
    audit.record(member, "member.sign_in", member)


def sign_out(request: HttpRequest, action: str = "member.sign_out") -> None:
    if isinstance(request.user, Member):
        audit.record(request.user, action, request.user)
    auth.logout(request)


def mark_active(request: HttpRequest, idle_seconds: int = 0, **signal: Any) -> None:
    request.session[ACTIVE_AT] = time.time() - idle_seconds


def keep_alive(request: HttpRequest) -> bool:
    """End the session if its member has been idle too long, and say whether it lives.

    The pages state how long ago a key or the pointer was last used, so that their polling is no activity.
    """
    quiet = time.time() - request.session.get(ACTIVE_AT, 0)
    if quiet > settings.IDLE_MINUTES * 60:
        sign_out(request, "member.time_out")
        return False
    stated = request.headers.get("X-Idle-Seconds", "")
    idle = int(stated) if stated.isdecimal() and len(stated) < 10 else 0
    if quiet - idle > ACTIVITY_PRECISION_SECONDS:
        mark_active(request, idle)
        # Saved here, because the middleware would answer a failed write with 400, which tells a page to drop its edit.
        with suppress(UpdateError, DatabaseError):
            request.session.save()
        request.session.modified = False
    return True


def _record_failure(username: str) -> None:
    if known := Member.objects.filter(username=username).first():
        audit.record(None, "member.sign_in_failed", known)

"""Who sends a request: a personal token, sent as `Authorization: Bearer ...`, or a browser's session."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import DatabaseError
from django.utils import timezone
from rest_framework import authentication, exceptions
from rest_framework.request import Request

from annotation.labs import secrets, sessions
from annotation.labs.models import Member, Token

# Coarse, so that a script's reads do not each become a write.
LAST_USE_PRECISION = timedelta(minutes=1)


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[Member, Token]:
        token = (
            Token.objects.select_related("member").filter(digest=secrets.digest(key), member__is_active=True).first()
        )
        if token is None:
            raise exceptions.AuthenticationFailed("This token is unknown or was revoked.")
        now = timezone.now()
        if token.last_used_at is None or now - token.last_used_at > LAST_USE_PRECISION:
            with suppress(DatabaseError):  # A full disk does not stop reading.
                Token.objects.filter(pk=token.pk).update(last_used_at=now)
        return token.member, token


class SessionAuthentication(authentication.SessionAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        signed_in = super().authenticate(request)
        return signed_in if signed_in and sessions.keep_alive(request._request) else None

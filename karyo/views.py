"""The responses that belong to no app."""

import secrets
from pathlib import Path

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from karyo import headers

NONCE_PLACEHOLDER = b"KARYO_NONCE"


@require_safe
@never_cache
@ensure_csrf_cookie
def page(request: HttpRequest) -> HttpResponse:
    """The one HTML page; the browser's router picks the screen."""
    index = Path(settings.STATIC_ROOT) / "index.html"
    if not index.exists():
        return HttpResponse("The pages are not built. Run `make pages`.", content_type="text/plain", status=503)
    nonce = secrets.token_urlsafe(16)
    html = index.read_bytes().replace(NONCE_PLACEHOLDER, nonce.encode())
    return HttpResponse(html, headers={headers.POLICY: headers.page_policy(nonce)})


@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return _error("The database does not answer.", "unavailable", 503)
    return JsonResponse({"status": "ok"})


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        return _error("Karyo is not set up for this address. An admin can name it in KARYO_URL.", "invalid", 400)
    return _error("The request is malformed or too large.", "invalid", 400)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _error("There is nothing at this address. Is a final slash missing? See /api/schema/.", "not_found", 404)


def server_error(request: HttpRequest) -> HttpResponse:
    return _error("The server failed. Try again; if it keeps failing, its log has the cause.", "server_error", 500)


def _error(detail: str, code: str, status: int) -> HttpResponse:
    return JsonResponse({"detail": detail, "code": code}, status=status)

"""One shape for every error of the API: `{"detail": sentence, "code": word}`, plus `fields` for a refused form."""

import logging
from collections.abc import Iterator
from typing import Any

from django.http import Http404
from rest_framework import exceptions
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer
from rest_framework.views import exception_handler

from annotation.labs.faults import fault_behind
from inference.errors import InputError

logger = logging.getLogger(__name__)


class ConflictError(InputError):
    """The request is well formed, but what is stored has changed or forbids it. Answered with 409."""

    code = "conflict"


def validated(serializer: type[BaseSerializer[Any]], request: Request) -> dict[str, Any]:
    """The checked query of a GET, or the checked body of another request. A PATCH may leave fields out."""
    data = request.query_params if request.method in SAFE_METHODS else request.data
    form = serializer(data=data, partial=request.method == "PATCH", context={"request": request})
    form.is_valid(raise_exception=True)
    return dict(form.validated_data)


def describe(error: exceptions.ValidationError) -> str:
    return " ".join(f"{name}: {message}" if name else message for name, message in _messages(error.detail))


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    if fault := fault_behind(error):
        logger.error("A request failed: %s", error)
        return Response({"detail": fault.cause, "code": fault.code}, status=fault.status)
    if isinstance(error, ConflictError):
        return Response({"detail": str(error), "code": error.code}, status=409)
    if isinstance(error, InputError):
        return Response({"detail": str(error), "code": "invalid"}, status=400)
    if isinstance(error, exceptions.ValidationError):
        return Response({"detail": describe(error), "code": "invalid", "fields": dict(_messages(error.detail))}, 400)
    if isinstance(error, Http404):
        error = exceptions.NotFound("This does not exist, or no longer does.")
    if isinstance(error, exceptions.UnsupportedMediaType):
        wanted = " or ".join(parser.media_type for parser in context["request"].parsers)
        error.detail = exceptions.ErrorDetail(f"Send this request as {wanted}.", error.default_code)
    if isinstance(error, exceptions.NotAuthenticated):
        error.detail = exceptions.ErrorDetail("Sign in, or send `Authorization: Bearer TOKEN`.", error.default_code)
    response = exception_handler(error, context)
    if response is not None and isinstance(error, exceptions.APIException):
        response.data = {"detail": str(error.detail), "code": error.get_codes()}
    return response


def _messages(detail: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Flatten nested validation errors into (dotted field name, message)."""
    if isinstance(detail, list) and detail and all(isinstance(message, str) for message in detail):
        yield path, " ".join(detail)
    elif isinstance(detail, str):
        yield path, detail
    else:
        for name, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
            yield from _messages(inner, path if name == "non_field_errors" else f"{path}.{name}".lstrip("."))

"""Adjustments to the OpenAPI schema."""

from typing import Any

from drf_spectacular.authentication import SessionScheme
from drf_spectacular.openapi import AutoSchema

ERROR = {
    "type": "object",
    "required": ["detail", "code"],
    "properties": {
        "detail": {"type": "string", "description": "What happened and what to do, for the user."},
        "code": {"type": "string"},
        "fields": {"type": "object", "additionalProperties": {"type": "string"}},
    },
}


class OwnSessionScheme(SessionScheme):  # type: ignore[no-untyped-call]
    target_class = "annotation.labs.authentication.SessionAuthentication"


class Schema(AutoSchema):
    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        """A response has every field, also those that a request may leave out."""
        schema = super()._map_basic_serializer(serializer, direction)  # type: ignore[no-untyped-call]
        if direction == "response" and "properties" in schema:
            schema["required"] = sorted(schema["properties"])
        return schema


def describe_errors(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    """Declare the one shape of errors on every operation."""
    result["components"]["schemas"]["Error"] = ERROR
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for path in result["paths"].values():
        for operation in path.values():
            operation["responses"].setdefault("4XX", {"description": "Refused.", "content": content})
    return result

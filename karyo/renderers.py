from typing import Any

import orjson
from rest_framework import renderers
from rest_framework.utils.encoders import JSONEncoder


class JSONRenderer(renderers.JSONRenderer):
    """The standard library takes ten times as long over a karyogram's thousands of coordinates."""

    def render(self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None) -> bytes:
        options = orjson.OPT_NON_STR_KEYS | orjson.OPT_UTC_Z
        return b"" if data is None else orjson.dumps(data, JSONEncoder().default, options)

"""Naming patterns, such as `{accession}_{slide}_*`: which case a file's name points to, and where its cell lies."""

import re
from functools import cache
from pathlib import PurePosixPath

from annotation.cases.cells import PLACE
from inference import images
from inference.errors import InputError

ACCESSION = "accession"
_LONGEST = {f"{{{ACCESSION}}}": 100, "*": 255} | {f"{{{name}}}": 50 for name in PLACE}

Readings = dict[str, dict[str, str]]
"""The place of the cell, for each accession number that a name can be read to hold."""


class Pattern:
    """Matches the end of a path, without its extension and in any letter case. `*` is any text within one name."""

    def __init__(self, text: str) -> None:
        text = _without_extension(text.strip().replace("\\", "/").strip("/").removesuffix(".*")).lower()
        self._tokens = [token for token in re.split(r"(\{[^{}]*\}|\*)", text) if token]
        self._depth = text.count("/") + 1
        for token, following in zip(self._tokens, [*self._tokens[1:], ""], strict=True):
            if token not in _LONGEST and ("{" in token or "}" in token):
                raise InputError(f"{token} is unknown. A pattern can hold {', '.join(_LONGEST)}.")
            if token in _LONGEST and following in _LONGEST:
                raise InputError(f"Put between {token} and {following} what separates them in a name, such as _.")
            if token != "*" and token in _LONGEST and self._tokens.count(token) > 1:
                raise InputError(f"{token} can stand only once.")
        if f"{{{ACCESSION}}}" not in self._tokens:
            raise InputError(f"The pattern must hold {{{ACCESSION}}}.")

    def read(self, path: str) -> Readings:
        """An accession number may hold the separator itself, so a name can have several readings.

        That is why this is no regular expression, which gives one.
        """
        name = "/".join(_without_extension(path.replace("\\", "/")).split("/")[-self._depth :])

        @cache
        def rest(index: int, start: int) -> Readings:
            if index == len(self._tokens):
                return {"": {}} if start == len(name) else {}
            token = self._tokens[index]
            if token not in _LONGEST:
                end = start + len(token)
                return rest(index + 1, end) if name[start:end].lower() == token else {}
            found: Readings = {}
            room = len(name[start : start + _LONGEST[token]].partition("/")[0])
            for end in range(start + (token != "*"), start + room + 1):
                value, field = name[start:end].strip(), token[1:-1]
                for accession, place in rest(index + 1, end).items():
                    if field == ACCESSION:
                        found.setdefault(value, place)
                    else:
                        found.setdefault(accession, {field: value, **place} if field else place)
            return found

        return {accession: place for accession, place in rest(0, 0).items() if accession}


def _without_extension(name: str) -> str:
    suffix = PurePosixPath(name).suffix
    return name.removesuffix(suffix) if suffix.lower() in images.SUFFIXES else name

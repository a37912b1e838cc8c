"""Sets PDF/A documents with Typst. Plain Python.

A template starts with `#import "/style.typ": *`, which gives it `data` and the common look.
"""

import json
import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import pymupdf_fonts
import typst

from inference.errors import InputError

_STYLE = Path(__file__).with_name("style.typ")
_CJK_FONTS = str(files("noto_cjk_sans_jp_regular"))


def print_pdf(template: Path, data: Mapping[str, object], pictures: Mapping[str, bytes] | None = None) -> bytes:
    """The template set with `data`, whose text is never read as markup. It finds each picture under its file name.

    Raises InputError if no font has one of the characters.
    """
    with TemporaryDirectory() as folder:
        root = Path(folder)
        own = {"main.typ": template.read_bytes(), _STYLE.name: _STYLE.read_bytes()}
        for name, content in {**(pictures or {}), **_fonts(), **own}.items():
            (root / name).write_bytes(content)
        try:
            return typst.compile(
                str(root / "main.typ"),
                font_paths=[folder, _CJK_FONTS],
                sys_inputs={"data": json.dumps(data, allow_nan=False)},
                pdf_standards="a-2b",
            )
        except typst.TypstError as error:
            if lacking := re.search(r'the text `"(.+?)"` could not be displayed', error.message):
                raise InputError(_no_font(lacking[1])) from None
            raise


@cache
def _fonts() -> dict[str, bytes]:
    """FiraGO, regular and bold. Typst reads fonts from files only."""
    return {f"{name}.ttf": pymupdf_fonts.myfont(name) for name in ("figo", "figbo")}


def _no_font(quoted: str) -> str:
    character = chr(int(code[1], 16)) if (code := re.match(r"\\u\{(\w+)\}", quoted)) else quoted[0]
    name = unicodedata.name(character, "a character with no name").lower()
    return (
        f"No font has U+{ord(character):04X} ({name}), so nothing was printed. "
        "Remove it from the text, or install a font that has it on the server, such as Noto Sans for its script."
    )

"""CSV as spreadsheets save it, and CSV that is safe to open in one."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from inference.errors import InputError

LINES_ABOVE_HEADER = 20

# A spreadsheet that expects another separator starts a new cell in the middle of ours.
_CELL_START = r"(?:^|(?<=[;\t\r\n]))"
_FORMULA = r"""(?=[ "]*[=+\-@'\t\r])"""


def escaped(value: object) -> object:
    """Text that a spreadsheet will not run as a formula."""
    return re.sub(_CELL_START + _FORMULA, "'", value) if isinstance(value, str) else value


def unescaped(text: str) -> str:
    return re.sub(f"{_CELL_START}'{_FORMULA}", "", text)


def csv_lines(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(map(escaped, row))
        yield line.getvalue()


def write_csv(path: Path, rows: Iterable[Sequence[object]], encoding: str = "utf-8") -> None:
    with path.open("w", encoding=encoding, newline="") as file:
        file.writelines(csv_lines(rows))


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]
    """The filled cells of known columns."""
    overflows: bool
    """It has filled cells to the right of the last heading, so its columns may have shifted."""


@dataclass(frozen=True)
class Table:
    headings: list[tuple[str, str | None]]
    """Each heading as written, and the column that it was taken for."""
    rows: Iterator[Row]


def letters(text: str) -> str:
    """A heading or a word, without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", text.casefold())


def read_table(text: str, columns: Mapping[str, Sequence[str]], key: str) -> Table:
    """The rows below the first line that names the column `key`. `columns` lists the headings of each column."""
    names = {letters(heading): column for column, headings in columns.items() for heading in headings}
    lines = io.StringIO(text, newline="").readlines()
    for above, line in enumerate(lines[:LINES_ABOVE_HEADER]):
        separator = max(",;\t|", key=line.count)
        _, written = next(_records(lines, above, separator, strict=False))
        # A remark such as "(dd/mm/yyyy)" is no part of a heading.
        header = [names.get(letters(cell)) or names.get(letters(cell.partition("(")[0])) for cell in written]
        if key not in header:
            continue
        if twice := [column for column in columns if header.count(column) > 1]:
            raise InputError(f"Several columns could give the {twice[0].replace('_', ' ')}. Rename all but one.")
        width = max(index for index, cell in enumerate(written, 1) if cell)
        rows = (
            Row(number, {c: unescaped(v) for c, v in zip(header, cells, strict=False) if c and v}, any(cells[width:]))
            for number, cells in _records(lines, above, separator, strict=True)
            if cells != written
        )
        headings = [(cell, column) for cell, column in zip(written, header, strict=True) if cell]
        return Table(headings, (row for row in rows if row.cells))
    raise InputError(f"It has no header with a column named {key}.")


def _records(lines: list[str], above: int, separator: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Each record with the number of its first line."""
    reader = csv.reader(lines[above:], delimiter=separator, skipinitialspace=True, strict=strict)
    start = above + 1
    try:
        for cells in reader:
            yield start, [cell.strip() for cell in cells]
            start = above + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"Line {start} is not CSV ({error}). Check its quotation marks.") from error

"""Lists as CSV files."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes

from annotation.cases.models import Case, Cell, Stage
from inference.spreadsheets import csv_lines

CSV = {(200, "text/csv"): OpenApiTypes.BINARY}
"""The answer, for the API's schema."""
ROWS_A_CHUNK = 500

# `intake.spreadsheet` knows these headings, so an exported list can be imported.
_CASE_COLUMNS = {
    "Accession": "accession",
    "Record number": "patient__identifier",
    "Name": "patient__name",
    "Date of birth": "patient__birth_date",
    "Sex": "patient__sex",
    "Specimen": "specimen",
    "Indication": "indication",
    "Referrer": "referrer",
    "Collected": "collected_on",
    "Received": "received_on",
    "Urgency": "urgency",
    "Due": "due_on",
    "Assignee": "assignee__username",
    "Cells": "cell_count",
    "Reviewed": "reviewed_count",
    "Rejected": "rejected_count",
}


def csv_response(name: str, rows: Iterable[Sequence[object]]) -> StreamingHttpResponse:
    """Streamed. Without the byte order mark, Excel would garble every name that is not ASCII."""
    lines = chain(["\ufeff"], csv_lines(rows))
    return StreamingHttpResponse(
        iter(lambda: "".join(islice(lines, ROWS_A_CHUNK)), ""),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{name}.csv"', "Cache-Control": "no-store"},
    )


def case_rows(cases: QuerySet[Case]) -> Iterator[Sequence[object]]:
    yield [*_CASE_COLUMNS, "Stage", "Signed", "Result"]
    rows = cases.values_list(*_CASE_COLUMNS.values(), "stage", "signed_at", "result")
    for *details, stage, signed_at, result in rows.iterator(ROWS_A_CHUNK):
        yield [*details, stage, signed_at and signed_at.date(), result if stage == Stage.SIGNED else ""]


def cell_rows(cells: QuerySet[Cell]) -> Iterator[Sequence[object]]:
    yield [
        *["Cell", "File", "Slide", "Culture", "Colony", "Coordinates", "Quality"],
        *["Standing", "Count", "Sex chromosomes", "Findings at the microscope", "Rejected because"],
    ]
    for cell in cells:
        reviewed = "reviewed" if cell.has_image else f"{cell.level} at the microscope"
        standing = "rejected" if cell.rejection else reviewed if cell.reviewed else "unreviewed"
        yield [
            *[cell.number, cell.file_name, cell.slide, cell.culture, cell.colony, cell.coordinates, cell.quality],
            *[standing, cell.count, cell.sex_chromosomes, cell.findings, cell.rejection],
        ]

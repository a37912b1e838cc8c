"""A whole case for another system: as JSON, and as a ZIP with its images and reports."""

import json
from pathlib import PurePosixPath
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZipFile

from django.core.files.storage import default_storage
from django.core.serializers.json import DjangoJSONEncoder
from django.forms import model_to_dict
from django.utils.text import slugify

from annotation.cases import files
from annotation.cases.models import Cell
from annotation.karyograms import drawing, pictures, store
from annotation.karyograms.state import Item
from annotation.review import reports, screen
from annotation.review.assessment import Assessment

FORMAT = "karyo-case/1"
_CASE = ["accession", "specimen", "indication", "referrer", "collected_on", "received_on", "signed_at", "synthetic"]
_CELL = [
    *["id", "number", "file_name", "file_hash", "page", "width", "height"],
    *["slide", "culture", "colony", "coordinates", "rejection", "reviewed"],
]


def as_json(found: Assessment) -> bytes:
    case = {
        "format": FORMAT,
        "case": model_to_dict(found.case, _CASE),
        "patient": model_to_dict(found.case.patient, exclude=["id", "lab"]),
        "review": screen.record(found),
        "cells": [_cell(cell) for cell in found.cells],
    }
    return json.dumps(case, cls=DjangoJSONEncoder, ensure_ascii=False).encode()


def as_zip(found: Assessment) -> IO[bytes]:
    packed = TemporaryFile()  # noqa: SIM115 The response closes it.
    with ZipFile(packed, "w") as archive:
        archive.writestr("case.json", as_json(found))
        for cell in found.cells:
            if cell.has_image:
                with default_storage.open(files.original_path(cell)) as file, archive.open(_image(cell), "w") as entry:
                    copyfileobj(file, entry)
        for each in found.seen:
            if each.analysed and each.cell.has_image:
                sheet = pictures.sheet(store.read(each.cell), "png")
                archive.writestr(f"karyograms/cell-{each.cell.number:03}.png", sheet.read())
        for report in found.reports:
            archive.writestr(f"reports/{report.number}-{report.issue}.pdf", reports.read(report))
    packed.seek(0)
    return packed


def _image(cell: Cell) -> str:
    return f"images/cell-{cell.number:03}.{slugify(PurePosixPath(cell.file_name).suffix)}".rstrip(".")


def _cell(cell: Cell) -> dict[str, Any]:
    facts = model_to_dict(cell, _CELL)
    if not cell.has_image:
        return facts | model_to_dict(cell, ["level", "count", "sex_chromosomes", "findings"])
    state = store.read(cell).state
    return facts | {
        "image": _image(cell),
        "count": state.count,
        "accepted": state.accepted,
        "band_level": state.facts.band_level,
        "chromosomes": [_chromosome(name, item) for name, item in state.in_order()],
        "marks": [vars(mark) for mark in state.marks.values()],
    }


def _chromosome(name: str, item: Item) -> dict[str, Any]:
    return {
        "id": name,
        "label": item.label,
        "decided_by": "person" if item.chosen_label else "model",
        "suggested_label": item.suggested_label,
        "abnormality": item.abnormality,
        "outline": drawing.outline(item.mask)[1],
        "axis": drawing.rounded(item.axis_from_p),
        "centromere_fraction": round(item.centromere_from_p, 4),
    }

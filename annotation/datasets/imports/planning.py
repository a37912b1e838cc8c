"""What an import would add. The preview and the import itself both follow this one reading of the files."""

import hashlib
import posixpath
import re
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

import orjson

from annotation.cases.models import Case, Cell
from annotation.datasets.imports import staging
from annotation.datasets.imports.options import CaseRule, Options
from annotation.datasets.labels import Label, from_record
from annotation.datasets.models import Crop, Import, ImportKind
from annotation.karyograms.fields import MAX_CHROMOSOMES
from inference import images
from inference.errors import InputError
from inference.formats import reading
from inference.formats.labels import SKIP, Scheme
from inference.formats.records import Problems, Record
from inference.formats.sources import Source, relative
from inference.karyotype import LABELS
from inference.pairing import match_names
from inference.pairing.names import NO_KARYOGRAM

EXAMPLES = 8
LISTED = 200
MAX_CELLS = 10_000
"""They are added in one transaction, which others' edits wait for."""
MAX_CROP_PIXELS = 1_000_000
MAX_CASE_NAME = 80

_IKAROS_CASE = re.compile(r"(.+)\.\d+\.a(\..*)?", re.IGNORECASE)
_LABEL_ORDER = (None, SKIP, *LABELS)


@dataclass(slots=True)
class Planned:
    """One image to be added."""

    record: Record
    """Without its shapes, which `labels` replaces."""
    case: str
    """Blank if it is unknown."""
    packed: bytes = b"[]"
    """The labels as JSON, in which those of 10,000 cells take a tenth of the memory."""
    checked: bool = True
    sheet: Path | None = None

    @property
    def labels(self) -> list[Label]:
        labels: list[Label] = orjson.loads(self.packed)
        return labels

    @property
    def is_crop(self) -> bool:
        return bool(self.record.extras.get("crop")) and len(self.labels) == 1


@dataclass
class Plan:
    images: list[Planned]
    preview: dict[str, Any]


def plan(row: Import) -> Plan:
    """Raises InputError with every bad record. What needs a person's answer is in the preview's `questions`."""
    root, options, problems = staging.unpacked(row), Options(**row.options), Problems()
    preview: dict[str, Any] = {"format": "pairs", "labels": [], "from_zero": False, "questions": [], "notes": []}
    left_out: dict[str, str] = {}
    if row.kind == ImportKind.PAIRS:
        found = _pairs(root, options, left_out, problems)
    else:
        found = _labelled(root, options, preview, left_out, problems)
    problems.stop_if_any()
    if not found and not preview["questions"]:
        causes = [f"{name}: {cause}" for name, cause in left_out.items()]
        raise InputError("\n".join(["There is nothing to import.", *causes[:EXAMPLES]]))

    cases = {each.case.lower() for each in found if each.case}
    known = cases & known_cases(row.lab_id).keys()
    if known and options.same_patients is None:
        preview["questions"].append(
            "Some cases have the accession number of a case in your lab. Are they its patient's?"
        )
    crops = sum(each.is_crop for each in found)
    if len(found) - crops > MAX_CELLS:
        raise InputError(
            f"There are {len(found) - crops:,} cells, and one import takes {MAX_CELLS:,}. Import in parts."
        )
    preview["notes"] += _notes(found, row.lab_id)
    return Plan(
        found,
        preview
        | {
            "cells": len(found) - crops,
            "crops": crops,
            "chromosomes": sum(len(each.labels) for each in found),
            "cases": len(cases) + sum(not (each.case or each.is_crop) for each in found),
            "known_cases": sorted(known)[:EXAMPLES],
            "examples": [
                {"file": each.record.file_name, "text": each.case}
                for each in found[:: max(1, len(found) // EXAMPLES)][:EXAMPLES]
            ],
            "left_out_count": len(left_out),
            "left_out": [{"file": name, "text": cause} for name, cause in left_out.items()][:LISTED],
        },
    )


def known_cases(lab_id: int) -> dict[str, int]:
    """The patient of each accession number, in lower case."""
    cases = Case.objects.filter(lab_id=lab_id).values_list("accession", "patient")
    return {accession.lower(): patient for accession, patient in cases}


def _labelled(
    root: Path, options: Options, preview: dict[str, Any], left_out: dict[str, str], problems: Problems
) -> list[Planned]:
    read = reading.scan(root, options.format, problems)
    labelled = read.labelled
    preview["from_zero"] = Scheme().has_zero([*read.counts, *labelled.declared])
    scheme = Scheme(options.first_number, options.classes)
    if scheme.first_number is None and scheme.has_zero([*read.counts, *labelled.declared]):
        preview["questions"].append("The classes are numbered from 0. Which number is chromosome 1?")
        classes: dict[str, str | None] = dict.fromkeys(read.counts)
    else:
        classes = scheme.understand(read.counts, labelled.declared)
        if len(classes) > LISTED:
            raise InputError(f"There are {len(classes):,} different labels, which cannot be chromosome classes.")
        if None in classes.values():
            preview["questions"].append("Some labels name no class. Choose a class for each, or skip it.")
    order = sorted(classes, key=lambda label: (_LABEL_ORDER.index(classes[label]), len(label), label))[:LISTED]
    preview["format"] = read.format
    preview["labels"] = [{"given": label, "read_as": classes[label], "count": read.counts[label]} for label in order]
    if not preview["questions"]:
        reading.classify(read, scheme, problems)
    problems.stop_if_any()

    margin = 0.0
    with problems.at("info.box_margin"):
        margin = max(0.0, float(labelled.info.get("box_margin") or 0))
    if margin:
        preview["notes"].append(f"The source says that its boxes have a margin of {margin:g} pixels, which is removed.")
    found = []
    for record in labelled.records:
        with problems.at(f"{record.origin}, image {record.file_name}"):
            if record.shapes:
                found.append(_planned(record, options, margin, read.counts if read.format == "crops" else ()))
            else:
                left_out[record.file_name] = "It has no labels."
    return found


def _planned(record: Record, options: Options, margin: float, class_folders: Container[str]) -> Planned:
    if record.image is None:
        raise InputError("The image is missing. Upload it together with its labels.")
    if len(record.shapes) > MAX_CHROMOSOMES:
        raise InputError(f"It has {len(record.shapes):,} objects, and the limit is {MAX_CHROMOSOMES}.")
    predicted = record.extras.get("reviewed") is False or any("score" in shape.extras for shape in record.shapes)
    checked = options.checked and not predicted
    names = (record.extras.get(key) for key in (("case", "cell") if record.extras.get("crop") else ("case",)))
    given = next((str(name) for name in names if name not in (None, "")), "")
    labels = from_record(record, margin, checked)
    record.shapes = []
    planned = Planned(record, _case(record.file_name, given, options, class_folders), orjson.dumps(labels), checked)
    if planned.is_crop and record.width * record.height > MAX_CROP_PIXELS:
        raise InputError("It is over a megapixel, which is too large for a single chromosome.")
    return planned


def _pairs(root: Path, options: Options, left_out: dict[str, str], problems: Problems) -> list[Planned]:
    source = Source(root)
    names = [source.name(path) for path in source.with_suffix(*images.SUFFIXES)]
    others = set(map(source.name, source.files)).difference(names)
    left_out |= dict.fromkeys(sorted(others), "It is not named as a TIFF, PNG, JPEG, BMP or WebP file.")
    filed = {name for name in names if "karyogram" in posixpath.dirname(name).lower()}
    apart = 0 < len(filed) < len(names)
    spreads = _within([name for name in names if not (apart and name in filed)])
    sheets = _within(sorted(filed)) if apart else spreads
    matches = match_names(spreads, sheets)
    left_out |= matches.refused
    found = []
    for name, partner in matches.pairs.items():
        spread, sheet = root / spreads[name], root / sheets[partner]
        if spread == sheet:
            left_out[name] = NO_KARYOGRAM
            continue
        sizes = [_one_page(path, source, left_out) for path in (spread, sheet)]
        if sizes[0] and sizes[1]:
            with problems.at(name):
                ikaros = _IKAROS_CASE.fullmatch(PurePosixPath(name).stem)
                case = _case(spreads[name], ikaros[1] if ikaros else "", options)
                found.append(Planned(Record(name, *sizes[0], image=spread), case, checked=options.checked, sheet=sheet))
    return found


def _one_page(path: Path, source: Source, left_out: dict[str, str]) -> tuple[int, int] | None:
    """The image's size. An archive of years has some bad files, which must not hold up the rest."""
    try:
        size, *more = images.sizes(path)
        if more:
            raise InputError("It has several pages. Save each as a file of its own.")
    except InputError as error:
        left_out[source.name(path)] = str(error)
        return None
    return size


def _within(names: list[str]) -> dict[str, str]:
    """Each name, by its path inside the folder that holds them all."""
    common = posixpath.commonpath([posixpath.dirname(name) for name in names]) if names else ""
    return {name.removeprefix(common).lstrip("/"): name for name in names}


def _case(file_name: str, given: str, options: Options, class_folders: Container[str] = ()) -> str:
    path = relative(file_name)
    if options.case_rule == CaseRule.FOLDER:
        if not (given := (path.parent.parent if path.parent.name in class_folders else path.parent).name):
            raise InputError("It is in no folder that could name its case.")
    elif options.case_rule != CaseRule.LABELS:
        divide = path.stem.partition if options.case_rule == CaseRule.BEFORE_FIRST else path.stem.rpartition
        given, separator, _ = divide(options.separator)
        if not (given and separator):
            raise InputError(f"Its name has nothing before a {options.separator!r}, so it names no case.")
    case = " ".join(given.split())
    if len(case) > MAX_CASE_NAME or not case.isprintable():
        raise InputError(f"The name of its case must be at most {MAX_CASE_NAME} printable characters.")
    return case


def _notes(found: list[Planned], lab_id: int) -> list[str]:
    caseless = Counter(each.is_crop for each in found if not each.case)
    boxes = sum("mask" not in label for each in found if not each.is_crop for label in each.labels)
    unchecked = sum(not each.checked for each in found)
    again = _stored_before(found, lab_id)
    notes = {
        f"Images that come in as unreviewed, being predicted or unchecked: {unchecked:,}.": unchecked,
        f"Boxes that will get masks from the model, recorded as the model's: {boxes:,}.": boxes,
        f"Cells with no known case: {caseless[False]:,}. Each gets its own. If some share a patient, say how to find "
        "the case, or a split may put that patient on two sides.": caseless[False],
        f"Crops with no known cell or case: {caseless[True]:,}. Figures from them are leaky.": caseless[True],
        f"Image files that your lab already has: {again:,}. Importing adds them a second time.": again,
    }
    return [text for text, holds in notes.items() if holds]


def _stored_before(found: list[Planned], lab_id: int) -> int:
    """A name, without its folders, only picks the files to compare: every case may have a `1.tif`."""
    names = [relative(each.record.file_name).name for each in found]
    stored: dict[str, set[str]] = {name: set() for name in names}
    for model in (Cell, Crop):
        for path, digest in model.objects.filter(lab_id=lab_id).values_list("file_name", "file_hash").iterator():
            stored.get(posixpath.basename(path), set()).add(digest)
    alike = ((each.record, stored[name]) for each, name in zip(found, names, strict=True) if stored[name])
    return sum(hashlib.sha256(record.content()).hexdigest() in digests for record, digests in alike)

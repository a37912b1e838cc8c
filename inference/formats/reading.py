"""A source of any format as checked records with Karyo's classes."""

import io
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from inference import images
from inference.errors import InputError
from inference.formats import FORMATS, coco, crops, labelme, voc, yolo
from inference.formats.labels import SKIP, Scheme
from inference.formats.records import Labelled, Problems, Record, Shape, box_around
from inference.formats.rle import Rle
from inference.formats.sources import Source, relative
from inference.images.limits import check_size


@dataclass
class Reading:
    """A set, and how its source was understood."""

    format: str
    labelled: Labelled
    classes: dict[str, str] = field(default_factory=dict)
    """The class, or `skip`, of each label in the source."""
    counts: Counter[str] = field(default_factory=Counter)
    """How many objects bear each label in the source."""


def read(path: Path, scheme: Scheme, source_format: str | None = None, group_by: str | None = None) -> Reading:
    """Read a folder or one label file. The first group of the pattern `group_by` finds the case in a file's name."""
    problems = Problems()
    reading = scan(path, source_format, problems)
    classify(reading, scheme, problems)
    if group_by:
        _group(reading.labelled.records, group_by, problems)
    problems.stop_if_any()
    return reading


def scan(path: Path, source_format: str | None, problems: Problems) -> Reading:
    """The records with the source's own labels. What is wrong with their images and shapes goes into `problems`."""
    source = Source(path)
    found = _documents(source, source_format, problems)
    if source_format == "yolo" or (not (source_format or found) and yolo.label_files(source)):
        found["yolo"] = yolo.read(source, problems)
    if source_format == "crops" or (not (source_format or found or problems) and _has_crops(source)):
        found["crops"] = crops.read(source, problems)
    if len(found) > 1:
        raise InputError(f"{path.name} holds labels as {' and '.join(found)}. Choose the format, or give --from.")
    problems.stop_if_any()
    if not any(labelled.records for labelled in found.values()):
        raise InputError(f"No labels as {source_format or ', '.join(FORMATS)} were found in {path.name}.")

    reading = Reading(*found.popitem())
    for record in reading.labelled.records:
        with problems.at(f"{record.origin}, image {record.file_name}"):
            _find_image(record, source, by_own_name=reading.format != "coco")
            _measure(record)
            _tidy_names(record)
            for number, shape in enumerate(record.shapes, 1):
                with problems.at(f"{record.origin}, object {number} of {record.file_name}"):
                    _check(shape, record)
    reading.counts.update(shape.label for record in reading.labelled.records for shape in record.shapes)
    return reading


def _has_crops(source: Source) -> bool:
    nested = any(path.parent != source.root for path in source.with_suffix(*images.SUFFIXES))
    return nested or bool(source.whole and source.with_suffix(".csv"))


def _documents(source: Source, wanted: str | None, problems: Problems) -> dict[str, Labelled]:
    """The sets in JSON and XML files, which show their format only once they are read."""
    found: dict[str, Labelled] = {}

    def add(kind: str, parse: Callable[[Any, str, Problems], Labelled | Record], document: Any, origin: str) -> None:
        if wanted in (None, kind):
            part, labelled = parse(document, origin, problems), found.setdefault(kind, Labelled())
            labelled.extend(part if isinstance(part, Labelled) else Labelled([part]))

    for path in source.with_suffix(".json") if wanted in (None, "coco", "labelme") else ():
        with problems.at(origin := source.name(path)):
            document = json.loads(path.read_bytes())
            if coco.is_coco(document):
                add("coco", coco.parse, document, origin)
            elif labelme.is_labelme(document):
                add("labelme", labelme.parse, document, origin)
    for path in source.with_suffix(".xml") if wanted in (None, "voc") else ():
        with problems.at(origin := source.name(path)):
            if (root := voc.load(path)) is not None:
                add("voc", voc.parse, root, origin)
    return found


def _find_image(record: Record, source: Source, by_own_name: bool) -> None:
    """`by_own_name`: a label file that was renamed along with its image still holds the old name."""
    if not relative(record.file_name).name:
        raise InputError("It has no file name.")
    if record.image is None:
        record.image = source.image(record.file_name, source.root / record.origin)
    if record.image is None and by_own_name and len(alike := source.images_named(Path(record.origin).stem)) == 1:
        record.image, record.file_name = alike[0], source.name(alike[0])


def _measure(record: Record) -> None:
    """See that the labels were drawn on the image as it stands upright."""
    if record.image is not None:
        sizes = images.sizes(record.image if isinstance(record.image, Path) else io.BytesIO(record.image))
        if len(sizes) > 1:
            raise InputError(f"It has {len(sizes)} pages, and the labels do not say which they belong to.")
        (width, height), given = sizes[0], (record.width, record.height)
        if (record.width or width, record.height or height) != (width, height):
            hint = " The labelling tool may have ignored its EXIF rotation." * (given == (height, width))
            raise InputError(
                f"It is {width} by {height} pixels, but its labels are for {given[0]} by {given[1]}.{hint}"
            )
        record.width, record.height = width, height
    if min(record.width, record.height) <= 0:
        raise InputError("Its size is not given, and the file is missing.")
    check_size(record.width, record.height)


def _tidy_names(record: Record) -> None:
    """A no-break space, or an accent as macOS writes it, must not make one case into two. A blank names none."""
    for key in ("case", "cell"):
        if isinstance(name := record.extras.get(key), str):
            record.extras[key] = " ".join(unicodedata.normalize("NFC", name).split())
        if record.extras.get(key) in (None, ""):
            record.extras.pop(key, None)


def _check(shape: Shape, record: Record) -> None:
    if not (shape.box[2] > 0 and shape.box[3] > 0):
        raise InputError("Its box is empty.")
    boxes = [shape.box, box_around(np.concatenate(shape.outline))] if isinstance(shape.outline, list) else [shape.box]
    if not all(_near(x, across, record.width) and _near(y, down, record.height) for x, y, across, down in boxes):
        raise InputError("It lies outside the image.")
    if isinstance(shape.outline, Rle) and (shape.outline.width, shape.outline.height) != (record.width, record.height):
        raise InputError("Its mask is not the size of its image.")


def _near(start: float, extent: float, size: int) -> bool:
    """Whether a stretch meets the image, and does not reach far beyond it."""
    return -1.5 * size <= start < size and 0 < start + extent <= 2.5 * size


def classify(reading: Reading, scheme: Scheme, problems: Problems) -> None:
    """Give the scanned shapes Karyo's classes, and drop those to be skipped."""
    records = reading.labelled.records
    for label, known in scheme.understand(reading.counts, reading.labelled.declared).items():
        if known:
            reading.classes[label] = known
        else:
            first = next(record for record in records if any(shape.label == label for shape in record.shapes))
            problems.add(
                first.origin, f"The label {label!r} is no class. Give --label '{label}=CLASS' or '{label}=skip'."
            )
    for record in records:
        for shape in record.shapes:
            shape.label = reading.classes.get(shape.label, SKIP)
        record.shapes = [shape for shape in record.shapes if shape.label != SKIP]


def _group(records: list[Record], group_by: str, problems: Problems) -> None:
    try:
        pattern = re.compile(group_by)
    except re.error as error:
        raise InputError(f"The pattern {group_by!r} is not a regular expression: {error}.") from error
    for record in records:
        if match := pattern.search(PurePosixPath(record.file_name).name):
            record.extras["case"] = match[min(pattern.groups, 1)]
        else:
            problems.add(record.file_name, f"Its name does not match {group_by!r}.")

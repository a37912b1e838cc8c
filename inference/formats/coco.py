"""COCO: one JSON file for a whole set, with run-length masks, polygons or boxes alone."""

import json
from collections import deque
from pathlib import Path
from typing import Any

import numpy as np

from inference.errors import InputError
from inference.formats.records import Labelled, Problems, Record, Shape, plain
from inference.formats.rle import Rle, faults
from inference.karyotype import LABELS

FILE_NAME = "annotations.json"
KEYPOINTS = ("p_end", "q_end", "centromere")

_IMAGE_FIELDS = {"id", "file_name", "width", "height", "license"}
_ANNOTATION_FIELDS = {"id", "image_id", "category_id", "bbox", "segmentation"}
_CHECKED_AT_ONCE = 100


def write(labelled: Labelled, folder: Path) -> None:
    """Write `annotations.json`, aside at first, so that an interruption leaves any earlier one whole."""
    records = list(enumerate(labelled.records, 1))
    images = [
        {"id": number, "file_name": each.file_name, "width": each.width, "height": each.height, **each.extras}
        for number, each in records
    ]
    shapes = ((image_id, record, shape) for image_id, record in records for shape in record.shapes)
    encode = json.JSONEncoder(separators=(",", ":")).encode
    points = 0
    aside = folder / f".{FILE_NAME}.part"
    with aside.open("w", encoding="ascii") as file:
        # The annotations go one by one, so that a large set is not in memory twice.
        file.write(f'{{"info":{encode(labelled.info)},"images":{encode(images)},"annotations":[')
        for number, (image_id, record, shape) in enumerate(shapes, 1):
            file.write("," * (number > 1) + encode({"id": number, "image_id": image_id, **_annotation(shape, record)}))
            points = max(points, len(shape.extras.get("keypoints") or ()) // 3)
        categories = [
            {"id": key, "name": label, "supercategory": "chromosome", "keypoints": KEYPOINTS[:points], "skeleton": []}
            for key, label in enumerate(LABELS, 1)
        ]
        file.write(f'],"categories":{encode(categories)}}}')
    aside.replace(folder / FILE_NAME)


def _annotation(shape: Shape, record: Record) -> dict[str, Any]:
    fields = {"category_id": LABELS.index(shape.label) + 1, "bbox": [*map(plain, shape.box)], "iscrowd": 0}
    if isinstance(shape.outline, Rle):
        fields["segmentation"] = {"size": [record.height, record.width], "counts": shape.outline.counts}
    elif shape.outline:
        fields["segmentation"] = [[*map(plain, polygon.ravel())] for polygon in shape.outline]
    if "area" not in shape.extras:
        mask = shape.mask(record.width, record.height)
        fields["area"] = plain(shape.box[2] * shape.box[3]) if mask is None else mask.area
    return fields | shape.extras


def is_coco(document: Any) -> bool:
    return isinstance(document, dict) and "images" in document and "annotations" in document


def parse(document: dict[str, Any], origin: str, problems: Problems) -> Labelled:
    """Uses up the document's annotations, so that a large set is not in memory twice."""
    names = {str(category["id"]): str(category["name"]) for category in document["categories"]}
    records: dict[str, Record] = {}
    for number, image in enumerate(document["images"], 1):
        with problems.at(f"{origin}, image {number}"):
            if str(image["id"]) in records:
                raise InputError(f"Another image has the same id, {image['id']}.")
            extras = {key: value for key, value in image.items() if key not in _IMAGE_FIELDS}
            size = int(image.get("width") or 0), int(image.get("height") or 0)
            records[str(image["id"])] = Record(str(image["file_name"]), *size, extras=extras, origin=origin)
    waiting = deque(document.pop("annotations"))
    rles: list[Rle] = []
    numbers: list[int] = []
    for number in range(1, len(waiting) + 1):
        annotation = waiting.popleft()
        with problems.at(f"{origin}, annotation {number}"):
            image_id, category_id = str(annotation["image_id"]), str(annotation["category_id"])
            if image_id not in records:
                raise InputError(f"No image has the id {image_id}.")
            if category_id not in names:
                raise InputError(f"No category has the id {category_id}.")
            records[image_id].shapes.append(shape := _shape(annotation, names[category_id]))
            if isinstance(shape.outline, Rle):
                rles.append(shape.outline)
                numbers.append(number)
    for first in range(0, len(rles), _CHECKED_AT_ONCE):
        for index, cause in faults(rles[first : first + _CHECKED_AT_ONCE]):
            problems.add(f"{origin}, annotation {numbers[first + index]}", cause)
    return Labelled(list(records.values()), dict(document.get("info") or {}), list(names.values()))


def _shape(annotation: dict[str, Any], label: str) -> Shape:
    given = annotation.get("segmentation")
    if isinstance(given, dict):
        (height, width), counts = map(int, given["size"]), given["counts"]
        rle = Rle(counts, width, height) if isinstance(counts, str) else Rle.from_runs(counts, width, height)
        shape = Shape(label, annotation.get("bbox") or rle.mask().box, rle)
    elif given and any(given):
        shape = Shape.outlined(label, [np.array(polygon, float).reshape(-1, 2) for polygon in given if polygon])
    else:
        shape = Shape(label, annotation["bbox"])
    x, y, across, down = map(float, annotation.get("bbox") or shape.box)
    shape.box = x, y, across, down
    shape.extras = {key: value for key, value in annotation.items() if key not in _ANNOTATION_FIELDS}
    return shape

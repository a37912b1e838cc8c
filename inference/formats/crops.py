"""Single chromosomes, in one folder for each class. A CSV manifest may give each one's cell and case."""

import io
import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import numpy as np
from PIL import Image

from inference import images
from inference.errors import InputError
from inference.formats.records import Labelled, Problems, Record, Shape
from inference.formats.sources import Source, created, relative
from inference.masks import common, padded
from inference.spreadsheets import Row, read_table, write_csv

MANIFEST = "manifest.csv"

_COLUMNS = {
    "file": ("file", "file name", "path", "file path", "image"),
    "label": ("label", "class", "class name", "chromosome"),
    "cell": ("cell", "cell id"),
    "case": ("case", "case id", "accession"),
}
_CARRIED = ("split", "fold")
_MARGIN = 4


def read(source: Source, problems: Problems) -> Labelled:
    records: dict[Path, Record] = {}
    for path in source.with_suffix(*images.SUFFIXES):
        name = source.name(path)
        with problems.at(name):
            width, height = images.sizes(path)[0]
            shape = Shape(PurePosixPath(name).parent.name, (0, 0, width, height))
            records[path] = Record(name, width, height, [shape], {"crop": True}, path, name)
    for manifest in source.with_suffix(".csv"):
        with problems.at(source.name(manifest)):
            listed: set[Path] = set()
            for entry in _rows(manifest):
                with problems.at(f"{source.name(manifest)}, line {entry.line}"):
                    if entry.overflows:
                        raise InputError("It has more values than headings. Quote a value that holds the separator.")
                    row = entry.cells
                    image = source.image(row["file"], manifest)
                    if image is None or image not in records:
                        raise InputError(f"There is no image {row['file']!r}, or there are several.")
                    if image in listed:
                        raise InputError(f"{row['file']!r} is listed twice.")
                    listed.add(image)
                    # A no-break or doubled space must not make one case into two.
                    records[image].extras |= {key: " ".join(row[key].split()) for key in ("cell", "case") if key in row}
                    records[image].shapes[0].label = row.get("label", records[image].shapes[0].label)
    for record in records.values():
        if not record.shapes[0].label:
            problems.add(record.origin, "It has no class: it is in no class's folder, and no manifest gives one.")
    return Labelled(list(records.values()))


def _rows(manifest: Path) -> Iterator[Row]:
    try:
        text = manifest.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError('It is not UTF-8. Save it as "CSV UTF-8".') from error
    return read_table(text, _COLUMNS, "file").rows


def write(labelled: Labelled, folder: Path) -> None:
    rows = [[*_COLUMNS, *_CARRIED]]
    stems = Counter(relative(record.file_name).stem.casefold() for record in labelled.records)
    for record in labelled.records:
        if record.image is None:
            raise InputError(f"{record.origin}: The image {record.file_name} is missing, so nothing can be cut out.")
        path = relative(record.file_name)
        stem = path.stem if stems[path.stem.casefold()] == 1 else str(path.with_suffix("")).replace("/", "_")
        shapes = record.shapes
        if record.extras.get("crop") and len(shapes) == 1:
            cell, files = record.extras.get("cell", ""), [(path.name, record.content())]
        else:
            cell, files = record.file_name, [(f"{stem}_{n}.png", png) for n, png in enumerate(_cut(record, shapes), 1)]
        for shape, (name, content) in zip(shapes, files, strict=True):
            created(folder / shape.label / name).write_bytes(content)
            known = record.extras | shape.extras
            further = [str(known.get(key) or "") for key in ("case", *_CARRIED)]
            rows.append([f"{shape.label}/{name}", shape.label, str(cell), *further])
    write_csv(created(folder / MANIFEST), rows, "utf-8-sig")


def _cut(record: Record, shapes: list[Shape]) -> Iterator[bytes]:
    """Each object as an 8-bit PNG. If it has an outline, all else is painted in the slide's shade."""
    try:
        view = images.display(images.read(io.BytesIO(record.content())))
    except InputError as error:
        raise InputError(f"{record.file_name}: {error}") from error
    slide, whole = np.median(view[::4, ::4]).astype(np.uint8), (0, 0, record.width, record.height)
    for shape in shapes:
        x, y, width, height = shape.box
        box = math.floor(x), math.floor(y), math.ceil(x + width) - math.floor(x), math.ceil(y + height) - math.floor(y)
        mask = shape.mask(record.width, record.height)
        left, top, across, down = box = common(box if mask is None else padded(box, _MARGIN), whole) or whole
        pixels = view[top : top + down, left : left + across]
        file = io.BytesIO()
        Image.fromarray(pixels if mask is None else np.where(mask.crop(box), pixels, slide)).save(file, "PNG")
        yield file.getvalue()

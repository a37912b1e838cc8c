"""From one format to another, wholly or not at all."""

import filecmp
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from inference.errors import InputError
from inference.formats import archives, coco, crops, labelme, voc, yolo
from inference.formats.labels import Scheme
from inference.formats.reading import Reading, read
from inference.formats.records import Labelled
from inference.formats.sources import created, relative
from inference.images import is_junk

# Each format's writer, and the folder in which it expects whole images.
_WRITERS: dict[str, tuple[Callable[[Labelled, Path], None], str | None]] = {
    "coco": (coco.write, "."),
    "labelme": (labelme.write, "."),
    "voc": (voc.write, "."),
    "yolo": (yolo.write, yolo.IMAGES),
    "crops": (crops.write, None),
}


def convert(
    source: Path,
    to: str,
    out: Path,
    *,
    scheme: Scheme | None = None,
    source_format: str | None = None,
    group_by: str | None = None,
) -> Reading:
    """Convert a folder, a ZIP file or one label file into the folder `out`, replacing nothing that is there."""
    nearest = next(folder for folder in (out.absolute(), *out.absolute().parents) if folder.exists())
    try:
        # On the disk of `out`, so that the finished files move there without being copied again.
        with TemporaryDirectory(prefix=".karyo-", dir=nearest) as scratch:
            reading = read(unpacked(source, Path(scratch, "archive")), scheme or Scheme(), source_format, group_by)
            write(reading.labelled, to, aside := Path(scratch, "out"))
            _publish(aside, out)
    except OSError as error:
        raise InputError(f"Cannot write to {out}: {error.strerror}.") from error
    return reading


def write(labelled: Labelled, to: str, folder: Path) -> None:
    """Write the labels, and copy the images that are at hand, into a new folder."""
    writer, image_folder = _WRITERS[to]
    folder.mkdir()
    try:
        writer(labelled, folder)
        for record in labelled.records:
            if image_folder and record.image is not None:
                created(folder / image_folder / relative(record.file_name)).write_bytes(record.content())
    except FileExistsError as error:
        name = Path(error.filename).relative_to(folder)
        raise InputError(f"Two images would both be written as {name}. Rename one, or convert them apart.") from error


def unpacked(source: Path, scratch: Path) -> Path:
    """The source itself or, for a ZIP file, its content in `scratch`: the zipped folder, if it holds nothing else."""
    if source.suffix.lower() != ".zip" or not source.is_file():
        return source
    (folder := scratch / source.name).mkdir(parents=True)
    archives.unpack(source, folder)
    entries = [entry for entry in folder.iterdir() if not is_junk(entry.name)]
    return entries[0] if len(entries) == 1 and entries[0].is_dir() else folder


def _publish(aside: Path, out: Path) -> None:
    moves = [(path, out / path.relative_to(aside)) for path in aside.rglob("*") if path.is_file()]
    for path, target in moves:
        if target.exists() and not filecmp.cmp(path, target, shallow=False):
            raise InputError(f"{target} exists and would be lost. Choose another folder.")
    for path, target in moves:
        target.parent.mkdir(parents=True, exist_ok=True)
        if not target.exists():
            shutil.move(path, target)

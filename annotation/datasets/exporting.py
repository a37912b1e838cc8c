"""A version as a ZIP file in another tool's format, with pseudonyms in place of every name."""

import csv
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotation.datasets import cards, versions
from annotation.datasets.labels import to_shape
from annotation.datasets.models import Crop, Export, Snapshot
from annotation.datasets.progress import Progress
from inference.errors import InputError
from inference.formats.convert import write
from inference.formats.records import Labelled, Record, Shape

SPLIT_FILE = "split.csv"


class _StoredRecord(Record):
    """Reads its labels and its image only when they are written, so that a version need not fit in memory."""

    def __init__(self, frozen: versions.Frozen, progress: Progress) -> None:
        entry, self.source, self.progress = frozen.entry, frozen.image, progress
        self.entry, self.places = entry.pk, entry.places
        self.width, self.height, self.image, self.origin = frozen.image.width, frozen.image.height, b"", ""
        name, self.extras = _described(frozen)
        self.file_name = f"{entry.side or 'mixed'}/{name}.png"

    @property
    def shapes(self) -> list[Shape]:  # type: ignore[override]
        stored = Snapshot.objects.filter(entries=self.entry).values_list("labels", flat=True).first()
        if stored is None:
            raise InputError("An image of this version was erased during the export. Export it again.")
        shapes = [to_shape(label, self.width, self.height) for label in stored]
        for shape, (side, fold) in zip(shapes, self.places, strict=False):
            shape.extras |= {"split": side, "fold": fold}
        self.progress.step()
        return shapes

    def content(self) -> bytes:
        self.progress.step()
        return versions.png(self.source)


def export(row: Export, progress: Progress) -> None:
    version = row.version
    content = versions.fingerprint(version)
    entries = versions.available(version)
    progress.start(2 * entries.count())
    records: list[Record] = [_StoredRecord(frozen, progress) for frozen in versions.read(entries)]
    info = {"description": f"Karyo data set version {version.digest}", "leaks": (version.card or {})["leaks"]}
    with TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as scratch:
        folder, archive = Path(scratch, "export"), Path(scratch, "export.zip")
        write(Labelled(records, info), row.format, folder)
        (folder / "README.md").write_text(cards.markdown(version, versions.missing(version)), encoding="utf-8")
        if row.format not in ("coco", "crops"):
            _write_split(records, folder / SPLIT_FILE)
        with ZipFile(archive, "w") as zipped:
            for path in sorted(path for path in folder.rglob("*") if path.is_file()):
                zipped.write(path, path.relative_to(folder), ZIP_STORED if path.suffix == ".png" else ZIP_DEFLATED, 1)
                path.unlink()
        with archive.open("rb") as file:
            default_storage.save(row.path, File(file))
        progress.save(size=archive.stat().st_size, content=content, finished_at=timezone.now())


def _pseudonym(prefix: str, lab_id: int, key: object) -> str:
    """The same in every export of this installation, and not to be traced back without its secret key."""
    return prefix + salted_hmac("karyo.pseudonym", f"{lab_id} {prefix} {key}", algorithm="sha256").hexdigest()[:12]


def _described(frozen: versions.Frozen) -> tuple[str, dict[str, object]]:
    """Its name, and its further fields."""
    entry, image = frozen.entry, frozen.image
    name = _pseudonym("i", entry.lab_id, entry.key)
    extras: dict[str, object] = {"reviewed": frozen.checked}
    if entry.patient_key is not None:
        extras["case"] = patient = _pseudonym("p", entry.lab_id, entry.patient_key)
        name = f"{patient}_{name}"
    if isinstance(image, Crop):
        extras["crop"] = True
        if entry.karyotype_key:
            extras["cell"] = _pseudonym("c", entry.lab_id, entry.karyotype_key)
    else:
        extras["abnormal"] = entry.abnormal
    if entry.side:
        extras |= {"split": entry.side, "fold": entry.fold}
    return name, extras


def _write_split(records: Iterable[Record], path: Path) -> None:
    columns = ("case", "split", "fold", "reviewed")
    with path.open("w", encoding="ascii", newline="") as file:
        rows = ([record.file_name, *map(record.extras.get, columns)] for record in records)
        csv.writer(file).writerows([["file", *columns], *rows])

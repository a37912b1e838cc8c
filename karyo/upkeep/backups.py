"""A backup is a folder: `tables/`, `files/`, the secret key, and `manifest.json`, which is written last."""

import gzip
import hashlib
import json
import os
import shutil
import zlib
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import IO, TypedDict

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.utils import timezone
from tqdm import tqdm

from inference.errors import InputError
from karyo import startup
from karyo.storage import Listed, listing
from karyo.upkeep import inventory, tables

FORMAT = 1
MANIFEST = "manifest.json"
KEY = "secret-key"


class Table(tables.Summary):
    columns: list[str]
    last_key: int


class Manifest(TypedDict):
    format: int
    karyo: str
    made_at: str
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    files: dict[str, str]
    lacking: list[str]
    """Which of the installation's files were already missing or damaged."""


class Backup:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self.manifest: Manifest = json.loads((folder / MANIFEST).read_bytes())
        except (OSError, ValueError) as error:
            raise InputError(f"{folder} is no finished backup: its {MANIFEST} is missing or unreadable.") from error
        if not isinstance(self.manifest, dict) or self.manifest.get("format") != FORMAT:
            raise InputError(f"{folder} is no backup of Karyo, or is from a later release.")

    def lines(self, label: str) -> Iterator[str]:
        with gzip.open(_table_path(self.folder, label), "rt", encoding="ascii") as file:
            yield from file

    def file(self, name: str) -> Path:
        return self.folder / "files" / name

    def matches(self, label: str, lines: Iterable[str]) -> bool:
        return tables.summarise(lines)["checksum"] == self.manifest["tables"][label]["checksum"]

    def faults(self) -> Iterator[str]:
        """What differs from the manifest."""
        for label in self.manifest["tables"]:
            try:
                if not self.matches(label, self.lines(label)):
                    yield f"The table {label} is damaged."
            except (OSError, EOFError, ValueError, zlib.error):
                yield f"The table {label} is missing or unreadable."
        for name, sha256 in tqdm(self.manifest["files"].items(), "Checking", disable=None, leave=False):
            if not self.file(name).is_file():
                yield f"{name} is missing."
            elif _checksum(self.file(name)) != sha256:
                yield f"{name} is damaged."
        if not (self.folder / KEY).is_file():
            yield f"{KEY} is missing."


def describe(manifest: Manifest) -> str:
    """Its checksum covers every row and file, and is the same for a backup of the restored installation."""
    sums = {label: table["checksum"] for label, table in manifest["tables"].items()} | manifest["files"]
    checksum = hashlib.sha256(json.dumps(sums, sort_keys=True).encode()).hexdigest()
    rows = sum(table["rows"] for table in manifest["tables"].values())
    return f"{rows:,} rows and {len(manifest['files']):,} files, checksum {checksum[:16]}"


def back_up(folder: Path) -> Manifest:
    """Copy the installation as it is at one moment."""
    if folder.resolve().is_relative_to(settings.MEDIA_ROOT):
        raise InputError("A backup cannot lie among the files that it copies.")
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty. Each backup takes a new folder.")
    (folder / "tables").mkdir(parents=True)
    try:
        return _fill(folder)
    except BaseException:
        for part in ("tables", "files"):
            shutil.rmtree(folder / part, ignore_errors=True)
        for part in (KEY, MANIFEST):
            (folder / part).unlink(missing_ok=True)
        raise


def _fill(folder: Path) -> Manifest:
    # Files are copied before the snapshot, in case they are deleted during it, and after it, in case they are new.
    copied: dict[str, tuple[Listed, str]] = {}
    _copy_files(folder, copied)
    with tables.snapshot():
        made_at = timezone.now().isoformat()
        migrations = sorted(startup.migrations().loader.applied_migrations)
        owned, dumped = inventory.take(), {}
        for label, model in tqdm(tables.lasting(apps).items(), "Tables", disable=None, leave=False):
            with gzip.open(_table_path(folder, label), "wt", compresslevel=1, encoding="ascii") as file:
                summary = tables.summarise(_written(tables.dump(model), file))
            dumped[label] = Table(**summary, columns=tables.columns(model), last_key=tables.last_key(model))
    for name in copied.keys() - _copy_files(folder, copied):
        if not owned.owns(name):
            (folder / "files" / name).unlink()
            del copied[name]

    files = {name: copied[name][1] for name in sorted(copied)}
    lacking = [
        f"{name} is {'damaged' if name in files else 'missing'} ({owner})."
        for name, (owner, sha256) in owned.needed.items()
        if name not in files or sha256 not in ("", files[name])
    ]
    manifest = Manifest(
        format=FORMAT,
        karyo=version("karyo"),
        made_at=made_at,
        migrations=migrations,
        tables=dumped,
        files=files,
        lacking=lacking,
    )
    (folder / KEY).write_text(settings.SECRET_KEY, "utf-8")
    _flush()
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1))
    _flush()
    return manifest


def _copy_files(folder: Path, copied: dict[str, tuple[Listed, str]]) -> set[str]:
    """Copy what is new or changed, and name all that the storage holds."""
    entries = [entry for entry in listing() if not _is_in_transit(entry.name)]
    for entry in tqdm(entries, "Files", disable=None, leave=False):
        if entry.name in copied and copied[entry.name][0] == entry:
            continue
        target = folder / "files" / entry.name
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            stored = default_storage.open(entry.name)
        except FileNotFoundError:
            continue
        with stored, target.open("wb") as copy:
            shutil.copyfileobj(stored, copy)
        copied[entry.name] = entry, _checksum(target)
    return {entry.name for entry in entries}


def _is_in_transit(name: str) -> bool:
    """Half-written files, and the uploads of unfinished imports, which each kind of storage keeps in its own form."""
    return name.endswith(".part") or inventory.area(name) == "imports"


def _written(lines: Iterable[str], file: IO[str]) -> Iterator[str]:
    for line in lines:
        file.write(line)
        yield line


def _table_path(folder: Path, label: str) -> Path:
    return folder / "tables" / f"{label}.jsonl.gz"


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _flush() -> None:
    if hasattr(os, "sync"):
        os.sync()

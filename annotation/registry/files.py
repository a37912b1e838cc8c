"""Between the storage, which all machines share, and the local folders that networks are read from."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.files.storage import default_storage

from annotation.registry.models import TrainedModel
from inference import packing, weights
from inference.errors import InputError


@cache
def bundled_info() -> weights.ModelInfo:
    return weights.describe(weights.BUNDLED)


def is_bundled(model: TrainedModel) -> bool:
    """Whether it is the model that this release of Karyo comes with."""
    return not model.file and model.digest == bundled_info().digest


def is_usable(model: TrainedModel) -> bool:
    return bool(model.file) or is_bundled(model)


def require_usable(model: TrainedModel) -> None:
    if not is_usable(model):
        reason = "came with an earlier release of Karyo, and is no longer installed" if model.digest else "is not ready"
        raise InputError(f"The model “{model.name}” {reason}.")
    if model.file and not default_storage.exists(model.file):
        raise InputError(f"The file of the model “{model.name}” is missing. Restore it, or use another model.")


@contextmanager
def scratch() -> Iterator[Path]:
    Path(settings.FILE_UPLOAD_TEMP_DIR).mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as name:
        yield Path(name)


def fetch(names: Iterable[str], target: Path) -> Path:
    """Copy stored files, end to end, into one local file."""
    with target.open("wb") as local:
        for name in names:
            with default_storage.open(name) as stored:
                shutil.copyfileobj(stored, local)
    return target


@contextmanager
def unpacked(names: Iterable[str]) -> Iterator[Path]:
    """The checked folder of a packed model that is stored in these pieces."""
    with scratch() as root:
        (folder := root / "model").mkdir()
        packing.unpack(file := fetch(names, root / f"The model{packing.SUFFIX}"), folder)
        file.unlink()
        yield folder


@contextmanager
def opened(model: TrainedModel) -> Iterator[Path]:
    """The model's folder, for as long as the block lasts."""
    require_usable(model)
    if model.file:
        with unpacked([model.file]) as folder:
            yield folder
    else:
        yield weights.BUNDLED


def listed(folder: str) -> list[str]:
    """The stored files of a folder, by their full names."""
    with suppress(FileNotFoundError):
        return [f"{folder}/{name}" for name in sorted(default_storage.listdir(folder)[1])]
    return []


def discard(folder: str) -> None:
    for name in [*listed(folder), folder]:
        with suppress(OSError):  # A worker that has yet to stop may be writing there, and clears up after itself.
            default_storage.delete(name)

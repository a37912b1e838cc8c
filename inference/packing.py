"""A model as one file: a ZIP archive of its folder, which holds only JSON, text and safetensors."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from inference import weights
from inference.errors import InputError
from inference.formats import archives
from inference.recipes.parts import MOST_MEMBERS

SUFFIX = ".karyo"
MAX_BYTES = 8 * 10**9
TEXT_LIMITS = {weights.MANIFEST: 10**6, weights.TRAINING_IMAGES: 200 * 10**6}

NOT_A_MODEL = f"This is not a Karyo model, or only part of one. Export the model again, and import its {SUFFIX} file."

_NETWORK = re.compile(r"[\w-]{1,100}\.safetensors", re.ASCII)
_DIGEST = re.compile(r"[0-9a-f]{64}")


def archive(folder: Path, names: Iterable[str], file: IO[bytes]) -> None:
    """Without compression, which gains next to nothing on weights."""
    with ZipFile(file, "w", strict_timestamps=False) as opened:
        for name in names:
            opened.write(folder / name, name)


def pack(folder: Path, file: IO[bytes]) -> None:
    archive(folder, _names(weights.describe(folder)), file)


def unpack(file: Path, folder: Path) -> weights.ModelInfo:
    """Unpack a stranger's file into an empty folder, and check it against its own manifest."""
    try:
        with ZipFile(file) as opened:
            sizes = {entry.filename: entry.file_size for entry in opened.infolist()}
    except (BadZipFile, ValueError, NotImplementedError) as error:
        raise InputError(NOT_A_MODEL) from error
    networks = sizes.keys() - TEXT_LIMITS.keys()
    if (
        TEXT_LIMITS.keys() - sizes.keys()
        or len(networks) > MOST_MEMBERS + 2
        or not all(map(_NETWORK.fullmatch, networks))
    ):
        raise InputError(NOT_A_MODEL)
    if sum(sizes.values()) > MAX_BYTES or any(sizes[name] > most for name, most in TEXT_LIMITS.items()):
        raise InputError(f"This file unpacks to more than a model may hold: the limit is {MAX_BYTES // 10**9} GB.")
    archives.unpack(file, folder)
    try:
        return _checked(folder, set(sizes))
    except InputError as error:
        raise InputError(str(error).replace(f"{folder}/", "").replace(str(folder), "this file")) from error
    except (TypeError, ValueError) as error:
        raise InputError(NOT_A_MODEL) from error


def _checked(folder: Path, names: set[str]) -> weights.ModelInfo:
    info = weights.describe(folder)
    if _names(info) != sorted(names) or not all(map(_DIGEST.fullmatch, weights.training_images(folder))):
        raise InputError(NOT_A_MODEL)
    for network in info.networks:
        weights.network_bytes(folder, network)
    return info


def _names(info: weights.ModelInfo) -> list[str]:
    return sorted({*TEXT_LIMITS, *(network.file for network in info.networks)})

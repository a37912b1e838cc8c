"""Finding the same cell, or the same single chromosome, in two images that differ."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from inference.arrays import Floats
from inference.karyotype import CLASSES

Signature = NDArray[np.complex64] | Floats

SAME_LAYOUT = 0.9
SAME_TEXTURE = 0.998
LEAST_CLASSES = 16

_AUTOSOMES = CLASSES[:22]
_SIDE = 20
_SIDE_OF_A_BLOCK = 400


def pixel_hash(grey: Floats) -> str:
    """The same for every lossless form of an image."""
    digest = hashlib.sha256(f"{grey.shape[1]}x{grey.shape[0]}".encode())
    digest.update(np.ascontiguousarray(grey).data)
    return digest.hexdigest()


def layout(labels: Sequence[str], boxes: ArrayLike) -> NDArray[np.complex64]:
    """Where each pair of autosomes lies in a spread, as a unit vector of complex numbers; zero if too few are there.

    Chromosomes fall at random, so this names a spread whatever its crop, turn, scale, contrast or polarity.
    """
    x, y, width, height = np.reshape(boxes, (-1, 4)).T
    counts = Counter(labels)
    present = np.array([counts[label] > 0 for label in _AUTOSOMES])
    if present.sum() < LEAST_CLASSES:
        return np.zeros(len(_AUTOSOMES), np.complex64)
    members = np.array(_AUTOSOMES)[:, None] == np.array(labels)
    centres = members @ (x + width / 2 + 1j * (y + height / 2)) / members.sum(axis=1).clip(1)
    return unit(((centres - centres[present].mean()) * present).astype(np.complex64))


def texture(grey: Floats) -> Floats:
    """The detail of a crop as a unit vector, which survives rescaling, recompression and a change of contrast."""
    small = cv2.resize(grey, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    return unit(np.asarray(cv2.Laplacian(small, cv2.CV_32F), np.float32).ravel())


def unit(vector: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(vector / (np.linalg.norm(vector) or 1), vector.dtype)


def alike(signatures: Sequence[Signature], least: float) -> Iterator[tuple[int, int]]:
    """The pairs of indexes whose signatures correlate at least this well; layouts may also be mirrored."""
    vectors = np.array(signatures)
    # Blocks that stay in the processor's cache.
    for top, left in combinations_with_replacement(range(0, len(vectors), _SIDE_OF_A_BLOCK), 2):
        block, others = (vectors[start : start + _SIDE_OF_A_BLOCK] for start in (top, left))
        found = np.abs(block @ others.T) >= least
        if np.iscomplexobj(vectors):
            found |= np.abs(block.conj() @ others.T) >= least
        if found.any():
            pairs = np.argwhere(np.triu(found, top - left + 1)) + np.array([top, left])
            yield from ((first, second) for first, second in pairs.tolist())

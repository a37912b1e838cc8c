"""Where the chromosomes of a spread fall. Lengths here are in chromosome widths."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import scipy

from inference.arrays import Bools, Floats
from inference.geometry import length, points_along

Contact = Literal["none", "touch", "cross"]

_STEP = 0.25
_POSES_AT_ONCE = 24
_CROSSABLE = 3.0


def bent(rng: np.random.Generator, span: float, centromere: float) -> Floats:
    """An axis of this length with a gentle curve, and often one sharper bend, which favours the centromere."""
    along = np.linspace(0, span, 17)[:-1] + span / 32
    heading = rng.normal(0, 0.07) * along + rng.normal(0, 0.14) * np.sin(along / 1.3 + rng.uniform(0, 7))
    if rng.random() < span / 14:
        where = span * (centromere if rng.random() < 0.5 else rng.uniform(0.25, 0.75))
        heading += np.clip(rng.normal(0, 0.45), -0.9, 0.9) * np.tanh((along - where) / rng.uniform(0.9, 1.6))
    steps = np.exp(1j * heading) * span / 16
    return _xy(np.concatenate([[0], np.cumsum(steps)]))


def scatter(rng: np.random.Generator, axes: Sequence[Floats], crossings: int, touching: int) -> list[Floats]:
    """Turn and move each axis into an oval around (0, 0), where only as many cross and touch as were asked for."""
    order = sorted(range(len(axes)), key=lambda index: -length(axes[index]))
    contacts: dict[int, Contact] = {}
    for index in rng.permutation([index for index in order[1:] if length(axes[index]) > _CROSSABLE])[:crossings]:
        contacts[index] = "cross"
    for index in rng.permutation([index for index in order[1:] if index not in contacts])[:touching]:
        contacts[index] = "touch"

    radius = np.sqrt(sum(length(axis) + 2 for axis in axes) * rng.uniform(1.05, 1.45))
    stretch = rng.uniform(1, 1.2)
    placed = list(axes)
    taken = np.empty(0, complex)
    for index in order:
        axis = axes[index]
        span = length(axis)
        inset = min(0.5, span / 2)
        core = _complex(points_along(axis, np.linspace(inset, span - inset, int(span / _STEP) + 2)))
        turn, shift = _pose(rng, core, taken, contacts.get(index, "none"), (radius * stretch, radius / stretch))
        placed[index] = _xy(_complex(axis) * turn + shift)
        taken = np.concatenate([taken, core * turn + shift])
    return placed


def _pose(
    rng: np.random.Generator, core: np.ndarray, taken: np.ndarray, contact: Contact, radii: tuple[float, float]
) -> tuple[complex, complex]:
    """A turn and a shift that give `core` this contact with the points `taken`. The oval grows until one does."""
    tree = scipy.spatial.KDTree(_xy(taken))
    count, room = _POSES_AT_ONCE, 1.0
    while True:
        turns = np.exp(2j * np.pi * rng.random(count))
        if contact == "none":
            spots = room * np.sqrt(rng.random(count)) * np.exp(2j * np.pi * rng.random(count))
            shifts = spots.real * radii[0] + 1j * spots.imag * radii[1] - core.mean() * turns
        else:
            offsets = 0.9 * np.exp(2j * np.pi * rng.random(count)) if contact == "touch" else 0
            shifts = rng.choice(taken, count) + offsets - rng.choice(core, count) * turns
        gaps = tree.query(_xy(core * turns[:, None] + shifts[:, None]), distance_upper_bound=2)[0]
        fits = _fits(gaps, contact, room)
        if fits.any():
            return turns[fits.argmax()], shifts[fits.argmax()]
        room *= 1.02


def _fits(gaps: np.ndarray, contact: Contact, room: float) -> Bools:
    """Judge poses by each core point's distance to the other chromosomes' cores, which is 1 where edges meet."""
    if contact == "none":
        return np.asarray(gaps.min(axis=1) > 1.45)
    if contact == "touch":
        return np.asarray(gaps.min(axis=1) > 0.78 / room)
    tips_free = gaps[:, [0, -1]].min(axis=1) > 1.1 / room
    return np.asarray(tips_free & ((gaps < 1).sum(axis=1) * _STEP < 3.2 * room))


def _complex(points: Floats) -> np.ndarray:
    return points[:, 0] + 1j * points[:, 1]


def _xy(points: np.ndarray) -> Floats:
    return np.stack([points.real, points.imag], axis=-1).astype(np.float32)

"""The segmenter's training images: turned crops of real cells, with real chromosomes pasted into hard places."""

from dataclasses import dataclass

import cv2
import numpy as np

from inference.arrays import Bytes, Floats
from inference.geometry import AXIS_POINTS, bend, length, points_along, resample, straighten
from inference.segmentation.network import UNIT
from inference.stain import WIDTH
from inference.training.augmentation import log_uniform
from inference.training.cells import LEVELS, TrainingCell, source_weights

SIZE = int(24 * UNIT)
MOSTLY_TRACED = 0.85
RING_STARTS = 6
"""A ring has no tips, so it is given an axis from each of this many places."""


@dataclass
class Scene:
    density: Floats
    axes: list[Floats]
    unknown: np.ndarray
    """1 where a chromosome lies whose axis is not known."""


class Scenes:
    def __init__(self, cells: list[TrainingCell]) -> None:
        weights = source_weights(cells) * [1.15 - cell.alone.mean() for cell in cells]  # Crowded cells teach more.
        self.cells, self.weights = cells, weights / weights.sum()
        self.donors = [cell for cell in cells if cell.alone.sum() >= 5]

    def draw(self, rng: np.random.Generator) -> Scene:
        cell = self.cells[rng.choice(len(self.cells), p=self.weights)]
        real = cell.traced.mean() >= MOSTLY_TRACED and rng.random() < 0.85
        zoom = log_uniform(rng, 0.78, 1.3)
        scene = _crop(cell, zoom, real, rng)
        if self.donors and (not real or len(scene.axes) < 5 or rng.random() < 0.5):
            donors = [cell] if real and cell.alone.any() else [self.donors[i] for i in rng.choice(len(self.donors), 2)]
            _paste(scene, donors, int(rng.integers(1, 7) if real else rng.integers(14, 28)), UNIT * zoom, real, rng)
        return scene


def _crop(cell: TrainingCell, zoom: float, real: bool, rng: np.random.Generator) -> Scene:
    """A view of the cell; without its chromosomes unless `real`, which leaves nuclei, debris and noise."""
    image = np.asarray(cell.image())
    centres = (cell.boxes[:, :2] + cell.boxes[:, 2:]) / 2
    crowding = 1.2 - cell.alone
    pull = rng.uniform(0.1, 0.9)
    centre = np.median(centres, axis=0) * (1 - pull) + rng.choice(centres, p=crowding / crowding.sum()) * pull
    if len(cell.mistakes) and rng.random() < 0.5:
        centre = 0.8 * rng.choice(cell.mistakes).mean(axis=0) + 0.2 * centre
    elif rng.random() < 0.12:
        centre = 0.75 * cell.debris(image, rng) + 0.25 * centre
    rotation: np.ndarray = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), zoom * UNIT / WIDTH)[:, :2]
    aspect = log_uniform(rng, 0.93, 1.07)
    turn = rotation @ np.diag([aspect, 1 / aspect])
    shift = SIZE / 2 - turn @ centre
    view = cv2.warpAffine(image, np.column_stack([turn, shift]), (SIZE, SIZE))
    scene = Scene(view.astype(np.float32) / np.float32(LEVELS), [], np.zeros_like(view))
    boxes = cell.boxes[~(cell.traced & real)] + np.array([-1, -1, 1, 1]) * (0 if real else WIDTH / 2)
    for corners in (boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]] @ turn.T + shift).astype(np.int32):
        cv2.fillConvexPoly(scene.unknown if real else scene.density, corners, int(real))
    axes = (cell.axes[cell.traced & real] @ turn.T + shift).astype(np.float32)
    for axis in axes[((axes > -1) & (axes < SIZE)).all(axis=2).any(axis=1)]:
        _add_axis(scene, axis)
    return scene


def _paste(
    scene: Scene, donors: list[TrainingCell], count: int, width: float, real: bool, rng: np.random.Generator
) -> None:
    images = [donor.image() for donor in donors]
    condensed = not real and rng.random() < 0.5
    stretch = rng.uniform(0.45, 0.8) if condensed else rng.uniform(0.9, 1.25)
    across = np.linspace(-0.8, 0.8, 26, dtype=np.float32)
    profile = np.minimum((0.8 - np.abs(across)) / 0.15, 1)
    if condensed:  # Short chromosomes often show their two chromatids.
        profile *= 1 - rng.uniform(0, 0.6) * np.exp(-((across / 0.13) ** 2))
    darkening = rng.uniform(0.05, 0.6)
    for _ in range(count):
        strip = _strip(donors, images, rng)
        # Markers and derivative chromosomes must be found whole, like any other.
        if (kind := rng.random()) < 0.12:
            other = strip if kind < 0.06 else _strip(donors, images, rng)
            rows = (
                rng.uniform(0.9, 1.6, 2) * WIDTH if kind < 0.06 else rng.uniform(0.4, 0.8, 2) * [len(strip), len(other)]
            )
            strip = np.concatenate([strip[: int(rows[0])], other[-int(rows[1]) :]])
        strip = strip * profile / np.float32(LEVELS)
        span = max((len(strip) - WIDTH / 2) * stretch / WIDTH, 1.2) * width
        axis = _place(_curve(rng, span, width), scene.axes, rng, width)
        if axis is None:
            continue
        _lay(scene, strip, axis, width, darkening)
        _add_axis(scene, resample(axis))
    if rng.random() < 0.1:
        _add_ring(scene, _strip(donors, images, rng) * profile / np.float32(LEVELS), width, rng)


def _lay(scene: Scene, strip: np.ndarray, axis: Floats, width: float, darkening: float) -> None:
    patch, x, y = bend(strip, axis, 0.8 * width, width / 4)
    patch = patch[max(-y, 0) : max(SIZE - y, 0), max(-x, 0) : max(SIZE - x, 0)]
    under = scene.density[max(y, 0) :, max(x, 0) :][: patch.shape[0], : patch.shape[1]]
    under[:] = np.maximum(under, patch) + darkening * np.minimum(under, patch)


def _add_ring(scene: Scene, strip: np.ndarray, width: float, rng: np.random.Generator) -> None:
    """The middle of a chromosome, closed to a ring where there is room."""
    radius = log_uniform(rng, 0.5, 1.3) * width
    reach = int(radius + width)
    x, y = rng.integers(reach, SIZE - reach, 2)
    if (scene.density[y - reach : y + reach, x - reach : x + reach] > 0.4).mean() > 0.1:
        return
    start, oval = rng.uniform(0, 2 * np.pi), log_uniform(rng, 0.8, 1.25)

    def arc(first: float, sweep: float) -> Floats:
        angles = start + np.linspace(first, first + sweep, AXIS_POINTS)
        return np.asarray(np.column_stack([np.cos(angles) * oval, np.sin(angles) / oval]) * radius + (x, y), np.float32)

    spare = max(int(len(strip) - 2 * np.pi * radius / width * WIDTH) // 2, len(strip) // 5)
    _lay(scene, strip[spare:-spare], arc(0, 2 * np.pi), width, 0)
    scene.axes += [arc(2 * np.pi * n / RING_STARTS, 1.8 * np.pi) for n in range(RING_STARTS)]


def _strip(donors: list[TrainingCell], images: list[Bytes], rng: np.random.Generator) -> np.ndarray:
    pick = rng.integers(len(donors))
    choices = donors[pick].axes[donors[pick].alone]
    # Long chromosomes seldom lie alone, so favour them.
    axis = max(choices[rng.choice(len(choices), rng.integers(1, 4))], key=length)
    return straighten(images[pick], axis, 0.8 * WIDTH, (round(length(axis) + WIDTH / 2), 26), WIDTH / 4)


def _add_axis(scene: Scene, axis: Floats) -> None:
    """Keep the part of an axis that is in view; what is too little to judge by counts as unknown."""
    inside = np.flatnonzero(((axis > -1) & (axis < SIZE)).all(axis=1))
    if len(inside) == len(axis):
        scene.axes.append(axis)
    elif len(inside) > 2 and np.ptp(inside) == len(inside) - 1 and length(axis[inside]) > 2 * UNIT:
        scene.axes.append(resample(axis[inside]))
    elif len(inside):
        cv2.polylines(scene.unknown, [axis.astype(np.int32)], isClosed=False, color=1, thickness=int(1.5 * UNIT))


def _curve(rng: np.random.Generator, span: float, width: float) -> Floats:
    """A gently winding axis of length `span`, at times with a sharp bend or a hairpin."""
    along = np.linspace(0, span / width, AXIS_POINTS // 2)
    heading = rng.uniform(0, 2 * np.pi) + np.cumsum(rng.normal(0, 0.17 * along[1] ** 0.5, len(along)))
    heading += along * rng.normal(0, 0.06)
    if span > 3.5 * width and rng.random() < 0.4:
        angle = rng.choice([-1, 1]) * rng.random() ** 0.5 * min(rng.choice([3.3, 3.3, 4.5]), along[-1] / 1.6)
        middle, reach = rng.uniform(0.2, 0.8) * along[-1], abs(angle) * log_uniform(rng, 0.38, 1.3) + 0.1
        heading += angle * np.clip((along - middle) / reach + 0.5, 0, 1)
    steps = np.stack([np.cos(heading), np.sin(heading)], axis=1) * span / (len(along) - 1)
    return np.cumsum(steps, axis=0).astype(np.float32)


def _place(axis: Floats, others: list[Floats], rng: np.random.Generator, width: float) -> Floats | None:
    """Move an axis to cross another, lie beside it, continue it or lie apart; None if it would hide or be hidden."""
    for _ in range(4):
        manner = rng.random() if others else 1.0
        if manner > 0.7:
            moved = axis - axis.mean(axis=0) + rng.uniform(0.1, 0.9, 2) * SIZE
        else:
            other = others[rng.integers(len(others))]
            if manner < 0.3:
                here, there, angle, offset = rng.random(), rng.random(), rng.uniform(0.4, 2.7), rng.normal(0, 0.3, 2)
            elif manner < 0.5:
                here, there, angle = rng.random(), rng.random(), rng.normal(0, 0.25)
                offset = np.array([0, rng.choice([-1, 1]) * rng.uniform(0.75, 1.2)])
            else:
                here, there, angle, offset = 0.0, 1.0, rng.normal(0, 0.7), rng.normal(0, 0.25, 2)
            (origin, own), (target, theirs) = _frame(axis, here), _frame(other, there)
            turned = (axis @ [1, 1j] - origin) / own * np.exp(1j * angle) + offset @ [1, 1j] * width
            moved = (target + turned * theirs).view(float).reshape(-1, 2)
        moved = resample(moved.astype(np.float32))
        if not others:
            return resample(moved, len(axis))
        close = np.abs(np.array(others).view(np.complex64) - moved.view(np.complex64)[:, 0]) < 0.6 * width
        if close.any(axis=(0, 1)).mean() < 0.45 and close.any(axis=2).mean(axis=1).max() < 0.4:
            return resample(moved, len(axis))
    return None


def _frame(axis: Floats, fraction: float) -> tuple[complex, complex]:
    """A point of an axis and the direction there, as complex numbers."""
    behind, point, ahead = points_along(axis, fraction * length(axis) + np.array([-1, 0, 1])) @ [1, 1j]
    return complex(point), complex((ahead - behind) / (abs(ahead - behind) + 1e-6))

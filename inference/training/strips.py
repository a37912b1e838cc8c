"""The classifier's training strips: true chromosomes, wrongly traced ones, and rearranged ones."""

from dataclasses import dataclass

import cv2
import numpy as np

from inference.arrays import Floats
from inference.bands import CENTROMERES
from inference.classification.network import HALF_WIDTH, MARGIN, PLACES, SHAPE
from inference.geometry import length, points_along, resample, smooth, straighten
from inference.karyotype import ACROCENTRIC, CLASSES
from inference.stain import WIDTH
from inference.training.augmentation import log_uniform
from inference.training.cells import LEVELS, TrainingCell

UNKNOWN = -1
SEAM = 0.4 * WIDTH
"""A rearrangement is taken to show this far past its ends."""


@dataclass
class Strip:
    """A strip with its targets, any of which may be `UNKNOWN`."""

    density: Floats
    size: float
    widths: tuple[float, float]
    """A chromosome's width, in rows and in columns."""
    label: int
    direction: int
    whole: int
    rearranged: int
    odd: Floats
    """For each place along the strip, whether the rearrangement lies there."""


class CellStrips:
    """Cuts strips from the traced chromosomes of one cell."""

    def __init__(self, cell: TrainingCell, rng: np.random.Generator) -> None:
        self.cell, self.rng, self.image = cell, rng, np.asarray(cell.image())
        self.traced = np.flatnonzero(cell.traced)
        acrocentric = np.isin(cell.labels, [CLASSES.index(label) for label in ACROCENTRIC])
        self.acrocentrics = np.flatnonzero(acrocentric & cell.traced & cell.oriented)

    def draw(self) -> Strip:
        rng = self.rng
        index = int(rng.choice(self.traced))
        if self.cell.alone[index] and rng.random() < 0.5:  # Those that touch others are harder.
            index = int(rng.choice(self.traced))
        backwards = int(rng.integers(2))
        axis = self.cell.axes[index, :: 1 - 2 * backwards]
        label = int(self.cell.labels[index])
        normal = label < len(CLASSES)
        direction = backwards if self.cell.oriented[index] else UNKNOWN
        half_width, margin = (
            WIDTH * HALF_WIDTH * log_uniform(rng, 0.85, 1.18),
            WIDTH * MARGIN * log_uniform(rng, 0.8, 1.3),
        )
        # A condensed chromosome is short for its width, and shows fewer bands and often both chromatids.
        shrink = rng.uniform(0.5, 0.9) if rng.random() < 0.3 else 1.0
        margin /= shrink
        odd = np.full(PLACES, UNKNOWN, np.float32)
        kind = 1 if self.cell.loose else rng.random()  # Crops show nothing of how chromosomes lie in a spread.
        if kind < 0.18:
            rows = self._rows(self._mistraced(axis, index), half_width, margin)
            targets = UNKNOWN, UNKNOWN, 0, UNKNOWN
        elif kind < 0.24 and len(self.acrocentrics) > 1:
            rows, odd, targets = self._head_to_head(half_width, margin)
        elif kind < 0.37:
            rows = self._rows(axis, half_width, margin)
            other = self.cell.axes[rng.choice(self.traced), :: rng.choice([-1, 1])]
            rows, kept, changed = _rearranged(rows, self._rows(other, half_width, margin), round(margin), rng)
            odd = _places(len(rows), *changed)
            targets = label if normal and kept > 0.7 else UNKNOWN, direction, 1, 1
        else:
            rows = self._rows(axis, half_width, margin)
            if kind < 0.52:  # Seams that change nothing, so that seams do not give rearrangements away.
                twin = self.cell.axes[self._homologue(index), :: 1 - 2 * backwards]
                rows = _patched(rows, self._rows(twin, half_width, margin), round(margin), rng)
            targets = label if normal else UNKNOWN, direction, 1, 0 if normal else UNKNOWN
        size = np.log(max(len(rows) - 2 * margin, 4) / self.cell.usual_length) + rng.normal(0, 0.04)
        widths = WIDTH / shrink * SHAPE[0] / len(rows), WIDTH * SHAPE[1] / (2 * half_width)
        density = np.asarray(cv2.resize(_condensed(rows, shrink, rng) if shrink < 1 else rows, SHAPE[::-1]), np.float32)
        return Strip(density, size if rng.random() < 0.88 else np.nan, widths, *targets, odd)

    def _head_to_head(self, half_width: float, margin: float) -> tuple[Floats, Floats, tuple[int, int, int, int]]:
        """Two acrocentrics that meet at their short arms, or that have fused and lost them; both, or one.

        A Robertsonian translocation that is taken for two neighbours makes its cell look normal.
        """
        rng, odd = self.rng, np.full(PLACES, UNKNOWN, np.float32)
        fused, both = rng.random(2) < (0.6, 0.5)
        pair, arms = rng.choice(self.acrocentrics, 2, replace=False), []
        for index in pair:
            rows = self._rows(self.cell.axes[index], half_width, margin)
            lost = fused * CENTROMERES[CLASSES[self.cell.labels[index]]] * rng.uniform(0.6, 1.15)
            arms.append(rows[max(int(margin + lost * (len(rows) - 2 * margin)) - 2, 0) :])
        rows, seam = joined([arms[0][::-1], arms[1]]), len(arms[0]) - 2
        if both and fused:
            return rows, _places(len(rows), seam, seam), (UNKNOWN, UNKNOWN, 1, 1)
        if both:
            return rows, odd, (UNKNOWN, UNKNOWN, 0, UNKNOWN)
        rows = rows[: seam + round(margin + fused * rng.uniform(-0.5, 0.8) * WIDTH)]
        return rows, odd, (UNKNOWN, UNKNOWN, 0, UNKNOWN) if fused else (int(self.cell.labels[pair[0]]), 1, 1, 0)

    def _homologue(self, index: int) -> int:
        """It or another copy of its class, if both are known to run the same way."""
        cell = self.cell
        alike = (cell.labels == cell.labels[index]) & cell.oriented & cell.traced
        normal = cell.labels[index] < len(CLASSES)
        return int(self.rng.choice(np.flatnonzero(alike))) if alike[index] and normal else index

    def _rows(self, axis: Floats, half_width: float, margin: float) -> np.ndarray:
        """A strip with one row a pixel, along an axis as imprecise as the segmenter's."""
        rng = self.rng
        early, late = rng.normal(0, WIDTH * rng.choice([0.08, 0.22]), 2)
        axis = points_along(axis, np.linspace(early, max(length(axis) + late, early + 8), 16))
        axis += cv2.resize(rng.normal(0, 0.06 * WIDTH, (5, 2)).astype(np.float32), (2, 16))
        shape = round(length(axis) + 2 * margin), SHAPE[1]
        return straighten(self.image, axis, half_width, shape, margin).astype(np.float32) / np.float32(LEVELS)

    def _mistraced(self, axis: Floats, index: int) -> np.ndarray:
        """An axis that stops short, runs on, turns into a neighbour, or lies on no chromosome at all."""
        rng, span = self.rng, length(axis)
        if len(self.cell.mistakes) and rng.random() < 0.5:
            return np.array(rng.choice(self.cell.mistakes)[:: rng.choice([-1, 1])])
        if rng.random() < 0.2:
            shrink = min(rng.uniform(1.2, 5) * WIDTH / span, 1)
            return np.asarray((axis - axis[len(axis) // 2]) * shrink + self.cell.debris(self.image, rng), np.float32)
        others = self.cell.axes[self.traced[self.traced != index]]
        gaps = np.abs((others @ [1, 1j])[:, None, :] - (axis @ [1, 1j])[None, 6:, None])
        meetings = np.argwhere(gaps < 1.1 * WIDTH)
        if len(meetings) and rng.random() < 0.75:
            other, here, there = meetings[rng.integers(len(meetings))]
            head = axis[: here + 7]
            tail = others[other, there:] if rng.random() < 0.5 else others[other, there::-1]
            if rng.random() < 0.7 and np.linalg.norm(tail[-1] - axis[-1]) > 1.3 * WIDTH:
                return smooth(np.concatenate([head, tail]), WIDTH / 2)
            if span - length(head) > 1.1 * WIDTH:
                return resample(head)
        if span > 2.4 * WIDTH and rng.random() < 0.75:
            return points_along(axis, np.linspace(0, rng.uniform(max(1.2 * WIDTH, span / 4), span - 1.1 * WIDTH), 16))
        return points_along(axis, np.linspace(0, span + rng.uniform(1.1, 2.5) * WIDTH, 16))


def _places(rows: int, start: int, end: int) -> Floats:
    """Which places of a strip show a change that lies between these rows."""
    middles = (np.arange(PLACES) + 0.5) / PLACES * rows
    return ((middles > start - SEAM) & (middles < end + SEAM)).astype(np.float32)


def _condensed(rows: Floats, shrink: float, rng: np.random.Generator) -> Floats:
    soft = cv2.GaussianBlur(rows, (1, 0), 0.01, sigmaY=rng.uniform(0.5, 1.8) / shrink)
    depth = cv2.resize(rng.uniform(0, 0.7, (6, 1)) * rng.random(), (1, len(rows)))
    across = np.linspace(-HALF_WIDTH, HALF_WIDTH, rows.shape[1])
    return np.asarray(soft * (1 - depth * np.exp(-((across / rng.uniform(0.1, 0.25)) ** 2))), np.float32)


def _patched(rows: Floats, twin: Floats, margin: int, rng: np.random.Generator) -> Floats:
    """With a stretch, perhaps up to a tip, taken from the same place of a twin."""
    twin = np.asarray(cv2.resize(twin, rows.shape[::-1])[:, :: rng.choice([-1, 1])] * rng.uniform(0.9, 1.1), np.float32)
    start, end = np.sort(rng.integers(margin, max(len(rows) - margin, margin + 1), 2))
    if end - start < 8 or rng.random() < 0.6:
        return joined([rows[: end + 2], twin[end - 2 :]])
    return joined([rows[: start + 2], twin[start - 2 : end + 2], rows[end - 2 :]])


def _rearranged(
    rows: Floats, other: Floats, margin: int, rng: np.random.Generator
) -> tuple[Floats, float, tuple[int, int]]:
    """A rearrangement that a technologist could see, the share of it that is unchanged, and the rows that are not."""
    tip, span = margin + 5, len(rows) - 2 * margin
    body = len(rows) - 2 * tip
    part = int(np.clip(rng.uniform(0.15, 0.55) * span, 14, max(body - 2, 1)))
    start = tip + int(rng.integers(max(body - part, 1)))
    kind = rng.random()
    end = start + part
    if kind < 0.25:
        return joined([rows[: start + 2], rows[end - 2 :]]), 1 - part / span, (start, start)
    if kind < 0.3:
        return joined([rows[: end + 2], rows[start - 2 :]]), span / (span + part), (start, end + part)
    if kind < 0.5 and part > 25:
        return joined([rows[: start + 2], rows[start - 2 : end + 2][::-1], rows[end - 2 :]]), 0.8, (start, end)
    gained = int(np.clip(rng.uniform(0.2, 0.7) * (len(other) - 2 * margin), 16, 70))
    lost = part if rng.random() < 0.6 else 6
    kept = max(span - lost, 8)
    derived = joined([rows[: margin + kept], other[-margin - gained :, :: rng.choice([-1, 1])]])
    return derived, kept / max(span, kept + gained), (margin + kept, len(derived) - margin)


def joined(parts: list[Floats]) -> Floats:
    """The parts end to end, each fading into the next over four rows."""
    fade = np.linspace(0.2, 0.8, 4, dtype=np.float32)[:, None]
    rows = parts[0]
    for part in parts[1:]:
        rows = np.concatenate([rows[:-4], rows[-4:] * (1 - fade) + part[:4] * fade, part[4:]])
    return rows.astype(np.float32)

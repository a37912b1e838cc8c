"""Where everything goes in the rows of a sheet. Gaps are in units of a chromosome's width."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from inference.arrays import Floats
from inference.corrections.shapes import stretch_of
from inference.karyogram.lettering import Text
from inference.karyogram.rows import GROUPS, ROWS
from inference.karyogram.sprites import Placed, Sprite

_LEAST_SLOT = 6.0
_COPY_GAP = 0.7
_SLOT_GAP = 1.2
_GROUP_GAP = 3.5
_CAPTION_WIDTH = 14.0
_LONGEST_ARROW = 2.2
_LEAST_BRACKET = 0.5


class Figure:
    """A sprite, its arrows, and a bracket beside any odd bands.

    Its own coordinates start at its centromere; `x` and `y` put that on the sheet.
    """

    def __init__(self, placed: Placed, sprite: Sprite, unit: float) -> None:
        self.placed, self.sprite = placed, sprite
        self.corner = -np.round(sprite.centromere).astype(int)
        far_corner = self.corner + sprite.alpha.shape[::-1]
        self.arrows: list[Floats] = []
        extremes = [self.corner, far_corner]
        for arrow in placed.arrows:
            tail, tip = sprite.locate(np.array([arrow.tail, arrow.tip], np.float32)) + self.corner
            shaft = (tail - tip) * min(1, _LONGEST_ARROW * unit / max(float(np.hypot(*(tail - tip))), 1))
            tip = tip.clip(self.corner - unit, far_corner + unit)
            self.arrows.append(np.array([tip + shaft, tip], np.float32))
            room = unit * (1.3 if arrow.text else 0.2)
            extremes += [tip, tip + shaft - room, tip + shaft + room]
        self.bracket: Floats | None = None
        if oddity := placed.chromosome.oddity:
            rows = sprite.locate(stretch_of(placed.chromosome.axis, oddity))[:, 1] + self.corner[1]
            middle, half = (rows.min() + rows.max()) / 2, max(np.ptp(rows), _LEAST_BRACKET * unit) / 2
            near, far = far_corner[0] + np.array([0.1, 0.45]) * unit
            top, bottom = middle - half, middle + half
            self.bracket = np.array([(near, top), (far, top), (far, bottom), (near, bottom)], np.float32)
            extremes += [*self.bracket]
        self.left, self.top = np.floor(np.min(extremes, axis=0)).astype(int).tolist()
        self.right, self.bottom = np.ceil(np.max(extremes, axis=0)).astype(int).tolist()
        self.x = self.y = 0

    @property
    def width(self) -> int:
        return int(self.right - self.left)


class Slot:
    """The place of one class. It stays on the sheet when it is empty, so that a loss shows."""

    def __init__(self, label: str, figures: list[Figure], unit: float) -> None:
        self.label, self.figures = label, figures
        self.gap = round(_COPY_GAP * unit)
        self.filled = sum(figure.width + self.gap for figure in figures) - self.gap
        captions = (Text(f.placed.caption, 0.85 * unit, _CAPTION_WIDTH * unit) for f in figures if f.placed.caption)
        self.texts = [Text(label, 1.05 * unit), *captions]
        self.width = max(self.filled + 2 * self.gap, round(_LEAST_SLOT * unit), *(text.width for text in self.texts))
        self.x = 0

    def move(self, x: int, centromere_line: int) -> None:
        self.x = x
        x += (self.width - self.filled) // 2
        for figure in self.figures:
            figure.x, figure.y = x - figure.left, centromere_line
            x += figure.width + self.gap


@dataclass
class Row:
    slots: list[Slot]
    unit: float
    centromere_line: int = field(default=0, init=False)
    baseline: int = field(default=0, init=False)

    def _gaps(self) -> list[float]:
        pairs = pairwise(GROUPS[slot.label] for slot in self.slots)
        return [self.unit * (_SLOT_GAP if one == other else _GROUP_GAP) for one, other in pairs]

    @property
    def width(self) -> int:
        return round(sum(slot.width for slot in self.slots) + sum(self._gaps()))

    def move(self, left: int, top: int, width: int) -> int:
        """Spread the row over this width, mostly between its groups, and return its lower edge."""
        figures = [figure for slot in self.slots for figure in slot.figures]
        self.centromere_line = top + max([round(self.unit), *(-figure.top for figure in figures)])
        self.baseline = self.centromere_line + round(max([self.unit, *(f.bottom for f in figures)]) + 1.4 * self.unit)
        gaps = np.array(self._gaps())
        if GROUPS[self.slots[0].label] != "other":
            gaps += (width - self.width) * gaps**3 / (gaps**3).sum()
        x = float(left)
        for slot, gap in zip(self.slots, [*gaps, 0], strict=True):
            slot.move(round(x), self.centromere_line)
            x += slot.width + gap
        return self.baseline + max(sum(text.height for text in slot.texts) for slot in self.slots)


def rows_of(figures: Sequence[Figure], unit: float) -> list[Row]:
    """The four standard rows, then as many as the markers and unassigned objects need to fit under them."""

    def of(label: str) -> list[Figure]:
        return [figure for figure in figures if figure.placed.chromosome.label == label]

    rows = [Row([Slot(label, of(label), unit) for label in labels], unit) for labels in ROWS[:-1]]
    width = max(row.width for row in rows)
    others: list[Row] = []
    for label in ROWS[-1]:
        for line in _lines(of(label), width, _COPY_GAP * unit):
            slot = Slot(label, line, unit)
            if others and Row([*others[-1].slots, slot], unit).width <= width:
                others[-1].slots.append(slot)
            else:
                others.append(Row([slot], unit))
    return rows + others


def _lines(figures: list[Figure], width: float, gap: float) -> list[list[Figure]]:
    lines: list[list[Figure]] = []
    room = 0.0
    for figure in figures:
        if room < figure.width + gap:
            lines.append([])
            room = width - gap
        lines[-1].append(figure)
        room -= figure.width + gap
    return lines

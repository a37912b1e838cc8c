"""The karyogram as one picture."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image, ImageDraw

from inference.arrays import Bytes, Floats
from inference.geometry import length
from inference.images import display
from inference.karyogram.layout import Figure, Row, rows_of
from inference.karyogram.lettering import Text
from inference.karyogram.rows import summary
from inference.karyogram.sprites import Placed, sprite
from inference.karyotype import Chromosome

Colour = tuple[int, int, int]

_LEAST_UNIT = 14.0
_MARKS = {"?": "doubtful call", "!": "possible structural change", "]": "where its bands look wrong"}


@dataclass(frozen=True)
class _Palette:
    paper: int
    guide: int
    ink: Colour
    faint: Colour
    warning: Colour
    arrow: Colour


_LIGHT = _Palette(255, 205, (25, 25, 25), (100, 100, 100), (194, 80, 0), (200, 20, 30))
_DARK = _Palette(0, 70, (235, 235, 235), (165, 165, 165), (255, 170, 60), (255, 95, 95))


def arrange(chromosomes: Iterable[Chromosome]) -> list[Placed]:
    """A model's result as it is first shown: one that may have changed stands to the right of its homologue."""
    return [Placed(chromosome) for chromosome in sorted(chromosomes, key=lambda c: "structure" in c.doubts)]


def draw(
    grey: Floats,
    placed: Sequence[Placed],
    *,
    title: str = "",
    reviewed: bool = False,
    synthetic: bool = False,
    notes: Sequence[str] = (),
) -> Image.Image:
    """The sheet, one pixel to each of the spread's, on black if the chromosomes are bright and else on white.

    The copies of a class keep the order given.
    """
    chromosomes = [each.chromosome for each in placed]
    widths = [chromosome.mask.area / max(length(chromosome.axis), 1) for chromosome in chromosomes]
    unit = max(_LEAST_UNIT, float(np.median(widths or [0])))
    figures = [Figure(each, sprite(grey, each), unit) for each in placed]
    limits, palette = _exposure(grey, chromosomes)

    rows = rows_of(figures, unit)
    margin, width = round(1.8 * unit), max(row.width for row in rows)
    status = Text(" · ".join(["SYNTHETIC"] * synthetic + ["UNREVIEWED"] * (not reviewed)), 1.05 * unit)
    heading = Text(summary(chromosome.label for chromosome in chromosomes), 1.3 * unit)
    subheading = Text(title, 0.95 * unit, width)
    bottom = margin + heading.height + subheading.height
    for row in rows:
        bottom = row.move(margin, bottom + round(1.5 * unit), width)
    footer = [Text(line, 0.9 * unit, width) for line in _footer(placed, notes)]
    height = bottom + margin + sum(text.height for text in footer) + (round(unit) if footer else 0)

    pixels = _chromosomes(rows, (height, width + 2 * margin), limits, palette)
    pen = _Pen(_lines(pixels, rows, unit, palette))
    pen.write(heading, margin, margin, palette.ink)
    pen.write(status, margin + width, margin + round(0.25 * unit), palette.warning, align="r")
    pen.write(subheading, margin, margin + heading.height, palette.faint)
    _label(pen, rows, unit, palette)
    _number_arrows(pen, figures, unit, palette)
    y = bottom + round(unit)
    for text in footer:
        y = pen.write(text, margin, y, palette.faint)
    return pen.image


class _Pen:
    def __init__(self, pixels: Bytes) -> None:
        self.image = Image.fromarray(pixels)
        self._draw = ImageDraw.Draw(self.image)

    def write(self, text: Text, x: int, y: int, colour: Colour, align: str = "l") -> int:
        """Write below `y`, with `x` at the text's left, middle or right, and return the next free `y`."""
        for line in text.lines:
            self._draw.text((x, y + text.leading // 2), line, colour, text.font, anchor=f"{align}m")
            y += text.leading
        return y


def _exposure(grey: Floats, chromosomes: Sequence[Chromosome]) -> tuple[tuple[float, float], _Palette]:
    """One window for all chromosomes, from them and the slide around them, so that dirt elsewhere cannot dim it."""
    if not any(chromosome.mask.area for chromosome in chromosomes):
        return (0, 1), _LIGHT
    inside = np.concatenate([grey[c.mask.window][c.mask.pixels] for c in chromosomes])
    around = np.concatenate([grey[c.mask.window][~c.mask.pixels] for c in chromosomes])
    slide = float(np.median(around[::5] if around.size else grey[::8, ::8]))
    low, high = np.quantile(inside, (0.0002, 0.9998)).tolist()
    bright = inside.mean() > slide
    low, high = min(low, slide), max(high, slide)
    # The strongest stain stops short of pure black or white, as on a print.
    spare = 0.1 * (high - low) + 1e-6
    return ((low, high + spare), _DARK) if bright else ((low - spare, high), _LIGHT)


def _mark(chromosome: Chromosome) -> str:
    return "!" if "structure" in chromosome.doubts else "?" if chromosome.doubts else ""


def _footer(placed: Sequence[Placed], notes: Sequence[str]) -> list[str]:
    marks = {_mark(each.chromosome) for each in placed}
    marks |= {"]" for each in placed if each.chromosome.oddity}
    legend = " · ".join(f"{mark} {meaning}" for mark, meaning in _MARKS.items() if mark in marks)
    texts = [arrow.text for each in placed for arrow in each.arrows if arrow.text]
    return [line for line in (legend, *(f"{n}. {text}" for n, text in enumerate(texts, 1)), *notes) if line]


def _chromosomes(rows: list[Row], shape: tuple[int, int], limits: tuple[float, float], palette: _Palette) -> Bytes:
    sheet = np.full(shape, palette.paper, np.uint8)
    for row in rows:
        for slot in row.slots:
            sheet[row.centromere_line, slot.x : slot.x + slot.width] = palette.guide
            for figure in slot.figures:
                (x, y), (height, width) = figure.corner + np.array([figure.x, figure.y]), figure.sprite.alpha.shape
                under, alpha = sheet[y : y + height, x : x + width], figure.sprite.alpha / np.float32(255)
                under[:] = cv2.blendLinear(display(figure.sprite.pixels, limits), under, alpha, 1 - alpha)
    return np.asarray(cv2.cvtColor(sheet, cv2.COLOR_GRAY2RGB), np.uint8)


def _lines(sheet: Bytes, rows: list[Row], unit: float, palette: _Palette) -> Bytes:
    """Add the bracket under each class, those beside odd bands, and the arrows."""
    weight, lip = round(unit / _LEAST_UNIT), round(unit / 5)
    for row in rows:
        for slot in row.slots:
            left, right, y = slot.x, slot.x + slot.width, row.baseline
            bracket = np.array([(left, y - lip), (left, y), (right, y), (right, y - lip)], np.int32)
            cv2.polylines(sheet, [bracket], False, palette.faint, weight)
            for figure in slot.figures:
                if figure.bracket is not None:
                    corners = (figure.bracket + np.array([figure.x, figure.y])).round().astype(np.int32)
                    cv2.polylines(sheet, [corners], False, palette.warning, weight + 1)
                for arrow in figure.arrows:
                    tail, tip = (arrow + np.array([figure.x, figure.y])).round().astype(int).tolist()
                    cv2.arrowedLine(sheet, tail, tip, palette.arrow, weight + 1, cv2.LINE_AA, tipLength=0.3)
    return sheet


def _label(pen: _Pen, rows: list[Row], unit: float, palette: _Palette) -> None:
    for row in rows:
        for slot in row.slots:
            y = row.baseline + round(unit / 6)
            for text in slot.texts:
                y = pen.write(text, slot.x + slot.width // 2, y, palette.ink, align="m")
            for figure in slot.figures:
                if mark := _mark(figure.placed.chromosome):
                    text = Text(mark, 1.1 * unit)
                    x = figure.x + figure.corner[0] + figure.sprite.alpha.shape[1] // 2
                    pen.write(text, x, figure.y + figure.bottom, palette.warning, align="m")


def _number_arrows(pen: _Pen, figures: Sequence[Figure], unit: float, palette: _Palette) -> None:
    """Put a number behind each arrow that has a text; the footer lists the texts."""
    worded = [
        (figure, ends)
        for figure in figures
        for arrow, ends in zip(figure.placed.arrows, figure.arrows, strict=True)
        if arrow.text
    ]
    for number, (figure, (tail, tip)) in enumerate(worded, 1):
        x, y = tail + (tail - tip) * 0.6 * unit / max(np.hypot(*(tail - tip)), 1)
        text = Text(str(number), 0.9 * unit)
        pen.write(text, figure.x + round(x), figure.y + round(y) - text.height // 2, palette.arrow, align="m")

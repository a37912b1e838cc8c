"""What every format is read into and written from."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from inference.errors import InputError
from inference.formats.polygons import Polygon, filled, traced
from inference.formats.rle import Rle, masks
from inference.geometry import point_at
from inference.karyotype import Chromosome
from inference.masks import Mask

_PROBLEMS_SHOWN = 20


@dataclass(slots=True)
class Shape:
    """One labelled object. Its outline keeps the form that it came in until a format needs another."""

    label: str
    box: Sequence[float]
    """x, y, width and height."""
    outline: Rle | list[Polygon] | None = None
    extras: dict[str, Any] = field(default_factory=dict)
    """Further fields of its COCO annotation, such as `score` and `keypoints`."""

    @classmethod
    def of(cls, chromosome: Chromosome, width: int, height: int) -> Shape:
        axis = chromosome.axis
        points = np.array([axis[0], axis[-1], point_at(axis, chromosome.centromere)], float)
        points = points.clip(0, (width - 1, height - 1)).round(1)
        extras = {
            "area": chromosome.mask.area,
            "score": float(chromosome.score),
            "keypoints": [value for x, y in points.tolist() for value in (x, y, 2)],
            "num_keypoints": len(points),
            "doubts": list(chromosome.doubts),
            "flag": "structure" in chromosome.doubts,
            "oddity": chromosome.oddity and [plain(fraction) for fraction in chromosome.oddity],
        }
        box = [int(value) for value in chromosome.mask.box]
        return cls(chromosome.label, box, Rle.of(chromosome.mask, width, height), extras)

    @classmethod
    def outlined(cls, label: str, polygons: list[Polygon]) -> Shape:
        if any(polygon.shape[1:] != (2,) or len(polygon) < 3 for polygon in polygons):
            raise InputError("A polygon needs at least three corners.")
        return cls(label, box_around(np.concatenate(polygons)), polygons)

    def mask(self, width: int, height: int) -> Mask | None:
        if self.outline is None:
            return None
        return self.outline.mask() if isinstance(self.outline, Rle) else filled(self.outline, width, height)

    def polygons(self) -> list[Polygon]:
        return traced(self.outline.mask()) if isinstance(self.outline, Rle) else self.outline or []


@dataclass(slots=True)
class Record:
    """One image with its objects."""

    file_name: str
    width: int
    height: int
    shapes: list[Shape] = field(default_factory=list)
    extras: dict[str, Any] = field(default_factory=dict)
    """Further fields of its COCO image, such as `case`."""
    image: Path | bytes | None = None
    """The image file or its content, if it is at hand."""
    origin: str = ""
    """The file that holds its labels, for messages."""

    def masks(self) -> Iterator[Mask | None]:
        """That of each shape."""
        decoded = masks([shape.outline for shape in self.shapes if isinstance(shape.outline, Rle)])
        for shape in self.shapes:
            yield next(decoded) if isinstance(shape.outline, Rle) else shape.mask(self.width, self.height)

    def content(self) -> bytes:
        return self.image.read_bytes() if isinstance(self.image, Path) else self.image or b""


@dataclass
class Labelled:
    records: list[Record] = field(default_factory=list)
    info: dict[str, Any] = field(default_factory=dict)
    """COCO's `info`."""
    declared: list[str] = field(default_factory=list)
    """The labels that the source lists, whether or not it uses them."""

    def extend(self, other: Labelled) -> None:
        self.records += other.records
        self.declared += other.declared
        self.info = other.info | self.info


class Problems:
    """Gathers what is wrong with a source, so that the user hears of all of it at once."""

    def __init__(self) -> None:
        self._found: list[str] = []

    def __bool__(self) -> bool:
        return bool(self._found)

    def add(self, place: str, cause: str) -> None:
        self._found.append(f"{place}: {cause}")

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.add(place, str(error))
        except KeyError as error:
            self.add(place, f"It lacks the field {error}.")
        except json.JSONDecodeError as error:
            self.add(place, f"It is not valid JSON: {error}.")
        except (ValueError, TypeError, AttributeError, IndexError, OverflowError, RecursionError, OSError) as error:
            self.add(place, f"It cannot be read: {error}.")

    def stop_if_any(self) -> None:
        if self._found:
            more = len(self._found) - _PROBLEMS_SHOWN
            raise InputError("\n".join(self._found[:_PROBLEMS_SHOWN] + [f"… and {more:,} more."] * (more > 0)))


def box_around(points: Polygon) -> list[float]:
    return [*points.min(axis=0).tolist(), *np.ptp(points, axis=0).tolist()]


def plain(number: float) -> float:
    """A coordinate as it is best written: whole if it is whole, else to a thousandth of a pixel."""
    rounded = round(float(number), 3)
    return int(rounded) if rounded.is_integer() else rounded

"""A cell's content as plain values. Edits and suggestions turn one state into the next; `store` saves the change."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypedDict

import numpy as np

from inference.arrays import Floats
from inference.corrections.shapes import Shape
from inference.karyotype import LABELS, UNASSIGNED, Chromosome, Doubt
from inference.masks import Mask

Point = list[float]
Origin = Literal["model", "corrected", "drawn"]

COUNTED, ANALYSED, KARYOTYPED = LEVELS = ("counted", "analysed", "karyotyped")
ARROW, NOTE, DOT = MARK_KINDS = ("arrow", "note", "dot")


@dataclass(frozen=True)
class Item:
    """One chromosome: its shape, what the model says of it, and what a person chose, which wins.

    The three never overwrite each other. `axis` keeps the direction that it was made with; polarity is a flag
    beside it, and both centromeres and the oddity are fractions of it as stored.
    """

    mask: bytes
    axis: bytes
    origin: Origin
    """Who made the shape: the model, a person who changed the model's, or a person alone."""

    suggested_label: str = UNASSIGNED
    suggested_reversed: bool = False
    suggested_centromere: float = 0.5
    score: float = 0.0
    alternatives: list[list[Any]] = field(default_factory=list)
    """Pairs of class and probability, best first."""
    doubts: list[Doubt] = field(default_factory=list)
    oddity: list[float] | None = None
    """With the doubt `structure`: where the bands look wrong, from and to."""
    model_id: int | None = None
    pending: bool = False
    """The model has yet to look; until then the suggestion is a stand-in."""

    chosen_label: str = ""
    chosen_reversed: bool | None = None
    chosen_centromere: float | None = None
    angle: float | None = None
    mirrored: bool = False
    straightened: bool = False
    abnormality: str = ""
    place: int = 0
    """Orders the chromosomes of one class from left to right."""

    @classmethod
    def of(cls, shape: Shape, origin: Origin, place: int) -> Item:
        return cls(shape.mask.to_bytes(), shape.axis.astype("<f4").tobytes(), origin, place=place)

    @property
    def stored_axis(self) -> Floats:
        return np.frombuffer(self.axis, "<f4").reshape(-1, 2).astype(np.float32)

    @property
    def shape(self) -> Shape:
        return Shape(Mask.from_bytes(self.mask), self.stored_axis)

    @property
    def label(self) -> str:
        return self.chosen_label or self.suggested_label

    @property
    def reversed(self) -> bool:
        return self.suggested_reversed if self.chosen_reversed is None else self.chosen_reversed

    @property
    def stored_centromere(self) -> float:
        return self.suggested_centromere if self.chosen_centromere is None else self.chosen_centromere

    @property
    def axis_from_p(self) -> Floats:
        return self.stored_axis[::-1].copy() if self.reversed else self.stored_axis

    @property
    def centromere_from_p(self) -> float:
        return mirrored_if(self.reversed, self.stored_centromere)

    @property
    def open_doubts(self) -> list[Doubt]:
        """A person's class settles the model's doubts; a chromosome that nobody has classified is always in doubt."""
        if self.chosen_label:
            return []
        return self.doubts or (["class"] if self.pending or self.label == UNASSIGNED else [])

    @property
    def flagged(self) -> bool:
        """The model suspects a structural change, and no person has looked yet."""
        return "structure" in self.open_doubts

    @property
    def oddity_from_p(self) -> tuple[float, float] | None:
        if not (self.flagged and self.oddity):
            return None
        start, end = sorted(round(mirrored_if(self.reversed, fraction), 4) for fraction in self.oddity)
        return start, end

    @property
    def touched(self) -> bool:
        """Whether it holds any work of a person's."""
        choices = (self.chosen_reversed, self.chosen_centromere, self.angle)
        settings = (self.chosen_label, self.mirrored, self.straightened, self.abnormality)
        return self.origin != "model" or any(choice is not None for choice in choices) or any(settings)

    def as_chromosome(self) -> Chromosome:
        return Chromosome(
            Mask.from_bytes(self.mask),
            self.axis_from_p,
            self.centromere_from_p,
            self.label,
            self.score,
            doubts=tuple(self.open_doubts),
            oddity=self.oddity_from_p,
        )


SUGGESTION = (
    *("suggested_label", "suggested_reversed", "suggested_centromere"),
    *("score", "alternatives", "doubts", "oddity", "model_id", "pending"),
)
"""The fields of an `Item` that the model writes."""


@dataclass(frozen=True)
class Mark:
    """An arrow, a note or a counting dot."""

    kind: str
    point: Point
    tail: Point | None
    text: str
    chromosome: str | None
    place: int


class Acceptance(TypedDict):
    level: str
    count: int
    by: int
    name: str
    at: str


@dataclass(frozen=True)
class Facts:
    band_level: int | None = None
    acceptance: Acceptance | None = None
    analysis_for: str = ""
    """The key of the edit that asked for a new analysis, until that arrives."""
    notices: list[str] | None = None
    """What the model last said of the cell as a whole; None before its first analysis."""


@dataclass
class State:
    chromosomes: dict[str, Item]
    marks: dict[str, Mark]
    facts: Facts

    def copy(self) -> State:
        return State(dict(self.chromosomes), dict(self.marks), self.facts)

    @property
    def dots(self) -> int:
        return sum(mark.kind == DOT for mark in self.marks.values())

    @property
    def count(self) -> int:
        """A person's counting dots, if there are any, and otherwise the chromosomes."""
        return self.dots or len(self.chromosomes)

    @property
    def sex(self) -> str:
        return "".join(sorted(item.label for item in self.chromosomes.values() if item.label in ("X", "Y")))

    @property
    def accepted(self) -> Acceptance | None:
        """The acceptance, if it covers all that is here. Undo can bring one back after the model added more."""
        acceptance = self.facts.acceptance
        if acceptance is None or acceptance["count"] != self.count:
            return None
        checked = acceptance["level"] == COUNTED or all(item.chosen_label for item in self.chromosomes.values())
        return acceptance if checked else None

    @property
    def pending(self) -> bool:
        return any(item.pending for item in self.chromosomes.values())

    @property
    def doubtful(self) -> list[str]:
        """Least sure first."""
        names = (name for name, item in self.chromosomes.items() if item.open_doubts)
        return sorted(names, key=lambda name: (self.chromosomes[name].score, name))

    @property
    def next_place(self) -> int:
        return max((item.place for item in self.chromosomes.values()), default=-1) + 1

    def in_order(self) -> list[tuple[str, Item]]:
        return sorted(self.chromosomes.items(), key=lambda pair: standing_order(*pair))

    def withdraw_acceptance(self) -> None:
        self.facts = replace(self.facts, acceptance=None)


def standing_order(name: str, item: Item) -> tuple[int, bool, bool, int, str]:
    """By class; within it, a chromosome that has or may have changed stands to the right of its normal homologue."""
    return LABELS.index(item.label), bool(item.abnormality), item.flagged, item.place, name


def mirrored_if(flipped: bool, fraction: float) -> float:
    """The same place on an axis, measured from its other end if `flipped`."""
    return 1 - fraction if flipped else fraction

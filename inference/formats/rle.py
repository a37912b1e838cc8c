"""COCO's run-length encoding, worked out on a mask's window so that the image's size costs nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from pycocotools import mask as coco_masks

from inference.arrays import Bools, Indices
from inference.errors import InputError
from inference.masks import Mask


@dataclass(frozen=True, slots=True)
class Rle:
    """Alternate runs of unset and set pixels, down each column of the image in turn, in COCO's text form."""

    counts: str
    width: int
    height: int

    @classmethod
    def of(cls, mask: Mask, width: int, height: int) -> Rle:
        columns, rows = np.nonzero(np.diff(mask.pixels.T, axis=1, prepend=False, append=False))
        edges, times = np.unique((columns + mask.x) * height + rows + mask.y, return_counts=True)
        # A run that leaves the foot of one column and enters the head of the next is one run.
        edges = edges[(times == 1) & (edges < width * height)]
        return cls.from_runs(np.diff(edges, prepend=0, append=width * height).tolist(), width, height)

    @classmethod
    def from_runs(cls, runs: Sequence[int], width: int, height: int) -> Rle:
        if sum(runs) != width * height or min(runs) < 0:
            raise InputError(_uncovered(width, height))
        encoded = coco_masks.frPyObjects({"size": [height, width], "counts": runs}, height, width)
        return cls(encoded["counts"].decode("ascii"), width, height)

    def mask(self) -> Mask:
        return next(masks([self]))


def faults(rles: Sequence[Rle]) -> Iterator[tuple[int, str]]:
    """The index of each that is no mask of its image, and why."""
    runs = _Runs(rles)
    for index in np.flatnonzero(~runs.sound | (runs.sizes < 2)).tolist():
        yield index, "Its mask is empty." if runs.sound[index] else _uncovered(rles[index].width, rles[index].height)


def masks(rles: Sequence[Rle]) -> Iterator[Mask]:
    """Many are decoded at once in a fraction of the time that each takes alone."""
    if not rles:
        return
    runs = _Runs(rles)
    if not runs.sound.all():
        damaged = rles[int(runs.sound.argmin())]
        raise InputError(_uncovered(damaged.width, damaged.height))
    height = runs.spread(np.array([each.height for each in rles]))
    stops, set_ = runs.running_sums(runs.lengths), (runs.places % 2 == 1) & (runs.lengths > 0)
    (x, y), (last_x, last_y) = np.divmod(stops - runs.lengths, height), np.divmod(stops - 1, height)
    wraps = last_x > x
    near = np.where(set_, [x, y * ~wraps], stops.max())
    far = np.where(set_, [last_x + 1, np.where(wraps, height, last_y + 1)], 0)
    left, top = corner = np.minimum.reduceat(near, runs.firsts, axis=1)
    across, down = np.maximum(np.maximum.reduceat(far, runs.firsts, axis=1) - corner, 0)
    # Where each run of set pixels starts and stops in its mask's own window.
    starts = (x - runs.spread(left)) * runs.spread(down) + y - runs.spread(top)
    edges = np.column_stack([starts, starts + runs.lengths])[set_].ravel()
    bounds = [0, *(2 * np.add.reduceat(set_, runs.firsts).cumsum()).tolist()]
    alternate = np.arange(len(edges) + 1) % 2 == 1
    for index, (x0, y0, columns, rows) in enumerate(np.column_stack([left, top, across, down]).tolist()):
        own = np.concatenate(([0], edges[bounds[index] : bounds[index + 1]], [columns * rows]))
        pixels = alternate[: len(own) - 1].repeat(own[1:] - own[:-1]).reshape(columns, rows)
        yield Mask(x0, y0, np.ascontiguousarray(pixels.T)) if columns else Mask.empty()


class _Runs:
    """The runs of several masks, end to end."""

    def __init__(self, rles: Sequence[Rle]) -> None:
        """Each number is groups of five bits, lowest first, and from the fourth on is relative to the last but one."""
        texts = [each.counts or "0" for each in rles]
        codes = np.frombuffer("".join(texts).encode("ascii", "replace"), np.uint8).astype(np.intp) - 48
        tails = np.cumsum([len(text) for text in texts]) - 1
        finished = codes[tails] & 32 == 0
        codes[tails] &= 31
        (last,) = (codes & 32 == 0).nonzero()
        starts = np.concatenate(([0], last[:-1] + 1))
        groups = codes & 31
        groups[last] -= (groups[last] & 16) << 1  # The last group has a sign.
        numbers = np.add.reduceat(groups << 5 * (np.arange(len(codes)) - starts.repeat(last + 1 - starts)), starts)
        self.sizes: Indices = np.diff(np.searchsorted(last, tails), prepend=-1)
        self.firsts = self.sizes.cumsum() - self.sizes
        self.places = np.arange(len(numbers)) - self.spread(self.firsts)
        odd = self.places % 2 == 1
        even = self.running_sums(numbers * (~odd & (self.places > 0)))
        self.lengths = np.where(odd, self.running_sums(numbers * odd), np.where(self.places, even, numbers))
        areas = np.array([each.width * each.height for each in rles], np.intp)
        wild = np.logical_or.reduceat((self.lengths < 0) | (self.lengths > self.spread(areas)), self.firsts)
        self.sound: Bools = finished & ~wild & (areas > 0) & (np.add.reduceat(self.lengths, self.firsts) == areas)

    def spread(self, of_each_mask: Indices) -> Indices:
        return of_each_mask.repeat(self.sizes)

    def running_sums(self, values: Indices) -> Indices:
        """They start anew with each mask."""
        sums = values.cumsum()
        return np.asarray(sums - self.spread(sums[self.firsts] - values[self.firsts]), np.intp)


def _uncovered(width: int, height: int) -> str:
    return f"Its run-length mask does not cover an image of {width} by {height} pixels."

"""COCO's run-length encoding, worked out on a mask's window so that the image's size costs nothing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pycocotools import mask as coco_masks

from inference.arrays import Indices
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
        _check(np.array(runs, np.intp), width, height)
        encoded = coco_masks.frPyObjects({"size": [height, width], "counts": runs}, height, width)
        return cls(encoded["counts"].decode("ascii"), width, height)

    def runs(self) -> Indices:
        """Each number is groups of five bits, lowest first, and from the fourth on is relative to the last but one."""
        codes = np.frombuffer(self.counts.encode("ascii"), np.uint8).astype(np.intp) - 48
        (last,) = (codes & 32 == 0).nonzero()
        starts = np.concatenate(([0], last + 1))[:-1]
        places = starts.repeat(last + 1 - starts)
        groups = codes[: len(places)] & 31
        groups[last] -= (groups[last] & 16) << 1  # The last group has a sign.
        runs = np.add.reduceat(groups << 5 * (np.arange(len(places)) - places), starts)
        runs[1::2], runs[2::2] = runs[1::2].cumsum(), runs[2::2].cumsum()
        _check(runs, self.width, self.height)
        return np.asarray(runs, np.intp)

    def mask(self) -> Mask:
        runs = self.runs()
        runs = runs[: len(runs) // 2 * 2]
        if not runs[1::2].any():
            return Mask.empty()
        left, skipped = divmod(int(runs[0]), self.height)
        runs[0] = skipped
        runs = np.append(runs, -runs.sum() % self.height)
        columns = Mask.tight((np.arange(len(runs)) % 2 == 1).repeat(runs).reshape(-1, self.height))
        return Mask(left + columns.y, columns.x, np.ascontiguousarray(columns.pixels.T))


def _check(runs: Indices, width: int, height: int) -> None:
    if runs.sum() != width * height or runs.min() < 0 or runs.max() > width * height:
        raise InputError(f"Its run-length mask does not cover an image of {width} by {height} pixels.")

"""An augmented training set that is never stored: each image is made when its turn comes."""

from collections.abc import Mapping, Sequence
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from inference.arrays import Bytes, Floats, Indices
from inference.ensemble import cda
from inference.ensemble.filters import FILTERS

FILTERED_ONE_IN = 3
UNFILTERED = -1


class SquaresLesson:
    """As in the paper the set is fixed: an image has the same offset in every epoch. Only the order changes."""

    def __init__(
        self, network: nn.Module, settings: Mapping[str, Any], cutouts: Sequence[Bytes], labels: Indices, seed: int
    ) -> None:
        self.network, self.cutouts, self.labels, self.seed = network, cutouts, labels, seed
        self.side, self.batch_size = settings["side"], settings["batch"]
        self.images = [(index, UNFILTERED) for index in range(len(cutouts))]
        if settings["filter"]:
            third = np.random.default_rng(seed).permutation(len(cutouts))[::FILTERED_ONE_IN]
            self.images += [(int(index), number) for index in third for number in range(len(FILTERS))]
        self.sources, self.angles = cda.copies(len(self.images), settings["thinning"])
        self.steps_an_epoch = max(len(self.sources) // self.batch_size, 1)
        self._epoch, self._order = -1, self.sources

    def batch(self, step: int, rng: np.random.Generator) -> dict[str, Tensor]:
        epoch, place = divmod(step, self.steps_an_epoch)
        if epoch != self._epoch:
            self._epoch, self._order = epoch, self._rng(0, epoch).permutation(len(self.sources))
        samples = [self._sample(item) for item in self._order[place * self.batch_size :][: self.batch_size]]
        columns = zip(("squares", "matrices", "labels"), zip(*samples, strict=True), strict=True)
        return {name: torch.from_numpy(np.array(column)) for name, column in columns}

    def losses(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        logits = self.network(warped(batch["squares"], batch["matrices"]))
        return {"class": F.cross_entropy(logits, batch["labels"])}

    def _sample(self, item: int) -> tuple[Bytes, Floats, int]:
        index, number = self.images[self.sources[item]]
        square = cda.framed(self.cutouts[index], self.side)
        # A filter leaves no black background, so the offset is chosen before it.
        matrix = cda.placement(square, self.angles[item], self._rng(1, item))
        if number != UNFILTERED:
            square = list(FILTERS.values())[number](square, self._rng(2, index))
        return square, np.asarray(cv2.invertAffineTransform(matrix), np.float32), int(self.labels[index])

    def _rng(self, purpose: int, number: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, purpose, number])


def warped(squares: Tensor, inverses: Tensor) -> Tensor:
    """`cda.placed` for a batch, on its device and in full precision, given the inverse of each matrix."""
    side = squares.shape[-1]
    steps = torch.arange(side, device=squares.device)[:, None]
    across, down, origin = inverses[:, None, None].unbind(-1)
    points = across * steps + down * steps[:, None] + origin
    return F.grid_sample(squares[:, None].float(), points * (2 / (side - 1)) - 1, align_corners=True)[:, 0]

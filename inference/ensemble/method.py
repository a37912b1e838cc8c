"""One network of an ensemble: a timm backbone on square images. This module is a `committee.Method`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from inference.arrays import Bytes, Floats, Indices
from inference.cutouts import Cutouts
from inference.ensemble import cda
from inference.ensemble.lesson import SquaresLesson
from inference.ensemble.straightening import straighten
from inference.karyotype import CLASSES
from inference.networks import create_backbone
from inference.stain import resized
from inference.training.loop import Schedule, train
from inference.training.session import Session

HEAD_RATE = 20
"""Under SGD the new last layer learns this many times faster than the layers that ImageNet taught."""
READ_AT_ONCE = 32
USUAL_AREA, MOST_ZOOM = 2000, 4
"""With its median chromosome this many pixels large, a cell's longest about spans the frame."""


class Network(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self, settings: Mapping[str, Any], session: Session | None) -> None:
        super().__init__()
        self.backbone = create_backbone(settings["backbone"], session, num_classes=len(CLASSES))
        self.head_rate = HEAD_RATE if settings["optimiser"] == "sgd" else 1
        config = self.backbone.pretrained_cfg
        self.size = tuple(config["input_size"][1:]) if config.get("fixed_input_size") else None
        for name, key in (("mean", "mean"), ("deviation", "std")):
            self.register_buffer(name, 255 * torch.tensor(config[key])[:, None, None], persistent=False)

    def forward(self, squares: Tensor) -> Tensor:
        """From grey levels of 0 to 255, (image, row, column), to the logits of the classes."""
        images = squares[:, None].float()
        if self.size and self.size != images.shape[2:]:
            images = nn.functional.interpolate(images, self.size, mode="bilinear")
        images = ((images - self.mean) / self.deviation).contiguous(memory_format=torch.channels_last)
        logits: Tensor = self.backbone(images)
        return logits

    def parameter_groups(self) -> list[dict[str, Any]]:
        head = set(self.backbone.get_classifier().parameters()) if self.head_rate != 1 else set()
        return [
            {"params": [each for each in self.parameters() if each not in head]},
            {"params": [each for each in self.parameters() if each in head], "scale": self.head_rate},
        ]


def build(settings: Mapping[str, Any], session: Session | None) -> nn.Module:
    return Network(settings, session)


def fit(network: nn.Module, settings: Mapping[str, Any], cells: Sequence[Cutouts], session: Session) -> None:
    from sklearn.metrics import f1_score  # Slow to load, and analysis has no use for it.

    order = np.random.default_rng(session.seed).permutation(len(cells))
    aside = int(settings["validation"] * len(cells))
    checked, checked_labels = _prepared([cells[n] for n in order[:aside]], settings)
    lesson = SquaresLesson(network, settings, *_prepared([cells[n] for n in order[aside:]], settings), session.seed)

    def check() -> float:
        predicted = _probabilities(network, checked, settings["side"]).argmax(axis=1)
        return float(f1_score(checked_labels, predicted, average="macro"))

    train(lesson, schedule(settings, lesson.steps_an_epoch), session, check if checked else None)


def schedule(settings: Mapping[str, Any], steps_an_epoch: int) -> Schedule:
    steps = max(round(settings["epochs"] * steps_an_epoch), 1)
    return Schedule(
        settings["rate"],
        steps,
        settings["minutes"],
        settings["optimiser"],
        settings["weight_decay"],
        settings["decay"],
        warm_up=min(settings["warm_up"], steps // 4),
        averaged=False,
        check_every=steps_an_epoch,
        patience=settings["patience"],
        keep_best=True,
    )


def read(network: nn.Module, settings: Mapping[str, Any], cells: Sequence[Cutouts]) -> Floats:
    return _probabilities(network, _prepared(cells, settings)[0], settings["side"])


def _prepared(cells: Sequence[Cutouts], settings: Mapping[str, Any]) -> tuple[list[Bytes], Indices]:
    """The chosen cutouts, straightened if the network wants that, and their labels."""
    cutouts = [each for cell in cells for each in _scaled(cell)]
    if settings["straighten"]:
        cutouts = [cda.tight(straighten(cda.framed(each, settings["side"]))[0]) for each in cutouts]
    return cutouts, np.array([label for cell in cells for label in cell.labels], int)


def _scaled(cell: Cutouts) -> list[Bytes]:
    """The chosen cutouts: of a whole cell at one scale whatever the microscope, and a loose crop at its own."""
    chosen = [cell.pixels[row] for row in cell.chosen]
    if not cell.whole:
        return chosen
    factor = float(np.sqrt(USUAL_AREA / max(np.median([np.count_nonzero(each) for each in cell.pixels]), 1)))
    return [resized(each.astype(np.float32), min(factor, MOST_ZOOM)).clip(0, 255).astype(np.uint8) for each in chosen]


@torch.no_grad()
def _probabilities(network: nn.Module, cutouts: Sequence[Bytes], side: int) -> Floats:
    device, result = next(network.parameters()).device, np.zeros((len(cutouts), len(CLASSES)), np.float32)
    for start in range(0, len(cutouts), READ_AT_ONCE):
        squares = np.array([cda.framed(each, side) for each in cutouts[start : start + READ_AT_ONCE]])
        logits = network(torch.from_numpy(squares).to(device))
        result[start : start + READ_AT_ONCE] = logits.float().softmax(dim=1).cpu().numpy()
    return result

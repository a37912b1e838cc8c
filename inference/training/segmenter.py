"""The segmenter's batches and losses."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from inference.devices import best_device
from inference.segmentation.boxes import boxes_of
from inference.segmentation.network import POINTS, STRIDE, UNIT, Segmenter, evenly, seeds_of
from inference.training.augmentation import restain
from inference.training.cells import TrainingCell
from inference.training.scenes import Scenes
from inference.training.targets import DENSE, Truth, drawn, heat_maps, mistraced, pick, taught_seeds, turned

BATCH, GPU_BATCHES = 8, 4
MOST_AXES = 72
OWN_SEEDS = 144
REFINED_TAUGHT, REFINED_OWN, REFINED_MISTRACED = 14, 24, 10
"""How many axes of a scene go on to the refiner: from taught seeds, from the network's own, and made wrong."""
HINTED = 5
"""How many of the taught ones are given their box."""
PASSES = 3
FAR = 1e3


class SegmenterLesson:
    uses = 2

    def __init__(self, network: Segmenter, cells: list[TrainingCell]) -> None:
        self.network, self.scenes = network, Scenes(cells)
        self.scale = GPU_BATCHES if best_device().type == "cuda" else 1

    def batch(self, step: int, rng: np.random.Generator) -> dict[str, Tensor]:
        layers: list[list[np.ndarray]] = []
        axes: list[np.ndarray] = []
        while len(axes) < BATCH * self.scale:
            scene = self.scenes.draw(rng)
            if 0 < (count := len(scene.axes)) <= MOST_AXES:
                layers.append([scene.density, scene.unknown])
                axes.append(np.pad(scene.axes, ((0, MOST_AXES - count), (0, 0), (0, 0)), constant_values=FAR))
        return {
            "layers": torch.from_numpy(np.array(layers, np.float32)).half(),
            "axes": torch.from_numpy(np.array(axes, np.float32)),
        }

    def losses(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        layers, lines = turned(batch["layers"], batch["axes"])
        true, truths = Truth(evenly(lines, DENSE), batch["axes"][..., 0, 0] < FAR), evenly(lines)
        wanted, taught = heat_maps(true), taught_seeds(true)
        stain, hidden = layers[..., 1::STRIDE, 1::STRIDE].unbind(1)
        unknown = (hidden > 0) & (stain > 0.15) & (wanted.amax(-1) < 0.3)
        density = restain(layers[:, 0], lines.new_full((len(lines), 2), UNIT))
        features, heat = self.network(density[:, None].contiguous(memory_format=torch.channels_last))
        miss = (heat.sigmoid() - wanted).square() * ~unknown[..., None]
        heat_loss = (F.binary_cross_entropy_with_logits(heat, wanted, reduction="none") * miss).sum()
        arms = self.network.arms(features, taught.positions, taught.headings)
        arm_losses = _misplacement(arms, taught.arms).mean(-1)
        losses = {"heat": 4 * heat_loss / wanted.sum(), "arms": arm_losses.mean()}
        with torch.no_grad():
            # Most seeds are easy, so the refiner gets mostly those that began badly.
            seeds, headings, strength = seeds_of(heat.detach(), OWN_SEEDS)
            own = evenly(self.network.arms(features, seeds, headings))
            nobody = torch.zeros_like(headings)
            astray = _nearest(own, truths, nobody, nobody.bool())[1].clamp_max(1.2)
            some = drawn((astray + 0.1) * (strength + 0.1).clamp_max(0.3), REFINED_OWN)
            hard = drawn(arm_losses.square() + 0.02, REFINED_TAUGHT)
            axes = torch.cat([evenly(pick(arms, hard)), pick(own, some), mistraced(true, REFINED_MISTRACED)], 1)
            owner = F.pad(taught.owners.take_along_dim(hard, dim=1), (0, REFINED_OWN + REFINED_MISTRACED))
            boxes = _hints(truths, owner)
            hinted = boxes[..., 0].isfinite()
        quality_loss = refine_loss = heat.new_zeros(())
        for _ in range(PASSES):
            moved, quality = self.network.refine(features, axes, boxes)
            with torch.no_grad():
                truth, mean, worst = _nearest(axes, truths, owner, hinted)
                size = ((truth[..., 1, :] - truth[..., 0, :]).norm(dim=-1) * POINTS / (5 * UNIT)).sqrt().clamp(0.6, 1.3)
                right = ((1.5 - worst / size) / 0.8).clamp(0, 1)
                judged = (right > 0.5) | ~_touches(axes, unknown)
                guided = hinted | ((mean < 1.6 * size) & (judged | (mean < 0.6)))
            errors = F.binary_cross_entropy_with_logits(quality, right, reduction="none")
            quality_loss = quality_loss + (errors * judged).mean() / PASSES
            refine_loss = refine_loss + (_misplacement(moved, truth).mean(-1) * guided).mean() / PASSES
            axes = evenly(moved.detach())
        return {**losses, "quality": 1.5 * quality_loss, "refine": 3 * refine_loss}


def _misplacement(points: Tensor, truth: Tensor) -> Tensor:
    """A loss a point. Straying from the line costs more than sliding along it, and a tip more than the rest."""
    error = (points - truth) / UNIT
    along = F.normalize(torch.gradient(truth, dim=-2)[0], dim=-1)
    across = error[..., 0] * along[..., 1] - error[..., 1] * along[..., 0]
    weight = F.pad(points.new_ones(points.shape[-2] - 2), (1, 1), value=3)
    return ((error.square().sum(-1) + 1e-3).sqrt() * weight + (across.square() + 1e-3).sqrt()).log1p()


def _nearest(axes: Tensor, truths: Tensor, owner: Tensor, bound: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Each axis's true axis, in its direction, with their mean and worst distance in widths."""
    both = torch.cat([truths, truths.flip(-2)], 1)
    distances = torch.hypot(*(axes[:, :, None, ::3] - both[:, None, :, ::3]).unbind(-1)) / UNIT
    other = torch.arange(both.shape[1], device=axes.device) % truths.shape[1] != owner[..., None]
    mean, index = (distances.mean(-1) + FAR * (bound[..., None] & other)).min(-1)
    worst = distances.amax(-1).take_along_dim(index[..., None], dim=-1)[..., 0]
    return pick(both, index), mean, worst


def _hints(truths: Tensor, owner: Tensor) -> Tensor:
    """For some of the taught seeds, the box that a labeller would draw round their chromosome; else NaN."""
    boxes = boxes_of(pick(truths, owner)) + 0.1 * UNIT * torch.randn(*owner.shape, 4, device=owner.device)
    boxes[:, HINTED:].fill_(torch.nan)
    return boxes


def _touches(axes: Tensor, region: Tensor) -> Tensor:
    """Whether a good part of each axis lies in a region given at the stride of the heat map."""
    x, y = (axes / STRIDE).long().clamp(0, region.shape[1] - 1).unbind(-1)
    image = torch.arange(len(axes), device=axes.device)[:, None, None]
    return region[image, y, x].float().mean(-1) > 0.5

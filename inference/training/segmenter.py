"""What the segmenter should say of a scene, and the loss for saying otherwise."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from inference.segmentation.boxes import boxes_of
from inference.segmentation.network import (
    ARM_POINTS,
    HEADINGS,
    POINTS,
    STRIDE,
    UNIT,
    Segmenter,
    evenly,
    seeds_of,
)
from inference.training.cells import TrainingCell
from inference.training.scenes import SIZE, Scene, Scenes

BATCH = 8
MOST_AXES = 64
TAUGHT_SEEDS = 112
"""Seeds a scene that are placed on true axes, to learn arms from."""
OWN_SEEDS = 112
REFINED_TAUGHT, REFINED_OWN = 16, 24
"""How many of those, and of the network's own seeds, go on to the refiner."""
HINTED = 5
"""How many of the taught ones are given their box."""
PASSES = 3
FAR = 1e3


class SegmenterLesson:
    def __init__(self, network: Segmenter, cells: list[TrainingCell]) -> None:
        self.network, self.scenes = network, Scenes(cells)

    def batch(self, step: int, rng: np.random.Generator) -> dict[str, Tensor]:
        examples: list[dict[str, np.ndarray]] = []
        while len(examples) < BATCH:
            scene = self.scenes.draw(rng)
            if 0 < len(scene.axes) <= MOST_AXES:
                examples.append(_targets(scene, rng))
        return {name: torch.from_numpy(np.stack([example[name] for example in examples])) for name in examples[0]}

    def losses(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        features, heat = self.network(batch["density"])
        miss = (heat.sigmoid() - batch["heat"]).square() * batch["known"][..., None]
        heat_loss = (F.binary_cross_entropy_with_logits(heat, batch["heat"], reduction="none") * miss).sum()
        arms = self.network.arms(features, batch["seeds"], batch["headings"])
        arm_losses = _misplacement(arms, batch["arms"]).mean(-1)
        losses = {"heat": 4 * heat_loss / batch["heat"].sum(), "arms": arm_losses.mean()}
        with torch.no_grad():
            # Most seeds are easy, so the refiner gets mostly those that began badly.
            seeds, headings, strength = seeds_of(heat.detach(), OWN_SEEDS)
            own = evenly(self.network.arms(features, seeds, headings))
            nobody = torch.zeros_like(headings)
            astray = _nearest(own, batch["axes"], nobody, nobody.bool())[1].clamp_max(1.2)
            some = torch.multinomial((astray + 0.1) * (strength + 0.1).clamp_max(0.3), REFINED_OWN)
            hard = torch.multinomial(arm_losses.square() + 0.02, REFINED_TAUGHT)
            taught = evenly(arms.take_along_dim(hard[..., None, None], dim=1))
            axes = torch.cat([taught, own.take_along_dim(some[..., None, None], dim=1)], 1)
            owner = F.pad(batch["owners"].take_along_dim(hard, dim=1), (0, REFINED_OWN))
            boxes = _hints(batch["axes"], owner)
            hinted = boxes[..., 0].isfinite()
        quality_loss = refine_loss = heat.new_zeros(())
        for _ in range(PASSES):
            moved, quality = self.network.refine(features, axes, boxes)
            with torch.no_grad():
                truth, mean, worst = _nearest(axes, batch["axes"], owner, hinted)
                size = ((truth[..., 1, :] - truth[..., 0, :]).norm(dim=-1) * POINTS / (5 * UNIT)).sqrt().clamp(0.6, 1.3)
                right = ((1.5 - worst / size) / 0.8).clamp(0, 1)
                judged = (right > 0.5) | ~_touches(axes, batch["known"] == 0)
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
    weight = torch.ones(points.shape[-2], device=points.device)
    weight[0] = weight[-1] = 3
    return ((error.square().sum(-1) + 1e-3).sqrt() * weight + (across.square() + 1e-3).sqrt()).log1p()


def _nearest(axes: Tensor, truths: Tensor, owner: Tensor, bound: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Each axis's true axis, in its direction, with their mean and worst distance in widths."""
    both = torch.cat([truths, truths.flip(-2)], 1)
    ours, theirs = (torch.view_as_complex(lines)[..., ::3] for lines in (axes, both))
    distances = (ours[:, :, None] - theirs[:, None]).abs() / UNIT
    other = torch.arange(both.shape[1], device=axes.device) % truths.shape[1] != owner[..., None]
    mean, index = (distances.mean(-1) + FAR * (bound[..., None] & other)).min(-1)
    worst = distances.amax(-1).take_along_dim(index[..., None], dim=-1)[..., 0]
    return both.take_along_dim(index[..., None, None], dim=1), mean, worst


def _hints(truths: Tensor, owner: Tensor) -> Tensor:
    """For some of the taught seeds, the box that a labeller would draw round their chromosome; else NaN."""
    axes = truths.take_along_dim(owner[..., None, None], dim=1)
    boxes = boxes_of(axes) + 0.1 * UNIT * torch.randn(*owner.shape, 4, device=owner.device)
    boxes[:, HINTED:] = torch.nan
    return boxes


def _touches(axes: Tensor, region: Tensor) -> Tensor:
    """Whether a good part of each axis lies in a region given at the stride of the heat map."""
    x, y = (axes / STRIDE).long().clamp(0, region.shape[1] - 1).unbind(-1)
    image = torch.arange(len(axes), device=axes.device)[:, None, None]
    return region[image, y, x].float().mean(-1) > 0.5


def _targets(scene: Scene, rng: np.random.Generator) -> dict[str, np.ndarray]:
    axes = torch.from_numpy(np.array(scene.axes))
    dense = evenly(axes, 64).numpy()
    tangent = np.gradient(dense, axis=1)
    tangent /= np.linalg.norm(tangent, axis=-1, keepdims=True) + 1e-6
    cells = SIZE // STRIDE

    # Heat is highest in the middle of an axis, from where both tips are nearest.
    fraction = np.linspace(0, 1, 64)
    strength = ((4 * fraction * (1 - fraction)) ** 0.5)[:, None] * np.clip((np.abs(tangent) - 0.45) / 0.25, 0, 1)
    position = (dense - (STRIDE - 1) / 2) / STRIDE
    heat = np.zeros((cells * cells, HEADINGS), np.float32)
    for corner in ((0, 0), (1, 0), (0, 1), (1, 1)):
        cell = np.clip(np.floor(position) + corner, 0, cells - 1)
        value = np.exp(-((cell - position) ** 2).sum(-1, keepdims=True) / 0.6) * strength
        index = (cell[..., 1] * cells + cell[..., 0]).astype(int).ravel()
        for heading in range(HEADINGS):
            np.maximum.at(heat[:, heading], index, value[..., heading].ravel().astype(np.float32))
    maps = heat.reshape(cells, cells, HEADINGS)
    unknown = (scene.unknown[1::STRIDE, 1::STRIDE] > 0) & (scene.density[1::STRIDE, 1::STRIDE] > 0.15)

    # Longer chromosomes are harder, and get more seeds.
    spans = np.linalg.norm(dense[:, 1] - dense[:, 0], axis=-1)
    owners = rng.choice(len(dense), TAUGHT_SEEDS, p=spans / spans.sum())
    places = np.round(rng.beta(2, 2, TAUGHT_SEEDS) * 59 + 2).astype(int)
    direction = tangent[owners, places]
    headings = (np.abs(direction[:, 1]) + rng.uniform(-0.35, 0.35, TAUGHT_SEEDS) > np.abs(direction[:, 0])).astype(int)
    seeds = np.round(position[owners, places] + rng.uniform(-0.25, 0.25, (TAUGHT_SEEDS, 2))) * STRIDE + (STRIDE - 1) / 2
    out = np.arange(1, ARM_POINTS + 1) / ARM_POINTS
    stops = np.round(np.hstack([places[:, None] * (1 - out[::-1]), places[:, None] + (63 - places[:, None]) * out]))
    backwards = direction[np.arange(TAUGHT_SEEDS), headings] < 0
    stops = np.where(backwards[:, None], stops[:, ::-1], stops).astype(int)
    return {
        "density": scene.density[None],
        "heat": maps,
        "known": (~unknown | (maps.max(-1) > 0.3)).astype(np.float32),
        "axes": F.pad(evenly(axes), (0, 0, 0, 0, 0, MOST_AXES - len(axes)), value=FAR).numpy(),
        "seeds": seeds.astype(np.float32),
        "headings": headings,
        "owners": owners,
        "arms": dense[owners[:, None], stops],
    }

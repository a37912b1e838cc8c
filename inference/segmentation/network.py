"""The segmenter: it proposes whole axes from points on them, then refines and judges each along its length.

An axis, unlike a box or a map of pixels, tells crossing chromosomes apart by itself. Points are in pixels of the
network's input, in which a chromosome is `UNIT` pixels wide.
"""

from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from inference.devices import best_device
from inference.networks import create_backbone, for_inference, load_weights
from inference.training.session import Session
from inference.weights import describe

UNIT = 8.0
STRIDE = 4
POINTS = 16
ARM_POINTS = 6
"""A seed predicts this many points towards each tip."""
HEADINGS = 2
"""Seeds are kept apart by whether the axis runs across the image or down it, so a crossing holds one of each."""


class Features(NamedTuple):
    """Maps at strides 4, 8 and 16, channels last."""

    fine: Tensor
    middle: Tensor
    coarse: Tensor


def _conv(inputs: int, outputs: int, size: int = 3, dilation: int = 1) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, size, padding=dilation * (size // 2), dilation=dilation, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def round_about(positions: Tensor) -> Tensor:
    """The four whole-numbered points round each of (..., 1, 2)."""
    corner = torch.arange(4, device=positions.device)
    return positions.floor() + torch.stack([corner % 2, corner // 2], -1)


def sample(features: Tensor, points: Tensor, stride: int) -> Tensor:
    """Bilinear samples of (batch, rows, columns, channels) at (batch, ..., 2); 0 outside.

    `embedding_bag` reads whole channel vectors, several times faster on a CPU than `grid_sample`.
    """
    batch, rows, columns, channels = features.shape
    position = (points.reshape(batch, -1, 1, 2) - (stride - 1) / 2) / stride
    corners = round_about(position)
    x, y = corners.long().unbind(-1)
    weights = (1 - (position - corners).abs()).prod(-1) * ((x >= 0) & (x < columns) & (y >= 0) & (y < rows))
    image = torch.arange(batch, device=points.device)[:, None, None]
    index = (image * rows + y.clamp(0, rows - 1)) * columns + x.clamp(0, columns - 1)
    table = features.reshape(-1, channels)
    found = F.embedding_bag(index.flatten(0, 1), table, per_sample_weights=weights.flatten(0, 1), mode="sum")
    return found.reshape(*points.shape[:-1], channels)


def evenly(lines: Tensor, count: int = POINTS) -> Tensor:
    """A batch of lines, (..., n, 2), as `count` evenly spaced points each."""
    reached = F.pad((lines.diff(dim=-2).norm(dim=-1) + 1e-4).cumsum(-1), (1, 0))
    wanted = reached[..., -1:] * torch.linspace(0, 1, count, device=lines.device)
    after = torch.searchsorted(reached, wanted).clamp(1, lines.shape[-2] - 1)
    start, stop = reached.gather(-1, after - 1), reached.gather(-1, after)
    first, second = (lines.take_along_dim(index[..., None], dim=-2) for index in (after - 1, after))
    return first.lerp(second, ((wanted - start) / (stop - start).clamp_min(1e-6))[..., None])


class _Mixer(nn.Module):
    """Lets each point of an axis see its neighbours, and the axis as a whole."""

    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.near = nn.Conv2d(width, width, (1, 3), padding=(0, dilation), dilation=(1, dilation))
        self.whole = nn.Linear(width, width)
        self.out = nn.Linear(width, width)

    def forward(self, tokens: Tensor) -> Tensor:
        normal = self.norm(tokens)
        near = self.near(normal[None].permute(0, 3, 1, 2)).permute(0, 2, 3, 1)[0]
        mixed: Tensor = tokens + self.out(F.relu(near + self.whole(normal.mean(1, keepdim=True))))
        return mixed


class _Refiner(nn.Module):
    """Reads the features along an axis and a little past its tips; says where it should lie and if it is right."""

    BEYOND = 2

    def __init__(self, width: int = 128) -> None:
        super().__init__()
        self.fine = nn.Linear(3 * 64, width)
        self.middle = nn.Linear(128, width)
        self.shape = nn.Linear(10, width)
        self.place = nn.Parameter(torch.randn(POINTS + 2 * self.BEYOND, width) * 0.2)
        self.mixers = nn.Sequential(*(_Mixer(width, dilation) for dilation in (1, 2, 4)), nn.LayerNorm(width))
        self.move = nn.Linear(width, 5)
        self.judge = nn.Sequential(nn.Linear(2 * width, width), nn.ReLU(), nn.Linear(width, 1))
        nn.init.zeros_(self.move.weight)
        nn.init.zeros_(self.move.bias)

    def forward(self, features: Features, axes: Tensor, boxes: Tensor) -> tuple[Tensor, Tensor]:
        steps = axes.diff(dim=-2)
        spacing = steps.norm(dim=-1).mean(-1)[..., None, None]
        beyond = (torch.arange(self.BEYOND, device=axes.device)[:, None] + 0.7) * UNIT
        first, last = (F.normalize(steps[..., part, :].sum(-2, keepdim=True), dim=-1) for part in _TIPS)
        points = torch.cat([axes[..., :1, :] - beyond.flip(0) * first, axes, axes[..., -1:, :] + beyond * last], -2)
        along = F.normalize(torch.gradient(points, dim=-2)[0], dim=-1)
        across = torch.stack([along[..., 1], -along[..., 0]], -1)
        turn = (torch.gradient(along, dim=-2)[0] * across).sum(-1, keepdim=True)
        room = torch.cat([points - boxes[..., None, :2], boxes[..., None, 2:] - points], -1) / UNIT
        ahead = torch.cat([along, -along], -1).mul(room.tanh() - 1).sum(-1, keepdim=True)
        hint = torch.cat([room.clamp(-3, 3), ahead, torch.ones_like(turn)], -1).nan_to_num(0)
        hint = hint * boxes[..., None, :1].isfinite()
        shape = torch.cat([along, 3 * turn, (spacing / 3 + 0.1).log().expand_as(turn), hint], -1)
        sideways = torch.linspace(-0.7, 0.7, 3, device=axes.device)[:, None] * UNIT
        beside = points[..., None, :] + sideways * across[..., None, :]
        tokens = self.fine(sample(features.fine, beside, STRIDE).flatten(-2))
        tokens = tokens + self.middle(sample(features.middle, points, 2 * STRIDE)) + self.shape(shape)
        tokens = self.mixers((tokens + self.place.to(tokens.dtype)).flatten(0, 1)).unflatten(0, axes.shape[:2])
        quality = self.judge(torch.cat([tokens.amax(-2), tokens.mean(-2)], -1)).float()[..., 0]
        # The features know directions in the image, the samples beside the axis know left and right: allow both.
        move = self.move(tokens).float()
        shift = UNIT / 2 * (move[..., :2] + move[..., 2:3] * along + move[..., 3:4] * across)
        shift = shift + move[..., 4:] * spacing * along
        return (points + shift)[..., self.BEYOND : -self.BEYOND, :], quality


_TIPS = slice(None, 2), slice(-2, None)


class Segmenter(nn.Module):
    def __init__(self, backbone: str, session: Session | None = None) -> None:
        super().__init__()
        self.trunk = create_backbone(backbone, session, in_chans=1, features_only=True, out_indices=(1, 2, 3))
        fine, middle, coarse = self.trunk.feature_info.channels()
        self.context = nn.Sequential(_conv(coarse, 128, dilation=2), _conv(128, 128, dilation=3))
        self.from_coarse, self.from_middle = _conv(coarse, 128, 1), _conv(middle, 128, 1)
        self.to_middle, self.narrow = _conv(128, 128), _conv(128, 64, 1)
        self.from_fine, self.to_fine = _conv(fine, 64, 1), _conv(64, 64)
        self.heat = nn.Linear(64, HEADINGS)
        self.arm = nn.Sequential(
            nn.Linear(64 + 128 + 128, 384),
            nn.ReLU(),
            nn.Linear(384, 256),
            nn.ReLU(),
            nn.Linear(256, HEADINGS * 2 * ARM_POINTS * 2),
        )
        self.refiner = _Refiner()
        nn.init.constant_(self.heat.bias, -3)

    def forward(self, density: Tensor) -> tuple[Features, Tensor]:
        """The features of (batch, 1, rows, columns), and the logits of seeds as (batch, rows, columns, heading)."""
        fine, middle, coarse = self.trunk(density * 2)
        coarse = self.from_coarse(coarse) + self.context(coarse)
        middle = self.to_middle(self.from_middle(middle) + F.interpolate(coarse, scale_factor=2))
        fine = self.to_fine(self.from_fine(fine) + F.interpolate(self.narrow(middle), scale_factor=2))
        fine, middle, coarse = (level.permute(0, 2, 3, 1) for level in (fine, middle, coarse))
        return Features(fine.float(), middle.float(), coarse.float()), self.heat(fine).float()

    def arms(self, features: Features, seeds: Tensor, headings: Tensor) -> Tensor:
        """For each seed, (batch, seeds, 2), points from one tip through the seed to the other, heading onwards."""
        found = [sample(level, seeds, STRIDE * 2**depth) for depth, level in enumerate(features)]
        steps = self.arm(torch.cat(found, -1)).float().unflatten(-1, (HEADINGS, -1))
        steps = steps.take_along_dim(headings[..., None, None], dim=-2).reshape(*headings.shape, 2, ARM_POINTS, 2)
        back, on = (steps.cumsum(-2) * UNIT / 2).unbind(-3)
        return seeds[..., None, :] + torch.cat([-back.flip(-2), on], -2)

    def refine(self, features: Features, axes: Tensor, boxes: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Better axes, and the logit that each given axis is one whole chromosome.

        `boxes` (left, top, right, bottom; NaN for none) say which chromosome each axis should become.
        """
        if boxes is None:
            boxes = axes.new_full((*axes.shape[:2], 4), torch.nan)
        result: tuple[Tensor, Tensor] = self.refiner(features, evenly(axes.detach()), boxes)
        return result


def load_segmenter(model: Path) -> Segmenter:
    network = describe(model).segmenter
    return for_inference(load_weights(Segmenter(network.settings["backbone"]), model, network), best_device())


def seeds_of(heat: Tensor, count: int) -> tuple[Tensor, Tensor, Tensor]:
    """The `count` strongest points along the crests of the heat maps: position, heading and probability."""
    padded = F.pad(heat, (0, 0, 1, 1, 1, 1), value=-1e4)
    over_under = torch.maximum(padded[:, :-2, 1:-1, 0], padded[:, 2:, 1:-1, 0])
    left_right = torch.maximum(padded[:, 1:-1, :-2, 1], padded[:, 1:-1, 2:, 1])
    crest = heat >= torch.stack([over_under, left_right], -1)
    # Neighbours along a crest propose the same axis, so every other one is enough.
    crest[:, :, 1::2, 0].zero_()
    crest[:, 1::2, :, 1].zero_()
    strength, index = (heat.sigmoid() * crest).flatten(1).topk(min(count, heat[0].numel()))
    cell = index // HEADINGS
    position = torch.stack([cell % heat.shape[2], cell // heat.shape[2]], -1) * STRIDE + (STRIDE - 1) / 2
    return position, index % HEADINGS, strength

"""What the segmenter should say of a batch of scenes. It is worked out on the batch's device."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from inference.segmentation.network import ARM_POINTS, HEADINGS, STRIDE, UNIT, evenly, round_about
from inference.training.augmentation import coins, either
from inference.training.scenes import SIZE

DENSE = 64
TAUGHT_SEEDS = 112
"""Seeds a scene that are placed on true axes, to learn arms from."""


class Truth(NamedTuple):
    axes: Tensor
    """(scene, axis, DENSE, 2)."""
    present: Tensor
    """(scene, axis): false for the rows that only pad."""


class Seeds(NamedTuple):
    positions: Tensor
    headings: Tensor
    owners: Tensor
    """The index of the axis that each lies on."""
    arms: Tensor


def turned(images: Tensor, axes: Tensor) -> tuple[Tensor, Tensor]:
    """Each of (scene, layer, row, column), with its axes, in one of the eight ways that a square can lie."""
    for _ in range(2):
        mirror = coins(images)
        x, y = axes.unbind(-1)
        images, axes = either(mirror, images.flip(-1), images).mT, torch.stack([y, either(mirror, SIZE - 1 - x, x)], -1)
    swap = coins(images)
    return either(swap, images.mT, images), either(swap, axes.flip(-1), axes)


def heat_maps(truth: Truth) -> Tensor:
    """(scene, row, column, heading). Heat is highest in the middle of an axis, from where both tips are nearest."""
    cells, fraction = SIZE // STRIDE, torch.linspace(0, 1, DENSE, device=truth.axes.device)[:, None]
    strength = (4 * fraction * (1 - fraction)).sqrt() * ((_tangents(truth.axes).abs() - 0.45) / 0.25).clamp(0, 1)
    position = _in_cells(truth.axes)[..., None, :]
    corners = round_about(position).clamp(0, cells - 1)
    nearness = (-(corners - position).square().sum(-1, keepdim=True) / 0.9).exp()
    values = (nearness * strength[..., None, :] * truth.present[..., None, None, None]).flatten(1, 3)
    index = (corners[..., 1] * cells + corners[..., 0]).long().flatten(1)[..., None].expand_as(values)
    heat = values.new_zeros(len(values), cells * cells, HEADINGS).scatter_reduce(1, index, values, "amax")
    return heat.view(-1, cells, cells, HEADINGS)


def taught_seeds(truth: Truth) -> Seeds:
    """Longer chromosomes are harder, and get more seeds."""
    spans = (truth.axes[:, :, 1] - truth.axes[:, :, 0]).norm(dim=-1) * truth.present
    luck = torch.rand(6, len(spans), TAUGHT_SEEDS, device=spans.device)
    owners = torch.searchsorted(spans.cumsum(1), luck[0] * 0.9999 * spans.sum(1, keepdim=True))
    axes = pick(truth.axes, owners)
    places = (luck[1:4].sort(0).values[1] * (DENSE - 5) + 2).round()[..., None]
    direction = _at(_tangents(axes), places)[..., 0, :]
    down = direction[..., 1].abs() + 0.7 * (luck[4] - 0.5) > direction[..., 0].abs()
    position = _in_cells(_at(axes, places)[..., 0, :])
    position = (position + 0.7 * (torch.rand_like(position) - 0.5)).round() * STRIDE + (STRIDE - 1) / 2
    out = torch.arange(1, ARM_POINTS + 1, device=spans.device) / ARM_POINTS
    stops = torch.cat([places * (1 - out.flip(0)), places + (DENSE - 1 - places) * out], -1)
    backwards = torch.where(down, direction[..., 1], direction[..., 0]) < 0
    return Seeds(position, down.long(), owners, _at(axes, torch.where(backwards[..., None], stops.flip(-1), stops)))


def mistraced(truth: Truth, count: int) -> Tensor:
    """Axes that stop short, or that turn into a neighbour. A trained network makes too few itself to learn from."""
    coarse = truth.axes[:, :, ::3]
    first = (torch.rand(len(coarse), count, device=coarse.device) * truth.present.sum(1, keepdim=True)).long()
    mine = pick(coarse, first)
    mine = torch.where(torch.rand_like(mine[..., :1, :1]) < 0.5, mine, mine.flip(-2))
    gaps = torch.hypot(*(mine[:, :, None, 6:, None] - coarse[:, None, :, None]).unbind(-1)) / UNIT
    others = truth.present[:, None] & (torch.arange(coarse.shape[1], device=first.device) != first[..., None])
    gap, meeting = torch.where(others[..., None, None], gaps + 0.5 * torch.rand_like(gaps), 1e3).flatten(2).min(-1)
    points = coarse.shape[2]
    second, here, there = meeting // gaps[0, 0, 0].numel(), meeting // points % (points - 6) + 6, meeting % points
    share, way, kind = torch.rand(3, *first.shape, 1, device=first.device)
    steps = torch.linspace(0, 1, 16, device=first.device)
    onwards = there[..., None] + ((way < 0.5) * (points - 1) - there[..., None]) * steps
    joined = torch.cat([_at(mine, here[..., None] * steps), _at(pick(coarse, second), onwards)], -2)
    piece = _at(mine, (0.3 + 0.6 * share) * (points - 1) * steps)
    return torch.where(((gap[..., None] < 1.5) & (kind < 0.75))[..., None], evenly(joined), evenly(piece))


def drawn(weights: Tensor, count: int) -> Tensor:
    """`torch.multinomial` without its checks, which would wait for a GPU."""
    return (weights / torch.empty_like(weights).exponential_()).topk(count).indices


def pick(axes: Tensor, indices: Tensor) -> Tensor:
    return axes.take_along_dim(indices[..., None, None], dim=1)


def _at(lines: Tensor, places: Tensor) -> Tensor:
    return lines.take_along_dim(places.round().long()[..., None], dim=-2)


def _tangents(axes: Tensor) -> Tensor:
    return F.normalize(torch.gradient(axes, dim=-2)[0], dim=-1)


def _in_cells(points: Tensor) -> Tensor:
    return (points - (STRIDE - 1) / 2) / STRIDE

"""Random changes of stain and optics, as they differ between labs. They run on a whole batch, on its device."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def coins(like: Tensor) -> Tensor:
    """True for about half of a batch."""
    return torch.rand(len(like), device=like.device) < 0.5


def either(chosen: Tensor, then: Tensor, otherwise: Tensor) -> Tensor:
    """`torch.where` over the first dimension."""
    return torch.where(chosen.view(-1, *[1] * (then.ndim - 1)), then, otherwise)


def restain(densities: Tensor, widths: Tensor) -> Tensor:
    """Other labs' renderings of (image, row, column). A chromosome's width is `widths`, (image, 2), down and across."""

    def draw(low: float, high: float, chance: float = 1, otherwise: float = 0) -> Tensor:
        value, luck = torch.rand(2, len(densities), 1, 1, device=densities.device)
        return torch.where(luck < chance, low + (high - low) * value, otherwise)

    contrast = draw(0.1, 0.55, 0.33)
    image = torch.where(contrast > 0, _banded(densities.float(), widths, contrast), densities.float())
    image = _blurred(image, widths * draw(0.03, 0.13, 0.3, 0.005)[:, 0])
    image = (image + (image - _blurred(image, widths * draw(0.08, 0.3)[:, 0])) * draw(0.3, 2.2, 0.3)).relu()
    image = image * (image > draw(0.15, 0.4, 0.15))
    white = draw(0.1, 0.5, 0.12) * (1 - 1.5 * contrast)  # Some labs raise the contrast until pale bands vanish.
    image = ((image - white).relu() / (1 - white)) ** (draw(-0.45, 0.6, 0.7) * (1 - contrast)).exp()
    # As in a real image, `Stain` would bring the chromosomes back to about their usual density.
    before, after = ((each * (densities > 0.5)).sum((1, 2), keepdim=True) + 1 for each in (densities.float(), image))
    gain = (1 + 0.08 * smooth_noise(image, 3, 3)) * draw(-0.22, 0.18).exp() * (before / after).clamp(0.5, 2)
    noise = (torch.rand_like(image) - 0.4) * draw(0, 0.2, 0.5)
    grain = _blurred(torch.randn_like(image), widths * 0.08) * widths.prod(1).sqrt()[:, None, None] * draw(0, 0.03, 0.3)
    return (torch.minimum(image * gain, draw(1.3, 3.0)) * (1 + grain) + noise).relu()


def _banded(densities: Tensor, widths: Tensor, contrast: Tensor) -> Tensor:
    """The same outlines, with bands whose density varies by the share `contrast`. A tone curve would thin them."""
    weights = densities.clamp_max(1.2) ** 4 + 1e-6
    weighted, total = _blurred(torch.cat([densities * weights, weights]), 0.07 * widths.repeat(2, 1)).chunk(2)
    bands, inside = weighted / total, densities > 0.6
    area = inside.sum((1, 2), keepdim=True) + 1
    offsets = bands - (bands * inside).sum((1, 2), keepdim=True) / area
    spread = (offsets.abs() * inside).sum((1, 2), keepdim=True) / area + 0.02
    outlines = densities / bands.clamp_min(0.6)
    return outlines * (contrast * (0.8 * offsets / spread).clamp(-2.2, 1.8)).exp()


def smooth_noise(like: Tensor, rows: int, columns: int) -> Tensor:
    """For each image, a coarse grid of standard normal values stretched over it."""
    grid = torch.randn(len(like), 1, rows, columns, device=like.device)
    return F.interpolate(grid, like.shape[1:], mode="bilinear", align_corners=True)[:, 0]


def _blurred(images: Tensor, sigmas: Tensor) -> Tensor:
    """Each image has its own Gaussian, so the blur is two matrix products."""
    matrices = []
    for size, sigma in zip(images.shape[1:], sigmas.unbind(1), strict=True):
        steps = torch.arange(size, device=images.device)
        exponents = -0.5 * ((steps - steps[:, None]) / sigma[:, None, None]).square()
        matrices.append(exponents.clamp_min(-30).softmax(-1))
    return (matrices[0] @ images @ matrices[1].mT).float()

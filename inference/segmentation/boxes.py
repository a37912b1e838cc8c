"""From a labeller's boxes to axes."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from inference.arrays import Floats
from inference.segmentation.network import POINTS, UNIT
from inference.segmentation.proposals import Survey

STARTS = 4
"""How many of the segmenter's first axes are pulled into each box."""
WORST_MISFIT = 0.6
"""An axis is believed if no side of its box is further than this many widths from the labeller's."""


def corners(boxes: np.ndarray) -> Floats:
    """From x, y, width and height in whole pixels to the left, top, right and bottom edges."""
    return np.asarray(np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]]) - 0.5, np.float32)


def boxes_of(axes: Tensor) -> Tensor:
    """Left, top, right and bottom of chromosomes of the usual width, with rounded tips, along these axes."""
    radius = 0.47 * UNIT
    tips = axes[..., :: POINTS - 1, :]
    inwards = F.normalize(axes[..., 1 :: POINTS - 3, :] - tips, dim=-1)
    deep = (axes[..., None, :] - tips[..., None, :, :]).norm(dim=-1).amin(-1, keepdim=True) > radius
    body = torch.where(deep, axes, axes[..., POINTS // 2, None, :])
    centres = torch.cat([body, tips + radius * inwards], -2)
    return torch.cat([centres.amin(-2) - radius, centres.amax(-2) + radius], -1)


def axes_in_boxes(survey: Survey, boxes: Floats) -> tuple[Floats, Floats]:
    """For each box (left, top, right, bottom) the axis that best fills it, and its worst miss of a side, in widths."""
    first = survey.first_axes
    wanted = survey.to_network(boxes.reshape(-1, 2, 2)).flatten(1)
    starts = (boxes_of(first) - wanted[:, None]).abs().sum(-1).topk(min(STARTS, len(first)), largest=False).indices
    axes, hints = first[starts.flatten()], wanted.repeat_interleave(starts.shape[1], 0)
    for _ in range(3):
        axes, logits = survey.refine(axes, hints)
    misfit = ((boxes_of(axes) - hints).abs().amax(-1) / UNIT).view_as(starts)
    best = (logits.view_as(starts) - 8 * (misfit - 0.3).relu()).argmax(1).cpu().numpy()
    pick = np.arange(len(boxes)), best
    return survey.to_image(axes.unflatten(0, starts.shape))[pick], misfit.cpu().numpy()[pick]

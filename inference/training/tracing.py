"""Model-labelling: axes for the chromosomes that a data set gives only boxes for."""

from collections.abc import Sequence

import numpy as np
import torch

from inference.arrays import Bools, Floats
from inference.classification.network import Classifier
from inference.classification.reading import Reader, usual_length
from inference.devices import best_device, mixed_precision
from inference.geometry import resample
from inference.karyotype import CLASSES
from inference.segmentation.boxes import WORST_MISFIT, axes_in_boxes
from inference.segmentation.network import Segmenter
from inference.segmentation.proposals import Survey
from inference.stain import EDGE, WIDTH, Stain
from inference.training.cells import TrainingCell

SURE = 0.9


@torch.inference_mode()
def trace_boxes(network: Segmenter, cell: TrainingCell) -> None:
    """Give each chromosome that has only a box the axis that fills it, or none; note the segmenter's mistakes."""
    wanted, density = np.flatnonzero(~cell.alone & ~cell.outlined), cell.density()
    with mixed_precision(network.heat.weight.device):
        survey = Survey(network, density, WIDTH, (0, 0))
        candidates = survey.candidates()
        if len(wanted):
            axes, misfit = axes_in_boxes(survey, cell.boxes[wanted])
            cell.axes[wanted] = [resample(axis) for axis in axes]
            cell.axes[wanted[misfit > WORST_MISFIT]] = np.nan
            cell.axes[wanted[~_plausible(cell.axes, density)[wanted]]] = np.nan
    # A cell that is short of boxes may hold a real chromosome that nobody labelled.
    tempting = (candidates.logits > -3.5) & (candidates.logits < (np.inf if len(cell.boxes) >= 46 else 0))
    proposed = np.array([resample(axis) for axis in candidates.axes[tempting]]).reshape(-1, *cell.axes.shape[1:])
    cell.mistakes = proposed[_wrong(proposed, cell)].astype(np.float32)
    cell.usual_length = usual_length(list(cell.axes[cell.traced]))


@torch.inference_mode()
def orient(readers: Sequence[Classifier], cell: TrainingCell) -> None:
    """Start each axis at its p end, where the data set does not say which that is and the bands leave no doubt."""
    wanted = np.flatnonzero(cell.traced & ~cell.oriented & (cell.labels < len(CLASSES)))
    if not len(wanted):
        return
    with mixed_precision(best_device()):
        readings = Reader(readers, Stain(cell.density(), WIDTH, False), cell.usual_length).read(cell.axes[wanted])
    forwards, backwards = (readings.classes[np.arange(len(wanted)), cell.labels[wanted]] > SURE).T
    cell.axes[wanted[backwards]] = cell.axes[wanted[backwards], ::-1]
    cell.oriented[wanted] = forwards | backwards


def _wrong(proposed: Floats, cell: TrainingCell) -> Bools:
    """Whether each axis strays from every known one, and fills no box whose axis is unknown."""
    known = np.concatenate([cell.axes[cell.traced], cell.axes[cell.traced, ::-1]])
    stray = np.linalg.norm(proposed[:, None] - known, axis=-1).max(axis=2).min(axis=1, initial=np.inf)
    extents = np.hstack([proposed.min(axis=1), proposed.max(axis=1)])
    misfit = np.abs(extents[:, None] - cell.boxes[~cell.traced]).max(axis=2).min(axis=1, initial=np.inf)
    wrong: Bools = (stray > 1.25 * WIDTH) & (misfit > 1.25 * WIDTH)
    return wrong


def _plausible(axes: Floats, density: Floats) -> Bools:
    """Whether each axis runs over stain, and mostly over stain that no other axis takes."""
    x, y = np.clip(np.nan_to_num(axes), 0, np.array(density.shape[::-1]) - 1).round().astype(int).transpose(2, 0, 1)
    on_stain = (density[y, x][:, 2:-2] > EDGE / 2).mean(axis=1) > 0.88
    points = axes[..., 0] + 1j * axes[..., 1]
    shared = (np.abs(points[:, None, :, None] - points[None, :, None, ::2]) < 0.35 * WIDTH).any(axis=3).mean(axis=2)
    np.fill_diagonal(shared, 0)
    believed: Bools = on_stain & (shared.max(axis=1) < 0.55)
    return believed

"""One training loop for every network: scheduled by steps or by time, and resumable."""

import json
import os
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from torch.utils.data import DataLoader, Dataset

from inference.devices import best_device, mixed_precision
from inference.training.gpu import Batch, Step, echoed, recorded
from inference.training.optimisers import Optimiser, Schedule
from inference.training.session import Progress, Session

__all__ = ["Lesson", "Schedule", "read_checkpoint", "train"]

REPORT_SECONDS, CHECKPOINT_SECONDS = 3, 60
MOST_LOADERS = 12


class Lesson(Protocol):
    """One with `resident = True` makes its batches in the training process, since they cost less than sending them.

    One whose `losses` vary a batch anew each time may set `uses`: how often a GPU learns from each.
    """

    @property
    def network(self) -> nn.Module: ...

    def batch(self, step: int, rng: np.random.Generator) -> Batch:
        """Depends on its arguments alone: it runs in another process."""

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        """Takes the same path each time, and moves nothing to or from the device: a GPU records it once."""


@dataclass
class _State:
    seconds: float = 0
    steps: int = 0
    best: float = -1e30
    checks_since_best: int = 0
    slowdown: int = 1


def train(
    lesson: Lesson, schedule: Schedule, session: Session, check: Callable[[], float] | None = None, until: float = 1
) -> None:
    """Go on from the session's checkpoint to the share `until` of the schedule, and leave the result in the network.

    `check` gives a validation figure of the network as it stands; higher is better.
    """
    device = best_device()
    network = lesson.network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.9), use_buffers=True)
    kept, state = average.module, _State()
    if session.checkpoint.exists():
        for name, module in (("latest", network), ("kept", kept)):
            weights, progress = read_checkpoint(session.checkpoint, name)
            module.load_state_dict(weights)
        state = _State(**progress)
    optimiser, first = Optimiser(network, schedule), state.steps
    torch.manual_seed(session.seed + first)
    recent: defaultdict[str, list[Tensor]] = defaultdict(list)
    reported = saved = state.seconds
    batches, waited = _batches(lesson, session.seed, first, device), 0.0
    step: Step = partial(_gradients, lesson, device)
    while (share := schedule.share(state.steps, state.seconds)) < until:
        started = time.monotonic()
        batch = next(batches)
        waited += time.monotonic() - started
        if device.type == "cuda" and state.steps == first:
            step = recorded(step, batch)
        for name, loss in step(batch).items():
            recent[name].append(loss.clone())
        state.steps += 1
        optimiser.step(schedule.rate_at(share, state.steps - first) / state.slowdown)
        state.seconds += time.monotonic() - started
        share = schedule.share(state.steps, state.seconds)
        if schedule.averaged and (state.steps % 4 == 1 or share >= until):
            average.update_parameters(network)
        if check and (state.steps % schedule.check_every == 0 or share >= 1):
            recent["check"].append(torch.tensor(_checked(check, network, kept, schedule, state), dtype=torch.float64))
        if state.seconds >= reported + REPORT_SECONDS or share >= until:
            if saving := state.seconds >= saved + CHECKPOINT_SECONDS or share >= until:
                _save(session.checkpoint, {"latest": network, "kept": kept}, state)
                saved = state.seconds
            figures = {name: torch.stack(values).nanmean().nan_to_num(0).item() for name, values in recent.items()}
            figures["data wait"] = waited / (state.seconds - reported)
            session.report(Progress(share, state.seconds, state.steps, figures, saving))
            recent.clear()
            reported, waited = state.seconds, 0.0
    if schedule.averaged or (schedule.keep_best and check):
        network.load_state_dict(kept.state_dict())


def _gradients(lesson: Lesson, device: torch.device, batch: Batch) -> Batch:
    """Returns the losses. A batch that overflows leaves gradients of 0."""
    lesson.network.zero_grad()
    with mixed_precision(device):
        losses = lesson.losses(batch)
    losses["loss"] = torch.stack(list(losses.values())).sum()
    losses["loss"].backward()
    nn.utils.clip_grad_norm_(lesson.network.parameters(), 5.0)
    for parameter in lesson.network.parameters():
        if parameter.grad is not None:
            parameter.grad.nan_to_num_(0)
    return {name: loss.detach() for name, loss in losses.items()}


def _checked(
    check: Callable[[], float], network: nn.Module, kept: nn.Module, schedule: Schedule, state: _State
) -> float:
    network.eval()
    with torch.no_grad(), mixed_precision(best_device()):
        figure = float(check())
    network.train()
    state.checks_since_best += 1
    if figure > state.best:
        state.best, state.checks_since_best = figure, 0
        if schedule.keep_best:
            kept.load_state_dict(network.state_dict())
    elif state.checks_since_best == schedule.patience:
        state.slowdown, state.checks_since_best = min(10 * state.slowdown, 100), 0
    return figure


@dataclass
class _Steps(Dataset[Batch]):
    lesson: Lesson
    seed: int

    def __getitem__(self, step: int) -> Batch:
        return self.lesson.batch(step, np.random.default_rng([self.seed, step]))


def _batches(lesson: Lesson, seed: int, first: int, device: torch.device) -> Iterator[Batch]:
    """Batches are made ahead by forked processes, which share the lesson's data without copying it."""
    wanted = min(os.cpu_count() or 1, MOST_LOADERS) if device.type == "cuda" else 1 + torch.get_num_threads() // 6
    loaders = wanted if sys.platform == "linux" and not getattr(lesson, "resident", False) else 0
    cv2.setNumThreads(0)  # Its thread pool does not survive a fork.
    loader = DataLoader(
        _Steps(lesson, seed),
        batch_size=None,
        sampler=range(first, sys.maxsize),
        num_workers=loaders,
        multiprocessing_context="fork" if loaders else None,
        pin_memory=device.type == "cuda",
    )
    batches = ({name: value.to(device, non_blocking=True) for name, value in batch.items()} for batch in loader)
    return echoed(batches, getattr(lesson, "uses", 1) if device.type == "cuda" else 1, seed)


def read_checkpoint(checkpoint: Path, part: str = "kept") -> tuple[dict[str, Tensor], dict[str, int]]:
    """The weights that a run would end with (`kept`) or goes on from (`latest`), and how far it has come."""
    with safe_open(checkpoint, "pt") as file:
        names = [name for name in file.keys() if name.startswith(f"{part}.")]  # noqa: SIM118 (not a dict)
        weights = {name.removeprefix(f"{part}."): file.get_tensor(name) for name in names}
        return weights, json.loads(file.metadata()["progress"])


def _save(checkpoint: Path, networks: dict[str, nn.Module], state: _State) -> None:
    tensors = {name: value.contiguous() for name, value in nn.ModuleDict(networks).state_dict().items()}
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    aside = checkpoint.with_suffix(".part")
    save_file(tensors, aside, {"progress": json.dumps(asdict(state))})
    aside.replace(checkpoint)

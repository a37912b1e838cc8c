"""What one training job shares with whoever started it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

CHECKPOINT = "checkpoint.safetensors"


@dataclass(frozen=True)
class Progress:
    share: float
    """Of the schedule, from 0 to 1."""
    seconds: float
    steps: int
    figures: dict[str, float]
    """Means since the last report: `loss` and its parts, `data wait` as a share of the time, and at times `check`."""
    saved: bool
    """Whether a new checkpoint is on disk."""


@dataclass(frozen=True)
class Session:
    folder: Path
    seed: int = 0
    report: Callable[[Progress], None] = lambda progress: None
    """Called every few seconds. It cancels the job by raising."""
    backbone_file: Path | None = None
    """ImageNet weights as safetensors, in place of a download."""

    @property
    def checkpoint(self) -> Path:
        return self.folder / CHECKPOINT

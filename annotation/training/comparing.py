"""The worker's side of a comparison. This module loads torch."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import replace
from pathlib import Path

from django.utils import timezone

from annotation.datasets import versions
from annotation.datasets.models import Version
from annotation.datasets.progress import Progress
from annotation.registry import files
from annotation.training import examples, workspace
from annotation.training.models import Comparison
from inference import weights
from inference.errors import InputError
from inference.evaluation.comparing import compare
from inference.evaluation.predicting import predict
from inference.evaluation.predictions import Predictions
from inference.splits import TEST, Place
from inference.training.corpus import prepare
from inference.training.examples import Example
from inference.training.session import Session

MOST_CHROMOSOMES = 10_000
PARTS = 100
"""Of the progress, for each of its three stages."""

NO_ONE = (
    "This version has no accepted cell of a patient that both models have never seen. "
    "Freeze a version with newer cases, and compare on that."
)


def work(row: Comparison, progress: Progress) -> None:
    progress.start(3 * PARTS)
    folder = workspace.folder_of(row)

    def reached(stage: int, share: float) -> None:
        progress.save(done=round((stage + share) * PARTS))

    with files.opened(row.candidate) as candidate, files.opened(row.live) as live:
        unseen = _unseen(row.version, weights.training_images(candidate) | weights.training_images(live))
        corpus = prepare(unseen, folder / "cells", live, lambda share: reached(0, share))

        def judged(model: Path, stage: int) -> Predictions:
            return predict(model, None, corpus, TEST, Session(folder, report=lambda each: reached(stage, each.share)))

        lines = compare(judged(candidate, 1), judged(live, 2), {each.name: each.cell for each in unseen})
    if not lines:
        raise InputError(NO_ONE)
    unknown = sum(not each.case for each in unseen)
    leak = f"Leaky. Crops from no known patient, whom either model may have seen: {unknown:,}."
    patients = len({each.case for each in unseen} - {""})
    progress.save(lines=lines, patients=patients, leaks=[leak] if unknown else [], finished_at=timezone.now())


def _unseen(version: Version, learnt: Set[str]) -> list[Example]:
    """Whole cells, in the arbitrary order of their hashes. Labels that only a model has given are no truth."""
    known, cells = examples.seen(version, learnt), defaultdict(list)
    entries = versions.available(version).filter(snapshot__checked=True).order_by("digest", "pk")
    for key, cell in entries.values_list("key", "karyotype_key"):
        if key not in known:
            cells[cell or key].append(key)
    chosen: set[str] = set()
    size = 0
    for keys in cells.values():
        if size < MOST_CHROMOSOMES:
            chosen.update(keys)
            size += 46 if keys[0].startswith("cell:") else len(keys)
    found = [examples.example_of(frozen) for frozen in versions.read(entries.filter(key__in=chosen))]
    return [replace(each, places=[Place(TEST, None)] * len(each.places)) for each in found]

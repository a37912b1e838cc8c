"""Training one member of a recipe, and putting the members together as a model."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from inference.classification.committee import method
from inference.classification.network import Classifier
from inference.devices import best_device, mixed_precision
from inference.errors import InputError
from inference.networks import load_weights, store_weights
from inference.recipes import default
from inference.recipes.parts import Member
from inference.segmentation.network import Segmenter
from inference.splits import VALIDATION, Place
from inference.training.cells import TrainingCell
from inference.training.classifier import ClassifierLesson
from inference.training.corpus import Corpus
from inference.training.examples import Holdout, learnt
from inference.training.loop import Schedule, train
from inference.training.segmenter import SegmenterLesson
from inference.training.session import Session
from inference.weights import ModelInfo, Network, compose, describe, training_images

NETWORK, DESCRIPTION = "network.safetensors", "network.json"
SEGMENTER_RATE, CLASSIFIER_RATE = 2e-3, 1.5e-3
GENTLE = 0.1
"""The share of those rates for a network that already suits the data, and should not forget what else it knows."""
UNSUITED = 0.1
"""A classifier with this share of errors on the data is fine-tuned at the full rate."""
CHECKED = 300

NO_MEMORY = (
    "Training ran out of memory. Close other programs, choose a smaller backbone, or use a worker with more memory."
)


def train_member(member: Member, corpus: Corpus, holdout: Holdout, base: Path, session: Session) -> None:
    """Train or resume, and leave the network and its description in the session's folder."""
    session.folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(session.seed)
    trainer = {"segmenter": _segmenter, "strips": _classifier}.get(member.kind, _by_method)
    try:
        module, settings = trainer(member, corpus, holdout, base, session)
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, MemoryError | torch.OutOfMemoryError) or "allocate" in str(error):
            raise InputError(NO_MEMORY) from error
        raise
    digest = store_weights(module.state_dict(), session.folder / NETWORK)
    network = Network(NETWORK, member.kind, settings, digest, member.name)
    (session.folder / DESCRIPTION).write_text(json.dumps(asdict(network)), "utf-8")


def assemble(
    name: str,
    base: Path,
    folders: Sequence[Path],
    corpus: Corpus,
    holdout: Holdout,
    out: Path,
    lineage: Mapping[str, Any],
) -> ModelInfo:
    """Write the model of the members that were trained in `folders`."""
    members = [(folder, Network(**json.loads((folder / DESCRIPTION).read_bytes()))) for folder in folders]
    fresh = {network.kind for _, network in members if network.settings.get("from_imagenet")}
    anew = {"segmenter", "strips"} <= fresh and any(network.finds for _, network in members)
    images = corpus.images(holdout) | (set() if anew else training_images(base))
    return compose(name, base, members, images, out, lineage)


def _by_method(
    member: Member, corpus: Corpus, holdout: Holdout, base: Path, session: Session
) -> tuple[nn.Module, dict[str, Any]]:
    module = method(member.kind).build(member.settings, session)
    method(member.kind).fit(module, member.settings, corpus.cutouts(lambda place: learnt(place, holdout)), session)
    return module, member.settings


def _segmenter(
    member: Member, corpus: Corpus, holdout: Holdout, base: Path, session: Session
) -> tuple[nn.Module, dict[str, Any]]:
    cells, start = [cell for cell in corpus.cells(holdout) if not cell.loose], describe(base).segmenter
    if not cells:
        raise InputError("Segmentation is learnt from whole cells, and these are all crops. Train without it.")
    backbone, fresh = start.settings["backbone"], member.settings["from_imagenet"]
    module = Segmenter(backbone, session) if fresh else load_weights(Segmenter(backbone), base, start)
    lesson = SegmenterLesson(module, cells)
    train(lesson, _schedule(SEGMENTER_RATE * (1 if fresh else GENTLE), member, cells, lesson.scale), session)
    return module, {"backbone": backbone, "from_imagenet": fresh}


def _classifier(
    member: Member, corpus: Corpus, holdout: Holdout, base: Path, session: Session
) -> tuple[nn.Module, dict[str, Any]]:
    model, cells = describe(base), corpus.cells(holdout)
    starts = [each for each in model.classifiers if each.kind == "strips"] or model.finders
    start, fresh = starts[member.settings["place"] % len(starts)], member.settings["from_imagenet"]
    backbone = start.settings["backbone"]
    module = Classifier(backbone, session) if fresh else load_weights(Classifier(backbone), base, start)
    pace = 1.0
    if not fresh:
        taught = _Check(module.to(best_device()).eval(), corpus, lambda place: learnt(place, holdout))
        with torch.no_grad(), mixed_precision(best_device()):
            pace = float(np.clip((1 - taught()) / UNSUITED, GENTLE, 1))
    # The curve may show the validation side, and decides nothing.
    check = _Check(module, corpus, lambda place: place.side == VALIDATION and not learnt(place, holdout))
    lesson = ClassifierLesson(module, cells)
    schedule = _schedule(CLASSIFIER_RATE * pace, member, cells, lesson.scale)
    train(lesson, schedule, session, check if check.samples else None)
    finds = any(not cell.loose for cell in cells) and (fresh or start.finds)
    return module, {"backbone": backbone, "from_imagenet": fresh, "finds": finds}


def _schedule(rate: float, member: Member, cells: Sequence[TrainingCell], scale: int) -> Schedule:
    """A step is `scale` times the usual size."""
    steps = default.steps(member, sum(int(cell.traced.sum()) for cell in cells) // scale)
    return Schedule(rate, steps, member.settings["minutes"], warm_up=min((steps or 600) // 10, 60), check_every=30)


class _Check:
    """A classifier's accuracy on the first few hundred chromosomes in some places."""

    def __init__(self, module: Classifier, corpus: Corpus, wanted: Callable[[Place], bool]) -> None:
        self.module, self.samples = module, []
        for batch, chosen, specimens in corpus.specimens(wanted):
            self.samples.append((specimens, batch.classes(chosen)))
            if sum(len(labels) for _, labels in self.samples) >= CHECKED:
                break

    def __call__(self) -> float:
        hits = [each.read_by([self.module]).classes.sum(axis=2).argmax(axis=1) == true for each, true in self.samples]
        return float(np.concatenate(hits).mean())

"""The steps of a run that need torch: training a member, and assembling and judging a model."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotation.datasets import versions
from annotation.jobs.handlers import Attempt
from annotation.registry import files
from annotation.registry.admission import admit
from annotation.registry.models import Origin, TrainedModel
from annotation.registry.services import writing
from annotation.training import workspace
from annotation.training.examples import example_of
from annotation.training.models import Run, Step, Task
from annotation.training.services import CHANGED
from inference.devices import best_device
from inference.errors import InputError
from inference.evaluation.predicting import predict
from inference.training import members
from inference.training.corpus import Corpus, prepare
from inference.training.examples import check_enough
from inference.training.session import Progress, Session

CURVE_POINTS = 200


@dataclass(frozen=True)
class _Work:
    step: Step
    attempt: Attempt
    base: Path
    scratch: Path

    def train(self) -> None:
        step, run, folder = self.step, self.step.run, self.scratch / "member"
        member, corpus = run.recipe.members[step.member or 0], self._corpus()
        if default_storage.exists(step.checkpoint):
            workspace.receive(step.checkpoint, folder)
        session = Session(folder, member.seed, self._report)
        if run.backbone:
            session = replace(session, backbone_file=files.fetch([run.backbone.file], self.scratch / "in.safetensors"))
        members.train_member(member, corpus, run.holdout(step.fold), self.base, session)
        self._save(share=1)
        workspace.send(folder, [members.NETWORK, members.DESCRIPTION], step.result)

    def assemble(self) -> None:
        step, run, out = self.step, self.step.run, self.scratch / "model"
        corpus, holdout = self._corpus(), run.holdout(step.fold)
        trained = run.steps.filter(task=Task.TRAIN, fold=step.fold)
        folders = [workspace.receive(each.result, self.scratch / str(each.member)) for each in trained]
        members.assemble(run.name, self.base, folders, corpus, holdout, out, _lineage(run))
        if run.judges(step.fold):
            session = Session(self.scratch / "judging", report=lambda progress: self._save(share=progress.share))
            judged = predict(out, run.recipe, corpus, holdout, session)
            default_storage.save(step.result, ContentFile(json.dumps(judged).encode()))
        if step.fold is None:
            _require_unchanged(run)
            row = TrainedModel(lab_id=run.lab_id, name=run.name, origin=Origin.TRAINED, created_by=run.created_by)
            row = admit(row, out, self.attempt)
            with writing(self.attempt):
                Run.objects.filter(pk=run.pk).update(model=row)

    def _corpus(self) -> Corpus:
        run = self.step.run
        self._save(preparing=0, cores=torch.get_num_threads(), gpu=best_device().type == "cuda")
        examples = [example_of(frozen) for frozen in versions.read(versions.available(run.version))]
        _require_unchanged(run)
        # Every fold is checked before the first network trains, and not hours later.
        for fold in run.steps.filter(task=Task.ASSEMBLE, done=False).values_list("fold", flat=True):
            rows = (
                (each.case or each.digest, chromosome.label, place)
                for each in examples
                for chromosome, place in zip(each.chromosomes, each.places, strict=True)
            )
            check_enough(rows, run.holdout(fold), run.judges(fold))
        corpus = prepare(examples, workspace.folder_of(run) / "cells", self.base, self._preparing)
        self._save(preparing=None)
        return corpus

    def _preparing(self, share: float) -> None:
        if share >= (self.step.preparing or 0) + 0.01:
            self._save(preparing=share)

    def _report(self, progress: Progress) -> None:
        """A resumed job draws over what its predecessor reported after the checkpoint."""
        place = round(progress.share * CURVE_POINTS) / CURVE_POINTS
        before = {point["share"]: point["figures"] for point in self.step.curve if point["share"] <= place}
        figures = {name: float(f"{value:.4g}") for name, value in progress.figures.items() if value < float("inf")}
        points = before | {place: before.get(place, {}) | figures}
        curve = [{"share": share, "figures": each} for share, each in points.items()]
        self._save(share=min(progress.share, 1), seconds=progress.seconds, curve=curve)
        if progress.saved:
            folder = self.scratch / "member"
            names = [str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()]
            workspace.send(folder, names, self.step.checkpoint)
            # A job that gets ahead between interruptions is not what kills its worker.
            self.attempt.held.update(interruptions=0)

    def _save(self, **columns: object) -> None:
        """Raises if the run was cancelled, which ends the job."""
        vars(self.step).update(columns)
        with writing(self.attempt):
            self.step.save(update_fields=columns)


def work(step: Step, attempt: Attempt) -> None:
    with files.opened(step.run.base) as base, TemporaryDirectory(dir=workspace.folder_of(step.run)) as scratch:
        job = _Work(step, attempt, base, Path(scratch))
        with explained():
            job.train() if step.task == Task.TRAIN else job.assemble()


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (MemoryError, torch.OutOfMemoryError) as error:
        raise InputError(members.NO_MEMORY) from error
    finally:
        torch.cuda.empty_cache()


def _require_unchanged(run: Run) -> None:
    if run.fingerprint != versions.fingerprint(run.version):
        raise InputError(CHANGED)


def _lineage(run: Run) -> dict[str, object]:
    return {
        "dataset": run.version.digest,
        "recipe": run.recipe.name,
        "options": run.options,
        "seed": run.options["seed"],
        "code": version("karyo"),
        "base": run.base.digest,
        **({"backbone_file": run.backbone.digest} if run.backbone else {}),
    }

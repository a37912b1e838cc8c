"""Starting, stopping and resuming runs."""

from django.db import transaction
from django.utils import timezone

from annotation.datasets import versions
from annotation.jobs.models import UNFINISHED, Job, Queue
from annotation.jobs.services import enqueue
from annotation.labs import audit
from annotation.labs.errors import ConflictError
from annotation.labs.models import Member
from annotation.labs.services import lock_lab
from annotation.registry import files
from annotation.registry.models import Backbone
from annotation.training import workspace
from annotation.training.models import Run, Step
from annotation.training.planning import Plan

STEP_JOB = "training_step"
CHANGED = "Images of the version were erased or barred after this run began, so it cannot go on. Start a new run."


@transaction.atomic
def start(*, plan: Plan, name: str, backbone: Backbone | None, by: Member) -> Run:
    lock_lab(by.lab_id)
    run, version = plan.run, plan.run.version
    files.require_usable(run.base)
    run.backbone, run.created_by, run.fingerprint = backbone, by, versions.fingerprint(version)
    run.save()
    run.name = name or f"{run.recipe.name[:60]} on {version.dataset.name} v{version.number}, run {run.pk}"
    run.save(update_fields=["name"])
    Step.objects.bulk_create(plan.steps)
    advance(run)
    audit.record(by, "run.start", run, version=version.pk, recipe=run.recipe.name, base=run.base_id)
    return run


def advance(run: Run) -> None:
    """Queue each step that has no job and waits for no other. Call it under the lab's lock."""
    open_steps = list(Step.objects.filter(run=run, done=False).defer("curve"))
    for step in open_steps:
        if step.job_id is None and not any(map(step.waits_for, open_steps)):
            step.job = enqueue(STEP_JOB, lab_id=run.lab_id, queue=Queue.TRAINING, key=step.pk)
            step.save(update_fields=["job"])


@transaction.atomic
def cancel(*, run: Run, by: Member) -> None:
    """Checkpoints are kept, so the run can be resumed."""
    _lock_unfinished(run)
    _stop(run)
    Run.objects.filter(pk=run.pk).update(cancelled_at=timezone.now())
    audit.record(by, "run.cancel", run)


@transaction.atomic
def resume(*, run: Run, by: Member) -> None:
    _lock_unfinished(run)
    if run.fingerprint != versions.fingerprint(run.version):
        raise ConflictError(CHANGED)
    Step.objects.filter(run=run, done=False).exclude(job__state__in=UNFINISHED).update(job=None)
    Run.objects.filter(pk=run.pk).update(cancelled_at=None)
    advance(run)
    audit.record(by, "run.resume", run)


@transaction.atomic
def delete(*, run: Run, by: Member) -> None:
    """Its model stays in the registry."""
    lock_lab(by.lab_id)
    audit.record(by, "run.delete", run)
    _stop(run)
    Run.objects.filter(pk=run.pk).delete()
    transaction.on_commit(lambda: discard_if_deleted(run))


def discard_if_deleted(run: Run) -> None:
    if not Run.objects.filter(pk=run.pk).exists():
        files.discard(f"{run.folder}/work")
        files.discard(run.folder)


def _lock_unfinished(run: Run) -> None:
    lock_lab(run.lab_id)
    if not Run.objects.filter(pk=run.pk, finished_at=None).exists():
        raise ConflictError("This run has finished.")


def _stop(run: Run) -> None:
    """A worker whose job is gone stops at its next report."""
    Job.objects.filter(pk__in=Step.objects.filter(run=run, done=False).values("job")).delete()
    transaction.on_commit(workspace.clear_idle)

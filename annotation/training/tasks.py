"""torch is imported inside the jobs, so that only a worker that gets one pays for it."""

from contextlib import suppress

from django.core.files.storage import default_storage

from annotation.datasets.progress import CancelledError, Progress
from annotation.jobs.handlers import Attempt, handler, warm_up
from annotation.jobs.models import JobState, Queue
from annotation.registry.services import writing
from annotation.training import comparisons, services, summing, workspace
from annotation.training.models import Comparison, Step, Task

warm_up(Queue.TRAINING)(workspace.clear_idle)


@handler(services.STEP_JOB)
def take_step(attempt: Attempt, *, key: int) -> None:
    own = Step.objects.filter(pk=key, job=attempt.job, done=False)
    step = None
    try:
        with writing(attempt):
            # What failed one member would fail the rest. They wait, with no job, for the run to be resumed.
            own.filter(run__steps__job__state=JobState.FAILED).update(job=None)
            step = own.select_related("run__version", "run__base").first()
        if step and step.task == Task.SUM_UP:
            summing.sum_up(step, attempt)
        elif step:
            from annotation.training import steps

            steps.work(step, attempt)
            with writing(attempt):
                own.update(done=True, share=1)
                services.advance(step.run)
            default_storage.delete(step.checkpoint)
    finally:
        if step:
            services.discard_if_deleted(step.run)
        workspace.clear_idle(attempt.job)


@handler(comparisons.COMPARISON_JOB)
def compare_models(attempt: Attempt, *, key: int) -> None:
    from annotation.training import comparing, steps

    try:
        with suppress(Comparison.DoesNotExist, CancelledError), steps.explained():
            row = Comparison.objects.get(pk=key, job=attempt.job, finished_at=None)
            comparing.work(row, Progress(attempt, row))
    finally:
        workspace.clear_idle(attempt.job)

"""Queueing jobs, and recovering those whose worker or message was lost."""

import logging
from datetime import timedelta

from celery import current_app
from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from annotation.jobs import presence
from annotation.jobs.models import Job, JobState, Queue
from annotation.labs import audit
from annotation.labs.models import Member

WAKE_TASK = "karyo.wake"
STALE_AFTER = timedelta(seconds=60)
MAX_INTERRUPTIONS = 3
GAVE_UP = (
    f"The worker stopped {MAX_INTERRUPTIONS} times during this job, perhaps for lack of memory. "
    "Try again; if it keeps failing, the server's log has the cause."
)

logger = logging.getLogger(__name__)


def enqueue(name: str, *, lab_id: int, queue: Queue, **arguments: object) -> Job:
    """Store a job, and wake a worker once the surrounding transaction has committed."""
    job = Job.objects.create(lab_id=lab_id, name=name, queue=queue, arguments=arguments)
    transaction.on_commit(lambda: wake(queue))
    return job


def hurry(job: Job) -> None:
    """Move a short job that still waits to the interactive queue, because a person now waits for it."""
    waiting = Job.objects.filter(pk=job.pk, state=JobState.QUEUED).exclude(queue=Queue.INTERACTIVE)
    if waiting.update(queue=Queue.INTERACTIVE):
        transaction.on_commit(lambda: wake(Queue.INTERACTIVE))


def wake(queue: str) -> None:
    """Tell a worker to look for a job. A failure here loses nothing: `sweep` sends the message again."""
    try:
        current_app.send_task(WAKE_TASK, args=[str(queue)], queue=str(queue), retry=False)
    except Exception as error:
        logger.error("The broker did not take a message for the %s queue: %s", queue, error)


def broker_answers() -> bool:
    if not settings.REDIS_URL:
        return True
    try:
        with current_app.connection_for_write() as connection:
            return bool(connection.default_channel.client.ping())  # type: ignore[attr-defined]
    except Exception:
        return False


def sweep() -> None:
    """Recover jobs whose worker fell silent, and wake idle workers for which jobs wait."""
    recover(Job.objects.filter(beat_at__lt=Now() - STALE_AFTER))
    busy = Job.objects.filter(state=JobState.RUNNING).values("worker")
    for idle in presence.alive().exclude(name__in=busy):
        if Job.objects.filter(queue=idle.queue, state=JobState.QUEUED).exists():
            wake(idle.queue)


def recover(jobs: QuerySet[Job], cause: str = GAVE_UP) -> None:
    """Queue running jobs again after their worker died or met a fault. A job to which this keeps happening fails."""
    running = jobs.filter(state=JobState.RUNNING)
    if running.exists():
        count = F("interruptions") + 1
        running.filter(interruptions__lt=MAX_INTERRUPTIONS - 1).update(state=JobState.QUEUED, interruptions=count)
        running.filter(interruptions__gte=MAX_INTERRUPTIONS - 1).update(
            state=JobState.FAILED, interruptions=count, error=cause, finished_at=Now()
        )


def release(jobs: QuerySet[Job]) -> None:
    """Queue running jobs again after their worker was stopped on purpose, which does not count against them."""
    jobs.filter(state=JobState.RUNNING).update(state=JobState.QUEUED)


def retire(worker: str) -> None:
    release(Job.objects.filter(worker=worker))
    presence.leave(worker)


@transaction.atomic
def retry(*, jobs: QuerySet[Job], by: Member) -> None:
    """Queue failed jobs again as the same rows, so that whatever shows their state follows. The sweep wakes workers."""
    for job in jobs.filter(state=JobState.FAILED).select_for_update():
        Job.objects.filter(pk=job.pk).update(state=JobState.QUEUED, interruptions=0, error="", finished_at=None)
        audit.record(by, "job.retry", job)


@transaction.atomic
def dismiss(*, job: Job, by: Member) -> None:
    Job.objects.filter(pk=job.pk, state=JobState.FAILED).update(dismissed=True)
    audit.record(by, "job.dismiss", job)

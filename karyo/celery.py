"""The Celery app. Its one task runs the next job row of a queue."""

import logging

from celery import Celery

from annotation.jobs import services, worker
from annotation.jobs.models import Job, JobState

app = Celery("karyo")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()

logger = logging.getLogger(__name__)


@app.task(name=services.WAKE_TASK)
def wake(queue: str) -> None:
    try:
        if worker.run_next(queue) and Job.objects.filter(queue=queue, state=JobState.QUEUED).exists():
            services.wake(queue)
    except Exception:
        # Celery's own report would quote the exception's text.
        logger.exception("The %s worker could not look for a job", queue)

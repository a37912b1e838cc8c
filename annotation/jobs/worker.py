"""The worker's side of a job: claim it, beat while its handler runs, and record how it ended."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import Error, connection
from django.db.models.functions import Now
from django.utils.module_loading import autodiscover_modules

from annotation.jobs import parcels, presence, services
from annotation.jobs.handlers import HANDLERS, WARM_UPS, Attempt, SupersededError
from annotation.jobs.models import Job, JobState
from annotation.labs.faults import fault_behind
from inference.errors import InputError

BEAT_SECONDS = 5.0
# After a fault, so that a job's few tries are not used up within one short outage.
FAULT_PAUSE_SECONDS = 10.0
UNEXPECTED = "The job failed unexpectedly. Try again; if it keeps failing, the server's log has the cause."

logger = logging.getLogger(__name__)


def prepare(queue: str) -> None:
    """Run the warm-ups of a queue. The worker starts even if one fails, so that jobs fail with a message."""
    autodiscover_modules("tasks")
    for warm_up in (function for wanted, function in WARM_UPS if wanted == queue):
        try:
            warm_up()
        except Exception:
            logger.exception("The %s worker could not warm up", queue)


def claim(queue: str) -> Attempt | None:
    """Take the oldest waiting job. Of several workers that try, the conditional update lets one win."""
    waiting = Job.objects.filter(queue=queue, state=JobState.QUEUED).order_by("pk")
    while job := waiting.first():
        if waiting.filter(pk=job.pk, attempt=job.attempt).update(
            state=JobState.RUNNING, attempt=job.attempt + 1, worker=presence.worker_name(), beat_at=Now()
        ):
            job.attempt += 1
            return Attempt(job)
    return None


def run_next(queue: str) -> bool:
    """Run the oldest waiting job of a queue, and say whether there was one."""
    autodiscover_modules("tasks")
    attempt = claim(queue)
    if attempt is None:
        return False
    job, state, message = attempt.job, JobState.DONE, ""
    try:
        with _beating(attempt):
            same = {"lab_id": job.lab_id, "name": job.name, "arguments": job.arguments}
            Job.objects.filter(state=JobState.FAILED, dismissed=False, **same).update(dismissed=True)
            HANDLERS[job.name](attempt, **job.arguments)
    except SupersededError:
        return True
    except InputError as error:
        state, message = JobState.FAILED, str(error)
    except Exception as error:
        logger.exception("Job %s failed", job)
        if fault := fault_behind(error):
            time.sleep(FAULT_PAUSE_SECONDS)
            _insist(lambda: services.recover(attempt.held, fault.cause))
            return True
        state, message = JobState.FAILED, UNEXPECTED
    finally:
        parcels.forget()
    _insist(lambda: attempt.held.update(state=state, error=message, finished_at=Now()))
    return True


def _insist(write: Callable[[], object]) -> None:
    """Wait until the database takes this write. There is nothing else to do without it."""
    while True:
        try:
            write()
            return
        except Error as error:
            if not fault_behind(error):
                raise
            logger.warning("The end of a job cannot be recorded yet: %s", error)
            connection.close()
            time.sleep(1)


@contextmanager
def _beating(attempt: Attempt) -> Iterator[None]:
    finished = threading.Event()

    def beat() -> None:
        while not finished.wait(BEAT_SECONDS):
            try:
                attempt.beat()
            except Error as error:
                logger.warning("Job %s missed a heartbeat: %s", attempt.job, error)
            finally:
                connection.close()

    thread = threading.Thread(target=beat, name="heartbeat", daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()

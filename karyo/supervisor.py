"""Keeps one worker process alive for each queue."""

import logging
import subprocess
import sys
import time
from contextlib import suppress

from annotation.jobs import presence, services
from annotation.jobs.models import Job

# A worker that fails as it starts is tried again at this pace, not in a tight loop.
MIN_SECONDS_BETWEEN_STARTS = 5.0
GRACE_SECONDS = 3.0

logger = logging.getLogger(__name__)


class WorkerProcess:
    def __init__(self, queue: str) -> None:
        self.queue = queue
        self._start()

    def _start(self) -> None:
        # In its own group, Ctrl-C reaches the supervisor alone. The pipe closes if the supervisor is killed.
        # Not in its own session: Linux shares the cores out among sessions first, which would void its niceness.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "karyo", "worker", "--queue", self.queue, "--supervised"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,  # Celery's chatter; the log goes to standard error.
            process_group=0,
        )
        self.started = time.monotonic()

    @property
    def name(self) -> str:
        return presence.worker_name(self.process.pid)

    def revive(self) -> None:
        """If the process has died, take back its job and start another."""
        if self.process.poll() is None or time.monotonic() - self.started < MIN_SECONDS_BETWEEN_STARTS:
            return
        logger.warning("The %s worker ended with status %s and is restarted", self.queue, self.process.returncode)
        services.recover(Job.objects.filter(worker=self.name))
        presence.leave(self.name)
        self.process.communicate()
        self._start()


def stop(workers: list[WorkerProcess]) -> None:
    """End the workers. A job that does not finish at once runs again after the next start."""
    for worker in workers:
        worker.process.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for worker in workers:
        with suppress(subprocess.TimeoutExpired):
            worker.process.wait(max(0, deadline - time.monotonic()))
        worker.process.kill()
        worker.process.communicate()
    for worker in workers:
        services.retire(worker.name)

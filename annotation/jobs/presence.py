"""Which workers are alive, on whatever machine."""

import logging
import os
import socket
import threading
import time
from datetime import timedelta

from django.db import Error, connection
from django.db.models import QuerySet
from django.db.models.functions import Now

from annotation.jobs.models import Worker

REPORT_SECONDS = 10.0
SILENT_AFTER = timedelta(seconds=45)
FORGOTTEN_AFTER = timedelta(days=1)

logger = logging.getLogger(__name__)


def worker_name(pid: int | None = None) -> str:
    return f"{socket.gethostname()}:{pid or os.getpid()}"


def alive() -> QuerySet[Worker]:
    """Times are the database's, so the machines' clocks need not agree."""
    return Worker.objects.filter(seen_at__gte=Now() - SILENT_AFTER)


def report(queue: str) -> None:
    Worker.objects.update_or_create(name=worker_name(), defaults={"queue": queue, "seen_at": Now()})


def keep_reporting(queue: str) -> None:
    def repeat() -> None:
        while True:
            try:
                report(queue)
                Worker.objects.filter(seen_at__lt=Now() - FORGOTTEN_AFTER).delete()
            except Error as error:
                logger.warning("The %s worker cannot report: %s", queue, error)
                connection.close()
            time.sleep(REPORT_SECONDS)

    threading.Thread(target=repeat, name="presence", daemon=True).start()


def leave(name: str) -> None:
    Worker.objects.filter(name=name).delete()

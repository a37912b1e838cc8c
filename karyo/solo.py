"""What a worker does for itself when `karyo serve` did not start it."""

import os
import threading
from typing import Any

from celery.signals import worker_shutting_down

from annotation.jobs import presence, services
from annotation.jobs.models import Job
from karyo import checks, startup
from karyo.supervisor import GRACE_SECONDS


def prepare() -> None:
    startup.require_migrated()
    checks.broker_is_shared()
    checks.redis_works()
    checks.storage_works()
    checks.storage_has_the_images()
    startup.clear_old_scratch()
    # A restarted container has the same name as the one that died.
    services.recover(Job.objects.filter(worker=presence.worker_name()))
    worker_shutting_down.connect(_on_stop)


def _on_stop(**signal: Any) -> None:
    threading.Thread(target=_retire).start()


def _retire() -> None:
    """Celery would wait for the running job, which may take hours. It runs again elsewhere or after the next start."""
    threading.main_thread().join(GRACE_SECONDS)
    try:
        services.retire(presence.worker_name())
    finally:
        os._exit(0)

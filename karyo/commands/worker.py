import gc
import os
import sys
import threading
import warnings
from typing import NamedTuple

import click

from karyo import memory


class Pace(NamedTuple):
    niceness: int
    polling_seconds: float


PACES = {"interactive": Pace(5, 0.1), "bulk": Pace(14, 0.2), "training": Pace(19, 2.0)}


@click.command("worker")
@click.option("--queue", required=True, type=click.Choice(list(PACES)))
@click.option("--supervised", is_flag=True, hidden=True, help="Exit when standard input closes.")
def command(queue: str, supervised: bool) -> None:
    """Run the jobs of one queue, beside `karyo serve --no-workers` or on another machine."""
    if queue == "bulk":
        memory.share_one_heap()
    if supervised:
        threading.Thread(target=_exit_with_supervisor, daemon=True).start()
    if sys.platform != "win32":
        os.nice(PACES[queue].niceness)
    if queue != "training":
        # Two workers and the web server share the cores, and torch's threads spin while they wait for each other.
        os.environ.setdefault("OMP_NUM_THREADS", str(max((os.cpu_count() or 1) // 2, 1)))
    # Django's checks would import every view into a process that serves none.
    os.environ["CELERY_SKIP_CHECKS"] = "1"

    from karyo import startup

    startup.set_up_django()
    from celery.exceptions import SecurityWarning
    from kombu.transport.sqlalchemy import Transport

    from annotation.jobs import presence, worker
    from karyo import solo
    from karyo.celery import app

    if not supervised:
        solo.prepare()
    # As a transport option, this would be handed to SQLAlchemy, which rejects it.
    Transport.polling_interval = PACES[queue].polling_seconds
    warnings.simplefilter("ignore", SecurityWarning)
    presence.keep_reporting(queue)
    worker.prepare(queue)
    gc.freeze()  # Or each full collection walks all of torch, which adds half to the time of an import.
    options = ["--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", f"--queues={queue}", f"--hostname={queue}@%h", *options])


def _exit_with_supervisor() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)

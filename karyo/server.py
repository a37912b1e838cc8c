"""What `karyo serve` runs: the web server, the workers, and the sweep that recovers lost jobs."""

import gc
import ipaddress
import logging
import signal
import socket
import sys
import tempfile
import threading
import webbrowser
from typing import Any

import click
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from django.urls import get_resolver
from waitress.server import create_server

from annotation.cases.intake import watching
from annotation.jobs import services as jobs
from annotation.jobs.models import Queue
from annotation.labs.faults import fault_behind
from annotation.labs.setup import issue_setup_secret
from inference.images import MAX_BYTES
from karyo import broker, checks, memory, startup, supervisor

SWEEP_SECONDS = 2.0
THREADS = 16

logger = logging.getLogger(__name__)


def serve(*, host: str, port: int, workers: bool, open_browser: bool) -> None:
    memory.share_one_heap()
    listener = _listen(host, port)
    url = _settle_address(listener)
    startup.migrate()
    checks.storage_works()
    checks.storage_has_the_images()
    checks.redis_works()
    startup.clear_old_scratch()
    broker.prepare()

    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    processes = [supervisor.WorkerProcess(queue) for queue in Queue.values if workers]
    try:
        secret = issue_setup_secret()
        _start_web_server(listener)
        click.echo(f"Karyo is running at {url} with its data in {settings.DATA_DIR}. Ctrl-C stops it.")
        url = settings.PUBLIC_URL or url
        if secret:
            url = f"{url}/setup#{secret}"
            click.echo(f"Open this one-time link to create your lab and its admin:\n\n    {url}\n")
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        while not stopping.wait(SWEEP_SECONDS):
            _keep_up(processes)
    finally:
        supervisor.stop(processes)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise click.ClickException(f"Cannot listen: {error.strerror}. Choose another --port or --host.") from error


def _settle_address(listener: socket.socket) -> str:
    """The address to print. Without KARYO_URL, a server opened to the network answers under any of its names."""
    host, port = listener.getsockname()[:2]
    address = ipaddress.ip_address(host)
    if address.is_unspecified:
        host = socket.gethostname()
    elif address.version == 6:
        host = f"[{host}]"
    settings.ALLOWED_HOSTS.append(host if address.is_loopback or settings.PUBLIC_URL else "*")
    if not address.is_loopback and not settings.SESSION_COOKIE_SECURE:
        logger.warning("Passwords and patient data cross the network unencrypted. Put a TLS proxy in front of Karyo.")
    return f"http://{host}:{port}"


def _start_web_server(listener: socket.socket) -> None:
    # waitress spools large requests, which are patients' images, through the default folder.
    tempfile.tempdir = str(settings.FILE_UPLOAD_TEMP_DIR)
    application = get_wsgi_application()
    get_resolver().check()  # Imports every view now, so that the first request does not wait for it.
    gc.freeze()  # A full collection that walked every imported module would stall an edit for over 100 ms.
    sys.setswitchinterval(0.0005)  # After each query a thread waits this long for a busy one to let go.
    # Behind TLS there is a proxy, which names the browser's address. Wrong passwords are counted by it.
    proxy: dict[str, Any] = {"url_scheme": "https", "trusted_proxy": "*", "trusted_proxy_headers": {"x-forwarded-for"}}
    server = create_server(
        application,
        sockets=[listener],
        threads=THREADS,
        ident="Karyo",
        # Above the upload limit, so that a file somewhat over it is refused by name.
        max_request_body_size=2 * MAX_BYTES,
        connection_limit=500,
        asyncore_use_poll=True,
        **(proxy if settings.SESSION_COOKIE_SECURE else {}),
    )
    threading.Thread(target=server.run, name="web", daemon=True).start()


def _keep_up(processes: list[supervisor.WorkerProcess]) -> None:
    try:
        close_old_connections()
        for process in processes:
            process.revive()
        jobs.sweep()
        watching.tick()
        broker.prune()
    except Exception as error:
        logger.error("The sweep for lost jobs failed and will run again: %s", error, exc_info=not fault_behind(error))

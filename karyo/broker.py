"""Upkeep of the default broker, a SQLite file of its own. Redis needs none."""

import sqlite3
from contextlib import closing

from django.conf import settings

from annotation.jobs.models import Queue
from karyo.celery import app


def prepare() -> None:
    """Create the tables and queues once, before several workers race to."""
    _execute("PRAGMA journal_mode=WAL")
    with app.connection_for_write() as connection:
        for queue in Queue.values:
            app.amqp.queues[queue](connection).declare()


def prune() -> None:
    """Delete delivered messages, which the transport only hides."""
    _execute("DELETE FROM kombu_message WHERE NOT visible")


def _execute(statement: str) -> None:
    if not settings.REDIS_URL:
        with closing(sqlite3.connect(settings.BROKER_FILE, timeout=30, isolation_level=None)) as database:
            database.execute(statement)

"""The first steps of every command that needs the database."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import django
from botocore.exceptions import BotoCoreError, ClientError
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

SCRATCH_KEPT_SECONDS = 7 * 24 * 60 * 60


def set_up_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "karyo.settings"
    os.umask(0o077)  # Patients' data stay private, also in a data folder that others can enter.
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise click.ClickException(str(error)) from error


def migrations() -> MigrationExecutor:
    """What the database has been through. It must answer, and must not come from a later release."""
    try:
        executor = MigrationExecutor(connection)
    except DatabaseError as error:
        raise _unusable(error) from error
    if executor.loader.applied_migrations.keys() - executor.loader.graph.nodes.keys():
        raise click.ClickException("DATABASE_URL: this database belongs to a later Karyo, or to another program.")
    return executor


def migrate() -> None:
    migrations()
    try:
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    except DatabaseError as error:
        raise _unusable(error) from error


def require_migrated() -> None:
    executor = migrations()
    if not executor.loader.applied_migrations:
        raise click.ClickException("DATABASE_URL or KARYO_DATA_DIR: `karyo serve` has never run on this database.")
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise click.ClickException(
            "DATABASE_URL: this database is from an earlier Karyo. Use that release, or let `karyo serve` upgrade it."
        )


@contextmanager
def faults_in_words() -> Iterator[None]:
    """End a command with the cause, and no traceback, when a disk, the database or the bucket fails."""
    try:
        yield
    except DatabaseError as error:
        raise _unusable(error) from error
    except (BotoCoreError, ClientError) as error:
        raise click.ClickException(f"KARYO_STORAGE_URL: {error}") from error
    except OSError as error:
        raise click.ClickException(str(error)) from error


def clear_old_scratch() -> None:
    """Delete what killed processes left behind. Newer things may belong to a worker that shares the folder."""
    for entry in Path(settings.FILE_UPLOAD_TEMP_DIR).iterdir():
        try:
            if max(path.stat().st_mtime for path in [entry, *entry.rglob("*")]) < time.time() - SCRATCH_KEPT_SECONDS:
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        except FileNotFoundError:
            continue


def _unusable(error: DatabaseError) -> click.ClickException:
    name = "DATABASE_URL" if os.environ.get("DATABASE_URL") else "KARYO_DATA_DIR"
    return click.ClickException(f"{name}: the database cannot be used. {error}")

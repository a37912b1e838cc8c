"""Start-up checks. Each names the setting to correct, where otherwise every request or job would fail."""

import logging
from uuid import uuid4

import click
from botocore.exceptions import BotoCoreError, ClientError
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotation.cases.models import Cell
from annotation.jobs.services import broker_answers
from annotation.labs.faults import DISK_FULL, fault_behind
from karyo.storage import listing

logger = logging.getLogger(__name__)


def storage_works() -> None:
    name = "KARYO_STORAGE_URL" if "OPTIONS" in settings.STORAGES["default"] else "KARYO_DATA_DIR"
    try:
        default_storage.delete(default_storage.save(f"probe-{uuid4()}", ContentFile(b"Karyo")))
        next(listing(), None)
    except (OSError, BotoCoreError, ClientError) as error:
        if fault_behind(error) != DISK_FULL:
            raise click.ClickException(f"{name}: files cannot be stored there. {error}") from error
        logger.warning("The disk is full, so uploads are refused")


def storage_has_the_images() -> None:
    if Cell.objects.imaged().exists() and next(listing(), None) is None:
        raise click.ClickException(
            "KARYO_STORAGE_URL or KARYO_DATA_DIR: the database has images, but this storage is empty. "
            "All machines need the same storage. To move to another, use `karyo backup` and `karyo restore`."
        )


def redis_works() -> None:
    if settings.REDIS_URL and not broker_answers():
        raise click.ClickException("REDIS_URL: Redis does not answer there, or refuses the password.")


def broker_is_shared() -> None:
    if not settings.REDIS_URL and not settings.BROKER_FILE.exists():
        raise click.ClickException(
            "REDIS_URL is needed on every machine, unless the worker has the same KARYO_DATA_DIR as `karyo serve`."
        )

"""Putting a backup into an empty installation, of whatever database and storage."""

import os
from pathlib import Path

from django.apps.registry import Apps
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DataError, IntegrityError, connection, transaction
from tqdm import tqdm

from annotation.labs.models import Lab
from inference.errors import InputError
from karyo import startup
from karyo.storage import listing
from karyo.upkeep import tables
from karyo.upkeep.backups import KEY, Backup
from karyo.upkeep.verifying import stored_checksum


def restore(backup: Backup) -> None:
    """The rows go in last and together, so a restore that fails can be run again."""
    if Lab._meta.db_table in connection.introspection.table_names() and Lab.objects.exists():
        raise InputError("This database has a lab. Name an empty one with DATABASE_URL, or a new KARYO_DATA_DIR.")
    if fault := next(backup.faults(), None):
        raise InputError(f"The backup is not intact, so nothing was restored. {fault}")
    present = {entry.name for entry in listing()} & backup.manifest["files"].keys()
    for name in present:
        if stored_checksum(name) != backup.manifest["files"][name]:
            raise InputError(f"The storage has another {name} than the backup. Move it away, or use an empty storage.")

    models_then = _migrate_as_backed_up(backup)
    for name in tqdm(sorted(backup.manifest["files"].keys() - present), "Files", disable=None, leave=False):
        with backup.file(name).open("rb") as file:
            default_storage.save(name, File(file))
        if stored_checksum(name) != backup.manifest["files"][name]:
            default_storage.delete(name)
            raise InputError(f"The storage did not keep {name} as it was written.")
    if not os.environ.get("KARYO_SECRET_KEY"):
        Path(settings.DATA_DIR, KEY).write_bytes((backup.folder / KEY).read_bytes())
    _load_rows(backup, models_then)
    startup.migrate()


def _migrate_as_backed_up(backup: Backup) -> Apps:
    """Give the database the tables of the backup's release, and return that release's models."""
    executor = startup.migrations()
    then = [(app, name) for app, name in backup.manifest["migrations"]]
    if set(then) - executor.loader.graph.nodes.keys():
        raise InputError(f"This backup is from a later Karyo, {backup.manifest['karyo']}. Install that one.")
    if executor.loader.applied_migrations.keys() - set(then):
        raise InputError("This database has later tables than the backup. Use one on which Karyo has never run.")
    graph = executor.loader.graph
    latest = [key for key in then if not any(child.key in then for child in graph.node_map[key].children)]
    executor.migrate([key for key in latest if key not in executor.loader.applied_migrations])
    return executor.loader.project_state(latest).apps


def _load_rows(backup: Backup, models_then: Apps) -> None:
    models = tables.lasting(models_then)
    with transaction.atomic():
        for label, table in tqdm(backup.manifest["tables"].items(), "Tables", disable=None, leave=False):
            try:
                tables.load(models[label], backup.lines(label))
            except (DataError, IntegrityError) as error:
                raise InputError(f"This database refuses a row of {label}: {error}") from error
            tables.continue_keys(models[label], table["last_key"])
            if not backup.matches(label, tables.dump(models[label])):
                raise InputError(f"This database did not keep the rows of {label} as they were written.")

"""The rows of every model as lines of JSON, which SQLite and PostgreSQL both write and read."""

import base64
import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypedDict

from django.apps.registry import Apps
from django.db import connection, transaction
from django.db.models import Model
from django.db.models.fields import AutoFieldMixin

# Django's own tables, what matters only to the running processes, and tokens, which may be revoked after a backup.
PASSING = ("auth.", "contenttypes.", "sessions.", "labs.setuplink", "labs.token", "labs.tries", "jobs.worker")
ROWS_AT_ONCE = 200


class Summary(TypedDict):
    rows: int
    checksum: str


def lasting(apps: Apps) -> dict[str, type[Model]]:
    models = (model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy)
    return {model._meta.label_lower: model for model in models if not model._meta.label_lower.startswith(PASSING)}


def columns(model: type[Model]) -> list[str]:
    return sorted(field.attname for field in model._meta.concrete_fields)


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read sees the database as the first one did, and no writer waits."""
    connection.ensure_connection()
    if connection.vendor == "sqlite":
        connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]
    try:
        with transaction.atomic():
            if connection.vendor == "postgresql":
                connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    finally:
        connection.close()


def dump(model: type[Model]) -> Iterator[str]:
    for row in model._base_manager.order_by("pk").values_list(*columns(model)).iterator(ROWS_AT_ONCE):
        yield json.dumps(row, default=_as_text, separators=(",", ":")) + "\n"


def load(model: type[Model], lines: Iterable[str]) -> None:
    """Plain inserts, because a model would stamp its rows with today's date."""
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields, quote = [by_name[name] for name in columns(model)], connection.ops.quote_name
    names, blanks = ", ".join(quote(str(field.column)) for field in fields), ", ".join(["%s"] * len(fields))
    database = transaction.get_connection()
    rows = (
        [
            None if value is None else field.get_db_prep_save(field.to_python(value), database)
            for field, value in zip(fields, json.loads(line), strict=True)
        ]
        for line in lines
    )
    with connection.cursor() as cursor:
        while batch := list(islice(rows, ROWS_AT_ONCE)):
            cursor.executemany(f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({blanks})", batch)


def summarise(lines: Iterable[str]) -> Summary:
    """The same from either database: it depends on no order of rows or keys, and on no spelling of a number."""
    read, write = json.JSONDecoder(parse_float=_number).decode, json.JSONEncoder(sort_keys=True).encode
    rows = total = 0
    for line in lines:
        rows, total = rows + 1, total + int.from_bytes(hashlib.sha256(write(read(line)).encode()).digest())
    return Summary(rows=rows, checksum=f"{total % 2**256:064x}")


def last_key(model: type[Model]) -> int:
    """The highest key ever given out. The audit trail names deleted rows, so theirs must not be given out again."""
    if not isinstance(model._meta.pk, AutoFieldMixin):
        return 0
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        else:
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", _serial(model))
        return int(cursor.fetchone()[0] or 0)


def continue_keys(model: type[Model], last: int) -> None:
    if not last:
        return
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [model._meta.db_table, last])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [*_serial(model), last])


def _serial(model: type[Model]) -> list[Any]:
    return [model._meta.db_table, model._meta.pk.column]


def _as_text(value: object) -> str:
    """The form that the field's `to_python` reads."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _number(text: str) -> float:
    return int(number) if (number := float(text)).is_integer() else number

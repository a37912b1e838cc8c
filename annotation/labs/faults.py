"""Faults of the machinery around Karyo, which pass, in words for users. Requests and jobs both report them so."""

import errno
import sqlite3
from typing import NamedTuple

from botocore.exceptions import BotoCoreError, ClientError
from django.db import InterfaceError, OperationalError
from psycopg.errors import DiskFull


class Fault(NamedTuple):
    code: str
    status: int
    cause: str


DISK_FULL = Fault("disk_full", 507, "The server's disk is full. Ask an admin to make room, then try again.")
NO_DATABASE = Fault("unavailable", 503, "The database does not answer. Try again shortly.")
NO_STORAGE = Fault("unavailable", 503, "The file storage does not answer or refuses Karyo. Try again shortly.")


def fault_behind(error: BaseException) -> Fault | None:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DISK_FULL
    if isinstance(error, BotoCoreError | ClientError):
        return NO_STORAGE
    if isinstance(error, OperationalError | InterfaceError):
        sqlite_code = getattr(error.__cause__, "sqlite_errorcode", None)
        if isinstance(error.__cause__, DiskFull) or sqlite_code == sqlite3.SQLITE_FULL:
            return DISK_FULL
        # SQLite raises this type for a faulty query too.
        return None if sqlite_code == sqlite3.SQLITE_ERROR else NO_DATABASE
    return None

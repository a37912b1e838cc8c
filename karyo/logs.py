"""A log without patient data.

Karyo's own messages hold keys only. But an exception may quote a name, an accession number or a file name, and so may
a library that reads an upload. So these texts are left out, and what remains is where it happened.
"""

import copy
import logging
import traceback
from typing import Any

from botocore.exceptions import ClientError
from botocore.exceptions import ConnectionError as StorageConnectionError
from django.db import InterfaceError, OperationalError
from kombu.exceptions import OperationalError as BrokerError

TRUSTED_LOGGERS = ("karyo", "annotation", "inference", "django", "celery", "kombu", "waitress")
# Their texts speak of code or of a connection.
HARMLESS = (NameError, ImportError, MemoryError, RecursionError, OperationalError, InterfaceError, BrokerError)


class Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record = copy.copy(record)
        record.exc_text = None
        if record.name.partition(".")[0] not in TRUSTED_LOGGERS:
            record.msg, record.args = f"(text left out) at {record.filename}:{record.lineno}", None
        elif isinstance(record.args, tuple):
            record.args = tuple(summary(each) if isinstance(each, BaseException) else each for each in record.args)
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        error, chain = ei[1], list[BaseException]()
        while error is not None and error not in chain:
            chain.insert(0, error)
            error = error.__cause__ or error.__context__
        return "\nThat led to:\n".join(
            f"Traceback (most recent call last):\n{''.join(traceback.format_tb(each.__traceback__))}{summary(each)}"
            for each in chain
        )


def summary(error: BaseException) -> str:
    """Its type, and as much of its text as cannot be about a patient."""
    if isinstance(error, HARMLESS):
        text = str(error).partition("\n")[0]
    elif isinstance(error, ClientError):
        text = str(error.response.get("Error", {}).get("Code"))
    elif isinstance(error, StorageConnectionError):
        text = "the storage cannot be reached"
    elif isinstance(error, OSError) and error.strerror:
        text = error.strerror
    else:
        text = "(text left out)"
    return f"{type(error).__name__}: {text}"

"""Pauses after wrong passwords and codes. They are counted in the database, so all web servers and restarts agree."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.crypto import salted_hmac
from rest_framework.exceptions import Throttled

from annotation.labs.models import Tries

MAX_A_USERNAME = 10
MAX_AN_ADDRESS = 100
PAUSE_MINUTES = 5


@contextmanager
def attempt(username: str, address: str = "") -> Iterator[None]:
    """A block that checks a secret and raises if it is wrong. Use it outside transactions, which would undo the count.

    The try is counted first, so that simultaneous ones cannot pass the limit together.
    """
    limits = {_key("username", username): MAX_A_USERNAME}
    if address:
        limits[_key("address", address)] = MAX_AN_ADDRESS
    with transaction.atomic():
        Tries.objects.filter(since__lt=timezone.now() - timedelta(minutes=PAUSE_MINUTES)).delete()
        for key, limit in limits.items():
            Tries.objects.get_or_create(key=key)
            if not Tries.objects.filter(key=key, count__lt=limit).update(count=F("count") + 1):
                raise Throttled(detail=f"Too many wrong passwords or codes. Try again in {PAUSE_MINUTES} minutes.")
    yield
    Tries.objects.filter(key__in=limits, count__gt=0).update(count=F("count") - 1)


def forgive(username: str) -> None:
    Tries.objects.filter(key=_key("username", username)).delete()


def _key(kind: str, value: str) -> str:
    """A keyed hash, because people sometimes type their password as their username."""
    return salted_hmac(kind, value, algorithm="sha256").hexdigest()

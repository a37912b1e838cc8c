"""The second factor: time-based codes from an authenticator app (RFC 6238)."""

import time

import pyotp
import segno
from django.db import transaction
from pyotp.utils import strings_equal
from rest_framework.exceptions import ValidationError

from annotation.labs import audit
from annotation.labs.errors import ConflictError
from annotation.labs.models import Member

STEP_SECONDS = 30
WRONG_CODE = "This code is wrong or already used. Wait for the next one, and check the clock of your phone."


def offer(member: Member) -> dict[str, str]:
    """A new secret, as text and as a QR code. It counts only once `turn_on` has seen a code made from it."""
    secret = pyotp.random_base32()
    address = pyotp.TOTP(secret).provisioning_uri(member.username, issuer_name="Karyo")
    return {"secret": secret, "picture": segno.make(address).svg_data_uri(scale=4, light="white")}


@transaction.atomic
def turn_on(*, member: Member, secret: str, code: str) -> None:
    if member.two_factor:
        raise ConflictError("Two-factor sign-in is already on. Turn it off first, to move it to another phone.")
    member.code_step = _step_of(secret, code)
    member.code_secret = secret
    member.save(update_fields=["code_secret", "code_step"])
    audit.record(member, "member.two_factor_on", member)


@transaction.atomic
def turn_off(*, member: Member, by: Member | None) -> None:
    if member.two_factor:
        member.code_secret = ""
        member.save(update_fields=["code_secret"])
        audit.record(by, "member.two_factor_off", member)


def use_code(member: Member, code: str) -> None:
    """Each code works once, so one that was seen over a shoulder is worthless."""
    step = _step_of(member.code_secret, code)
    if not Member.objects.filter(pk=member.pk, code_step__lt=step).update(code_step=step):
        raise ValidationError({"code": WRONG_CODE})


def _step_of(secret: str, code: str) -> int:
    """The time step of a code, which apps show with a space in it. Clocks may differ by one step."""
    now = int(time.time()) // STEP_SECONDS
    for step in (now, now - 1, now + 1):
        if strings_equal(pyotp.HOTP(secret).at(step), "".join(code.split())):
            return step
    raise ValidationError({"code": WRONG_CODE})

"""Changes to a lab's members and their tokens."""

from typing import Any

from django.contrib.auth import password_validation
from django.core.exceptions import ValidationError as DjangoValidationError
from django.db import IntegrityError, transaction
from rest_framework.exceptions import ValidationError

from annotation.labs import audit, secrets, throttling, two_factor
from annotation.labs.errors import ConflictError
from annotation.labs.models import Lab, Member, Role, Token

TOKEN_PREFIX = "karyo_"


def lock_lab(lab_id: int) -> None:
    """Until the surrounding transaction ends, other callers for this lab wait. Guards rules that span rows."""
    Lab.objects.select_for_update(no_key=True).get(pk=lab_id)


def add_member(*, lab: Lab, by: Member | None, username: str, password: str, **fields: Any) -> Member:
    member = Member(lab=lab, username=Member.normalize_username(username), **fields)
    _check_grants(member)
    set_password(member, password)
    try:
        with transaction.atomic():
            member.save()
            audit.record(by, "member.add", member, **_rights(member))
    except IntegrityError as error:
        raise ValidationError({"username": "This username is taken. Choose another."}) from error
    return member


def update_member(
    *, member: Member, by: Member | None, password: str | None = None, reset_two_factor: bool = False, **fields: Any
) -> Member:
    """A new password revokes the member's tokens. If a colleague chose it, it serves for one sign-in."""
    if password is not None:
        set_password(member, password)
        fields |= {"password": member.password, "password_is_temporary": by is not None and by != member}
    with transaction.atomic():
        lock_lab(member.lab_id)
        member.refresh_from_db()
        if reset_two_factor:
            two_factor.turn_off(member=member, by=by)
        if password is not None:
            throttling.forgive(member.username)
            for token in member.tokens.all():
                revoke_token(token=token, by=by)
        for name, value in fields.items():
            setattr(member, name, value)
        _check_grants(member)
        member.save(update_fields=fields)
        if not Member.objects.filter(lab_id=member.lab_id, role=Role.ADMIN, is_active=True).exists():
            raise ConflictError("A lab needs an active admin. Make someone else an admin first.")
        audit.record(by, "member.change", member, fields=sorted(fields), **_rights(member))
    return member


def set_password(member: Member, password: str, field: str = "password") -> None:
    """Check that it is good enough, and put it on the member without saving."""
    try:
        password_validation.validate_password(password, member)
    except DjangoValidationError as error:
        raise ValidationError({field: error.messages}) from error
    member.set_password(password)


@transaction.atomic
def save_own_password(member: Member) -> None:
    member.password_is_temporary = False
    member.save(update_fields=["password", "password_is_temporary"])
    audit.record(member, "member.change", member, fields=["password"])


@transaction.atomic
def create_token(*, member: Member, name: str) -> tuple[Token, str]:
    """The new token and its secret, which cannot be read again."""
    secret = TOKEN_PREFIX + secrets.generate()
    token = Token.objects.create(lab_id=member.lab_id, member=member, name=name, digest=secrets.digest(secret))
    audit.record(member, "token.create", token)
    return token, secret


@transaction.atomic
def revoke_token(*, token: Token, by: Member | None) -> None:
    audit.record(by, "token.revoke", token)
    token.delete()


def _check_grants(member: Member) -> None:
    if member.role == Role.VIEWER and (member.can_check or member.can_sign):
        raise ValidationError({"role": "A viewer cannot check or sign cases."})


def _rights(member: Member) -> dict[str, object]:
    return {name: getattr(member, name) for name in ("role", "can_check", "can_sign", "is_active")}

"""A signed report, and so its case and patient, must be kept for the lab's retention period."""

from datetime import date

from dateutil.relativedelta import relativedelta
from django.db import transaction
from django.utils import timezone
from rest_framework.exceptions import PermissionDenied

from annotation.cases.models import Case, Retention
from annotation.labs import audit
from annotation.labs.errors import ConflictError
from annotation.labs.models import Member, Role


class RetainedError(ConflictError):
    code = "retained"


def of_lab(lab_id: int) -> Retention:
    return Retention.objects.filter(lab_id=lab_id).first() or Retention(lab_id=lab_id)


@transaction.atomic
def set_years(*, years: int, by: Member) -> Retention:
    before = of_lab(by.lab_id).years
    row, _ = Retention.objects.update_or_create(lab_id=by.lab_id, defaults={"years": years})
    audit.record(by, "retention.change", row, before=before, after=years)
    return row


def kept_until(case: Case, retention: Retention) -> date | None:
    """The day from which the case may be deleted, if that is still to come."""
    signed = case.reported_at or case.signed_at
    if signed is None or case.synthetic:
        return None
    end = signed.date() + relativedelta(years=retention.years)
    return end if end > timezone.localdate() else None


def guard(case: Case, by: Member) -> None:
    retention = of_lab(case.lab_id)
    if until := kept_until(case, retention):
        raise RetainedError(
            f"Case {case.accession} has a signed report, and your lab's retention period of {retention.years} "
            f"year{'s' * (retention.years != 1)} keeps it until {until}. Nothing was deleted."
        )
    if (case.reported_at or case.signed_at) and not case.synthetic and not by.has_role(Role.ADMIN):
        raise PermissionDenied(f"Case {case.accession} has a signed report, so only an admin can delete it.")

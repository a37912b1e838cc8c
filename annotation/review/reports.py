"""Signing reports, and keeping them."""

import hashlib
from collections.abc import Callable
from functools import partial

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone
from rest_framework.exceptions import APIException, PermissionDenied, ValidationError

from annotation.cases.lock import SignedError, hold
from annotation.cases.models import Case, Stage
from annotation.labs.errors import ConflictError
from annotation.labs.models import Member
from annotation.labs.sessions import confirm_password
from annotation.review import document
from annotation.review.assessment import Assessment
from annotation.review.models import CONCLUSIVE, Action, Issue, Report
from annotation.review.workflow import ChangedError, as_seen, refuse_blockers, take_step

NOT_A_SIGNER = "You may not sign reports. An admin of your lab can allow it."


class DamagedError(APIException):
    default_code = "damaged"


def why_not_sign(found: Assessment, member: Member) -> str:
    if not member.can_sign:
        return NOT_A_SIGNER
    if found.stage == Stage.SIGNED:
        return str(SignedError(found.case))
    if found.analysis is None:
        return "The case must be marked as analysed before it is signed."
    if found.second_check is None and found.reporting.second_check:
        return "A second person must check the case before it is signed."
    return ""


def sign(*, case: Case, by: Member, password: str, digest: str, reason: str = "") -> Report:
    """Issue the final, failed-culture or amended report, and lock the case."""

    def admit(found: Assessment) -> Issue:
        if refusal := why_not_sign(found, by):
            raise ConflictError(refusal)
        refuse_blockers(found)
        if found.shortfalls and not reason:
            raise ValidationError({"reason": f"{' '.join(found.shortfalls)} Say why you sign in spite of this."})
        return found.conclusion

    return _issue(case, by, password, digest, admit, reason)


def sign_preliminary(*, case: Case, by: Member, password: str, digest: str) -> Report:
    """Report what is known so far. The case stays open."""

    def admit(found: Assessment) -> Issue:
        if found.standing_report:
            raise ConflictError("The case has had its final report. Amend that, or add to it.")
        if found.review.failure:
            raise ConflictError("A failed culture has no preliminary result.")
        refuse_blockers(found)
        return Issue.PRELIMINARY

    return _issue(case, by, password, digest, admit, "")


def sign_addendum(*, case: Case, by: Member, password: str, digest: str, text: str) -> Report:
    """Add a later finding to a signed case, which stays locked."""

    def admit(found: Assessment) -> Issue:
        if found.stage != Stage.SIGNED:
            raise ConflictError("An addendum follows a signed report. Put the text in the interpretation.")
        return Issue.ADDENDUM

    return _issue(case, by, password, digest, admit, text)


def read(report: Report) -> bytes:
    """The PDF, if it still is what was signed."""
    try:
        with default_storage.open(report.path) as file:
            pdf: bytes = file.read()
    except FileNotFoundError:
        pdf = b""
    if hashlib.sha256(pdf).hexdigest() != report.sha256:
        raise DamagedError(
            f"The file of report {report.number} is missing, or is not the one that was signed. "
            f"An admin must restore {report.path} from a backup."
        )
    return pdf


def delete_files(case: Case) -> None:
    for report in case.reports.all():
        transaction.on_commit(partial(default_storage.delete, report.path), robust=True)


def _issue(
    case: Case, by: Member, password: str, digest: str, admit: Callable[[Assessment], Issue], words: str
) -> Report:
    """The PDF is set with no lock held, and kept only if nothing happened to the case meanwhile."""
    if not by.can_sign:
        raise PermissionDenied(NOT_A_SIGNER)
    found = as_seen(case, digest)
    report = Report(lab_id=case.lab_id, case=case, number=len(found.reports) + 1, issue=admit(found), signed_by=by)
    confirm_password(by, password, field="password")
    report.signed_at = timezone.now()
    report.result = "" if report.issue == Issue.ADDENDUM else found.result
    pdf = document.signed(found, report, words)
    report.sha256 = hashlib.sha256(pdf).hexdigest()

    with transaction.atomic():
        case = hold(case.pk)
        now = as_seen(case, digest)
        if admit(now) != report.issue or now.steps != found.steps:
            raise ChangedError("Someone else acted on the case meanwhile, so nothing was signed. Look at it again.")
        default_storage.save(report.path, ContentFile(pdf))
        report.save()
        case.reported_at = report.signed_at
        if report.issue in CONCLUSIVE:
            case.stage, case.result = Stage.SIGNED, report.result
            case.signed_at = case.signed_at or report.signed_at
        case.save(update_fields=["stage", "result", "signed_at", "reported_at"])
        take_step(case, Action.SIGN, by, reason=words, issue=report.issue, number=report.number, sha256=report.sha256)
    return report

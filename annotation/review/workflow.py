"""The steps of a review up to the signature: writing, handing in, commenting, returning and checking."""

from typing import Any

from django.db import transaction
from rest_framework.exceptions import PermissionDenied, ValidationError

from annotation.cases.lock import before_change, hold, refuse_if_signed
from annotation.cases.models import Case, Stage
from annotation.labs import audit
from annotation.labs.errors import ConflictError
from annotation.labs.models import Member
from annotation.review import policies
from annotation.review.assessment import Assessment
from annotation.review.models import Action, Comment, Profile, Review, Step
from inference.errors import InputError


class ChangedError(ConflictError):
    code = "changed"


def as_seen(case: Case, digest: str) -> Assessment:
    """The case, if it still is as its reader saw it."""
    found = Assessment(case)
    if found.digest != digest:
        raise ChangedError("The case has changed since you saw it, so nothing was done. Look at it again.")
    return found


def take_step(
    case: Case, action: Action, by: Member, stage: Stage | None = None, reason: str = "", **details: Any
) -> None:
    """`details` go into the audit trail, and the reason does not."""
    Step.objects.create(lab_id=case.lab_id, case=case, action=action, by=by, reason=reason, details=details)
    audit.record(by, f"case.{action}", case, **details)
    if stage:
        case.stage = stage
        case.save(update_fields=["stage"])


def refuse_blockers(found: Assessment) -> None:
    if found.blockers:
        raise ConflictError(" ".join(found.blockers))


def why_not_check(found: Assessment, member: Member) -> str:
    if not member.can_check:
        return "You may not check cases. An admin of your lab can allow it."
    if found.stage != Stage.ANALYSED or found.analysis is None:
        return "Only a case that is marked as analysed can be checked."
    if found.analysis.by == member or 2 * sum(each.by == member.pk for each in found.seen) > len(found.seen):
        return "You analysed this case, so a second person must check it."
    return ""


@transaction.atomic
def edit(*, case: Case, by: Member, revision: int, **fields: Any) -> None:
    case = hold(case.pk)
    review, _ = Review.objects.get_or_create(case=case, lab_id=case.lab_id)
    changed = sorted(name for name, value in fields.items() if getattr(review, name) != value)
    if not changed:
        return
    if revision != review.revision:
        raise ChangedError("Someone else has changed this report since you saw it, so your change was not saved.")
    if fields.get("profile_id") and not Profile.objects.filter(lab_id=case.lab_id, pk=fields["profile_id"]).exists():
        raise ValidationError({"profile": "There is no such profile."})
    before_change(case.pk, by)
    for name in changed:
        setattr(review, name, fields[name])
    review.revision += 1
    review.save()
    audit.record(by, "case.review_edit", case, fields=changed, revision=review.revision)


@transaction.atomic
def override(*, case: Case, by: Member, digest: str, verdict: str, reason: str) -> None:
    """Put a person's verdict in place of the checker's. Giving the checker's own withdraws an override."""
    found = as_seen(hold(case.pk), digest)
    if found.check is None:
        raise ConflictError("There is no result yet, so there is no verdict to override.")
    case = before_change(case.pk, by)
    found.review.revision += 1
    found.review.save()
    take_step(case, Action.OVERRIDE, by, reason=reason, verdict=verdict, was=found.check.verdict, basis=found.basis)


@transaction.atomic
def hand_in(*, case: Case, by: Member, digest: str) -> None:
    """Mark the case as analysed."""
    found = as_seen(hold(case.pk), digest)
    refuse_if_signed(found.case)
    if found.stage not in (Stage.OPEN, Stage.RETURNED):
        raise ConflictError("The case is already marked as analysed.")
    refuse_blockers(found)
    found.review.rules, found.review.digest = policies.rules_of(found.profile), digest
    found.review.save()
    take_step(found.case, Action.ANALYSE, by, Stage.ANALYSED)


@transaction.atomic
def approve(*, case: Case, by: Member, digest: str) -> None:
    found = as_seen(hold(case.pk), digest)
    if refusal := why_not_check(found, by):
        raise ConflictError(refusal) if by.can_check else PermissionDenied(refusal)
    refuse_blockers(found)
    take_step(found.case, Action.CHECK, by, Stage.CHECKED)


@transaction.atomic
def send_back(*, case: Case, by: Member, reason: str) -> None:
    if not (by.can_check or by.can_sign):
        raise PermissionDenied("Only someone who may check or sign cases can return one.")
    case = hold(case.pk)
    if case.stage not in (Stage.ANALYSED, Stage.CHECKED):
        raise ConflictError("Only a case that waits for its check or its signature can be returned.")
    if not reason and not case.comments.filter(answer="").exists():
        raise ValidationError({"reason": "Say what to change, here or in a comment on a cell."})
    take_step(case, Action.RETURN, by, Stage.RETURNED, reason)


@transaction.atomic
def reopen(*, case: Case, by: Member, reason: str) -> None:
    """Unlock a signed case for an amended report. Its reports stay as they are."""
    if not by.can_sign:
        raise PermissionDenied("Only someone who may sign cases can amend a report.")
    case = hold(case.pk)
    if case.stage != Stage.SIGNED:
        raise ConflictError("The case is not signed, so it is open to changes already.")
    take_step(case, Action.REOPEN, by, Stage.OPEN, reason)


@transaction.atomic
def comment(*, case: Case, by: Member, cell: int, text: str) -> None:
    case = _unsigned(case)
    about = case.cells.filter(pk=cell).first()
    if about is None:
        raise InputError("That cell is not in this case.")
    Comment.objects.create(lab_id=case.lab_id, case=case, cell=about, cell_number=about.number, text=text, by=by)
    audit.record(by, "case.comment", case, cell=about.pk)


@transaction.atomic
def answer(*, case: Case, by: Member, comment: int, text: str) -> None:
    case = _unsigned(case)
    if not case.comments.filter(pk=comment, answer="").update(answer=text, answered_by=by):
        raise ConflictError("That comment has an answer already, or is not of this case.")
    audit.record(by, "case.answer", case, comment=comment)


def _unsigned(case: Case) -> Case:
    case = hold(case.pk)
    refuse_if_signed(case)
    return case

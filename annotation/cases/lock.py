"""A signed case does not change, and a change to a checked one voids its check."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.shortcuts import get_object_or_404

from annotation.cases.models import Case, Stage
from annotation.labs import audit
from annotation.labs.errors import ConflictError
from annotation.labs.models import Member


class SignedError(ConflictError):
    code = "signed"

    def __init__(self, case: Case) -> None:
        super().__init__(f"Case {case.accession} is signed, so it cannot change. Amend its report to reopen it.")


def hold(case_id: int) -> Case:
    """The case as it stands, which nobody else can change until the surrounding transaction ends."""
    return get_object_or_404(Case.objects.select_for_update(no_key=True), pk=case_id)


def before_change(case_id: int, by: Member | None) -> Case:
    """Every writer of what a report rests on calls this in its transaction, before it writes a cell."""
    case = hold(case_id)
    refuse_if_signed(case)
    void_check(case, by)
    return case


def refuse_if_signed(case: Case) -> None:
    if case.stage == Stage.SIGNED:
        raise SignedError(case)


def void_check(case: Case, by: Member | None) -> None:
    if case.stage in (Stage.ANALYSED, Stage.CHECKED):
        audit.record(by, "case.check_voided", case, stage=case.stage)
        case.stage = Stage.OPEN
        case.save(update_fields=["stage"])


@contextmanager
def changing(case_id: int, by: Member) -> Iterator[Case]:
    """A transaction that starts with `before_change`."""
    with transaction.atomic():
        yield before_change(case_id, by)

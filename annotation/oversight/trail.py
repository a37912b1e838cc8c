"""Reading the audit trail. `labs.audit` writes it."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime

from django.db.models import OuterRef, Q, QuerySet, Subquery

from annotation.cases import queries
from annotation.cases.models import Case, Cell
from annotation.labs.models import AuditEvent, Member


def chosen(
    events: QuerySet[AuditEvent],
    lab_id: int,
    *,
    case: int | None = None,
    accession: str = "",
    since: datetime | None = None,
    until: datetime | None = None,
    **equal: object,
) -> QuerySet[AuditEvent]:
    conditions = Q(**equal)
    if equal and (case is not None or accession):
        # Twice negated, they match no index, so SQLite takes that of the case, which is by far the narrowest.
        events, conditions = events.exclude(~conditions), Q()
    if case is not None:
        conditions &= Q(case_key=case)
    if accession:
        conditions &= Q(case_key__in=list(queries.cases_named(lab_id, [accession]).values_list("pk", flat=True)))
    if since:
        conditions &= Q(at__gte=since)
    if until:
        conditions &= Q(at__lt=until)
    return events.filter(conditions)


def with_accessions(events: QuerySet[AuditEvent]) -> QuerySet[AuditEvent]:
    """An event holds only its case's key, so the name goes when the case does."""
    return events.annotate(accession=Subquery(Case.objects.filter(pk=OuterRef("case_key")).values("accession")))


def subjects(events: Sequence[AuditEvent]) -> dict[int, str]:
    """What each event is about, by the event's key, in the words that the pages use."""

    def keys(kind: str) -> list[str]:
        return [event.target_id for event in events if event.target_type == kind]

    cells = Cell.objects.filter(pk__in=keys("cell")).values_list("pk", "case", "number")
    numbers: dict[tuple[str, int | None], int] = {(str(key), case): number for key, case, number in cells}
    names = {str(key): name for key, name in Member.objects.filter(pk__in=keys("member")).values_list("pk", "name")}

    def subject(event: AuditEvent) -> str:
        if event.target_type == "cell" and (number := numbers.get((event.target_id, event.case_key))):
            return f"Cell {number}"
        if event.target_type == "member":
            return "" if event.target_id == str(event.actor_id) else names.get(event.target_id, "")
        return "" if event.target_type == "case" else f"{event.target_type} #{event.target_id}"

    return {event.pk: subject(event) for event in events}


def rows(events: QuerySet[AuditEvent]) -> Iterator[Sequence[object]]:
    yield ["Event", "Time", "Username", "Name", "Action", "Accession", "Case key", "Target", "Target key", "Details"]
    columns = ("actor__username", "actor__name", "action", "accession", "case_key", "target_type", "target_id")
    for key, at, *rest, details in events.order_by("at", "pk").values_list("pk", "at", *columns, "details").iterator():
        yield [key, at.isoformat(timespec="seconds"), *rest, json.dumps(details) if details else ""]

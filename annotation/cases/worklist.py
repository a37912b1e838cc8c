"""Which cases a list shows, and in which order."""

from datetime import date

from django.db import models
from django.db.models import F, Q, QuerySet, When
from django.db.models.functions import Lower

from annotation.cases import queries
from annotation.cases.models import Case, Stage, Urgency

UNSIGNED = "unsigned"
NOBODY = 0


class Origin(models.TextChoices):
    LAB = "lab"
    IMPORT = "import"
    ANY = "any"


class Order(models.TextChoices):
    NEWEST = "newest"
    PRIORITY = "priority"
    DUE = "due"
    ACCESSION = "accession"


_SIGNED_LAST = models.Case(When(stage=Stage.SIGNED, then=1), default=0)
_URGENT_FIRST = models.Case(*(When(urgency=value, then=rank) for rank, value in enumerate(Urgency.values)))
_DUE_FIRST = F("due_on").asc(nulls_last=True)
_ORDERS: dict[str, list[models.Expression | str]] = {
    Order.NEWEST: ["-pk"],
    Order.PRIORITY: [_SIGNED_LAST, _URGENT_FIRST, _DUE_FIRST, "pk"],
    Order.DUE: [_DUE_FIRST, _URGENT_FIRST, "pk"],
    Order.ACCESSION: [Lower("accession")],
}


def chosen(
    cases: QuerySet[Case],
    *,
    search: str = "",
    accession: str = "",
    origin: str = Origin.LAB,
    stage: str = "",
    assignee: int | None = None,
    due_by: date | None = None,
    order: str = Order.NEWEST,
    **equal: object,
) -> QuerySet[Case]:
    conditions = Q(**equal) & queries.matching(search, "accession", "patient__identifier", "patient__name")
    if origin != Origin.ANY:
        # `IN`, because SQLite uses no index for a bare boolean.
        conditions &= Q(from_import__in=[origin == Origin.IMPORT])
    if stage:
        conditions &= Q(stage__in=unsigned() if stage == UNSIGNED else [stage])
    if assignee is not None:
        conditions &= Q(assignee=None if assignee == NOBODY else assignee)
    if due_by:
        conditions &= Q(due_on__lte=due_by)
    if accession:
        cases = queries.named(cases, "accession", [accession])
    return cases.filter(conditions).order_by(*_ORDERS[order])


def unsigned() -> list[str]:
    return [stage for stage in Stage.values if stage != Stage.SIGNED]

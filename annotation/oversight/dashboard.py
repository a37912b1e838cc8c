"""Turnaround, workload and the effort of correcting each model. Demo and imported cases count toward none."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

import numpy as np
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotation.cases import worklist
from annotation.cases.models import Case, Stage
from annotation.karyograms.models import Edit, Karyogram, Standing
from annotation.karyograms.state import ANALYSED, KARYOTYPED
from annotation.registry.models import TrainedModel

CORRECTIONS = {
    "shapes": ("cut", "join", "add", "trace", "brush", "polygon", "erase", "delete"),
    "classes": ("classify", "swap"),
    "orientation": ("flip", "centromere"),
}
"""The edits that put the model right. Marking an abnormality or turning a picture is not its mistake."""
MODELS_SHOWN = 6
CELLS_A_MODEL = 500


@dataclass(frozen=True)
class Turnaround:
    name: str
    cases: int
    median_days: float | None
    slow_days: float | None
    """Nine in ten took no longer."""
    with_due_date: int
    on_time: int


@dataclass(frozen=True)
class Load:
    assignee: int | None
    name: str
    open: int
    returned: int
    analysed: int
    checked: int
    overdue: int
    signed: int


@dataclass(frozen=True)
class Effort:
    model: int
    name: str
    cells: int
    untouched: int
    shapes: float
    classes: float
    orientation: float


@dataclass(frozen=True)
class Dashboard:
    turnaround: Turnaround
    by_specimen: list[Turnaround]
    by_week: list[Turnaround]
    workload: list[Load]
    corrections: list[Effort]


@dataclass(frozen=True)
class _Signed:
    specimen: str
    day: date
    days: int
    on_time: bool | None


def dashboard(lab_id: int, *, today: date, days: int) -> Dashboard:
    first = today - timedelta(days=days - 1)
    cases = worklist.chosen(Case.objects.filter(lab_id=lab_id, synthetic=False)).order_by()
    in_period = Q(signed_at__gte=datetime.combine(first, time(), UTC))
    signed = _signed(cases.filter(in_period))
    specimens, weeks = defaultdict(list), defaultdict(list)
    for case in signed:
        specimens[case.specimen].append(case)
        weeks[_monday(case.day)].append(case)
    mondays = sorted({_monday(first + timedelta(days=day)) for day in range(days)})
    return Dashboard(
        turnaround=_turnaround("all", signed),
        by_specimen=[_turnaround(name, group) for name, group in sorted(specimens.items())],
        by_week=[_turnaround(monday.isoformat(), weeks[monday]) for monday in mondays],
        workload=_workload(cases, in_period, today),
        corrections=_corrections(lab_id),
    )


def _monday(day: date) -> date:
    return day - timedelta(days=day.weekday())


def _signed(cases: QuerySet[Case]) -> list[_Signed]:
    rows = cases.values_list("specimen", "received_on", "created_at", "due_on", "signed_at")
    return [
        _Signed(specimen, day, max((day - (received or created.date())).days, 0), day <= due if due else None)
        for specimen, received, created, due, signed_at in rows
        if signed_at and (day := signed_at.date())
    ]


def _turnaround(name: str, cases: Sequence[_Signed]) -> Turnaround:
    days = [case.days for case in cases]
    return Turnaround(
        name=name,
        cases=len(cases),
        median_days=float(np.median(days)) if days else None,
        slow_days=float(np.percentile(days, 90, method="inverted_cdf")) if days else None,
        with_due_date=sum(case.on_time is not None for case in cases),
        on_time=sum(case.on_time is True for case in cases),
    )


def _workload(cases: QuerySet[Case], signed_in_period: Q, today: date) -> list[Load]:
    unsigned = ~Q(stage=Stage.SIGNED)
    counts = {stage: Count("pk", filter=Q(stage=stage)) for stage in worklist.unsigned()} | {
        "overdue": Count("pk", filter=unsigned & Q(due_on__lt=today)),
        "signed": Count("pk", filter=signed_in_period),
    }
    current = cases.filter(unsigned | signed_in_period)
    rows: Iterable[Mapping[str, Any]] = current.values("assignee", "assignee__name").annotate(**counts)
    loads = [Load(row["assignee"], row["assignee__name"] or "", **{name: row[name] for name in counts}) for row in rows]
    return sorted(loads, key=lambda load: (load.assignee is None, load.name))


def _corrections(lab_id: int) -> list[Effort]:
    """Of each model's latest cells whose every class a person has accepted. An undone edit does not count."""
    checked = Karyogram.objects.filter(
        facts__acceptance__level__in=[ANALYSED, KARYOTYPED],
        cell__reviewed=True,
        cell__rejection="",
        cell__case__synthetic=False,
        cell__case__from_import=False,
    )
    kinds = {op: kind for kind, ops in CORRECTIONS.items() for op in ops}
    used = TrainedModel.objects.filter(lab_id=lab_id).filter(Exists(Karyogram.objects.filter(model=OuterRef("pk"))))
    efforts = []
    for model in used.order_by("-pk")[:MODELS_SHOWN]:
        cells = list(checked.filter(model=model).order_by("-pk").values_list("pk", flat=True)[:CELLS_A_MODEL])
        if cells:
            edits = Edit.objects.filter(cell__in=cells, standing=Standing.DONE, op__in=kinds).values_list("cell", "op")
            totals = Counter(kinds[op] for _, op in edits)
            means = {kind: totals[kind] / len(cells) for kind in CORRECTIONS}
            efforts.append(Effort(model.pk, model.name, len(cells), len(cells) - len(dict(edits)), **means))
    return efforts

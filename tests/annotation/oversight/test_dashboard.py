from datetime import UTC, date, datetime

from annotation.cases.models import Cell
from annotation.karyograms.models import Edit, Karyogram
from annotation.karyograms.operations import OPERATIONS
from annotation.oversight.dashboard import CORRECTIONS
from annotation.registry.models import TrainedModel


def figures(api):
    return api.get("/api/dashboard/", {"today": "2026-03-31", "days": 30}).json()


def test_turnaround_and_workload_count_the_labs_own_cases(api, make_case, technologist, outsider):
    def signed(day, month=3, **fields):
        at = datetime(2026, month, day, 12, tzinfo=UTC)
        make_case(stage="signed", signed_at=at, received_on=date(2026, month, 1), **fields)

    signed(3, due_on=date(2026, 3, 3), assignee=technologist)
    signed(5, due_on=date(2026, 3, 4), assignee=technologist)
    signed(21, specimen="tissue")
    signed(20, month=1)
    signed(9, synthetic=True)
    signed(9, by=outsider)
    make_case(from_import=True)
    make_case(assignee=technologist, stage="analysed", due_on=date(2026, 3, 30))
    make_case(due_on=date(2026, 3, 31))

    found = figures(api)
    whole = {"name": "all", "cases": 3, "median_days": 4, "slow_days": 20, "with_due_date": 2, "on_time": 1}
    assert found["turnaround"] == whole
    assert [(row["name"], row["median_days"]) for row in found["by_specimen"]] == [("blood", 3), ("tissue", 20)]
    assert [row["cases"] for row in found["by_week"]] == [2, 0, 1, 0, 0]
    loads = [[row[name] for name in ("name", "open", "analysed", "overdue", "signed")] for row in found["workload"]]
    assert loads == [[technologist.name, 0, 1, 1, 2], ["", 1, 0, 0, 1]]


def test_corrections_are_those_that_stand_on_accepted_cells_by_model(api, lab, make_cell, technologist):
    old, new = (TrainedModel.objects.create(lab=lab, name=name, digest=name) for name in ("old", "new"))

    def work(model, *ops, level="karyotyped", **fields):
        cell = make_cell()
        Cell.objects.filter(pk=cell.pk).update(**{"reviewed": True} | fields)
        Karyogram.objects.create(lab=lab, cell=cell, model=model, facts={"acceptance": {"level": level}})
        for step, op in enumerate(ops):
            edit = {"op": op.lower(), "standing": "done" if op.islower() else "undone", "changed": [], "patch": {}}
            Edit.objects.create(lab=lab, cell=cell, by=technologist, key=step, revision=step, **edit)

    work(old, "cut", "classify", "swap", "flip", "abnormality", "accept")
    work(old, "JOIN", "accept")
    work(old, "cut", reviewed=False)
    work(old, "cut", rejection="Broken")
    work(new, "delete", level="analysed")
    work(new, level="counted")
    names = ("name", "cells", "untouched", "shapes", "classes", "orientation")
    assert [[row[name] for name in names] for row in figures(api)["corrections"]] == [
        ["new", 1, 0, 1, 0, 0],
        ["old", 2, 1, 0.5, 1, 0.5],
    ]
    assert {op for ops in CORRECTIONS.values() for op in ops} <= OPERATIONS.keys()

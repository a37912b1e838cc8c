"""What a person says about a cell besides its karyogram: its place, its rejection, its case, or a count by eye."""

from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from rest_framework.exceptions import ValidationError

from annotation import iscn
from annotation.cases import queries
from annotation.cases.lock import before_change
from annotation.cases.models import Case, Cell, MicroscopeLevel
from annotation.cases.services import differing
from annotation.iscn.cells import Reader
from annotation.iscn.drafting import read_change
from annotation.labs import audit
from annotation.labs.errors import ConflictError
from annotation.labs.models import Member
from annotation.labs.services import lock_lab
from inference.errors import InputError

PLACE = ("slide", "culture", "colony", "coordinates")
OBSERVATION = ("level", "count", "sex_chromosomes", "findings")


@transaction.atomic
def add_counts(*, case: Case, by: Member, copies: int = 1, **fields: Any) -> list[Cell]:
    """Add cells that were seen at the microscope, and have no image."""
    lock_lab(case.lab_id)
    case = before_change(case.pk, by)
    fields.setdefault("level", MicroscopeLevel.COUNTED)
    cells = [Cell(lab_id=case.lab_id, case=case, created_by=by, reviewed=True, **fields) for _ in range(copies)]
    _check_observation(cells[0])
    for cell in cells:
        cell.number = _next_number(case)
        cell.save()
        audit.record(by, "cell.count", cell, count=cell.count, level=cell.level)
    return cells


@transaction.atomic
def update(*, cell: Cell, by: Member, **fields: Any) -> None:
    lock_lab(cell.lab_id)
    cell = get_object_or_404(Cell, pk=cell.pk)
    changed = differing(cell, fields)
    if not changed:
        return
    before_change(cell.case_id, by)
    if changed.keys() & OBSERVATION:
        if cell.has_image:
            raise InputError("This cell has an image, so its count and findings come from its karyogram.")
        changed["created_by"] = by
    for name, value in changed.items():
        setattr(cell, name, value)
    if changed.keys() & OBSERVATION:
        _check_observation(cell)
    cell.save(update_fields=changed)
    if "rejection" in changed:
        audit.record(by, "cell.reject" if cell.rejection else "cell.restore", cell)
    if others := sorted(changed.keys() - {"rejection", "created_by"}):
        audit.record(by, "cell.change", cell, fields=others)


@transaction.atomic
def move(*, cell: Cell, accession: str, by: Member) -> None:
    """Move a cell, with its karyogram and history, to the end of another case."""
    lock_lab(cell.lab_id)
    cell = get_object_or_404(Cell, pk=cell.pk)
    found = queries.case_named(cell.lab_id, accession)
    if found.pk == cell.case_id:
        raise ValidationError({"accession": "The cell is in this case already."})
    source, target = before_change(cell.case_id, by), before_change(found.pk, by)
    if (source.synthetic, source.from_import) != (target.synthetic, target.from_import):
        raise ConflictError("Demo cases and those of a data set import exchange no cells with the lab's own.")
    if twin := target.cells.imaged().filter(pixel_hash=cell.pixel_hash).first():
        raise ConflictError(
            f"{target.accession} already has this image, as cell {twin.number}. Remove it here instead."
        )
    audit.record(by, "cell.move_out", cell, to_case=target.pk, number=cell.number)
    cell.case, cell.number = target, _next_number(target)
    cell.save(update_fields=["case", "number"])
    audit.record(by, "cell.move_in", cell, from_case=source.pk, number=cell.number)


def _next_number(case: Case) -> int:
    case.last_cell_number += 1
    case.save(update_fields=["last_cell_number"])
    return case.last_cell_number


def _check_observation(cell: Cell) -> None:
    """An analysis must account for its count. A mere count may leave a loss or a gain unnamed."""
    assert cell.count is not None
    analysed = cell.level == MicroscopeLevel.ANALYSED
    if not (analysed or cell.findings) or Reader([]).notes(cell.count, cell.sex_chromosomes, cell.findings):
        return
    if analysed:
        checked = iscn.check(",".join(filter(None, [str(cell.count), cell.sex_chromosomes, cell.findings])))
        faults = [f"{each.cause} {each.fix}" for each in checked.problems if each.verdict == "invalid"]
        if faults:
            raise ValidationError({"findings" if cell.sex_chromosomes else "sex_chromosomes": faults[0]})
        return
    try:
        for change in cell.findings.split(","):
            if iscn.check(f"46,XX,{change}").verdict != "unchecked":
                read_change(change)
    except InputError as error:
        raise ValidationError({"findings": str(error)}) from error

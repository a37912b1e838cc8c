"""Applying a person's edit exactly once, and undoing and redoing it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db.models import QuerySet

from annotation.cases.lock import changing
from annotation.cases.models import Cell
from annotation.cases.services import queue_analysis
from annotation.jobs.models import Queue
from annotation.karyograms import patches, store
from annotation.karyograms.models import Edit, Standing
from annotation.karyograms.operations import OPERATIONS, Draft
from annotation.karyograms.state import State
from annotation.karyograms.store import Stored
from annotation.labs import audit
from annotation.labs.errors import ConflictError
from annotation.labs.models import Member
from inference.errors import InputError

UNDO, REDO = "undo", "redo"


class StaleRevisionError(ConflictError):
    """The edit was made on a revision that is not the cell's."""


@dataclass(frozen=True)
class Request:
    key: str
    revision: int
    op: str
    arguments: Mapping[str, Any]
    fingerprint: str


def undo_stack(cell: Cell) -> QuerySet[Edit]:
    return Edit.objects.filter(cell=cell, standing=Standing.DONE).order_by("-revision")


def redo_stack(cell: Cell) -> QuerySet[Edit]:
    return Edit.objects.filter(cell=cell, standing=Standing.UNDONE).order_by("revision")


def history(cell: Cell) -> QuerySet[Edit]:
    return Edit.objects.filter(cell=cell).select_related("by").defer("patch").order_by("-revision")


def apply(*, cell: Cell, request: Request, by: Member) -> tuple[Edit, Stored]:
    """Make the edit, or find the one that this request made before, and give the cell as it now is.

    `cell` is fresh from `store.cells`. An InputError means that nothing changed.
    """
    return store.change(cell.pk, partial(_attempt, request=request, by=by), just_read=cell)


def _attempt(stored: Stored, *, request: Request, by: Member) -> tuple[Edit, Stored]:
    cell = stored.cell
    if earlier := Edit.objects.filter(cell=cell, key=request.key).defer("patch").first():
        if earlier.fingerprint != request.fingerprint:
            raise InputError("That key belongs to another edit of this cell. Give each edit a new key.")
        return earlier, store.read(store.cells().get(pk=cell.pk))
    if request.revision != stored.karyogram.revision:
        raise StaleRevisionError(_who_changed(cell, request.revision, by))

    edit = Edit(lab_id=cell.lab_id, cell=cell, by=by, key=request.key, fingerprint=request.fingerprint, op=request.op)
    edit.revision = request.revision + 1
    if request.op in (UNDO, REDO):
        state, moved, standing = _step(stored, edit, request.arguments.get("target"))
    else:
        state, moved, standing = _operate(stored, edit, request.arguments), redo_stack(cell), Standing.ABANDONED
    with store.writing(stored, state, partial(changing, cell.case_id, by), revision=edit.revision) as written:
        moved.update(standing=standing)
        edit.save()
        audit.record(by, f"cell.{edit.op}", cell, revision=edit.revision)
        if state.facts.analysis_for not in ("", stored.state.facts.analysis_for):
            queue_analysis(cell, queue=Queue.INTERACTIVE)
    return edit, written


def _operate(stored: Stored, edit: Edit, arguments: Mapping[str, Any]) -> State:
    draft = Draft(stored.cell, stored.state.copy(), edit.by, edit.key)
    edit.summary = OPERATIONS[edit.op].run(draft, **arguments)
    edit.patch = patches.between(stored.state, draft.state)
    edit.changed, edit.standing = _present(draft.changed, draft.state), Standing.DONE
    return draft.state


def _step(stored: Stored, edit: Edit, key: str | None) -> tuple[State, QuerySet[Edit], Standing]:
    """The state after an undo or redo, the edit that it concerns, and that edit's new standing."""
    back = edit.op == UNDO
    target = (undo_stack if back else redo_stack)(stored.cell).first()
    if target is None:
        raise InputError(f"There is nothing to {edit.op}.")
    if key not in (None, target.key):
        raise InputError(f"That step is not the next one to {edit.op}, so nothing was changed.")
    state = patches.applied(stored.state, target.patch, patches.BEFORE if back else patches.AFTER)
    edit.summary = f"{'Undid' if back else 'Redid'}: {target.summary}"
    restored = [name for name in state.chromosomes if name not in stored.state.chromosomes and target.op != "analyse"]
    edit.changed, edit.patch, edit.standing = _present([*target.changed, *restored], state), {}, Standing.STEP
    return state, Edit.objects.filter(pk=target.pk), Standing.UNDONE if back else Standing.DONE


def _present(names: list[str], state: State) -> list[str]:
    return [name for name in dict.fromkeys(names) if name in state.chromosomes or name in state.marks]


def _who_changed(cell: Cell, revision: int, me: Member) -> str:
    others = Edit.objects.filter(cell=cell, revision__gt=revision).exclude(by=me)
    names = sorted(set(others.values_list("by__name", flat=True)))
    who = f"{' and '.join(names)} changed this cell" if names else "This cell was changed in another window"
    return f"{who} since you last saw it, so your change was not applied."

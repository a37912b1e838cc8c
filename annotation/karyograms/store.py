"""Reading a cell's state, and writing the next one.

A change is worked out with no lock held, then written only if the karyogram's stamp is still the one that was read.
So geometry and the model never keep SQLite's one writer waiting.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from copy import copy
from dataclasses import dataclass, fields
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import QuerySet

from annotation.cases.models import Cell
from annotation.cases.quality import quality
from annotation.jobs.models import Job, Queue
from annotation.karyograms import census, pixels
from annotation.karyograms.drawing import rings_of, rounded
from annotation.karyograms.models import Chromosome, Karyogram
from annotation.karyograms.state import COUNTED, Facts, Item, Mark, State
from inference.corrections.leftovers import leftovers
from inference.corrections.shapes import deepest_point
from inference.masks import Mask

Result = TypeVar("Result")

ITEM_FIELDS = [field.name for field in fields(Item)]
SUGGESTION_JOB = "suggest"


class OutdatedError(Exception):
    """Someone else wrote to the cell since it was read."""


@dataclass(frozen=True)
class Stored:
    cell: Cell
    karyogram: Karyogram
    state: State

    @property
    def wants_analysis(self) -> bool:
        return self.karyogram.model_id is None or bool(self.state.facts.analysis_for)


def cells() -> QuerySet[Cell]:
    """Cells with all that `read` and the cell screen need of other tables."""
    return Cell.objects.imaged().select_related("case", "job", "karyogram__model", "karyogram__suggestion_job")


def items(rows: QuerySet[Chromosome]) -> Iterator[tuple[int, str, Item]]:
    """Each row's cell, name and content."""
    for cell_id, name, mask, axis, *rest in rows.values_list("cell_id", "name", *ITEM_FIELDS):
        yield cell_id, name, Item(bytes(mask), bytes(axis), *rest)


def read(cell: Cell) -> Stored:
    karyogram = getattr(cell, "karyogram", None) or Karyogram(cell=cell, lab_id=cell.lab_id)
    chromosomes = {name: item for _, name, item in items(Chromosome.objects.filter(cell=cell).order_by("name"))}
    marks = {name: Mark(**mark) for name, mark in karyogram.marks.items()}
    return Stored(cell, karyogram, State(chromosomes, marks, Facts(**karyogram.facts)))


def change(cell_id: int, attempt: Callable[[Stored], Result], just_read: Cell | None = None) -> Result:
    """Call `attempt` on the stored cell, and again whenever another write got in before its own.

    Raises Cell.DoesNotExist if the cell is removed.
    """
    while True:
        with suppress(OutdatedError):
            return attempt(read(just_read or cells().get(pk=cell_id)))
        just_read = None


@contextmanager
def writing(
    stored: Stored,
    state: State,
    within: Callable[[], AbstractContextManager[Any]] = transaction.atomic,
    **columns: Any,
) -> Iterator[Stored]:
    """Save a state and further columns of the karyogram, and give the cell as it then is. Raises OutdatedError.

    The body joins the transaction.
    """
    cell, karyogram = stored.cell, stored.karyogram
    if not karyogram.stamp or _masks(state) != _masks(stored.state):
        columns |= _derived(cell, state)
    columns |= {
        "layout": census.stored_layout(state.chromosomes.values()),
        "stamp": karyogram.stamp + 1,
        "facts": vars(state.facts),
        "marks": {name: vars(mark) for name, mark in state.marks.items()},
    }
    summary = _summary(state, edited="revision" in columns)
    if "model_id" in columns:
        summary["quality"] = quality([item.shape for item in state.chromosomes.values()])
    with within():
        if not Cell.objects.filter(pk=cell.pk, case_id=cell.case_id).update(**summary):
            raise OutdatedError
        if not karyogram.stamp:
            Karyogram.objects.get_or_create(cell_id=cell.pk, lab_id=cell.lab_id)
        if state.pending:
            # No worker is woken here: `api.EditAnswer` does that, and failing that the sweep.
            columns["suggestion_job"] = Job.objects.create(
                lab_id=cell.lab_id, name=SUGGESTION_JOB, queue=Queue.INTERACTIVE, arguments={"cell": cell.pk}
            )
        if not Karyogram.objects.filter(pk=cell.pk, stamp=karyogram.stamp).update(**columns):
            raise OutdatedError
        _write_chromosomes(cell, stored.state.chromosomes, state.chromosomes)
        written = copy(karyogram)
        for name, value in columns.items():
            setattr(written, name, value)
        yield Stored(cell, written, state)


def _masks(state: State) -> set[bytes]:
    return {item.mask for item in state.chromosomes.values()}


def _derived(cell: Cell, state: State) -> dict[str, Any]:
    stain = pixels.stain_map(cell)
    pieces = leftovers(stain, [Mask.from_bytes(mask) for mask in _masks(state)])
    return {
        "bright": stain.bright,
        "chromosome_width": stain.width_in_image,
        "leftovers": [
            {
                "outline": [rounded(ring) for ring in rings_of(piece)],
                "point": rounded(deepest_point(piece)),
                "area": piece.area,
            }
            for piece in pieces
        ],
    }


def _summary(state: State, edited: bool) -> dict[str, Any]:
    accepted = state.accepted
    # A count vouches for no class, so a list must not show the model's X and Y as reviewed.
    only_counted = accepted is not None and accepted["level"] == COUNTED
    summary = {
        "count": state.count,
        "sex_chromosomes": "" if only_counted else state.sex[:200],
        "doubtful": len(state.doubtful),
        "reviewed": accepted is not None,
        "vouched": accepted is not None and not only_counted,
        "overruled": any(item.chosen_label not in ("", item.suggested_label) for item in state.chromosomes.values()),
        "class_counts": census.stored_counts(state.chromosomes.values()),
    }
    return summary | {"edited": True} if edited else summary


def _write_chromosomes(cell: Cell, before: dict[str, Item], after: dict[str, Item]) -> None:
    if gone := before.keys() - after.keys():
        Chromosome.objects.filter(cell=cell, name__in=gone).delete()
    rows = [
        Chromosome(lab_id=cell.lab_id, cell=cell, name=name, **vars(item))
        for name, item in after.items()
        if item != before.get(name)
    ]
    Chromosome.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["cell", "name"], update_fields=ITEM_FIELDS
    )

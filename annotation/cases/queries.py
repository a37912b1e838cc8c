"""What lists show about cases and cells, in a number of queries that does not grow with their length."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from django.db.models import Func, IntegerField, Model, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Lower
from django.db.models.lookups import In
from rest_framework.exceptions import ValidationError

from annotation.cases.models import Case, Cell
from annotation.jobs.models import UNFINISHED, JobState

Row = TypeVar("Row", bound=Model)


def with_progress(cases: QuerySet[Case]) -> QuerySet[Case]:
    return cases.select_related("patient", "job", "assignee").annotate(
        cell_count=_cells(Q()),
        rejected_count=_cells(~Q(rejection="")),
        pending_count=_cells(Q(job__state__in=UNFINISHED)),
        failed_count=_cells(Q(job__state=JobState.FAILED, rejection="")),
        reviewed_count=_cells(Q(reviewed=True, rejection="")),
    )


def matching(text: str, *columns: str) -> Q:
    """Rows that have each word of `text` in one of the columns."""
    condition = Q()
    for word in text.replace(",", " ").split():
        condition &= Q(*(_holding(column, word) for column in columns), _connector=Q.OR)
    return condition


def _holding(column: str, word: str) -> Q:
    """SQLite's `icontains` folds only ASCII, and its `iregex` is so slow that one letter must narrow the rows first."""
    if word.isascii():
        return Q((f"{column}__icontains", word))
    letter = next(each for each in word if not each.isascii())
    narrowed = Q(*((f"{column}__contains", form) for form in {letter, letter.lower(), letter.upper()}), _connector=Q.OR)
    return narrowed & Q((f"{column}__iregex", re.escape(word)))


def named(rows: QuerySet[Row], column: str, names: Iterable[str]) -> QuerySet[Row]:
    """Rows with one of these names, whatever its case. Unlike `iexact`, this uses the unique index."""
    # Beyond ASCII, only the database knows how its index lowers a letter.
    lowered = [name.lower() if name.isascii() else Lower(Value(name)) for name in names]
    return rows.filter(In(Lower(column), lowered))


def cases_named(lab_id: int, accessions: Iterable[str]) -> QuerySet[Case]:
    return named(Case.objects.filter(lab_id=lab_id), "accession", accessions)


def case_named(lab_id: int, accession: str) -> Case:
    if case := cases_named(lab_id, [accession]).first():
        return case
    raise ValidationError({"accession": "No case has this accession number. Check it, or create the case first."})


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower()


def other_cases(cells: Sequence[Cell]) -> dict[int, list[Case]]:
    """For each cell's key, the other cases of its lab that hold the same image."""
    holders = defaultdict(list)
    # Without the lab, whose index SQLite would prefer to the hash's.
    twins = Cell.objects.filter(pixel_hash__in={cell.pixel_hash for cell in cells if cell.has_image})
    for twin in twins.select_related("case").order_by("case_id"):
        holders[twin.lab_id, twin.pixel_hash].append(twin.case)
    return {cell.pk: [c for c in holders[cell.lab_id, cell.pixel_hash] if c.pk != cell.case_id] for cell in cells}


def _cells(condition: Q) -> Subquery:
    """A count for each case. Unlike a join, it is computed only for the cases on the page."""
    cells = Cell.objects.filter(condition, case=OuterRef("pk"))
    return Subquery(cells.values(total=Func("pk", function="COUNT", output_field=IntegerField())))

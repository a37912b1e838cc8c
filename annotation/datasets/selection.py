"""Which of a lab's cells and loose crops a data set takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from django.db import models
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.cases.models import Case, Cell
from annotation.datasets.models import Crop, Dataset, ImportedCell, Staining, Tag, Version


class Review(models.TextChoices):
    ACCEPTED = "accepted"
    UNREVIEWED = "unreviewed"
    ANY = "any"


# These read only a cell's own row, where they can: a join for each of 100,000 cells takes several times as long.
OUTLINED = ~Q(class_counts=b"")
WAITING = Q(Exists(ImportedCell.objects.filter(cell=OuterRef("pk"), cell__karyogram=None)), count__gt=0)
"""Cells whose imported labels have yet to become a karyogram."""
ACCEPTED = Q(vouched=True) | (Q(reviewed=True) & WAITING)


@dataclass(frozen=True)
class Criteria:
    """A cell must meet each criterion, and any one value of a list. An empty list allows all."""

    review: str = Review.ACCEPTED
    cases: Sequence[int] = ()
    specimens: Sequence[str] = ()
    stains: Sequence[str] = ()
    tags: Sequence[str] = ()
    imports: Sequence[int] = ()
    added_from: str | None = None
    added_until: str | None = None
    synthetic: bool = False


@dataclass(frozen=True)
class Selection:
    lab_id: int
    criteria: Criteria

    @classmethod
    def of(cls, row: Dataset | Version) -> "Selection":
        return cls(row.lab_id, Criteria(**row.criteria))

    def cases(self) -> QuerySet[Case]:
        wanted = self.criteria
        cases = Case.objects.filter(lab_id=self.lab_id).exclude(terms__barred=True)
        if not wanted.synthetic:
            cases = cases.filter(synthetic=False)
        if wanted.cases:
            cases = cases.filter(pk__in=wanted.cases)
        if wanted.specimens:
            cases = cases.filter(specimen__in=wanted.specimens)
        if wanted.stains:
            unstated = Q(terms__isnull=True) if Staining.UNSTATED in wanted.stains else Q()
            cases = cases.filter(Q(terms__stain__in=wanted.stains) | unstated)
        if wanted.tags:
            cases = cases.filter(Exists(Tag.objects.filter(case=OuterRef("pk"), name__in=wanted.tags)))
        return cases

    def candidates(self) -> QuerySet[Cell]:
        """The cells that meet every criterion but the review, with labels or without."""
        cells = Cell.objects.imaged().in_use().filter(self._dated("created_at"), case__in=self.cases())
        return cells.filter(imported__source__in=self.criteria.imports) if self.criteria.imports else cells

    def cells(self) -> QuerySet[Cell]:
        cells = self.candidates().filter(OUTLINED | WAITING)
        if self.criteria.review == Review.UNREVIEWED:
            return cells.exclude(ACCEPTED)
        return cells.filter(ACCEPTED) if self.criteria.review == Review.ACCEPTED else cells

    def crops(self) -> QuerySet[Crop]:
        wanted = self.criteria
        # A crop with no case answers with what was said of its import.
        by_import = {"specimen": wanted.specimens, "stain": wanted.stains, "tag": wanted.tags}
        caseless = Q(group__case=None, **{f"group__source__{name}__in": of for name, of in by_import.items() if of})
        crops = Crop.objects.filter(
            Q(group__case__in=self.cases()) | (Q() if wanted.cases else caseless),
            self._dated("group__source__finished_at"),
            lab_id=self.lab_id,
            group__source__finished_at__isnull=False,
        )
        if wanted.imports:
            crops = crops.filter(group__source__in=wanted.imports)
        return crops if wanted.review == Review.ANY else crops.filter(checked=wanted.review == Review.ACCEPTED)

    def _dated(self, column: str) -> Q:
        days = {"gte": self.criteria.added_from, "lte": self.criteria.added_until}
        return Q(**{f"{column}__date__{bound}": date.fromisoformat(day) for bound, day in days.items() if day})

"""What people have seen in a case's cells. A cell that nobody has accepted, or that is rejected, is no evidence."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from annotation.cases.models import Cell
from annotation.iscn.cells import Complement, Reader
from annotation.karyograms.models import Chromosome, Karyogram
from annotation.karyograms.state import COUNTED, Facts


@dataclass(frozen=True, eq=False)
class Seen:
    cell: Cell
    level: str
    count: int
    complement: Complement | None
    """None if only its number of chromosomes is known."""
    by: int
    """The member who vouches for it."""
    faults: Sequence[str] = ()
    band_level: int | None = None
    revision: int = 0

    @property
    def analysed(self) -> bool:
        return self.level != COUNTED and self.complement is not None


def seen_in(cells: Sequence[Cell]) -> list[Seen]:
    checked = [cell for cell in cells if cell.reviewed and not cell.rejection]
    karyograms = Karyogram.objects.filter(cell__in=checked).only("facts", "revision").in_bulk()
    chromosomes = defaultdict(list)
    rows = Chromosome.objects.filter(cell__in=checked).order_by("name")
    for cell_id, label, mark in rows.values_list("cell", "chosen_label", "abnormality"):
        chromosomes[cell_id].append((label, mark))
    marks = [mark for held in chromosomes.values() for _, mark in held if mark]
    reader = Reader([*marks, *(change for cell in checked for change in cell.findings.split(",") if change)])

    seen = []
    for cell in checked:
        if not cell.has_image:
            seen.append(_at_the_microscope(cell, reader))
        elif (karyogram := karyograms.get(cell.pk)) and (
            each := _on_screen(cell, karyogram, chromosomes[cell.pk], reader)
        ):
            seen.append(each)
    return seen


def _on_screen(cell: Cell, karyogram: Karyogram, held: list[tuple[str, str]], reader: Reader) -> Seen | None:
    facts = Facts(**karyogram.facts)
    if (accepted := facts.acceptance) is None:
        return None
    if accepted["level"] == COUNTED:
        # A count vouches for no class: the model's calls stay out.
        complement = None
        faults = [f"It is marked {mark}, but only counted. Accept it as analysed." for _, mark in held if mark]
    else:
        complement = reader.karyogram(held)
        faults = list(complement.faults)
    level, count, by = accepted["level"], accepted["count"], accepted["by"]
    return Seen(cell, level, count, complement, by, faults, facts.band_level, karyogram.revision)


def _at_the_microscope(cell: Cell, reader: Reader) -> Seen:
    count = cell.count or 0
    complement = reader.notes(count, cell.sex_chromosomes, cell.findings)
    unexplained = complement is None and (cell.findings or cell.level != COUNTED)
    faults = [f"Its notes do not account for {count} chromosomes."] if unexplained else []
    return Seen(cell, COUNTED if complement is None else cell.level, count, complement, cell.created_by_id, faults)

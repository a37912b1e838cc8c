"""Changing many classes at once. In a cell this is an ordinary edit, with its history and undo."""

import secrets
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction

from annotation.cases.models import Cell
from annotation.datasets.models import Confirmation, Crop
from annotation.karyograms import edits, store
from annotation.karyograms.state import COUNTED
from annotation.labs import audit
from annotation.labs.access import visible
from annotation.labs.errors import ConflictError
from annotation.labs.models import Member
from inference.errors import InputError

CHANGED_SINCE = "Its classes have changed since you saw them."


@dataclass
class Outcome:
    changed: int = 0
    reopened: list[dict[str, Any]] = field(default_factory=list)
    refused: list[dict[str, Any]] = field(default_factory=list)


def relabel(*, seen: Mapping[str, str], label: str | None, by: Member) -> Outcome:
    """`seen` is each tile's id with the class that the person saw. With no `label`, each keeps and confirms its own."""
    owners: dict[str, dict[str, str]] = defaultdict(dict)
    for tile, shown in seen.items():
        owner, _, name = tile.partition(":")
        owners[owner][name] = shown
    outcome = Outcome()
    _relabel_crops(owners.pop("crop", {}), label, by, outcome)
    cells = visible(store.cells(), by).in_bulk([int(key) for key in owners])
    for key, names in owners.items():
        if (cell := cells.get(int(key))) is None:
            outcome.refused.append({"cell": None, "title": f"Cell {key}", "reason": "It no longer exists."})
            continue
        about = {"cell": cell.pk, "title": f"{cell.case.accession} · cell {cell.number}"}
        try:
            if _relabel_cell(cell, names, label, by):
                outcome.reopened.append(about | {"reason": "Its karyotype changed. Check it and accept it again."})
            outcome.changed += len(names)
        except (InputError, Cell.DoesNotExist) as error:
            outcome.refused.append(about | {"reason": str(error)})
    return outcome


@transaction.atomic
def _relabel_cell(cell: Cell, seen: Mapping[str, str], label: str | None, by: Member) -> bool:
    """Whether the cell lost its acceptance. An imported cell keeps it: no patient's result rests on that one."""
    stored = store.read(cell)
    shown = {name: item.label for name, item in stored.state.chromosomes.items()}
    if any(shown.get(name) != old for name, old in seen.items()):
        raise ConflictError(CHANGED_SINCE)
    wanted = {name: label or old for name, old in seen.items()}
    revision = stored.karyogram.revision

    def send(op: str, **arguments: Any) -> None:
        nonlocal revision
        key = f"gallery-{secrets.token_hex(8)}"
        request = edits.Request(key, revision, op, arguments, key)
        edit, _ = edits.apply(cell=store.cells().get(pk=cell.pk), request=request, by=by)
        revision = edit.revision

    for each in sorted(set(wanted.values())):
        targets = [name for name in wanted if wanted[name] == each != stored.state.chromosomes[name].chosen_label]
        if targets:
            send("classify", targets=targets, label=each)
    kept = [Confirmation(lab_id=cell.lab_id, cell=cell, name=name, label=new) for name, new in wanted.items()]
    Confirmation.objects.bulk_create(kept, ignore_conflicts=True)
    accepted = stored.state.accepted
    if accepted is None or wanted == seen:
        return False
    if accepted["level"] == COUNTED or not hasattr(cell, "imported"):
        return True
    send("accept", level=accepted["level"], labels=shown | wanted)
    return False


@transaction.atomic
def _relabel_crops(seen: Mapping[str, str], label: str | None, by: Member, outcome: Outcome) -> None:
    crops = visible(Crop.objects.select_for_update(), by).in_bulk([int(key) for key in seen])
    for key, old in seen.items():
        crop = crops.get(int(key))
        if crop is None or crop.label != old:
            outcome.refused.append({"cell": None, "title": f"Crop {key}", "reason": CHANGED_SINCE})
            continue
        crop.label, crop.checked, crop.confirmed = label or old, True, True
        crop.save(update_fields=["label", "checked", "confirmed"])
        audit.record(by, "crop.classify", crop, before=old, after=crop.label)
        outcome.changed += 1

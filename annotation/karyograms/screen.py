"""What the pages are told of a cell, as plain JSON values; `answers` describes them."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
from django.db.models import Q

from annotation.cases.files import display_url
from annotation.cases.models import Case, Cell, Stage
from annotation.jobs.models import Job, JobState
from annotation.karyograms import edits, pixels, store
from annotation.karyograms.drawing import outline, picture_url, pose, rounded
from annotation.karyograms.models import Chromosome, Edit, Standing
from annotation.karyograms.state import COUNTED, Item, Mark, State, standing_order
from annotation.karyograms.store import Stored
from annotation.labs.models import Member, Role
from inference import bands
from inference.corrections.shapes import fraction_at
from inference.geometry import length
from inference.karyogram import GROUPS, ROWS
from inference.karyotype import CLASSES

Json = dict[str, Any]

STACK_SHOWN = 20


def karyogram(stored: Stored, member: Member) -> Json:
    cell, row, state = stored.cell, stored.karyogram, stored.state
    in_turn = Cell.objects.imaged().filter(Q(rejection="") | Q(pk=cell.pk), case_id=cell.case_id)
    siblings = list(in_turn.order_by("number").values_list("pk", flat=True))
    position = siblings.index(cell.pk) if cell.pk in siblings else 0
    accepted, ordered, signed = state.accepted, state.in_order(), cell.case.stage == Stage.SIGNED
    numbers, recurring = _numbers(state), _recurring(cell, state)
    return {
        "cell": cell.pk,
        "case": cell.case_id,
        "case_name": cell.case.accession,
        "synthetic": cell.case.synthetic,
        "name": f"{cell.file_name}, page {cell.page + 1}" if cell.page else cell.file_name,
        "number": cell.number,
        "previous": siblings[position - 1] if position else None,
        "next": siblings[position + 1] if position + 1 < len(siblings) else None,
        "position": position + 1,
        "cells": len(siblings),
        "image": {
            "url": display_url(cell),
            "width": cell.width,
            "height": cell.height,
            "bright": row.bright,
            "chromosome_width": round(row.chromosome_width, 2),
        },
        "revision": row.revision,
        "stamp": row.stamp,
        "busy": _is_busy(stored),
        "editable": member.has_role(Role.TECHNOLOGIST) and not signed,
        "signed": signed,
        "rejection": cell.rejection,
        "accepted": accepted and {"level": accepted["level"], "by": accepted["name"], "at": accepted["at"]},
        "count": state.count,
        "sex": state.sex,
        "band_level": state.facts.band_level,
        "notices": _failures(stored) + model_notices(stored),
        "model": row.model.name if row.model else None,
        "chromosomes": [
            _chromosome(cell, name, item) | {"number": numbers[name], "also_in": recurring.get(name, 0)}
            for name, item in ordered
        ],
        "rows": _rows(ordered),
        "doubtful": sorted(state.doubtful, key=lambda name: -recurring.get(name, 0)),
        "leftovers": row.leftovers,
        "marks": [_mark(name, mark, state) for name, mark in sorted(state.marks.items(), key=lambda m: m[1].place)],
        "undo": list(edits.undo_stack(cell).values("key", "summary")[:STACK_SHOWN]),
        "redo": list(edits.redo_stack(cell).values("key", "summary")[:STACK_SHOWN]),
    }


def history_entry(edit: Edit) -> Json:
    return {
        "key": edit.key,
        "revision": edit.revision,
        "op": edit.op,
        "summary": edit.summary,
        "by": edit.by.name,
        "at": edit.at,
        "undone": edit.standing in (Standing.UNDONE, Standing.ABANDONED),
    }


def model_notices(stored: Stored) -> list[str]:
    """What the model said of the cell, until a person has checked every class."""
    accepted = stored.state.accepted
    return [] if accepted and accepted["level"] != COUNTED else list(stored.state.facts.notices or ())


def profiles(cell: Cell, label: str) -> list[Json]:
    found = _of_class(Q(cell=cell), label)[cell.pk]
    return [
        {
            "id": name,
            "length": round(length(item.stored_axis), 2),
            "centromere_fraction": round(item.centromere_from_p, 4),
            "values": rounded(pixels.stain_map(cell).profile(item.axis_from_p), 3),
        }
        for name, item in found
    ]


def comparison(case: Case, label: str) -> list[Json]:
    """One class in every cell of a case. A cell with no copy is listed too: that may be the finding."""
    found = _of_class(Q(cell__case=case), label)
    return [
        {
            "cell": cell.pk,
            "number": cell.number,
            "name": cell.file_name,
            "analysed": cell.count is not None,
            "accepted": cell.reviewed and all(item.chosen_label for _, item in found[cell.pk]),
            "chromosomes": [
                _in_karyogram(cell, name, item) | {"upright_url": picture_url(cell.pk, name, item, "upright")}
                for name, item in found[cell.pk]
            ],
        }
        for cell in case.cells.imaged().in_use().order_by("number")
    ]


def ideograms(level: int) -> list[Json]:
    return [
        {
            "label": label,
            "length": bands.LENGTHS[label],
            "centromere": bands.centromere(label, level),
            "bands": [
                {"name": band.name, "start": band.start, "end": band.end, "stain": band.stain}
                for band in bands.bands(label, level)
            ],
        }
        for label in CLASSES
    ]


def _of_class(where: Q, label: str) -> dict[int, list[tuple[str, Item]]]:
    rows = Chromosome.objects.filter(where, Q(chosen_label=label) | Q(chosen_label="", suggested_label=label))
    found = defaultdict(list)
    for cell_id, name, item in sorted(store.items(rows), key=lambda row: standing_order(*row[1:])):
        found[cell_id].append((name, item))
    return found


def _is_under_way(job: Job | None) -> bool:
    return job is not None and job.state in (JobState.QUEUED, JobState.RUNNING)


def _is_busy(stored: Stored) -> bool:
    analysing = stored.wants_analysis and _is_under_way(stored.cell.job)
    return analysing or (stored.state.pending and _is_under_way(stored.karyogram.suggestion_job))


def _failures(stored: Stored) -> list[str]:
    failures = []
    if stored.wants_analysis and stored.cell.error:
        failures.append(f"The analysis failed. {stored.cell.error}")
    job = stored.karyogram.suggestion_job
    if stored.state.pending and job and job.state == JobState.FAILED:
        failures.append(f"Your change is saved, but the model could not suggest a class for it. {job.error}")
    return failures


def _numbers(state: State) -> dict[str, int]:
    """From the top of the spread down, by the middle of each axis."""
    middles = {name: item.stored_axis.mean(axis=0)[::-1].tolist() for name, item in state.chromosomes.items()}
    return {name: number for number, name in enumerate(sorted(middles, key=middles.__getitem__), start=1)}


def _recurring(cell: Cell, state: State) -> dict[str, int]:
    """For each flagged chromosome, in how many other cells of the case its class was flagged or marked as abnormal.

    Flags that a person has passed count too: a change may be too slight to believe until it comes again.
    """
    flagged = {name: item.label for name, item in state.chromosomes.items() if item.flagged and item.label in CLASSES}
    if not flagged:
        return {}
    others = Cell.objects.in_use().filter(case_id=cell.case_id).exclude(pk=cell.pk)
    odd = Chromosome.objects.filter(Q(doubts__icontains="structure") | ~Q(abnormality=""), cell__in=others)
    places = {(key, chosen or said) for key, chosen, said in odd.values_list("cell", "chosen_label", "suggested_label")}
    cells = Counter(label for _, label in places)
    return {name: cells[label] for name, label in flagged.items()}


def _in_karyogram(cell: Cell, name: str, item: Item) -> Json:
    return pose(item) | {
        "id": name,
        "mirrored": item.mirrored,
        "straight_url": picture_url(cell.pk, name, item, "straight"),
        "decided_by": "person" if item.chosen_label else "model",
        "doubts": item.open_doubts,
        "flag": item.flagged,
        "oddity": item.oddity_from_p,
        "abnormality": item.abnormality,
    }


def _chromosome(cell: Cell, name: str, item: Item) -> Json:
    box, rings = outline(item.mask)
    alternatives = [{"label": label, "probability": probability} for label, probability in item.alternatives]
    suggestion = {"label": item.suggested_label, "score": item.score, "alternatives": alternatives}
    return _in_karyogram(cell, name, item) | {
        "outline": rings,
        "box": box,
        "straightened": item.straightened,
        "rotated": item.angle is not None,
        "label": item.label,
        "suggestion": suggestion if item.model_id else None,
        "pending": item.pending,
    }


def _rows(ordered: list[tuple[str, Item]]) -> list[list[Json]]:
    names = defaultdict(list)
    for name, item in ordered:
        names[item.label].append(name)
    return [[{"label": label, "group": GROUPS[label], "chromosomes": names[label]} for label in row] for row in ROWS]


def _mark(name: str, mark: Mark, state: State) -> Json:
    item = state.chromosomes.get(mark.chromosome or "")
    return {
        "id": name,
        "kind": mark.kind,
        "point": mark.point,
        "tail": mark.tail,
        "text": mark.text,
        "chromosome": mark.chromosome if item else None,
        "along": round(fraction_at(item.axis_from_p, np.array(mark.point, np.float32)), 4) if item else None,
    }

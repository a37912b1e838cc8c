"""The model's two jobs: analysing a whole cell, and suggesting classes for shapes that a person changed."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from annotation.cases.files import read_grey
from annotation.cases.models import Cell
from annotation.cases.services import ANALYSIS_JOB
from annotation.jobs.handlers import Attempt, handler
from annotation.karyograms import patches, pixels, store
from annotation.karyograms.models import Edit, Standing
from annotation.karyograms.state import COUNTED, State
from annotation.karyograms.store import Stored
from annotation.karyograms.suggestions import suggested, with_analysis
from inference.arrays import Floats
from inference.karyotype import Karyotype
from inference.masks import Mask

if TYPE_CHECKING:
    from annotation.registry.live import LiveModel


def model_for(lab_id: int) -> LiveModel:
    """Imports torch, which a worker that has no such job never needs."""
    from annotation.registry.live import live_model

    return live_model(lab_id)


@lru_cache(maxsize=1)
def _grey(cell: Cell, pixel_hash: str) -> Floats:
    """The cell that a person is editing is read once, not for every suggestion."""
    return read_grey(cell)


@handler(ANALYSIS_JOB)
def analyse(attempt: Attempt, *, cell: int) -> None:
    with suppress(Cell.DoesNotExist):
        stored = store.read(store.cells().get(pk=cell))
        if stored.wants_analysis:
            grey = _grey(stored.cell, stored.cell.pixel_hash)
            pixels.stain_map(stored.cell, grey)
            model = model_for(stored.cell.lab_id)
            karyotype = model.analyzer.analyze(grey)
            store.change(cell, partial(_store_analysis, attempt=attempt, karyotype=karyotype, model_id=model.record.pk))


@handler(store.SUGGESTION_JOB)
def suggest(attempt: Attempt, *, cell: int) -> None:
    with suppress(Cell.DoesNotExist):
        asked = store.read(store.cells().get(pk=cell))
        items = asked.state.chromosomes
        if not asked.state.pending:
            return
        model = model_for(asked.cell.lab_id)
        fixed = {index: item.chosen_label for index, item in enumerate(items.values()) if item.chosen_label}
        chromosomes = [item.as_chromosome() for item in items.values()]
        answer = model.analyzer.classify(_grey(asked.cell, asked.cell.pixel_hash), chromosomes, fixed)

        def write(stored: Stored) -> None:
            # An edit that changed the question has queued another job.
            if _question(stored.state) == _question(asked.state) and stored.state.pending:
                state = stored.state.copy()
                if state.facts.notices is not None:
                    state.facts = replace(state.facts, notices=answer.notices)
                for name, call in zip(items, answer.chromosomes, strict=True):
                    if (item := state.chromosomes[name]).pending:
                        state.chromosomes[name] = suggested(item, call, model.record.pk)
                with store.writing(stored, state, attempt.writing):
                    pass

        store.change(cell, write)


def _question(state: State) -> dict[str, tuple[bytes, bytes, str]]:
    return {name: (item.mask, item.axis, item.chosen_label) for name, item in state.chromosomes.items()}


def _store_analysis(stored: Stored, *, attempt: Attempt, karyotype: Karyotype, model_id: int) -> None:
    if not stored.wants_analysis:
        return
    state = stored.state.copy()
    edits = Edit.objects.filter(cell=stored.cell)
    accepted = state.accepted
    if accepted is None or (accepted["level"] == COUNTED and state.dots):
        removals = edits.filter(standing=Standing.DONE, op__in=("delete", "erase")).values_list("patch", flat=True)
        deleted = [Mask.from_bytes(mask) for patch in removals for mask in patches.removed_masks(patch)]
        undone = edits.filter(standing=Standing.UNDONE).values_list("patch", flat=True)
        redoable = {name for patch in undone for name in patch["chromosomes"]}
        state = with_analysis(state, karyotype.chromosomes, model_id, spared=redoable, deleted=deleted)
    state.facts = replace(state.facts, analysis_for="", notices=karyotype.notices)

    with store.writing(stored, state, attempt.writing, model_id=model_id):
        if request := edits.filter(key=stored.state.facts.analysis_for).first():
            # The result becomes part of the edit that asked for it, so that undoing that edit takes it back.
            request.patch = patches.extended(request.patch, patches.between(stored.state, state))
            request.save(update_fields=["patch"])

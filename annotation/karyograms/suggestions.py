"""Bringing the model's results into a cell's state without touching a person's work."""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from annotation.karyograms.state import Item, State, mirrored_if
from inference.corrections.shapes import Shape, span_on, stretch_of
from inference.karyotype import Chromosome
from inference.masks import Mask

ALTERNATIVES = 4
SAME_IOU = 0.8
CLAIMED_SHARE = 0.6
"""A finding repeats an object if they share this much of the larger of the two."""
COVERED_SHARE = 0.85


def suggested(item: Item, call: Chromosome, model_id: int) -> Item:
    """The item with the model's call on its shape."""
    start = item.stored_axis[0]
    flipped = bool(np.hypot(*(call.axis[-1] - start)) < np.hypot(*(call.axis[0] - start)))
    return replace(
        item,
        # The model was told a person's class and repeats it; its own view is in the probabilities.
        suggested_label=next(iter(call.probabilities), call.label) if item.chosen_label else call.label,
        suggested_reversed=flipped,
        suggested_centromere=mirrored_if(flipped, float(call.centromere)),
        score=round(float(call.score), 4),
        alternatives=[[label, round(float(p), 4)] for label, p in call.probabilities.items()][:ALTERNATIVES],
        doubts=list(call.doubts),
        oddity=list(span_on(item.stored_axis, stretch_of(call.axis, call.oddity))) if call.oddity else None,
        model_id=model_id,
        pending=False,
    )


def with_analysis(
    state: State, found: Sequence[Chromosome], model_id: int, *, spared: Collection[str], deleted: Sequence[Mask]
) -> State:
    """Replace the chromosomes that no person has worked on, apart from those `spared`, by new findings.

    A finding that repeats a person's chromosome or one of the `deleted` masks is left out. One that repeats an
    object it replaces keeps that id, so that edits still on their way find it.
    """
    marked = {mark.chromosome for mark in state.marks.values()}
    result = state.copy()
    result.chromosomes = {
        name: item for name, item in state.chromosomes.items() if item.touched or name in marked or name in spared
    }
    kept = [Mask.from_bytes(item.mask) for item in result.chromosomes.values()]
    taken = Mask.union(kept)
    replaced = {name: item.shape for name, item in state.chromosomes.items() if name not in result.chromosomes}
    for place, call in enumerate(found, start=state.next_place):
        if _is_settled(call.mask, kept, taken, deleted):
            continue
        shape = Shape(call.mask, call.axis)
        name = next((name for name, old in replaced.items() if old.mask.iou(call.mask) > SAME_IOU), None)
        if name is None:
            name, item = f"m{secrets.token_hex(4)}", Item.of(shape, "model", place)
        else:
            item = Item.of(shape.directed_like(replaced.pop(name).axis), "model", state.chromosomes[name].place)
        result.chromosomes[name] = suggested(item, call, model_id)
    return result


def _is_settled(mask: Mask, kept: Sequence[Mask], taken: Mask, deleted: Sequence[Mask]) -> bool:
    """Whether a finding repeats, swallows or lies within what a person has already decided on."""
    area = mask.area
    return (
        any(mask.overlap(other) > CLAIMED_SHARE * max(area, other.area) for other in (*kept, *deleted))
        or any(mask.overlap(other) > COVERED_SHARE * other.area for other in kept)
        or mask.overlap(taken) > COVERED_SHARE * area
    )

"""Operations in the spread, which change what pixels belong to which chromosome."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from annotation.karyograms.fields import (
    MAX_CHROMOSOMES,
    NamesField,
    NumberField,
    PointField,
    PointsField,
    name_field,
    new_name_field,
)
from annotation.karyograms.operations.draft import Draft, operation
from annotation.karyograms.state import Item, Origin
from inference.arrays import Floats
from inference.corrections import cutting, joining, picking, tracing
from inference.corrections.shapes import Shape, enclosed, fraction_at, painted, span_on, stretch_of
from inference.errors import InputError
from inference.geometry import point_at
from inference.masks import Mask, enclosing

LARGEST_WIDTHS, LARGEST_PIXELS = 100, 2500
"""No gesture or shape spans more than the larger of these."""
SMALLEST_AREA = 4
ALIKE_IOU = 0.7
OUTSIDE = "That lies outside the image, so nothing was changed."


def radius_field() -> NumberField:
    return NumberField(min_value=0.5, max_value=500, help_text="In pixels of the image.")


@operation(id=new_name_field(), stroke=PointsField(), targets=NamesField(required=False))
def cut(draft: Draft, *, id: str, stroke: Floats, targets: Sequence[str] = ()) -> str:
    """Divide what the stroke passes through. The largest piece keeps its id; others are `id`, `id-2` and so on."""
    _check_gesture(draft, stroke)
    names = list(targets or draft.state.chromosomes)
    divided = cutting.cut([draft[name].shape for name in names], stroke, draft.stain.width_in_image)
    if not divided:
        raise InputError("That stroke cuts nothing. Draw it right across the place where the chromosomes touch.")
    what = draft.describe(*(names[index] for index in divided))
    for index, pieces in divided.items():
        _become(draft, names[index], [Shape.of(piece) for piece in pieces], id)
    return f"Cut {what} into {sum(map(len, divided.values()))}"


@operation(targets=NamesField(min_length=2))
def join(draft: Draft, *, targets: Sequence[str]) -> str:
    """Make one chromosome of several, under the first id."""
    items = [draft[name] for name in targets]
    masks = [item.shape.mask for item in items]
    _check_size(draft, enclosing(mask.box for mask in masks)[2:])
    draft.update(
        targets[0],
        chosen_label=next((item.chosen_label for item in items if item.chosen_label), ""),
        abnormality=" ".join(dict.fromkeys(item.abnormality for item in items if item.abnormality))[:200],
    )
    _reshape(draft, targets[0], joining.join(draft.stain, masks), "corrected")
    for name in targets[1:]:
        _remove(draft, name, heirs=targets[:1])
    return f"Joined {len(targets)} pieces"


@operation(id=new_name_field(), point=PointField())
def add(draft: Draft, *, id: str, point: Floats) -> str:
    """Make a chromosome of the unclaimed stain at a point."""
    _check_gesture(draft, point[None])
    masks = [Mask.from_bytes(item.mask) for item in draft.state.chromosomes.values()]
    _create(draft, id, picking.pick(draft.stain, masks, point), "corrected")
    return "Added a chromosome"


@operation(id=new_name_field(), stroke=PointsField())
def trace(draft: Draft, *, id: str, stroke: Floats) -> str:
    """Lift out the chromosome under a rough axis. Objects that wrongly held its pixels give them up."""
    _check_gesture(draft, stroke)
    names = list(draft.state.chromosomes)
    shapes = [draft[name].shape for name in names]
    firm = [index for index, name in enumerate(names) if draft[name].origin == "drawn"]
    lifted = tracing.trace(draft.stain, shapes, stroke, firm)

    source = f" out of {draft.describe(*(names[index] for index in lifted.others))}" if lifted.others else ""
    summary = f"Traced a chromosome{source}"
    _create(draft, id, lifted.shape, "drawn")
    likeness = {index: shapes[index].mask.iou(lifted.shape.mask) for index in lifted.others}
    same = max(likeness, key=likeness.__getitem__, default=None)
    if same is not None and likeness[same] > tracing.RETRACED_IOU:
        # The traced chromosome takes over what was decided for the object that it mostly was.
        draft[id] = draft[names[same]]
        _reshape(draft, id, lifted.shape, "drawn")
        if lifted.others[same]:
            draft[names[same]] = Item.of(shapes[same], "corrected", draft.state.next_place)
        elif len(lifted.others) == 1 and likeness[same] > ALIKE_IOU:
            summary = f"Traced {draft.describe(id)} again"
    for index, remains in lifted.others.items():
        _become(draft, names[index], remains, id, heirs=[id])
    return summary


@operation(
    stroke=PointsField(), radius=radius_field(), target=name_field(required=False), id=new_name_field(required=False)
)
def brush(draft: Draft, *, stroke: Floats, radius: float, target: str = "", id: str = "") -> str:
    """Paint onto the chromosome `target`, or start a new one, `id`."""
    _check_gesture(draft, stroke, radius)
    return _paint(draft, painted(stroke, radius), target, id, "the brush")


@operation(points=PointsField(), target=name_field(required=False), id=new_name_field(required=False))
def polygon(draft: Draft, *, points: Floats, target: str = "", id: str = "") -> str:
    """Add the pixels of a polygon to the chromosome `target`, or make a new one of them, `id`."""
    if np.linalg.matrix_rank(points - points[0], tol=0.5) < 2:
        raise InputError("A polygon needs at least three corners that are not in a line.")
    _check_size(draft, np.ptp(points, axis=0))
    return _paint(draft, enclosed(points), target, id, "a polygon")


@operation(stroke=PointsField(), radius=radius_field(), targets=NamesField(required=False))
def erase(draft: Draft, *, stroke: Floats, radius: float, targets: Sequence[str] = ()) -> str:
    """Take pixels from the targets, or from all chromosomes under the stroke. One with none left is removed."""
    _check_gesture(draft, stroke, radius)
    rubbed = painted(stroke, radius)
    masks = {name: Mask.from_bytes(draft[name].mask) for name in targets or draft.state.chromosomes}
    hit = [name for name, mask in masks.items() if mask.overlap(rubbed)]
    if not hit:
        raise InputError(f"That stroke touches {'none of the selected chromosomes' if targets else 'no chromosome'}.")
    what = draft.describe(*hit)
    for name in hit:
        if (left := masks[name] - rubbed).area < SMALLEST_AREA:
            _remove(draft, name)
        else:
            _reshape(draft, name, Shape.of(left))
    return f"Erased from {what}"


@operation(targets=NamesField())
def delete(draft: Draft, *, targets: Sequence[str]) -> str:
    """Remove objects. A new analysis does not bring them back."""
    what = draft.describe(*targets)
    for name in targets:
        _remove(draft, name)
    return f"Deleted {what}"


def _check_gesture(draft: Draft, points: Floats, radius: float = 0) -> None:
    low, high = points.min(axis=0) - radius, points.max(axis=0) + radius
    if (high < -0.5).any() or (low > (draft.cell.width - 0.5, draft.cell.height - 0.5)).any():
        raise InputError(OUTSIDE)
    _check_size(draft, high - low)


def _check_size(draft: Draft, size: Iterable[float]) -> None:
    limit = max(LARGEST_WIDTHS * draft.stain.width_in_image, LARGEST_PIXELS)
    if max(size) > limit:
        raise InputError(f"That spans more than {limit:,.0f} pixels, which is far more than any chromosome.")


def _paint(draft: Draft, paint: Mask, target: str, name: str, tool: str) -> str:
    if bool(target) == bool(name):
        raise InputError("Give either `target`, to add to a chromosome, or `id`, to start a new one.")
    paint = paint.within(draft.cell.width, draft.cell.height)
    if not paint.area:
        raise InputError(OUTSIDE)
    if name:
        if paint.area < SMALLEST_AREA:
            raise InputError("That is too small to be a chromosome.")
        _create(draft, name, Shape.of(paint), "drawn")
        return f"Drew a chromosome with {tool}"
    mask = Mask.from_bytes(draft[target].mask)
    _check_size(draft, enclosing([mask.box, paint.box])[2:])
    if (paint - mask).area:
        _reshape(draft, target, Shape.of(mask | paint))
    return f"Added to {draft.describe(target)} with {tool}"


def _create(draft: Draft, name: str, shape: Shape, origin: Origin) -> None:
    if name in draft.state.chromosomes:
        raise InputError(f"The cell already has a chromosome with the id {name}.")
    if len(draft.state.chromosomes) >= MAX_CHROMOSOMES:
        raise InputError(f"A cell holds at most {MAX_CHROMOSOMES} chromosomes.")
    draft[name] = draft.with_centromere(replace(Item.of(shape, origin, draft.state.next_place), pending=True))
    _unsettle(draft)


def _reshape(draft: Draft, name: str, shape: Shape, origin: Origin | None = None) -> None:
    """Give a chromosome another shape. A person's choices stay, apart from those that no longer fit it."""
    old = draft[name]
    before = old.shape
    shape = shape.directed_like(before.axis)
    fresh = Item.of(shape, origin or ("drawn" if old.origin == "drawn" else "corrected"), old.place)
    centromere = None
    if (
        old.chosen_centromere is not None
        and shape.mask.holds(point := point_at(before.axis, old.chosen_centromere)[None])[0]
    ):
        centromere = fraction_at(shape.axis, point)
    alike = shape.mask.iou(before.mask) > ALIKE_IOU
    item = replace(
        old,
        mask=fresh.mask,
        axis=fresh.axis,
        origin=fresh.origin,
        pending=True,
        oddity=_oddity_on(shape, old),
        chosen_centromere=centromere,
        angle=old.angle if alike else None,
    )
    draft[name] = draft.with_centromere(item)
    _unsettle(draft)


def _oddity_on(shape: Shape, old: Item) -> list[float] | None:
    """Until the model has looked again, the mark stays on those of the odd bands that the new shape holds."""
    if old.oddity is None:
        return None
    points = stretch_of(old.stored_axis, old.oddity)
    held = points[shape.mask.holds(points)]
    return list(span_on(shape.axis, held)) if len(held) > 1 else None


def _become(draft: Draft, name: str, shapes: Sequence[Shape], stem: str, heirs: Sequence[str] = ()) -> None:
    """Replace a chromosome by some shapes: the first takes its id, and the others get ids that start with `stem`."""
    heirs = list(heirs)
    for shape in shapes[1:]:
        candidates = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        heirs.append(next(candidate for candidate in candidates if candidate not in draft.state.chromosomes))
        _create(draft, heirs[-1], shape, "corrected")
    if shapes:
        _reshape(draft, name, shapes[0], "corrected")
        _move_marks(draft, name, [name, *heirs])
    else:
        _remove(draft, name, heirs)


def _remove(draft: Draft, name: str, heirs: Sequence[str] = ()) -> None:
    draft.require(name)
    del draft.state.chromosomes[name]
    _move_marks(draft, name, heirs)
    _unsettle(draft)


def _move_marks(draft: Draft, name: str, heirs: Sequence[str]) -> None:
    """Hand a chromosome's arrows and notes to the nearest heir. With none, they stay in the spread."""
    for key, mark in draft.state.marks.items():
        if mark.chromosome == name:
            away = {heir: np.hypot(*(draft[heir].stored_axis - mark.point).T).min() for heir in heirs}
            draft.state.marks[key] = replace(mark, chromosome=min(away, key=away.__getitem__, default=None))


def _unsettle(draft: Draft) -> None:
    """The set of chromosomes has changed: it needs a new review, and doubtful classes a new look.

    One spurious copy puts its whole class in doubt, so removing it should settle the others without a gesture.
    """
    draft.state.withdraw_acceptance()
    for name, item in draft.state.chromosomes.items():
        if item.open_doubts and set(item.open_doubts) <= {"class", "prior"}:
            draft.state.chromosomes[name] = replace(item, pending=True)

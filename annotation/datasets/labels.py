"""One labelled chromosome as JSON: the form in which imports and versions store it."""

from base64 import b64decode, b64encode
from math import isfinite
from typing import Literal, NotRequired, TypedDict

import numpy as np

from annotation.karyograms.state import Item
from inference.arrays import Floats
from inference.formats.records import Record, Shape, plain
from inference.formats.rle import Rle
from inference.geometry import point_at
from inference.masks import Mask


class Label(TypedDict):
    label: str
    box: list[float]
    """x, y, width and height, tight."""
    mask: NotRequired[str]
    mask_by: NotRequired[Literal["person", "model"]]
    points: NotRequired[list[list[float]]]
    """The p end and the q end, then the centromere if it is known."""
    rearranged: NotRequired[bool]


def mask_of(label: Label) -> Mask | None:
    return Mask.from_bytes(b64decode(label["mask"])) if "mask" in label else None


def ends_of(label: Label) -> Floats | None:
    return np.array(label["points"][:2], np.float32) if "points" in label else None


def from_record(record: Record, margin: float, checked: bool) -> list[Label]:
    """`margin` is how far outside its chromosome the source draws a box."""
    shapes = zip(record.shapes, record.masks(), strict=True)
    return [_from_shape(shape, mask, record, margin, checked) for shape, mask in shapes]


def _from_shape(shape: Shape, mask: Mask | None, record: Record, margin: float, checked: bool) -> Label:
    if mask is not None and mask.area:
        by_person = checked and shape.extras.get("mask_by") != "model"
        label = Label(label=shape.label, box=list(mask.box), mask=b64encode(mask.to_bytes()).decode())
        label["mask_by"] = "person" if by_person else "model"
    else:
        left, across = _span(shape.box[0], shape.box[2], margin, record.width)
        top, down = _span(shape.box[1], shape.box[3], margin, record.height)
        label = Label(label=shape.label, box=[left, top, across, down])
    points = np.array(shape.extras.get("keypoints") or (), float).reshape(-1, 3).tolist()
    # Other sets mean other things by their keypoints.
    if len(points) in (2, 3) and all(seen > 0 and isfinite(x + y) for x, y, seen in points):
        label["points"] = [point[:2] for point in points]
    if shape.extras.get("rearranged"):
        label["rearranged"] = True
    return label


def _span(start: float, extent: float, margin: float, limit: int) -> tuple[float, float]:
    inset = min(margin, extent / 4)
    low = min(max(start + inset, 0), limit - 1)
    return plain(low), plain(max(min(start + extent - inset, limit) - low, 1))


def from_item(item: Item, imported: Label | None) -> Label:
    """A box that a person drew stays the box as long as the mask in it is the model's."""
    axis = item.axis_from_p
    points = np.array([axis[0], axis[-1], point_at(axis, item.centromere_from_p)], float).round(1).tolist()
    box: list[float] = imported["box"] if imported and item.origin == "model" else list(Mask.box_of(item.mask))
    label = Label(label=item.label, box=box)
    label["mask"] = b64encode(item.mask).decode()
    label["mask_by"] = "model" if item.origin == "model" else "person"
    label["points"] = points
    if item.abnormality or (imported and imported.get("rearranged")):
        label["rearranged"] = True
    return label


def to_shape(label: Label, width: int, height: int) -> Shape:
    shape = Shape(label["label"], label["box"])
    if mask := mask_of(label):
        shape.outline = Rle.of(mask, width, height)
        shape.extras |= {"area": mask.area, "mask_by": label["mask_by"]}
    if points := label.get("points"):
        shape.extras |= {"keypoints": [value for x, y in points for value in (x, y, 2)], "num_keypoints": len(points)}
    if label.get("rearranged"):
        shape.extras["rearranged"] = True
    return shape


def imported_name(index: int) -> str:
    """The id, in its karyogram, of the chromosome made from an imported label."""
    return f"imported-{index}"

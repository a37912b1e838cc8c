"""Single chromosomes of a version: as they were labelled, and as the first paper's transforms make them."""

import io
from base64 import b64encode

import numpy as np
from PIL import Image

from annotation.datasets import versions
from annotation.datasets.gallery import crop_grey, crop_picture
from annotation.datasets.labels import Label, mask_of
from annotation.datasets.models import Crop, Snapshot, Version
from annotation.karyograms import pixels
from inference import cutouts
from inference.arrays import Bytes
from inference.corrections.shapes import reduced
from inference.ensemble.previews import previews
from inference.errors import InputError
from inference.masks import Mask, padded
from inference.outlines import stain_in_box
from inference.stain import Stain

MARGIN = 6
FADED = 0.35
"""The contrast that is left to a chromosome's neighbours."""
TRIES = 40


def labelled(snapshot: Snapshot, position: int) -> bytes:
    """A PNG of the chromosome as it lies in its spread."""
    if snapshot.crop:
        return crop_picture(snapshot.crop)
    assert snapshot.cell
    label, image = snapshot.labels[position], pixels.display_image(snapshot.cell)
    inside = _region(label)
    x, y, width, height = padded(inside.box, MARGIN)
    frame = Mask(x, y, np.ones((height, width), bool)).within(*image.shape[::-1])
    window, background = image[frame.window], np.median(image[::8, ::8])
    faded = background + (window - background) * FADED
    return _png(np.where(inside.crop(frame.box), window, faded).astype(np.uint8))


def transforms(version: Version, label: str, seed: int) -> list[dict[str, str]]:
    """The seed picks the chromosome, and makes the transforms' own draws."""
    rng = np.random.default_rng(seed)
    other_crops = Snapshot.objects.filter(crop__in=Crop.objects.filter(lab_id=version.lab_id).exclude(label=label))
    keys = versions.available(version).exclude(snapshot__in=other_crops).order_by("pk").values_list("pk", flat=True)
    for place in rng.permutation(keys.count())[:TRIES].tolist():
        entry = version.entries.select_related("snapshot__cell", "snapshot__crop").get(pk=keys[place])
        snapshot = entry.snapshot
        assert snapshot
        if not (found := [each for each in snapshot.labels if each["label"] == label]):
            continue
        cutout = _cutout(snapshot, found[rng.integers(len(found))])
        return [
            {"title": title, "picture": f"data:image/png;base64,{b64encode(_png(picture)).decode()}"}
            for title, picture in previews(cutout, seed)
        ]
    raise InputError(f"No chromosome {label} was found in this version. Choose another class.")


def _region(label: Label) -> Mask:
    x, y, width, height = (round(value) for value in label["box"])
    return mask_of(label) or Mask(x, y, np.ones((max(height, 1), max(width, 1)), bool))


def _cutout(snapshot: Snapshot, label: Label) -> Bytes:
    """From the stored stain map, since measuring a whole image takes many times its size in memory."""
    if snapshot.crop:
        return cutouts.of_crop(crop_grey(snapshot.crop))
    assert snapshot.cell
    stored = pixels.stain_map(snapshot.cell)
    region = reduced(_region(label), stored.step)
    stain, mask = Stain(stored.window(region.box), stored.width, stored.bright), Mask(0, 0, region.pixels)
    if "mask" not in label:
        mask = stain_in_box(stain, np.array(mask.box, np.float32)).parts(1)[0]
    return cutouts.of_cell(stain, [mask])[0]


def _png(picture: Bytes) -> bytes:
    file = io.BytesIO()
    Image.fromarray(picture).save(file, "PNG")
    return file.getvalue()

"""A version's images as training takes them, and which of them a model cannot have seen."""

from base64 import b64decode
from collections.abc import Hashable, Set

from django.db.models import F
from django.db.models.functions import Coalesce

from annotation.cases.models import Cell
from annotation.datasets import versions
from annotation.datasets.labels import Label, ends_of
from annotation.datasets.models import Crop, Entry, Version
from inference.training.examples import Example, Labelled


def example_of(frozen: versions.Frozen) -> Example:
    """It is named by keys, so that nothing made from it holds an identifier."""
    entry, places = frozen.entry, frozen.places
    entry.snapshot = None  # Frees the stored labels.
    return Example(
        name=entry.key,
        digest=entry.file_hash,
        grey=versions.Frozen(entry, frozen.image, frozen.checked, []).grey,
        chromosomes=[_labelled(label) for label in frozen.labels],
        places=places,
        case="" if entry.patient_key is None else f"patient:{entry.patient_key}",
        cell=entry.karyotype_key,
        loose=isinstance(frozen.image, Crop),
        abnormal=entry.abnormal,
    )


def _labelled(label: Label) -> Labelled:
    mask = b64decode(label["mask"]) if "mask" in label else None
    return Labelled(label["label"], label["box"], mask, ends_of(label), label.get("rearranged", False))


def seen(version: Version, learnt: Set[str]) -> set[str]:
    """The keys of the version's entries whose patient, or whose very pixels, are in one of the `learnt` files.

    Any image of the lab can show that, also one that has been erased or has moved to another patient since.
    """
    lab = version.lab_id
    images = [
        *Cell.objects.filter(lab_id=lab).values_list("file_hash", "pixel_hash", "case__patient"),
        *Crop.objects.filter(lab_id=lab).values_list("file_hash", "pixel_hash", "group__case__patient"),
        *Entry.objects.filter(lab_id=lab).values_list("file_hash", "pixel_hash", "patient_key").distinct(),
    ]
    pixels = {pixel_hash for file_hash, pixel_hash, _ in images if file_hash in learnt}
    known: set[Hashable] = {patient for _, pixel_hash, patient in images if pixel_hash in pixels} - {None} | pixels
    now = Coalesce(F("snapshot__cell__case__patient"), F("snapshot__crop__group__case__patient"))
    entries = version.entries.annotate(patient=now).values_list("key", "pixel_hash", "patient_key", "patient")
    return {key for key, *marks in entries if not known.isdisjoint(marks)}

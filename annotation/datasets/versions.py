"""Reading a frozen version, for exports and training, and comparing two."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.core.files.storage import default_storage
from django.db.models import Q, QuerySet

from annotation.cases import files, pictures
from annotation.cases.models import Cell
from annotation.datasets.gallery import crop_grey, crop_picture, crop_title
from annotation.datasets.labels import Label
from annotation.datasets.models import Crop, Entry, Version
from annotation.datasets.progress import batches
from inference.arrays import Floats
from inference.splits import Place

CHANGES_SHOWN = 200


@dataclass(frozen=True)
class Frozen:
    """One image of a version, with its labels as they were."""

    entry: Entry
    image: Cell | Crop
    checked: bool
    labels: list[Label]

    @property
    def places(self) -> list[Place]:
        """The side and fold of each label."""
        given = self.entry.places or [(self.entry.side, self.entry.fold)] * len(self.labels)
        return [Place(side, fold) for side, fold in given]

    def grey(self) -> Floats:
        """At the original's full depth."""
        return files.read_grey(self.image) if isinstance(self.image, Cell) else crop_grey(self.image)

    def png(self) -> bytes:
        """In 8 bits, with no metadata."""
        if isinstance(self.image, Crop):
            return crop_picture(self.image)
        with default_storage.open(pictures.path(self.image, files.DISPLAY)) as file:
            return bytes(file.read())


def available(version: Version) -> QuerySet[Entry]:
    """The entries whose image has been neither erased nor barred since."""
    barred = Q(snapshot__cell__case__terms__barred=True) | Q(snapshot__crop__group__case__terms__barred=True)
    return version.entries.filter(snapshot__isnull=False).exclude(pk__in=version.entries.filter(barred))


def missing(version: Version) -> int:
    return version.entries.count() - available(version).count()


def fingerprint(version: Version) -> str:
    """Changes when an image of the version is erased, barred or allowed again."""
    return hashlib.sha256(str(list(available(version).order_by("pk").values_list("pk"))).encode()).hexdigest()


def read(version: Version) -> Iterator[Frozen]:
    """The available images, in an order that says nothing of when or for whom they were taken."""
    entries = available(version).order_by("digest", "pk")
    for keys in batches(list(entries.values_list("pk", flat=True)), 200):
        for entry in entries.filter(pk__in=keys).select_related("snapshot__cell", "snapshot__crop"):
            if (snapshot := entry.snapshot) and (image := snapshot.cell or snapshot.crop):
                yield Frozen(entry, image, snapshot.checked, snapshot.labels)


def compare(old: Version, new: Version) -> dict[str, Any]:
    before, after = (
        {key: rest for key, *rest in each.entries.values_list("key", "digest", "side", "places")} for each in (old, new)
    )
    both = before.keys() & after.keys()
    kinds = {
        "added": after.keys() - both,
        "removed": before.keys() - both,
        "changed": {key for key in both if before[key][0] != after[key][0]},
        "moved": {key for key in both if before[key][1:] != after[key][1:]},
    }
    shown = [(kind, *image) for kind, keys in kinds.items() for image in sorted(map(_image_of, keys))[:CHANGES_SHOWN]]
    numbers = [number for _, _, number in shown]
    cells = Cell.objects.select_related("case").in_bulk(numbers)
    crops = Crop.objects.select_related("group__case").in_bulk(numbers)

    def described(kind: str, sort: str, number: int) -> dict[str, Any]:
        if sort == "cell" and (cell := cells.get(number)):
            return {"cell": number, "title": f"{cell.case.accession} · cell {cell.number}", "reason": kind}
        title = crop_title(crops[number]) if sort == "crop" and number in crops else f"{sort.capitalize()} {number}"
        return {"cell": None, "title": title, "reason": kind}

    return {
        **{kind: len(keys) for kind, keys in kinds.items()},
        "same": len(both - kinds["changed"] - kinds["moved"]),
        "images": [described(*each) for each in shown],
    }


def _image_of(key: str) -> tuple[str, int]:
    sort, _, number = key.partition(":")
    return sort, int(number)

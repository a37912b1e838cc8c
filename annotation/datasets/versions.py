"""Reading a frozen version, for exports and training, and comparing two."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from django.core.files.storage import default_storage
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.cases import files, pictures
from annotation.cases.models import Case, Cell
from annotation.datasets.gallery import crop_grey, crop_picture, crop_title
from annotation.datasets.labels import Label
from annotation.datasets.models import Crop, Entry, Snapshot, Version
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


def png(image: Cell | Crop) -> bytes:
    """In 8 bits, with no metadata."""
    if isinstance(image, Crop):
        return crop_picture(image)
    with default_storage.open(pictures.path(image, files.DISPLAY)) as file:
        return bytes(file.read())


def of_cases(cases: Iterable[Case]) -> Q:
    """Picks their entries. It starts from the cases, since joining each of 100,000 entries to its own is slow."""
    cells = Snapshot.objects.filter(cell__in=Cell.objects.filter(case__in=cases))
    crops = Snapshot.objects.filter(crop__in=Crop.objects.filter(group__case__in=cases))
    return Q(snapshot__in=cells) | Q(snapshot__in=crops)


def _gone(version: Version) -> Q:
    return Q(snapshot=None) | of_cases(Case.objects.filter(lab_id=version.lab_id, terms__barred=True))


def available(version: Version) -> QuerySet[Entry]:
    """The entries whose image has been neither erased nor barred since."""
    return version.entries.exclude(_gone(version))


def missing(version: Version) -> int:
    return version.entries.filter(_gone(version)).count()


def fingerprint(version: Version) -> str:
    """Changes when an image of the version is erased, barred or allowed again."""
    keys = version.entries.filter(_gone(version)).values_list("pk", flat=True)
    return hashlib.sha256(str(sorted(keys)).encode()).hexdigest()


def read(entries: QuerySet[Entry]) -> Iterator[Frozen]:
    """In an order that says nothing of when or for whom they were taken."""
    entries = entries.order_by("digest", "pk")
    for keys in batches(list(entries.values_list("pk", flat=True)), 200):
        for entry in entries.filter(pk__in=keys).select_related("snapshot__cell", "snapshot__crop"):
            if (snapshot := entry.snapshot) and (image := snapshot.cell or snapshot.crop):
                yield Frozen(entry, image, snapshot.checked, snapshot.labels)


def compare(old: Version, new: Version) -> dict[str, Any]:
    def held(by: Version, *alike: str) -> Exists:
        return Exists(by.entries.filter(**{column: OuterRef(column) for column in ("key", *alike)}))

    kinds: dict[str, list[str]] = {"added": [], "removed": [], "changed": [], "moved": []}
    differing = new.entries.exclude(held(old, "digest", "side", "places"))
    same = size = new.entries.count()
    for key, known, unchanged, unmoved in differing.values_list(
        "key", held(old), held(old, "digest"), held(old, "side", "places")
    ).iterator():
        same -= 1
        for kind, holds in (("added", not known), ("changed", known > unchanged), ("moved", known > unmoved)):
            if holds:
                kinds[kind].append(key)
    if old.entries.count() > size - len(kinds["added"]):
        kinds["removed"] += old.entries.exclude(held(new)).values_list("key", flat=True)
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
        "same": same,
        "images": [described(*each) for each in shown],
    }


def _image_of(key: str) -> tuple[str, int]:
    sort, _, number = key.partition(":")
    return sort, int(number)

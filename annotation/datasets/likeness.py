"""The duplicates among cells and loose crops."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import scipy

from annotation.datasets.labels import Label
from inference import duplicates


@dataclass(frozen=True, slots=True)
class Likeness:
    """What a cell or a crop is known again by."""

    is_crop: bool
    pk: int
    case: int | None
    pixel_hash: str
    kind: str
    """A crop's class. Only those of a kind are compared, which keeps 100,000 crops quick."""
    signature: duplicates.Signature

    @property
    def key(self) -> str:
        return f"{'crop' if self.is_crop else 'cell'}:{self.pk}"


def layout_of(labels: Sequence[Label]) -> duplicates.Signature:
    return duplicates.layout([label["label"] for label in labels], [label["box"] for label in labels])


def duplicate_sets(found: Sequence[Likeness]) -> list[list[int]]:
    """The indexes of those that show the same thing: with the same pixels, or nearly."""
    linked = scipy.cluster.hierarchy.DisjointSet()
    for pair in chain(_exact_pairs(found), _near_pairs(found)):
        for index in pair:
            linked.add(index)
        linked.merge(*pair)
    return sorted(sorted(members) for members in linked.subsets())


def _exact_pairs(found: Sequence[Likeness]) -> Iterator[tuple[int, int]]:
    first: dict[str, int] = {}
    for index, each in enumerate(found):
        if first.setdefault(each.pixel_hash, index) != index:
            yield first[each.pixel_hash], index


def _near_pairs(found: Sequence[Likeness]) -> Iterator[tuple[int, int]]:
    kinds = defaultdict(list)
    for index, each in enumerate(found):
        kinds[each.kind].append(index)
    for kind, indexes in kinds.items():
        least = duplicates.SAME_TEXTURE if kind else duplicates.SAME_LAYOUT
        for first, second in duplicates.alike([found[index].signature for index in indexes], least):
            yield indexes[first], indexes[second]

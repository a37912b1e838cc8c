"""The duplicates among cells and loose crops."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from annotation.datasets.labels import Label
from inference import duplicates, splits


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
    keys: list[list[object]] = [[each.pixel_hash] for each in found]
    for pair in _near_pairs(found):
        for index in pair:
            keys[index].append(pair)
    return [members for members in splits.groups([splits.Unit("", each) for each in keys]) if len(members) > 1]


def _near_pairs(found: Sequence[Likeness]) -> Iterator[tuple[int, int]]:
    kinds = defaultdict(list)
    for index, each in enumerate(found):
        kinds[each.kind].append(index)
    for kind, indexes in kinds.items():
        least = duplicates.SAME_TEXTURE if kind else duplicates.SAME_LAYOUT
        for first, second in duplicates.alike([found[index].signature for index in indexes], least):
            yield indexes[first], indexes[second]

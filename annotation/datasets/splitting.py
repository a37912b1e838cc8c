"""From a version's samples to the units of a split, and back."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from annotation.datasets.likeness import duplicate_sets
from annotation.datasets.models import Entry, Grouping, Version
from annotation.datasets.samples import Sample
from annotation.datasets.services import plan_of
from inference import splits
from inference.splits import TEST, Place, Unit


@dataclass(frozen=True)
class Sides:
    places: dict[int, list[Place]]
    """By the index of the sample: one place, or one for each chromosome if they are split singly."""
    left_out: list[list[int]]
    duplicates: int


def assign(version: Version, samples: Sequence[Sample]) -> Sides:
    sets = duplicate_sets(samples)
    twins = {index: number for number, members in enumerate(sets) for index in members}
    past = _past(version)
    male = {sample.karyotype for sample in samples if "Y" in sample.classes}
    units: list[Unit] = []
    owners: list[int] = []
    for index, sample in enumerate(samples):
        keys: list[Hashable] = [twins[index]] if index in twins else []
        sides = {side for key in _history_keys(sample.patient, sample.case, sample.pixel_hash) for side in past[key]}
        # Only the test side binds a split that was asked to divide patients.
        unit = Unit(sample.pixel_hash, keys, past=sides if version.grouping == Grouping.PATIENT else sides & {TEST})
        if version.grouping == Grouping.CHROMOSOME or not sample.karyotype:
            # The copies of a duplicate cannot be matched one by one, so duplicates stay whole even here.
            made = [
                replace(unit, name=f"{unit.name} {n}", stratum=label, single=True)
                for n, label in enumerate(sample.classes)
            ]
        else:
            keys.append(("patient", sample.patient) if version.grouping == Grouping.PATIENT else sample.karyotype)
            stratum = f"{'abnormal' if sample.abnormal else 'normal'} {'XY' if sample.karyotype in male else 'XX'}"
            made = [replace(unit, stratum=stratum, weight=len(sample.classes), single=sample.is_crop)]
        units += made
        owners += [index] * len(made)
    result = splits.split(units, plan_of(version))
    places = defaultdict(list)
    for position in sorted(result.places):
        places[owners[position]].append(result.places[position])
    return Sides(dict(places), [sorted({owners[each] for each in group}) for group in result.left_out], len(sets))


def _history_keys(patient: int | None, case: int | None, pixel_hash: str) -> list[Hashable]:
    """The case and the image count too, because a case can move to another patient or be imported again."""
    return [pixel_hash] if case is None else [pixel_hash, ("patient", patient), ("case", case)]


def _past(version: Version) -> dict[Hashable, set[str]]:
    """The sides in earlier versions that kept patients whole and had a test side."""
    entries = Entry.objects.filter(
        version__dataset=version.dataset_id, version__finished_at__isnull=False, version__grouping=Grouping.PATIENT
    )
    with_test = entries.filter(side=TEST).values("version")
    rows = entries.filter(version__in=with_test).values_list("patient_key", "case_key", "pixel_hash", "side").distinct()
    past: dict[Hashable, set[str]] = defaultdict(set)
    for patient, case, pixel_hash, side in rows.iterator():
        for key in _history_keys(patient, case, pixel_hash):
            past[key].add(side)
    return past

"""A version's card: what it holds, how it is split, and what its figures cannot be trusted for."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from annotation.cases.models import Case
from annotation.datasets.models import Version
from annotation.datasets.overview import class_counts
from annotation.datasets.samples import Sample
from annotation.datasets.splitting import Sides
from inference.karyotype import CLASSES
from inference.splits import SIDES, TRAIN, Place

Json = dict[str, Any]


def card(samples: Sequence[Sample], sides: Sides, outlines: Counter[str]) -> Json:
    """It holds keys and counts, never an identifier."""
    held = [samples[index] for index in sides.places]
    members: dict[str, dict[int, list[str]]] = {side: defaultdict(list) for side in SIDES}
    places: dict[int | None, set[Place]] = defaultdict(set)
    for index, given in sides.places.items():
        sample = samples[index]
        places[sample.patient].update(given)
        for position, label in enumerate(sample.classes):
            members[given[position % len(given)].side][index].append(label)
    divided = sum(len(found) > 1 for patient, found in places.items() if patient is not None)
    unknown = sum(not sample.karyotype for sample in held)
    leaks = {
        f"Leaky. Patients on more than one side or fold: {divided:,}.": divided,
        f"Leaky. Crops from no known cell: {unknown:,}. One cell may be on several sides.": unknown,
    }
    unchecked = sum(not sample.checked for sample in held)
    synthetic = Case.objects.filter(synthetic=True).values_list("pk", flat=True)
    drawn = len({sample.case for sample in held} & set(synthetic))
    trained = {label for labels in members[TRAIN].values() for label in labels}
    absent = [label for label in CLASSES if label not in trained]
    cell_sides = {side for side in SIDES if any(not samples[index].is_crop for index in members[side])}
    only_crops = [side for side in SIDES if cell_sides and members[side] and side not in cell_sides]
    warnings = {
        f"Images that are model-labelled, and that no person has accepted: {unchecked:,}.": unchecked,
        f"Synthetic cases: {drawn:,}.": drawn,
        f"The training side has no chromosome {', '.join(absent)}.": absent,
        f"Sides with loose crops but none of the whole cells: {', '.join(only_crops)}.": only_crops,
    }
    return {
        "whole": _counts("all", samples, {index: samples[index].classes for index in sides.places}),
        "sides": [_counts(side, samples, members[side]) for side in SIDES],
        "masks_by_people": outlines["person"],
        "masks_by_model": outlines["model"],
        "boxes_only": outlines["none"] - sum(sample.is_crop for sample in held),
        "duplicate_sets": sides.duplicates,
        "leaks": [text for text, holds in leaks.items() if holds],
        "warnings": [text for text, holds in warnings.items() if holds],
        "left_out": [
            {"images": len(group), "cases": sorted({case for index in group if (case := samples[index].case)})}
            for group in sides.left_out
        ],
    }


def _counts(name: str, samples: Sequence[Sample], members: dict[int, list[str]]) -> Json:
    held = [samples[index] for index in members]
    cells = [sample for sample in held if not sample.is_crop]
    classes = Counter(label for labels in members.values() for label in labels)
    return {
        "name": name,
        "patients": len({sample.patient for sample in held} - {None}),
        "cases": len({sample.case for sample in held} - {None}),
        "cells": len(cells),
        "male_cells": sum("Y" in sample.classes for sample in cells),
        "abnormal_cells": sum(sample.abnormal for sample in cells),
        "crops": len(held) - len(cells),
        "chromosomes": classes.total(),
        "classes": class_counts(classes),
    }


def markdown(version: Version, missing: int) -> str:
    """The card that goes with an export. It leaves out the data set's name and description, which are free text."""
    facts: Json = version.card or {}
    columns = ("patients", "cases", "cells", "male_cells", "abnormal_cells", "crops", "chromosomes")
    rows = [["Side", *(column.replace("_", " ").capitalize() for column in columns)], ["---"] * (len(columns) + 1)]
    rows += [[side["name"], *(f"{side[c]:,}" for c in columns)] for side in (*facts["sides"], facts["whole"])]
    notes = [*facts["leaks"], *facts["warnings"]]
    if missing:
        notes.append(f"Incomplete. Images that have since been erased or barred, and are not here: {missing:,}.")
    paragraphs = [
        f"# Data set version {version.number}",
        f"Frozen with Karyo on {version.finished_at:%Y-%m-%d}. Content hash: `{version.digest}`.",
        *(f"**{note}**" for note in notes),
        "\n".join(f"| {' | '.join(row)} |" for row in rows),
        f"Split by {version.grouping} with seed {version.seed}; {version.folds} folds divide all but the test side. "
        "A `case` in these files is the pseudonym of a patient.",
        f"Masks drawn or corrected by people: {facts['masks_by_people']:,}. Masks made by a model: "
        f"{facts['masks_by_model']:,}. Boxes without a mask: {facts['boxes_only']:,}.",
        "Chromosomes by class: " + ", ".join(f"{c['label']}: {c['count']:,}" for c in facts["whole"]["classes"]) + ".",
    ]
    return "\n\n".join(paragraphs) + "\n"

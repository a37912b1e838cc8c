"""The profiles and stock texts that a lab starts with."""

from typing import Any

from annotation.cases.models import Specimen
from annotation.review.models import Rule

_TOO_SMALL = (
    "Banding does not show changes smaller than about 5 to 10 million bases, changes within genes, or uniparental "
    "disomy."
)
_CONSTITUTIONAL = f"{_TOO_SMALL} Mosaicism at a low level, or in other tissues, is not excluded."
_PRENATAL: dict[str, Any] = {
    "rule": Rule.PRENATAL,
    "cultures": 2,
    "loss_cells": 2,
    "limitations": f"{_CONSTITUTIONAL} Cultured cells may come from the mother, or differ from those of the fetus.",
}

PROFILES: list[dict[str, Any]] = [
    {"name": "Blood", "specimens": [Specimen.BLOOD], "limitations": _CONSTITUTIONAL},
    {"name": "Amniotic fluid, in situ", "specimens": [Specimen.AMNIOTIC_FLUID], "count": 15, "colonies": 15}
    | _PRENATAL,
    {"name": "Chorionic villi", "specimens": [Specimen.CHORIONIC_VILLI]} | _PRENATAL,
    {"name": "Suspected mosaic", "count": 30, "of_stemline": 1, "of_other_lines": 1, "limitations": _CONSTITUTIONAL},
    {
        "name": "Bone marrow",
        "specimens": [Specimen.BONE_MARROW],
        "rule": Rule.TUMOUR,
        "analyse": 20,
        "of_stemline": 2,
        "of_other_lines": 1,
        "limitations": f"{_TOO_SMALL} Only dividing cells are seen, so a small or resting clone is not excluded.",
    },
    {"name": "Other tissue", "specimens": [Specimen.TISSUE, Specimen.OTHER], "limitations": _CONSTITUTIONAL},
]

NORMAL_TEXTS = ("normal", "no clone")
"""How the names of stock texts begin that describe a normal result."""

STOCK_TEXTS = [
    {"name": "Normal", "text": "No abnormality of chromosome number or structure was found at this band level."},
    {"name": "No clone", "text": "No clonal abnormality was found in the cells that were analysed."},
    {"name": "Correlate", "text": "Read this result together with the clinical, morphological and molecular findings."},
    {"name": "Counselling", "text": "Genetic counselling is recommended."},
    {"name": "Parents", "text": "Chromosome studies of both parents are recommended."},
    {"name": "New specimen", "text": "Please send a new specimen if the study is still needed."},
]

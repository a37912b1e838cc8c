"""The figures of `metrics` as titled tables, the same for a page, a PDF and a spreadsheet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from inference.karyotype import CONFIDENT


class Share(float):
    """A fraction that people read as a percentage."""


Value = str | float | None

OVERALL, CLASSES, CONFUSION = "Overall", "By class", "Confusion"
PATIENTS_FOR_INTERVAL = 10


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Value]]
    note: str = ""

    def in_words(self) -> dict[str, Any]:
        return vars(self) | {"rows": [[shown(value) for value in row] for row in self.rows]}


def shown(value: Value) -> str:
    if value is None or isinstance(value, str):
        return "–" if value is None else value
    return f"{value:.2%}" if isinstance(value, Share) else f"{value:,}" if isinstance(value, int) else f"{value:.3f}"


def tables(figures: Mapping[str, Any], headline: str) -> list[Table]:
    """`headline` is the way of deciding classes that the figures are of."""
    found = [
        _overall(figures),
        _corrections(figures),
        _calibration(figures["calibration"]),
        Table("By fold", ["Fold", "Accuracy"], _listed(figures["folds"])),
        Table(
            "Ways of deciding",
            ["Way", "Accuracy"],
            _listed(figures["variants"]),
            f"The other tables show: {(headline or next(iter(figures['variants']))).lower()}.",
        ),
        Table(
            CLASSES,
            ["Class", "Chromosomes", "Precision", "Recall", "F1", "AUC"],
            [
                [each["label"], each["count"], *_shares(each, "precision", "recall", "f1"), each["auc"]]
                for each in figures["classes"]
            ],
        ),
    ]
    return [table for table in found if table.rows]


def confusion(figures: Mapping[str, Any]) -> Table:
    labels, counts = figures["confusion"]["labels"], figures["confusion"]["counts"]
    rows = [[label, *row] for label, row in zip(labels, counts, strict=True)]
    return Table(CONFUSION, ["", *labels], rows, "A row is a true class, and a column a called one.")


def _share(value: float | None) -> Share | None:
    return None if value is None else Share(value)


def _shares(figures: Mapping[str, Any], *keys: str) -> list[Value]:
    return [_share(figures[key]) for key in keys]


def _listed(accuracies: Mapping[str, float | None]) -> list[list[Value]]:
    """Nothing, if there is nothing to compare."""
    return [[name, _share(value)] for name, value in accuracies.items() if len(accuracies) > 1]


def _overall(figures: Mapping[str, Any]) -> Table:
    low, high = figures["intervals"]["accuracy"] or (None, None)
    abnormal = figures["abnormal"]
    plain: list[tuple[str, Value]] = [
        *((f"Macro {name}", _share(figures[name.lower()])) for name in ("precision", "recall", "F1")),
        ("Macro AUC", figures["auc"]),
        ("Accuracy in abnormal cells", _share(abnormal["accuracy"])),
    ]
    return Table(
        OVERALL,
        ["Measure", "Value", "95% from", "to"],
        [["Accuracy", *map(_share, (figures["accuracy"], low, high))], *([*row, "", ""] for row in plain)],
        f"Chromosomes: {figures['chromosomes']:,}, in abnormal cells: {abnormal['chromosomes']:,}. "
        f"Patients: {figures['cases']:,}. Classes are called on the true outlines. {_of_interval(figures['cases'])}",
    )


def _of_interval(patients: int) -> str:
    if not patients:
        return "No patient is known, so the interval resamples images and may be too narrow."
    few = patients < PATIENTS_FOR_INTERVAL
    return "The interval resamples patients" + (", and with so few it is too narrow to rely on." if few else ".")


def _corrections(figures: Mapping[str, Any]) -> Table:
    groups = {"All": figures["corrections"], "Abnormal": figures["abnormal"]["corrections"]}
    rows = [
        [name, *map(each.get, ("cells", "per_cell", "missed", "spurious", "wrong")), *_shares(each, "needing_none")]
        for name, each in groups.items()
        if each
    ]
    ends = figures["intervals"]["corrections"]
    return Table(
        "Corrections a cell",
        ["Cells", "Number", "Corrections", "Missed", "Spurious", "Wrong class", "Need none"],
        rows,
        "Whole cells, analysed as an upload is." + (f" 95% interval: {ends[0]:.2f} to {ends[1]:.2f}." if ends else ""),
    )


def _calibration(figures: Mapping[str, Any]) -> Table:
    confident, right = map(shown, _shares(figures, "confident", "confident_accuracy"))
    return Table(
        "Calibration",
        ["Stated probability", "Calls", "Its mean", "Right"],
        [
            [f"{each['from']:.0%} to {each['to']:.0%}", each["count"], *_shares(each, "confidence", "accuracy")]
            for each in figures["bins"]
        ],
        f"Mean gap: {figures['error']:.2%}. Calls at {CONFIDENT:.0%} or more: {confident}, of which right: {right}.",
    )

"""A finished run's figures as files."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from annotation.labs.errors import ConflictError
from annotation.printing import print_pdf
from annotation.registry import files
from annotation.training.models import HeldOut, Run
from annotation.training.planning import card_of
from inference.evaluation import reports
from inference.spreadsheets import write_csv

TEMPLATE = Path(__file__).with_name("evaluation.typ")


def predictions_file(run: Run) -> str:
    return f"{run.folder}/predictions.csv"


def file_name(run: Run, name: str) -> str:
    """A leaky run says so in each file's name."""
    if not run.finished_at:
        raise ConflictError("This run has no figures yet.")
    return f"run-{run.pk}{'-leaky' if run.leaks else ''}-{name}"


def cautions(run: Run) -> list[str]:
    return [*run.leaks, *card_of(run.version)["warnings"]]


def tables(run: Run) -> list[reports.Table]:
    return reports.tables(run.metrics, run.recipe.headline) if run.metrics else []


def pdf(run: Run) -> bytes:
    data: dict[str, Any] = {
        "title": run.name,
        "facts": _facts(run),
        "cautions": cautions(run),
        "leaky": bool(run.leaks),
        "tables": [table.in_words() for table in tables(run)],
        "confusion": vars(reports.confusion(run.metrics or {})),
    }
    return print_pdf(TEMPLATE, data)


def spreadsheet(run: Run) -> bytes:
    with files.scratch() as folder:
        write_csv(folder / "figures", _rows(run))
        return (folder / "figures").read_bytes()


def _rows(run: Run) -> Iterator[Sequence[object]]:
    """One value a row, and shares as fractions."""
    yield "table", "row", "column", "value"
    yield from (("Caution", "", "", text) for text in cautions(run))
    yield from (("Run", name, "", value) for name, value in [("Name", run.name), *_facts(run)])
    for table in (*tables(run), reports.confusion(run.metrics or {})):
        for name, *values in table.rows:
            cells = zip(table.columns[1:], values, strict=True)
            yield from ((table.title, name, column, value) for column, value in cells if value not in (None, ""))


def _facts(run: Run) -> list[tuple[str, str]]:
    version, recipe = run.version, run.recipe
    settings = {name: value for name, value in recipe.members[0].settings.items() if value and name != "place"}
    return [
        ("Data set", f"{version.dataset.name}, version {version.number}, split by {version.grouping}"),
        ("Its hash", version.digest),
        ("Judged on", f"{version.folds} folds" if run.held_out == HeldOut.FOLDS else f"The {run.held_out} side"),
        ("Recipe", f"{recipe.name}, seed {run.options['seed']}"),
        (recipe.members[0].name, ", ".join(f"{name} {value}" for name, value in settings.items())),
        ("Built on", run.base.name),
        ("Finished", f"{run.finished_at:%Y-%m-%d %H:%M} UTC"),
    ]

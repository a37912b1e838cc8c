"""A run's last step: from its models' predictions to its figures, its spreadsheet and its crops."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from annotation.datasets.progress import batches
from annotation.jobs.handlers import Attempt
from annotation.registry import files
from annotation.registry import services as registry
from annotation.training import comparisons, examples
from annotation.training.exports import predictions_file
from annotation.training.models import Call, Run, Step, Task
from inference import weights
from inference.evaluation.metrics import metrics
from inference.evaluation.predictions import Predictions, Row
from inference.evaluation.tables import prediction_rows
from inference.karyotype import CLASSES
from inference.spreadsheets import write_csv

MOST_CALLS = 500
"""For each cell of the confusion matrix."""


def sum_up(step: Step, attempt: Attempt) -> None:
    run = step.run
    rounds = [_read(each) for each in run.steps.filter(task=Task.ASSEMBLE) if run.judges(each.fold)]
    rows = [row for each in rounds for row in each["rows"]]
    with files.scratch() as folder:
        write_csv(path := folder / "predictions", prediction_rows(rounds))
        with path.open("rb") as file:
            default_storage.save(predictions_file(run), File(file))
    with attempt.writing():
        run.calls.all().delete()
    for calls in batches(_calls(run, rows), 1000):
        with attempt.writing():
            Call.objects.bulk_create(calls)
    figures, leaks = metrics(rounds), [*run.leaks, *_leaks(run, rows)]
    with registry.writing(attempt):
        Run.objects.filter(pk=run.pk).update(metrics=figures, leaks=leaks, backbone=None, finished_at=timezone.now())
        Step.objects.filter(pk=step.pk).update(done=True, share=1)
        run.refresh_from_db()
        if run.model and run.model != registry.live(run.lab_id):
            comparisons.request(candidate=run.model, version=run.version, by=run.created_by)
        transaction.on_commit(lambda: files.discard(f"{run.folder}/work"))


def _read(step: Step) -> Predictions:
    with default_storage.open(step.result) as file:
        predictions: Predictions = json.load(file)
    return predictions


def _calls(run: Run, rows: Sequence[Row]) -> Iterator[Call]:
    """The least certain of the right calls and the most certain of the wrong ones, which are likeliest mislabelled."""
    entries = dict(run.version.entries.values_list("key", "pk"))
    cells: defaultdict[tuple[str, str], list[tuple[float, int, int]]] = defaultdict(list)
    for row in rows:
        probability = row["probabilities"][CLASSES.index(row["predicted"])]
        cells[row["true"], row["predicted"]].append((probability, entries[row["name"]], row["index"]))
    for (true, predicted), found in cells.items():
        own = {"lab_id": run.lab_id, "run": run, "true": true, "predicted": predicted}
        for probability, entry, position in sorted(found, reverse=true != predicted)[:MOST_CALLS]:
            yield Call(entry_id=entry, position=position, probability=probability, **own)


def _leaks(run: Run, rows: Sequence[Row]) -> list[str]:
    with files.opened(run.base) as base:
        known = examples.seen(run.version, weights.training_images(base)) & {row["name"] for row in rows}
    text = f"Leaky. Judged images of patients that the model which this run built on had learnt from: {len(known):,}."
    return [text] if known else []

"""Predictions as the rows of a spreadsheet."""

from collections.abc import Iterator, Sequence

from inference.evaluation.predictions import Predictions
from inference.karyotype import CLASSES


def prediction_rows(rounds: Sequence[Predictions]) -> Iterator[Sequence[object]]:
    yield "file", "fold", "true", "predicted", "probability", "chromosome", "case"
    for row in (row for each in rounds for row in each["rows"]):
        probability = row["probabilities"][CLASSES.index(row["predicted"])]
        yield row["name"], row["fold"], row["true"], row["predicted"], probability, row["index"] + 1, row["case"]

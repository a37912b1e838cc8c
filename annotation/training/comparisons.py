"""Asking for a comparison with the live model, and what it means for a promotion."""

from django.db import transaction

from annotation.datasets.models import Version
from annotation.jobs.models import Queue
from annotation.jobs.services import enqueue
from annotation.labs.errors import ConflictError
from annotation.labs.models import Member
from annotation.labs.services import lock_lab
from annotation.registry import files
from annotation.registry import services as registry
from annotation.registry.models import TrainedModel
from annotation.training.models import Comparison
from annotation.training.planning import card_of
from inference.evaluation.comparing import TRISOMIES, Line
from inference.evaluation.reports import Share, shown

COMPARISON_JOB = "compare_models"
NOT_COMPARED = "It has not been compared with the live model on patients that neither has seen."
NOT_CONSTRUCTED = "It has not been tried on trisomies and monosomies: the comparison had no whole, normal cell."


@transaction.atomic
def request(*, candidate: TrainedModel, version: Version, by: Member) -> Comparison:
    """One that has finished stands. One that failed is tried again."""
    lock_lab(by.lab_id)
    card_of(version)
    files.require_usable(candidate)
    if (live := registry.live(by.lab_id)) == candidate:
        raise ConflictError("This model is live, so there is nothing to compare it with.")
    pair = {"lab_id": by.lab_id, "candidate": candidate, "live": live, "version": version}
    row, _ = Comparison.objects.get_or_create(**pair, defaults={"created_by": by})
    if not (row.finished_at or row.busy):
        row.job = enqueue(COMPARISON_JOB, lab_id=by.lab_id, queue=Queue.TRAINING, key=row.pk)
        row.done = row.total = 0
        row.save()
    return row


def in_words(line: Line) -> dict[str, object]:
    kind = Share if line["share"] else float
    return {**line, "candidate": shown(kind(line["candidate"])), "live": shown(kind(line["live"]))}


@transaction.atomic
def promote(*, model: TrainedModel, by: Member, confirmed: bool) -> None:
    lock_lab(by.lab_id)
    registry.promote(model=model, by=by, concerns=_concerns(model), confirmed=confirmed)


def _concerns(model: TrainedModel) -> list[str]:
    """Every comparison with the live model counts, so that a good one cannot cover a bad one."""
    done = model.comparisons.filter(live=registry.live(model.lab_id), finished_at__isnull=False).order_by("pk")
    lines: list[Line] = [line for each in done for line in each.lines]
    if not lines:
        return [NOT_COMPARED]
    worse = "{measure}: {candidate}, which is worse than the live model's {live}."
    return [
        *(worse.format_map(in_words(line)) for line in lines if line["worse"]),
        *([] if any(line["measure"] == TRISOMIES for line in lines) else [NOT_CONSTRUCTED]),
        *(leak for each in done for leak in each.leaks),
    ]

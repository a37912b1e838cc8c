"""The model's opinion of imported loose crops, which ranks those that are likely mislabelled."""

from annotation.datasets.gallery import crop_grey
from annotation.datasets.models import Crop, Import
from annotation.jobs.handlers import Attempt
from annotation.jobs.models import Queue
from annotation.jobs.services import enqueue
from annotation.karyograms import tasks
from annotation.karyograms.suggestions import ALTERNATIVES
from inference.karyotype import CLASSES

READ_JOB = "read_crops"
CROPS_A_JOB = 100


def queue_reading(row: Import, after: int = 0) -> None:
    """Each job queues the next, so that a training run never waits for a whole import."""
    if Crop.objects.filter(group__source=row, pk__gt=after).exists():
        enqueue(READ_JOB, lab_id=row.lab_id, queue=Queue.TRAINING, key=row.pk, after=after)


def read(row: Import, after: int, attempt: Attempt) -> None:
    crops = Crop.objects.filter(group__source=row, pk__gt=after).order_by("pk")
    batch = list(crops.select_related("file")[:CROPS_A_JOB])
    if not batch or batch[0].suggested_label:
        return
    probabilities = tasks.model_for(row.lab_id).analyzer.read_crops([crop_grey(crop) for crop in batch])
    for crop, classes in zip(batch, probabilities, strict=True):
        crop.alternatives = [[CLASSES[i], round(float(classes[i]), 4)] for i in (-classes).argsort()[:ALTERNATIVES]]
        crop.suggested_label = crop.alternatives[0][0]
    with attempt.writing():
        Crop.objects.bulk_update(batch, ["suggested_label", "alternatives"])
        queue_reading(row, batch[-1].pk)

from django.db import models

from annotation.labs.models import LabModel


class Queue(models.TextChoices):
    """Each queue has its own worker, so that the open cell never waits behind an upload or a training run."""

    INTERACTIVE = "interactive"
    BULK = "bulk"
    TRAINING = "training"


class JobState(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


UNFINISHED = (JobState.QUEUED, JobState.RUNNING)


class Job(LabModel):
    name = models.CharField(max_length=50, help_text="The handler that does the work.")
    arguments = models.JSONField(default=dict)
    queue = models.CharField(max_length=20, choices=Queue)
    state = models.CharField(max_length=20, choices=JobState, default=JobState.QUEUED)
    attempt = models.PositiveIntegerField(default=0, help_text="How often a worker has claimed the job.")
    interruptions = models.PositiveIntegerField(default=0, help_text="How often its worker died.")
    worker = models.CharField(max_length=300, blank=True)
    error = models.TextField(blank=True, help_text="Why it failed, in words for the user.")
    dismissed = models.BooleanField(default=False, help_text="It failed, and needs no admin's attention any more.")
    created_at = models.DateTimeField(auto_now_add=True)
    beat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["state", "queue", "id"])]

    def __str__(self) -> str:
        return f"{self.name} {self.pk}"


class Worker(models.Model):
    """A worker process, as it last reported. It serves every lab."""

    name = models.CharField(max_length=300, primary_key=True, help_text="Its host and process id.")
    queue = models.CharField(max_length=20, choices=Queue)
    started_at = models.DateTimeField(auto_now_add=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name

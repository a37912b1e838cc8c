from django.db import models

from annotation.datasets.models import Entry, Version, Work
from annotation.jobs.models import Job, JobState
from annotation.labs.models import LabModel, Member
from annotation.registry.models import Backbone, TrainedModel
from inference.recipes.parts import Recipe
from inference.splits import TEST
from inference.training.examples import Holdout


class HeldOut(models.TextChoices):
    TEST = "test"
    VALIDATION = "validation"
    FOLDS = "folds"


class Phase(models.TextChoices):
    WAITING = "waiting"
    RUNNING = "running"
    FINISHED = "finished"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Run(LabModel):
    """Its model learns from the train side. With folds, a further model for each fold gives the figures."""

    name = models.CharField(max_length=200)
    version = models.ForeignKey(Version, on_delete=models.PROTECT, related_name="+")
    fingerprint = models.CharField(max_length=64, help_text="Of the version's images when the run started.")
    plan = models.JSONField(help_text="A `Recipe`.")
    options = models.JSONField(help_text="The `Options` that it was planned with.")
    held_out = models.CharField(max_length=10, choices=HeldOut)
    base = models.ForeignKey(TrainedModel, on_delete=models.PROTECT, related_name="+", help_text="Live at the start.")
    backbone = models.ForeignKey(Backbone, on_delete=models.PROTECT, null=True, related_name="+")
    model = models.ForeignKey(TrainedModel, on_delete=models.SET_NULL, null=True, related_name="runs")
    metrics = models.JSONField(null=True, help_text="See `inference.evaluation.metrics`.")
    leaks = models.JSONField(default=list, help_text="Why its figures are too high.")
    created_by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    cancelled_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def recipe(self) -> Recipe:
        return Recipe.of(self.plan)

    @property
    def folder(self) -> str:
        """In the storage."""
        return f"labs/{self.lab_id}/runs/{self.pk}"

    @property
    def error(self) -> str:
        return next((step.job.error for step in self.steps.all() if step.job and step.phase == Phase.FAILED), "")

    @property
    def phase(self) -> Phase:
        if self.finished_at or self.cancelled_at:
            return Phase.FINISHED if self.finished_at else Phase.CANCELLED
        phases = {step.phase for step in self.steps.all()}
        return Phase.FAILED if Phase.FAILED in phases else Phase.WAITING if phases == {Phase.WAITING} else Phase.RUNNING

    @property
    def share(self) -> float:
        """Of the estimated work."""
        steps = self.steps.all()
        return sum(step.share * step.estimate for step in steps) / (sum(step.estimate for step in steps) or 1)

    @property
    def seconds_left(self) -> float:
        return sum(step.seconds_left for step in self.steps.all())

    def holdout(self, fold: int | None) -> Holdout:
        return fold or (TEST if self.held_out == HeldOut.FOLDS else self.held_out)

    def judges(self, fold: int | None) -> bool:
        """Whether the model of this fold, or with None the run's own, gives figures."""
        return (fold is not None) == (self.held_out == HeldOut.FOLDS)


class Task(models.TextChoices):
    TRAIN = "train"
    ASSEMBLE = "assemble"
    SUM_UP = "sum_up"


class Step(LabModel):
    """One job of a run. A model is assembled after its members are trained, and the summing up comes last."""

    run = models.ForeignKey(Run, on_delete=models.CASCADE, related_name="steps")
    name = models.CharField(max_length=100)
    task = models.CharField(max_length=10, choices=Task)
    fold = models.PositiveIntegerField(null=True, help_text="Null for the run's own model.")
    member = models.PositiveIntegerField(null=True, help_text="Its place in the recipe.")
    estimate = models.FloatField(help_text="Seconds.")
    job = models.ForeignKey(Job, on_delete=models.SET_NULL, null=True, related_name="+")
    done = models.BooleanField(default=False)
    preparing = models.FloatField(null=True, help_text="While its worker decodes the images: the share done.")
    share = models.FloatField(default=0)
    seconds = models.FloatField(default=0, help_text="Of training so far.")
    curve = models.JSONField(default=list)
    cores = models.PositiveIntegerField(default=0, help_text="Its worker's; 0 until it starts.")
    gpu = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def phase(self) -> Phase:
        states: dict[str, Phase] = {JobState.RUNNING: Phase.RUNNING, JobState.FAILED: Phase.FAILED}
        return Phase.FINISHED if self.done else states.get(self.job.state if self.job else "", Phase.WAITING)

    @property
    def seconds_left(self) -> float:
        """At its own pace, once it has one."""
        return (1 - self.share) * (self.seconds / self.share if self.seconds and self.share else self.estimate)

    @property
    def checkpoint(self) -> str:
        return f"{self.run.folder}/work/{self.pk}.checkpoint"

    @property
    def result(self) -> str:
        """A trained network, or what a model said of the held-out chromosomes."""
        return f"{self.run.folder}/work/{self.pk}.result"

    def waits_for(self, other: "Step") -> bool:
        if self.task == Task.ASSEMBLE:
            return other.task == Task.TRAIN and other.fold == self.fold
        return self.task == Task.SUM_UP and other != self


class Call(LabModel):
    """A judged chromosome, for the crops behind the confusion matrix."""

    run = models.ForeignKey(Run, on_delete=models.CASCADE, related_name="calls", db_index=False)
    entry = models.ForeignKey(Entry, on_delete=models.CASCADE, related_name="+", db_index=False)
    position = models.PositiveIntegerField(help_text="Among the entry's labels.")
    true = models.CharField(max_length=2)
    predicted = models.CharField(max_length=2)
    probability = models.FloatField(help_text="Of the predicted class.")

    class Meta:
        indexes = [models.Index(fields=["run", "true", "predicted"])]

    def __str__(self) -> str:
        return f"Call {self.pk}"


class Comparison(Work):
    """A candidate beside the model that was live, on those patients of a version that neither has learnt from."""

    candidate = models.ForeignKey(TrainedModel, on_delete=models.CASCADE, related_name="comparisons")
    live = models.ForeignKey(TrainedModel, on_delete=models.CASCADE, related_name="+")
    version = models.ForeignKey(Version, on_delete=models.PROTECT, related_name="+")
    patients = models.PositiveIntegerField(default=0)
    lines = models.JSONField(default=list, help_text="See `inference.evaluation.comparing`.")
    leaks = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_comparison_a_pair", fields=["candidate", "live", "version"])]

    def __str__(self) -> str:
        return f"Comparison {self.pk}"

from django.db import models

from annotation.jobs.models import UNFINISHED, Job, JobState
from annotation.labs.models import LabModel, Member


class Origin(models.TextChoices):
    BUNDLED = "bundled"
    TRAINED = "trained"
    JOINED = "joined"
    IMPORTED = "imported"


class TrainedModel(LabModel):
    """A model of this lab. Once it has a digest it has been seen to load, and a prediction can name it for good."""

    name = models.CharField(max_length=200)
    digest = models.CharField(max_length=64, blank=True, help_text="The hash of its weights; blank until it is ready.")
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.BUNDLED)
    file = models.CharField(max_length=200, blank=True, help_text="Where the storage has it; blank if bundled.")
    size = models.PositiveBigIntegerField(default=0, help_text="Bytes.")
    networks = models.JSONField(default=list, help_text="The name, kind and backbone of each.")
    lineage = models.JSONField(default=dict)
    images = models.PositiveIntegerField(default=0, help_text="How many it has learnt from.")
    job = models.ForeignKey(Job, on_delete=models.SET_NULL, null=True, related_name="+", help_text="Imports or joins.")
    created_by = models.ForeignKey(Member, on_delete=models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_row_a_model", fields=["lab", "digest"], condition=~models.Q(digest=""))
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def busy(self) -> bool:
        return not self.digest and self.job is not None and self.job.state in UNFINISHED

    @property
    def error(self) -> str:
        return self.job.error if not self.digest and self.job and self.job.state == JobState.FAILED else ""

    @property
    def pieces(self) -> str:
        """The storage's folder for an upload."""
        return f"labs/{self.lab_id}/models/incoming/{self.pk}"


class Promotion(LabModel):
    """The latest that is not withdrawn names the live model. With none, the bundled model is live."""

    model = models.ForeignKey(
        TrainedModel,
        on_delete=models.PROTECT,
        null=True,
        related_name="promotions",
        help_text="Null for the bundled model, which follows Karyo's upgrades.",
    )
    concerns = models.JSONField(default=list, help_text="What the admin was told, and promoted it in spite of.")
    created_by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    withdrawn_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Promotion {self.pk}"


class Backbone(LabModel):
    """ImageNet weights that a lab has supplied, so that training needs no download."""

    name = models.CharField(max_length=255)
    digest = models.CharField(max_length=64)
    size = models.PositiveBigIntegerField(help_text="Bytes.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_row_a_backbone", fields=["lab", "digest"])]

    def __str__(self) -> str:
        return self.name

    @property
    def file(self) -> str:
        return f"labs/{self.lab_id}/backbones/{self.digest}.safetensors"

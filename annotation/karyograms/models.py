from django.db import models

from annotation.cases.models import Cell
from annotation.jobs.models import Job
from annotation.labs.models import LabModel, Member
from annotation.registry.models import TrainedModel
from inference.stain import WIDTH

ID_LENGTH = 64


class Karyogram(LabModel):
    """All that is stored for a cell besides its chromosomes and edits. It exists from the first analysis or edit."""

    cell = models.OneToOneField(Cell, on_delete=models.CASCADE, primary_key=True, related_name="karyogram")
    revision = models.PositiveIntegerField(default=0, help_text="The number of edits, undos and redos.")
    stamp = models.PositiveIntegerField(default=0, help_text="Grows with every write, the model's included.")
    facts = models.JSONField(default=dict, help_text="A `state.Facts`.")
    marks = models.JSONField(default=dict, help_text="A `state.Mark` for each id.")

    model = models.ForeignKey(
        TrainedModel, on_delete=models.PROTECT, null=True, related_name="+", help_text="Made the latest analysis."
    )
    suggestion_job = models.ForeignKey(Job, on_delete=models.SET_NULL, null=True, related_name="+")

    # Derived from the image and the masks, and kept so that opening a cell reads no file.
    bright = models.BooleanField(default=False)
    chromosome_width = models.FloatField(default=WIDTH)
    leftovers = models.JSONField(default=list)

    layout = models.BinaryField(default=b"", help_text="Derived from the chromosomes, by `census`.")

    class Meta:
        indexes = [models.Index(fields=["model", "cell"])]

    def __str__(self) -> str:
        return f"Karyogram {self.pk}"


class Chromosome(LabModel):
    """The stored form of a `state.Item`, which describes the fields."""

    cell = models.ForeignKey(Cell, on_delete=models.CASCADE, related_name="chromosomes", db_index=False)
    name = models.CharField(max_length=ID_LENGTH, help_text="Its id in the API; unique within the cell.")

    mask = models.BinaryField()
    axis = models.BinaryField()
    origin = models.CharField(max_length=10)

    suggested_label = models.CharField(max_length=10)
    suggested_reversed = models.BooleanField()
    suggested_centromere = models.FloatField()
    score = models.FloatField()
    alternatives = models.JSONField()
    doubts = models.JSONField()
    oddity = models.JSONField(null=True)
    model = models.ForeignKey(TrainedModel, on_delete=models.PROTECT, null=True, related_name="+", db_index=False)
    pending = models.BooleanField()

    chosen_label = models.CharField(max_length=10, blank=True)
    chosen_reversed = models.BooleanField(null=True)
    chosen_centromere = models.FloatField(null=True)
    angle = models.FloatField(null=True)
    mirrored = models.BooleanField()
    straightened = models.BooleanField()
    abnormality = models.CharField(max_length=200, blank=True)
    place = models.IntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_chromosome_a_name", fields=["cell", "name"])]
        indexes = [models.Index(fields=["model"])]

    def __str__(self) -> str:
        return f"Chromosome {self.name} of cell {self.cell_id}"


class Standing(models.TextChoices):
    DONE = "done", "On the undo stack"
    UNDONE = "undone", "On the redo stack"
    ABANDONED = "abandoned", "Undone, and followed by another edit"
    STEP = "step", "An undo or a redo"


class Edit(LabModel):
    """One step of a cell's history."""

    cell = models.ForeignKey(Cell, on_delete=models.CASCADE, related_name="edits", db_index=False)
    key = models.CharField(max_length=ID_LENGTH, help_text="Made by the client, so that a retry does nothing twice.")
    fingerprint = models.CharField(max_length=32, help_text="A hash of the operation, to tell a retry from a reuse.")
    revision = models.PositiveIntegerField(help_text="The revision that this edit made.")
    op = models.CharField(max_length=20)
    summary = models.TextField()
    changed = models.JSONField(help_text="The ids that it made or changed, the main one first.")
    patch = models.JSONField(help_text="See `patches`.")
    standing = models.CharField(max_length=10, choices=Standing)
    by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_edit_a_key", fields=["cell", "key"]),
            models.UniqueConstraint(name="one_edit_a_revision", fields=["cell", "revision"]),
        ]

    def __str__(self) -> str:
        return f"Revision {self.revision} of cell {self.cell_id}"

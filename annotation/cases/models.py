from typing import Self
from uuid import uuid4

from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

from annotation.jobs.models import UNFINISHED, Job, JobState
from annotation.labs.models import LabModel, Member


class Sex(models.TextChoices):
    FEMALE = "female"
    MALE = "male"
    UNKNOWN = "unknown"


class Specimen(models.TextChoices):
    BLOOD = "blood"
    BONE_MARROW = "bone_marrow"
    AMNIOTIC_FLUID = "amniotic_fluid"
    CHORIONIC_VILLI = "chorionic_villi"
    TISSUE = "tissue"
    OTHER = "other"


class Urgency(models.TextChoices):
    """The most urgent first."""

    STAT = "stat"
    URGENT = "urgent"
    ROUTINE = "routine"


class Stage(models.TextChoices):
    OPEN = "open"
    ANALYSED = "analysed"
    RETURNED = "returned"
    CHECKED = "checked"
    SIGNED = "signed"


class MicroscopeLevel(models.TextChoices):
    """How far a cell can be taken without an image."""

    COUNTED = "counted"
    ANALYSED = "analysed"


class CellState(models.TextChoices):
    QUEUED = "queued"
    ANALYSING = "analysing"
    READY = "ready"
    FAILED = "failed"


class Patient(LabModel):
    identifier = models.CharField(max_length=100, blank=True, help_text="The record number, if the lab has one.")
    name = models.CharField(max_length=200, blank=True)
    birth_date = models.DateField(null=True, blank=True)
    sex = models.CharField(max_length=10, choices=Sex, default=Sex.UNKNOWN, help_text="As stated on the request.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "lab", Lower("identifier"), name="one_patient_an_identifier", condition=~models.Q(identifier="")
            )
        ]

    def __str__(self) -> str:
        return f"Patient {self.pk}"


class Case(LabModel):
    """One specimen of one patient."""

    patient = models.ForeignKey(Patient, on_delete=models.PROTECT, related_name="cases")
    accession = models.CharField(max_length=100)
    specimen = models.CharField(max_length=20, choices=Specimen, default=Specimen.BLOOD)
    indication = models.TextField(max_length=2000, blank=True)
    referrer = models.CharField(max_length=200, blank=True, help_text="The clinician who asked for the study.")
    collected_on = models.DateField(null=True, blank=True)
    received_on = models.DateField(null=True, blank=True)

    assignee = models.ForeignKey(Member, on_delete=models.PROTECT, null=True, blank=True, related_name="+")
    urgency = models.CharField(max_length=10, choices=Urgency, default=Urgency.ROUTINE)
    due_on = models.DateField(null=True, blank=True)

    # A summary of the review for lists, kept current by the review app.
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.OPEN)
    result = models.TextField(blank=True, help_text="In ISCN. It is final only while the case is signed.")
    signed_at = models.DateTimeField(null=True, help_text="The first final signature. An amendment leaves it.")
    reported_at = models.DateTimeField(
        null=True, help_text="The latest signature of any report. Retention starts then."
    )

    from_import = models.BooleanField(default=False, help_text="A data set import made it, so it is nobody's work.")
    synthetic = models.BooleanField(default=False, help_text="A demo case, whose images Karyo drew.")
    last_cell_number = models.PositiveIntegerField(default=0, help_text="A removed cell's number is not used again.")
    created_by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    job = models.ForeignKey(Job, on_delete=models.SET_NULL, null=True, related_name="+", help_text="Adds its cells.")

    class Meta:
        constraints = [models.UniqueConstraint("lab", Lower("accession"), name="one_case_an_accession")]
        indexes = [models.Index(fields=["lab", "-id"]), models.Index(fields=["lab", "from_import", "stage"])]

    def __str__(self) -> str:
        return f"Case {self.pk}"

    @property
    def preparing(self) -> bool:
        return self.job is not None and self.job.state in UNFINISHED


class CellQuerySet(models.QuerySet["Cell"]):
    def imaged(self) -> Self:
        return self.exclude(pixel_hash="")

    def in_use(self) -> Self:
        """Those that nobody has rejected. No other cell counts toward a result or enters a data set."""
        return self.filter(rejection="")

    def ranked(self) -> Self:
        """The best spreads first, then those without a score."""
        return self.order_by(models.F("quality").desc(nulls_last=True), "number")


class Cell(LabModel):
    """One metaphase: a page of an uploaded file, or a count made at the microscope, which has no file, hash or size."""

    case = models.ForeignKey(Case, on_delete=models.CASCADE, related_name="cells")
    number = models.PositiveIntegerField()
    file_name = models.CharField(max_length=255)
    file_hash = models.CharField(max_length=64, db_index=True, help_text="SHA-256 of the file as uploaded.")
    page = models.PositiveIntegerField(default=0, help_text="The index of the image in its file.")
    pixel_hash = models.CharField(max_length=64, db_index=True, help_text="The same for a lossless re-save.")
    width = models.PositiveIntegerField(default=0)
    height = models.PositiveIntegerField(default=0)
    created_by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    job = models.ForeignKey(Job, on_delete=models.SET_NULL, null=True, related_name="+", help_text="Latest analysis.")

    slide = models.CharField(max_length=50, blank=True)
    culture = models.CharField(max_length=50, blank=True)
    colony = models.CharField(max_length=50, blank=True)
    coordinates = models.CharField(max_length=50, blank=True, help_text="Where the cell lies on its slide.")
    rejection = models.CharField(max_length=200, blank=True, help_text="Why the cell is not used; blank if it is.")

    # What a person saw at the microscope, with `count` and `sex_chromosomes`. Blank for a cell with an image.
    level = models.CharField(max_length=10, choices=MicroscopeLevel, blank=True)
    findings = models.CharField(max_length=500, blank=True, help_text="Changes in ISCN, such as `-7,+mar`.")

    # A summary of the karyotype for lists, kept current by the karyograms app.
    quality = models.FloatField(null=True, help_text="From 0 to 1: how well the chromosomes are spread, and how long.")
    count = models.PositiveIntegerField(null=True, help_text="Chromosomes; null before the first analysis or edit.")
    sex_chromosomes = models.CharField(max_length=200, blank=True)
    doubtful = models.PositiveIntegerField(default=0, help_text="Calls that a person should look at.")
    edited = models.BooleanField(default=False, help_text="A person has worked on the cell.")
    reviewed = models.BooleanField(default=False, help_text="A person has accepted the cell as it stands.")
    vouched = models.BooleanField(default=False, help_text="They accepted its classes, and not only its count.")
    overruled = models.BooleanField(default=False, help_text="A person chose another class than the model for one.")
    class_counts = models.BinaryField(default=b"", help_text="See `karyograms.census`. Empty without chromosomes.")

    objects = CellQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_cell_a_number", fields=["case", "number"]),
            models.UniqueConstraint(
                name="one_cell_an_image", fields=["case", "pixel_hash"], condition=~models.Q(pixel_hash="")
            ),
        ]

    def __str__(self) -> str:
        return f"Cell {self.pk}"

    @property
    def has_image(self) -> bool:
        return bool(self.pixel_hash)

    @property
    def state(self) -> CellState:
        """Read from the latest analysis job, so that it stays true when a worker dies."""
        if self.job is None:
            return CellState.READY
        return {
            JobState.QUEUED: CellState.QUEUED,
            JobState.RUNNING: CellState.ANALYSING,
            JobState.DONE: CellState.READY,
            JobState.FAILED: CellState.FAILED,
        }[JobState(self.job.state)]

    @property
    def error(self) -> str:
        """Why the latest analysis failed."""
        return self.job.error if self.job else ""


class Retention(LabModel):
    """How long a lab keeps signed reports. A lab without this row has the default."""

    years = models.PositiveSmallIntegerField(default=20)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_retention_a_lab", fields=["lab"])]

    def __str__(self) -> str:
        return f"Retention of lab {self.lab_id}"


class WatchedFolder(LabModel):
    """How a lab's folder is read. Where that folder lies is the server's setting, never the lab's."""

    enabled = models.BooleanField(default=False)
    pattern = models.CharField(max_length=200, default="{accession}_*", help_text="How files are named.")
    set_by = models.ForeignKey(
        Member, on_delete=models.PROTECT, related_name="+", help_text="Its files count as uploads of this admin."
    )
    job = models.ForeignKey(Job, on_delete=models.SET_NULL, null=True, related_name="+", help_text="The latest look.")
    scanned_at = models.DateTimeField(null=True)
    next_look_at = models.DateTimeField(default=timezone.now)
    settling = models.JSONField(default=dict, help_text="Since when each new file has been unchanged, by signature.")
    passed_over = models.PositiveIntegerField(default=0, help_text="Files whose names end like no image's.")
    problem = models.TextField(blank=True, help_text="Why the folder could not be read at the last look.")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_folder_a_lab", fields=["lab"])]

    def __str__(self) -> str:
        return f"Watched folder of lab {self.lab_id}"


class TakenFile(LabModel):
    """A file of the watched folder that has been dealt with. It outlives its cells, so that they do not come back."""

    signature = models.CharField(max_length=64, help_text="A keyed hash of its path, size and time of change.")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_file_a_signature", fields=["lab", "signature"])]

    def __str__(self) -> str:
        return f"Taken file {self.pk}"


class InboxFile(LabModel):
    """A file of the watched folder that could not be filed, and waits for its case or for a person."""

    name = models.TextField(help_text="Its path within the folder.")
    key = models.UUIDField(default=uuid4, help_text="Names the stored copy.")
    waiting = models.BooleanField(default=False, help_text="It is filed by itself once its name gives one case.")
    reason = models.TextField()
    readable = models.BooleanField(help_text="It is an image, and a copy is stored.")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Inbox file {self.pk}"

    @property
    def path(self) -> str:
        return f"labs/{self.lab_id}/inbox/{self.key}"

    @property
    def thumbnail_path(self) -> str:
        return f"{self.path}.webp"

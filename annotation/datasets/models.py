from django.db import models
from django.db.models.functions import Lower

from annotation.cases.models import Case, Cell, Specimen
from annotation.jobs.models import UNFINISHED, Job, JobState
from annotation.labs.models import LabModel, Member


class Staining(models.TextChoices):
    G = "g", "G bands"
    Q = "q", "Q bands"
    R = "r", "R bands"
    DAPI = "dapi", "DAPI"
    OTHER = "other"
    UNSTATED = "unstated"


class CaseTerms(LabModel):
    """What data sets need to know of a case. A case without this row has the defaults."""

    case = models.OneToOneField(Case, on_delete=models.CASCADE, primary_key=True, related_name="terms")
    barred = models.BooleanField(default=False, help_text="Kept out of every data set and export.")
    stain = models.CharField(max_length=10, choices=Staining, default=Staining.UNSTATED)

    def __str__(self) -> str:
        return f"Terms of case {self.pk}"


class Tag(LabModel):
    case = models.ForeignKey(Case, on_delete=models.CASCADE, related_name="tags")
    name = models.CharField(max_length=50)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_tag_a_name", fields=["case", "name"])]

    def __str__(self) -> str:
        return self.name


class Work(LabModel):
    """A row that a job completes."""

    job = models.ForeignKey(Job, on_delete=models.SET_NULL, null=True, related_name="+")
    done = models.PositiveIntegerField(default=0, help_text="Steps of the job so far.")
    total = models.PositiveIntegerField(default=0, help_text="0 until the job knows.")
    finished_at = models.DateTimeField(null=True)
    created_by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    @property
    def busy(self) -> bool:
        return self.job is not None and self.job.state in UNFINISHED

    @property
    def error(self) -> str:
        return self.job.error if self.job and self.job.state == JobState.FAILED else ""


class ImportKind(models.TextChoices):
    LABELS = "labels"
    PAIRS = "pairs"


class Import(Work):
    """Files on their way in. Nothing of them shows elsewhere until `finished_at` is set."""

    kind = models.CharField(max_length=10, choices=ImportKind, default=ImportKind.LABELS)
    options = models.JSONField(default=dict, help_text="An `imports.options.Options`.")
    preview = models.JSONField(null=True, help_text="How the files were understood under the current options.")
    received = models.PositiveBigIntegerField(default=0, help_text="Bytes.")
    tag = models.CharField(max_length=50, blank=True)
    stain = models.CharField(max_length=10, choices=Staining, default=Staining.UNSTATED)
    specimen = models.CharField(max_length=20, choices=Specimen, default=Specimen.OTHER)

    def __str__(self) -> str:
        return f"Import {self.pk}"


class ImportedCell(LabModel):
    """A cell's labels as they came. A job turns them into its karyogram; until then data sets read them here."""

    cell = models.OneToOneField(Cell, on_delete=models.CASCADE, primary_key=True, related_name="imported")
    source = models.ForeignKey(Import, on_delete=models.PROTECT, related_name="cells")
    checked = models.BooleanField(help_text="People made or checked the labels.")
    abnormal = models.BooleanField(help_text="Its source says so.")
    adopted = models.BooleanField(default=False, help_text="The karyogram has been made.")
    labels = models.JSONField(help_text="A list of `labels.Label`; empty for a pair.")

    def __str__(self) -> str:
        return f"Labels of cell {self.pk}"


class Confirmation(LabModel):
    """A person has seen in the gallery that the model disputes this class, and kept it."""

    cell = models.ForeignKey(Cell, on_delete=models.CASCADE, related_name="+")
    name = models.CharField(max_length=64)
    label = models.CharField(max_length=10)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_confirmation_a_class", fields=["cell", "name", "label"])]

    def __str__(self) -> str:
        return f"Confirmation {self.pk}"


class CropGroup(LabModel):
    """The loose crops of one cell, or of one case. With no case, it holds crops of which neither is known."""

    source = models.ForeignKey(Import, on_delete=models.CASCADE, related_name="groups")
    case = models.ForeignKey(Case, on_delete=models.CASCADE, null=True, related_name="crop_groups")

    def __str__(self) -> str:
        return f"Crop group {self.pk}"


class Crop(LabModel):
    """A single chromosome that came without its spread."""

    group = models.ForeignKey(CropGroup, on_delete=models.CASCADE, related_name="crops")
    label = models.CharField(max_length=10, db_index=True)
    checked = models.BooleanField(help_text="A person gave or checked the class.")
    suggested_label = models.CharField(max_length=10, blank=True, help_text="Blank until the model has looked.")
    alternatives = models.JSONField(default=list, help_text="The model's pairs of class and probability, best first.")
    confirmed = models.BooleanField(default=False, help_text="A person has given or kept its class in the gallery.")
    file_name = models.CharField(max_length=255)
    file_hash = models.CharField(max_length=64, db_index=True)
    pixel_hash = models.CharField(max_length=64)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"Crop {self.pk}"


class CropFile(LabModel):
    """Crops are small and many, so their files live in the database and go with their case."""

    crop = models.OneToOneField(Crop, on_delete=models.CASCADE, primary_key=True, related_name="file")
    texture = models.BinaryField(help_text="See `inference.duplicates.texture`.")
    content = models.BinaryField(help_text="The file as it came.")

    def __str__(self) -> str:
        return f"File of crop {self.pk}"


class Dataset(LabModel):
    """A named choice of cells. It follows the lab's work; its versions do not."""

    name = models.CharField(max_length=100)
    description = models.TextField(max_length=2000, blank=True)
    criteria = models.JSONField(default=dict, help_text="A `selection.Criteria`.")
    created_by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("lab", Lower("name"), name="one_dataset_a_name")]

    def __str__(self) -> str:
        return self.name


class DuplicateSearch(Work):
    """The latest search of a data set. Its last result stays while it runs again."""

    dataset = models.OneToOneField(Dataset, on_delete=models.CASCADE, related_name="search")
    count = models.PositiveIntegerField(default=0, help_text="Sets of duplicates.")
    sets = models.JSONField(default=list, help_text="The first of them, with their members' keys.")

    def __str__(self) -> str:
        return f"Search of data set {self.dataset_id}"


class Grouping(models.TextChoices):
    """What a split keeps whole."""

    PATIENT = "patient"
    KARYOTYPE = "karyotype"
    CHROMOSOME = "chromosome"


class Version(Work):
    """A frozen data set with its split. It never changes once `finished_at` is set."""

    dataset = models.ForeignKey(Dataset, on_delete=models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    criteria = models.JSONField()
    grouping = models.CharField(max_length=10, choices=Grouping, default=Grouping.PATIENT)
    seed = models.PositiveIntegerField(default=0)
    validation = models.FloatField(default=0.1, help_text="The share of the validation side.")
    test = models.FloatField(default=0.1, help_text="The share of the test side.")
    folds = models.PositiveIntegerField(default=5, help_text="Folds of all that is not on the test side.")
    digest = models.CharField(max_length=64, blank=True, help_text="SHA-256 of the pixels, labels and split.")
    card = models.JSONField(null=True, help_text="See `cards`.")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_version_a_number", fields=["dataset", "number"])]

    def __str__(self) -> str:
        return f"Version {self.number} of data set {self.dataset_id}"


class Snapshot(LabModel):
    """The labels of a cell or a crop at one time, shared by the versions that hold them. It goes with its image."""

    cell = models.ForeignKey(Cell, on_delete=models.CASCADE, null=True, related_name="+")
    crop = models.ForeignKey(Crop, on_delete=models.CASCADE, null=True, related_name="+")
    digest = models.CharField(max_length=64)
    checked = models.BooleanField()
    labels = models.JSONField(help_text="A list of `labels.Label`.")

    def __str__(self) -> str:
        return f"Snapshot {self.pk}"


class Entry(LabModel):
    """A line of a version's manifest. It holds only keys and hashes, and stays when its image is erased."""

    version = models.ForeignKey(Version, on_delete=models.CASCADE, related_name="entries")
    snapshot = models.ForeignKey(Snapshot, on_delete=models.SET_NULL, null=True, related_name="entries")
    key = models.CharField(max_length=30, help_text="`cell:12` or `crop:7`.")
    karyotype_key = models.CharField(max_length=30, blank=True)
    case_key = models.PositiveBigIntegerField(null=True)
    patient_key = models.PositiveBigIntegerField(null=True)
    file_hash = models.CharField(max_length=64)
    pixel_hash = models.CharField(max_length=64)
    digest = models.CharField(max_length=64)
    abnormal = models.BooleanField()
    side = models.CharField(max_length=10, blank=True, help_text="Blank if its chromosomes are split one by one.")
    fold = models.PositiveIntegerField(null=True)
    places = models.JSONField(default=list, help_text="Then the side and fold of each.")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_entry_a_key", fields=["version", "key"])]

    def __str__(self) -> str:
        return self.key


class Export(Work):
    version = models.ForeignKey(Version, on_delete=models.CASCADE, related_name="exports")
    format = models.CharField(max_length=10)
    size = models.PositiveBigIntegerField(default=0, help_text="Bytes.")
    content = models.CharField(max_length=64, blank=True, help_text="A hash of the entries that it holds.")

    def __str__(self) -> str:
        return f"Export {self.pk}"

    @property
    def path(self) -> str:
        return f"labs/{self.lab_id}/exports/{self.pk}.zip"

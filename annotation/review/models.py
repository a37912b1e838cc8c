from typing import Any, TypedDict

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Lower

from annotation.cases.models import Case, Cell
from annotation.labs.models import LabModel, Member

MAX_CELLS = 1000
MAX_REASON = 2000
MAX_TEXT = 20_000


def _cells(default: int, help_text: str, least: int = 0) -> "models.PositiveIntegerField[int, int]":
    limits = [MinValueValidator(least), MaxValueValidator(MAX_CELLS)]
    return models.PositiveIntegerField(default=default, validators=limits, help_text=help_text)


class Rule(models.TextChoices):
    """How findings become cell lines."""

    CONSTITUTIONAL = "constitutional"
    PRENATAL = "prenatal"
    TUMOUR = "tumour"


class Profile(LabModel):
    """What a kind of study needs."""

    name = models.CharField(max_length=100)
    specimens = models.JSONField(default=list, help_text="Cases of these specimens start with this profile.")
    rule = models.CharField(max_length=20, choices=Rule, default=Rule.CONSTITUTIONAL)

    count = _cells(20, "Cells to count, those analysed included.", least=1)
    analyse = _cells(5, "Cells to analyse, those karyotyped included.")
    karyotype = _cells(2, "Karyograms in all.")
    of_stemline = _cells(0, "Karyograms of the first cell line.")
    of_other_lines = _cells(0, "Karyograms of each other cell line.")
    colonies = _cells(0, "Colonies that the counted cells come from.")
    cultures = _cells(0, "Cultures that the counted cells come from.")
    gain_cells = _cells(2, "Cells with the same gain or structural change that make a clone.", least=1)
    loss_cells = _cells(3, "Cells with the same loss that make a clone.", least=1)

    method = models.CharField(max_length=500, default="G-banding (GTG)")
    limitations = models.TextField(max_length=MAX_TEXT, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("lab", Lower("name"), name="one_profile_a_name")]

    def __str__(self) -> str:
        return self.name


class Paper(models.TextChoices):
    A4 = "a4"
    LETTER = "us-letter"


class Part(models.TextChoices):
    """The sections of a report, with their usual titles."""

    RESULT = "result", "Result"
    INTERPRETATION = "interpretation", "Interpretation"
    EXPLANATION = "explanation", "The result in words"
    STUDY = "study", "Cells and method"
    NON_CLONAL = "non_clonal", "Findings that are not part of the result"
    LIMITATIONS = "limitations", "Limitations"
    KARYOGRAMS = "karyograms", "Karyograms"


OPTIONAL_PARTS = (Part.EXPLANATION, Part.NON_CLONAL, Part.KARYOGRAMS)


class Section(TypedDict):
    part: str
    title: str
    shown: bool


def usual_sections() -> list[Section]:
    return [Section(part=part, title=title, shown=True) for part, title in Part.choices]


class Reporting(LabModel):
    """How a lab signs cases out, and what its reports look like."""

    second_check = models.BooleanField(default=True, help_text="A second person checks a case before it is signed.")
    letterhead = models.CharField(max_length=200, help_text="The lab's name as printed.")
    address = models.TextField(max_length=500, blank=True)
    logo = models.BinaryField(default=b"", help_text="A PNG.")
    title = models.CharField(max_length=100, default="Chromosome analysis")
    footer = models.CharField(max_length=300, blank=True, help_text="On every page, such as the accreditation.")
    paper = models.CharField(max_length=10, choices=Paper, default=Paper.A4)
    time_zone = models.CharField(max_length=100, default="UTC", help_text="Of the times that a report prints.")
    edition = models.CharField(max_length=50, default="ISCN 2024")
    sections = models.JSONField(default=usual_sections)
    stock_texts = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_reporting_a_lab", fields=["lab"])]

    def __str__(self) -> str:
        return f"Reporting of lab {self.lab_id}"


class Review(LabModel):
    """What people have written for a case's report. The stage that it has reached is on the case."""

    case = models.OneToOneField(Case, on_delete=models.CASCADE, primary_key=True, related_name="review")
    revision = models.PositiveIntegerField(default=0, help_text="The number of edits.")
    profile = models.ForeignKey(
        Profile, on_delete=models.SET_NULL, null=True, related_name="+", help_text="Null follows the specimen."
    )
    result = models.TextField(max_length=MAX_TEXT, blank=True, help_text="In ISCN. Blank follows the draft.")
    interpretation = models.TextField(max_length=MAX_TEXT, blank=True)
    method = models.CharField(max_length=500, blank=True, help_text="Blank follows the profile.")
    limitations = models.TextField(max_length=MAX_TEXT, blank=True, help_text="Blank follows the profile.")
    band_level = models.CharField(max_length=20, blank=True, help_text="Blank follows the cells.")
    failure = models.TextField(max_length=MAX_REASON, blank=True, help_text="Why the culture gave no result.")
    pictured = models.JSONField(default=list, help_text="Cells to show in the report, in place of Karyo's choice.")

    # Taken when the case is marked as analysed.
    rules = models.JSONField(default=dict, help_text="The profile as it was, so that editing it changes no result.")
    digest = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return f"Review of case {self.pk}"


class Action(models.TextChoices):
    OVERRIDE = "override"
    ANALYSE = "analyse"
    RETURN = "return"
    CHECK = "check"
    SIGN = "sign"
    REOPEN = "reopen"


class Step(LabModel):
    """One act of a review. Its reason may name the patient, so it is kept here and not in the audit trail."""

    case = models.ForeignKey(Case, on_delete=models.CASCADE, related_name="steps")
    action = models.CharField(max_length=10, choices=Action)
    by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    reason = models.TextField(blank=True)
    details = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"{self.action} case {self.case_id}"


class Comment(LabModel):
    """A question about a cell. The case cannot be checked or signed until it has an answer."""

    case = models.ForeignKey(Case, on_delete=models.CASCADE, related_name="comments")
    cell = models.ForeignKey(Cell, on_delete=models.SET_NULL, null=True, related_name="+")
    cell_number = models.PositiveIntegerField(help_text="It outlasts the cell's removal or move.")
    text = models.TextField(max_length=MAX_REASON)
    by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    answer = models.TextField(max_length=MAX_REASON, blank=True)
    answered_by = models.ForeignKey(Member, on_delete=models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Comment {self.pk}"


class Issue(models.TextChoices):
    """The kinds of signed report."""

    PRELIMINARY = "preliminary", "Preliminary report"
    FINAL = "final", "Final report"
    FAILED = "failed", "Failed culture"
    AMENDED = "amended", "Amended report"
    ADDENDUM = "addendum", "Addendum"


CONCLUSIVE = (Issue.FINAL, Issue.FAILED, Issue.AMENDED)


class Report(LabModel):
    """A signed PDF. It never changes, and is deleted only with its case."""

    case = models.ForeignKey(Case, on_delete=models.CASCADE, related_name="reports")
    number = models.PositiveIntegerField(help_text="From 1 within the case.")
    issue = models.CharField(max_length=20, choices=Issue)
    result = models.TextField(blank=True)
    sha256 = models.CharField(max_length=64)
    signed_by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    signed_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_report_a_number", fields=["case", "number"])]

    def __str__(self) -> str:
        return f"Report {self.number} of case {self.case_id}"

    def save(self, **options: Any) -> None:
        options["force_insert"] = True
        super().save(**options)

    @property
    def path(self) -> str:
        return f"labs/{self.lab_id}/reports/{self.sha256}.pdf"

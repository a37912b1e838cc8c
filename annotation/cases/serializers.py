from datetime import date, timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotation.cases import files, worklist
from annotation.cases.cells import OBSERVATION, PLACE
from annotation.cases.models import Case, Cell, CellState, MicroscopeLevel, Patient, Retention, Specimen, Stage, Urgency
from annotation.cases.uploads import Upload
from annotation.labs.access import visible
from annotation.labs.models import Member, Role

EARLIEST = date(1900, 1, 1)
LARGEST_KEY = 2**63 - 1
STAGE_FILTERS = [worklist.UNSIGNED, *Stage.values]


def in_the_past(value: date) -> None:
    # A day's slack, because the lab's date can be ahead of UTC.
    if not EARLIEST <= value <= timezone.localdate() + timedelta(days=1):
        raise serializers.ValidationError("The date must lie between 1900 and today.")


def key_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=LARGEST_KEY, required=False, **options)


class CaseFilterSerializer(serializers.Serializer[None]):
    search = serializers.CharField(
        max_length=200, default="", allow_blank=True, help_text="Words of the accession number, name or record number."
    )
    accession = serializers.CharField(max_length=200, required=False, help_text="A whole accession number.")
    stage = serializers.ChoiceField(STAGE_FILTERS, required=False)
    assignee = key_field(help_text="A member's id, or 0 for nobody.")
    urgency = serializers.ChoiceField(Urgency.choices, required=False)
    specimen = serializers.ChoiceField(Specimen.choices, required=False)
    due_by = serializers.DateField(required=False, help_text="Due on this day or before.")
    patient = key_field()
    origin = serializers.ChoiceField(
        worklist.Origin.choices, required=False, help_text="By default `lab`: no case that a data set import made."
    )
    order = serializers.ChoiceField(
        worklist.Order.choices,
        required=False,
        help_text="By default `newest`. `priority` is by urgency, then due date.",
    )


class PatientFilterSerializer(serializers.Serializer[None]):
    search = serializers.CharField(
        max_length=200, default="", allow_blank=True, help_text="Words of the name or record number."
    )
    identifier = serializers.CharField(max_length=100, required=False, help_text="A whole record number.")


class PatientSerializer(serializers.ModelSerializer[Patient]):
    class Meta:
        model = Patient
        fields = ["id", "identifier", "name", "birth_date", "sex"]
        extra_kwargs = {"birth_date": {"validators": [in_the_past]}}


class AssigneeSerializer(serializers.ModelSerializer[Member]):
    class Meta:
        model = Member
        fields = read_only_fields = ["id", "name"]


def assignees() -> QuerySet[Member]:
    return Member.objects.filter(is_active=True).exclude(role=Role.VIEWER).order_by("name")


class AssigneeField(serializers.PrimaryKeyRelatedField[Member]):
    default_error_messages = {"does_not_exist": "Choose an active technologist or admin of your lab."}

    def get_queryset(self) -> QuerySet[Member]:
        return visible(assignees(), self.context["request"].user)


class CaseSerializer(serializers.ModelSerializer[Case]):
    patient = PatientSerializer(required=False, help_text="A known record number adds the case to that patient.")
    assignee = AssigneeField(queryset=Member.objects.all(), pk_field=key_field(), required=False, allow_null=True)
    assignee_name = serializers.CharField(source="assignee.name", default="", read_only=True)
    result = serializers.SerializerMethodField(help_text="In ISCN; blank unless the case is signed.")
    cell_count = serializers.IntegerField(read_only=True)
    rejected_count = serializers.IntegerField(read_only=True)
    pending_count = serializers.IntegerField(read_only=True, help_text="Cells queued or being analysed.")
    failed_count = serializers.IntegerField(read_only=True)
    reviewed_count = serializers.IntegerField(read_only=True)
    preparing = serializers.BooleanField(read_only=True, help_text="A job is still adding cells.")

    class Meta:
        model = Case
        fields = [
            *["id", "accession", "patient", "specimen", "indication", "referrer", "collected_on", "received_on"],
            *["assignee", "assignee_name", "urgency", "due_on", "stage", "result", "signed_at"],
            *["synthetic", "from_import", "created_at"],
            *["cell_count", "rejected_count", "pending_count", "failed_count", "reviewed_count", "preparing"],
        ]
        read_only_fields = ["stage", "signed_at", "synthetic", "from_import"]
        extra_kwargs = {name: {"validators": [in_the_past]} for name in ("collected_on", "received_on")}

    def get_result(self, case: Case) -> str:
        return case.result if case.stage == Stage.SIGNED else ""


class CaseLinkSerializer(serializers.ModelSerializer[Case]):
    class Meta:
        model = Case
        fields = read_only_fields = ["id", "accession"]


class CellSerializer(serializers.ModelSerializer[Cell]):
    """One metaphase, and a summary of its karyotype."""

    state = serializers.ChoiceField(CellState.choices, read_only=True)
    error = serializers.CharField(read_only=True, help_text="Why the analysis failed.")
    has_image = serializers.BooleanField(read_only=True, help_text="False if it was seen at the microscope only.")
    level = serializers.CharField(read_only=True, help_text="At the microscope: `counted` or `analysed`.")
    image_url = serializers.SerializerMethodField()
    thumbnail_url = serializers.SerializerMethodField()
    also_in = serializers.SerializerMethodField(help_text="Other cases that hold the same image.")

    class Meta:
        model = Cell
        fields = [
            *["id", "case", "number", "file_name", "file_hash", "page", "width", "height", "created_at"],
            *["state", "error", "count", "sex_chromosomes", "doubtful", "edited", "reviewed"],
            *[*PLACE, "quality", "rejection", "has_image", "level", "findings"],
            *["image_url", "thumbnail_url", "also_in"],
        ]
        read_only_fields = fields

    def get_image_url(self, cell: Cell) -> str:
        return files.display_url(cell) if cell.has_image else ""

    def get_thumbnail_url(self, cell: Cell) -> str:
        return files.thumbnail_url(cell) if cell.has_image else ""

    @extend_schema_field(CaseLinkSerializer(many=True))
    def get_also_in(self, cell: Cell) -> Any:
        return CaseLinkSerializer(self.context["other_cases"][cell.pk], many=True).data


class ObservationSerializer(serializers.ModelSerializer[Cell]):
    level = serializers.ChoiceField(MicroscopeLevel.choices, required=False, help_text="By default `counted`.")
    count = serializers.IntegerField(min_value=1, max_value=400, help_text="Chromosomes.")
    sex_chromosomes = serializers.RegexField(
        "^[XYxy]*$", max_length=12, required=False, allow_blank=True, error_messages={"invalid": "Write only X and Y."}
    )

    def validate_sex_chromosomes(self, value: str) -> str:
        return "".join(sorted(value.upper()))


class CountSerializer(ObservationSerializer):
    """What was seen at the microscope."""

    copies = serializers.IntegerField(min_value=1, max_value=200, default=1, help_text="How many cells were like this.")

    class Meta:
        model = Cell
        fields = [*OBSERVATION, *PLACE, "copies"]


class CellChangeSerializer(ObservationSerializer):
    """Only a cell without an image takes `level`, `count`, `sex_chromosomes` and `findings`."""

    class Meta:
        model = Cell
        fields = [*OBSERVATION, *PLACE, "rejection"]


class AccessionSerializer(serializers.Serializer[None]):
    accession = serializers.CharField(max_length=100, help_text="Of the case that it belongs to.")


class FileSerializer(serializers.Serializer[None]):
    file = serializers.FileField(allow_empty_file=True, help_text="TIFF, PNG, JPEG, BMP or WebP.")
    name = serializers.CharField(
        max_length=4096, required=False, help_text="Replaces the file's own name, and may have folders: `a/7.tif`."
    )


class UploadSerializer(serializers.Serializer[Upload]):
    """What became of a file. Both lists are empty for a system file, such as Thumbs.db."""

    added = CellSerializer(many=True, help_text="One cell for each image in the file that the case lacked.")
    duplicates = CellSerializer(many=True, help_text="The cells that already hold its other images.")


class RetentionSerializer(serializers.ModelSerializer[Retention]):
    years = serializers.IntegerField(min_value=0, max_value=150, help_text="From a case's latest signature.")

    class Meta:
        model = Retention
        fields = ["years"]


class DoomedCaseSerializer(serializers.Serializer[None]):
    id = serializers.IntegerField()
    accession = serializers.CharField()
    kept_until = serializers.DateField(allow_null=True, help_text="Set while a signed report blocks the erasure.")


class TouchedVersionSerializer(serializers.Serializer[None]):
    id = serializers.IntegerField()
    dataset = serializers.CharField()
    number = serializers.IntegerField()
    images = serializers.IntegerField(help_text="How many it would lose.")


class ReachSerializer(serializers.Serializer[Any]):
    cases = DoomedCaseSerializer(many=True)
    cells = serializers.IntegerField()
    inbox_files = serializers.SerializerMethodField(help_text="Those named after one of the cases, or the patient.")
    versions = TouchedVersionSerializer(many=True)
    shared_with = CaseLinkSerializer(many=True, help_text="Other patients' cases that hold, and keep, the same files.")
    retention_years = serializers.IntegerField()

    def get_inbox_files(self, reach: Any) -> list[str]:
        return [file.name for file in reach.inbox_files]


class ErasureSerializer(serializers.Serializer[None]):
    versions = serializers.ListField(child=key_field(), help_text="The ids of all data set versions that it touches.")

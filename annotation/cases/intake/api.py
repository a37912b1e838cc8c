from typing import Any

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.cases import queries, uploads
from annotation.cases.intake import importing, inbox, spreadsheet, watching
from annotation.cases.intake.dates import DateOrder
from annotation.cases.intake.folder import folder_of
from annotation.cases.intake.naming import Pattern
from annotation.cases.models import Case, InboxFile, WatchedFolder
from annotation.cases.serializers import AccessionSerializer, CaseLinkSerializer, PatientSerializer
from annotation.labs.access import LabView, LabViewSet
from annotation.labs.errors import validated
from annotation.labs.models import Role
from annotation.labs.pagination import Pages
from inference.errors import InputError

REMARKS_SHOWN = 200


class SheetSerializer(serializers.Serializer[None]):
    file = serializers.FileField(allow_empty_file=True, help_text="CSV, with a column of accession numbers.")
    encoding = serializers.ChoiceField(spreadsheet.ENCODINGS, required=False, help_text="By default UTF-8.")
    date_order = serializers.ChoiceField(
        DateOrder.choices, required=False, help_text="Needed if dates such as 01/02/1980 could be read both ways."
    )
    preview = serializers.BooleanField(default=False, help_text="Only say how the file is understood.")


class RemarkSerializer(serializers.Serializer[spreadsheet.Remark]):
    line = serializers.IntegerField(allow_null=True)
    message = serializers.CharField()


class PlannedCaseSerializer(serializers.ModelSerializer[Case]):
    patient = PatientSerializer()
    assignee_name = serializers.CharField(source="assignee.name", default="")

    class Meta:
        model = Case
        fields = read_only_fields = [
            *["accession", "patient", "specimen", "indication", "referrer"],
            *["collected_on", "received_on", "urgency", "due_on", "assignee_name"],
        ]


class SheetOutcomeSerializer(serializers.Serializer[dict[str, Any]]):
    new = serializers.IntegerField(help_text="Cases that are, or would be, created.")
    known = serializers.IntegerField(help_text="Rows whose case exists. They change nothing.")
    problem_count = serializers.IntegerField(help_text="With any, nothing can be imported.")
    cases = PlannedCaseSerializer(many=True, help_text=f"The first {REMARKS_SHOWN} new ones.")
    problems = RemarkSerializer(many=True)
    notices = RemarkSerializer(many=True)
    unused_columns = serializers.ListField(child=serializers.CharField())


class CaseImportView(LabView[Case]):
    queryset = Case.objects.all()
    parser_classes = [MultiPartParser]

    @extend_schema(request=SheetSerializer, responses={200: SheetOutcomeSerializer, 201: SheetOutcomeSerializer})
    def post(self, request: Request) -> Response:
        """Create the cases of a CSV file: all of them, or none if a row has a problem."""
        form = validated(SheetSerializer, request)
        preview, content = form.pop("preview"), form.pop("file").read(spreadsheet.MAX_BYTES + 1)
        sheet = spreadsheet.read(content, lab_id=self.member.lab_id, **form)
        made = (importing.plan if preview else importing.create)(sheet, self.member)
        outcome = {
            "new": len(made.cases),
            "known": made.known,
            "problem_count": len(made.problems),
            "cases": list(made.cases.values())[:REMARKS_SHOWN],
            "problems": made.problems[:REMARKS_SHOWN],
            "notices": sheet.notices[-REMARKS_SHOWN:],
            "unused_columns": [heading for heading, column in sheet.headings if column is None][:REMARKS_SHOWN],
        }
        created = made.cases and not preview
        return Response(
            SheetOutcomeSerializer(outcome).data, status.HTTP_201_CREATED if created else status.HTTP_200_OK
        )


def _pattern(text: str) -> None:
    try:
        Pattern(text)
    except InputError as error:
        raise serializers.ValidationError(str(error)) from error


class WatchedFolderSerializer(serializers.ModelSerializer[WatchedFolder]):
    path = serializers.SerializerMethodField(help_text="On the server. Only KARYO_WATCH_DIR changes it.")
    problem = serializers.SerializerMethodField()
    inbox_count = serializers.SerializerMethodField()

    class Meta:
        model = WatchedFolder
        fields = ["enabled", "pattern", "path", "scanned_at", "problem", "passed_over", "inbox_count"]
        read_only_fields = ["scanned_at", "passed_over"]
        extra_kwargs = {"pattern": {"validators": [_pattern]}}

    def get_path(self, folder: WatchedFolder) -> str:
        return str(folder_of(folder.lab_id))

    def get_problem(self, folder: WatchedFolder) -> str:
        return (folder.job and folder.job.error) or folder.problem

    def get_inbox_count(self, folder: WatchedFolder) -> int:
        return InboxFile.objects.filter(lab_id=folder.lab_id).count()


class WatchedFolderView(LabView[WatchedFolder]):
    queryset = WatchedFolder.objects.all()
    serializer_class = WatchedFolderSerializer
    read_role, write_role = Role.TECHNOLOGIST, Role.ADMIN

    def get(self, request: Request) -> Response:
        """Your lab's watched folder."""
        return Response(self.get_serializer(watching.of_lab(self.member)).data)

    def patch(self, request: Request) -> Response:
        """Turn it on or off, or set its naming pattern."""
        folder = watching.configure(by=self.member, **validated(WatchedFolderSerializer, request))
        return Response(self.get_serializer(folder).data)


class TrialSerializer(serializers.Serializer[None]):
    pattern = serializers.CharField(max_length=200, validators=[_pattern])
    name = serializers.CharField(max_length=300, help_text="A file's path within the folder.")


class AddressSerializer(serializers.Serializer[inbox.Address]):
    case = CaseLinkSerializer(allow_null=True)
    place = serializers.DictField(child=serializers.CharField())
    reason = serializers.CharField(help_text="Why the file would wait in the inbox.")


class TrialView(LabView[WatchedFolder]):
    queryset = WatchedFolder.objects.all()

    @extend_schema(request=TrialSerializer, responses=AddressSerializer)
    def post(self, request: Request) -> Response:
        """Say where a pattern would send a file of this name. No file is read."""
        form = validated(TrialSerializer, request)
        (address,) = inbox.addresses(self.member.lab_id, Pattern(form["pattern"]), [form["name"]]).values()
        return Response(AddressSerializer(address).data)


class InboxFileSerializer(serializers.ModelSerializer[InboxFile]):
    class Meta:
        model = InboxFile
        fields = read_only_fields = ["id", "name", "reason", "readable", "waiting", "created_at"]


class InboxViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, LabViewSet[InboxFile]):
    """Files of the watched folder that could not be filed. Discarding one leaves it in the folder."""

    queryset = InboxFile.objects.order_by("-pk")
    serializer_class = InboxFileSerializer
    pagination_class = Pages
    read_role = Role.TECHNOLOGIST

    def perform_destroy(self, instance: InboxFile) -> None:
        inbox.discard(file=instance, by=self.member)

    @extend_schema(request=AccessionSerializer, responses={204: None})
    @action(detail=True, methods=["post"])
    def file(self, request: Request, pk: int) -> Response:
        """Add the file to a case."""
        file = self.get_object()
        case = queries.case_named(self.member.lab_id, validated(AccessionSerializer, request)["accession"])
        readings = Pattern(watching.of_lab(self.member).pattern).read(file.name)
        place = next(iter(readings.values())) if len(readings) == 1 else readings.get(case.accession, {})
        inbox.file_into(file=file, case=uploads.taking_images(case), by=self.member, **place)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses={(200, "image/webp"): OpenApiTypes.BINARY})
    @action(detail=True)
    def thumbnail(self, request: Request, pk: int) -> FileResponse:
        """The file's first image, at most 400 pixels wide and high."""
        file = self.get_object()
        if not file.readable:
            raise Http404
        return FileResponse(default_storage.open(file.thumbnail_path), content_type="image/webp")

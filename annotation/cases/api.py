from collections.abc import Sequence
from typing import Any

from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.http import FileResponse, Http404, StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, status
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.cases import (
    cells,
    demo,
    downloads,
    erasure,
    files,
    pictures,
    queries,
    retention,
    serializers,
    services,
    uploads,
    worklist,
)
from annotation.cases.models import Case, Cell, Patient, Retention
from annotation.labs import audit
from annotation.labs.access import LabView, LabViewSet
from annotation.labs.errors import validated
from annotation.labs.models import Member, Role
from annotation.labs.pagination import Pages
from inference.errors import InputError

KEEP_IN_BROWSER = {"Cache-Control": "private, max-age=31536000, immutable"}


def _cell_context(shown: Sequence[Cell]) -> dict[str, Any]:
    return {"other_cases": queries.other_cases(shown)}


def _described(shown: Sequence[Cell]) -> Any:
    return serializers.CellSerializer(shown, many=True, context=_cell_context(shown)).data


class AssigneeViewSet(mixins.ListModelMixin, LabViewSet[Member]):
    """The members who can be given a case."""

    queryset = serializers.assignees()
    serializer_class = serializers.AssigneeSerializer


class RetentionView(LabView[Retention]):
    queryset = Retention.objects.all()
    serializer_class = serializers.RetentionSerializer
    write_role = Role.ADMIN

    def get(self, request: Request) -> Response:
        """How long your lab keeps signed reports."""
        return Response(self.get_serializer(retention.of_lab(self.member.lab_id)).data)

    def put(self, request: Request) -> Response:
        """Set it."""
        row = retention.set_years(by=self.member, **validated(serializers.RetentionSerializer, request))
        return Response(self.get_serializer(row).data)


class ErasureView(LabView[Patient]):
    queryset = Patient.objects.all()
    read_role = write_role = Role.ADMIN

    @extend_schema(responses=serializers.ReachSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """What erasing the patient would remove, which data set versions it touches, and what blocks it."""
        return Response(serializers.ReachSerializer(erasure.reach(self.get_object())).data)

    @extend_schema(request=serializers.ErasureSerializer, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Erase the patient with all their cases, images and reports."""
        patient = self.get_object()
        erasure.erase(patient=patient, by=self.member, **validated(serializers.ErasureSerializer, request))
        return Response(status=status.HTTP_204_NO_CONTENT)


@extend_schema_view(list=extend_schema(parameters=[serializers.PatientFilterSerializer]))
class PatientViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, LabViewSet[Patient]):
    """Your lab's patients. They are created and corrected through their cases."""

    queryset = Patient.objects.order_by("-pk")
    serializer_class = serializers.PatientSerializer
    pagination_class = Pages

    def get_queryset(self) -> QuerySet[Patient]:
        queryset = super().get_queryset()
        query = validated(serializers.PatientFilterSerializer, self.request)
        if "identifier" in query:
            queryset = queries.named(queryset.exclude(identifier=""), "identifier", [query["identifier"]])
        return queryset.filter(queries.matching(query["search"], "identifier", "name"))


class CaseViewSet(LabViewSet[Case]):
    queryset = queries.with_progress(Case.objects.order_by("-pk"))
    serializer_class = serializers.CaseSerializer
    pagination_class = Pages

    def _chosen(self) -> QuerySet[Case]:
        return worklist.chosen(self.get_queryset(), **validated(serializers.CaseFilterSerializer, self.request))

    @extend_schema(parameters=[serializers.CaseFilterSerializer])
    def list(self, request: Request) -> Response:
        """Your lab's cases."""
        # The keys first, so that cells are counted for this page alone and not for every case that is sorted.
        keys: Any = self.paginate_queryset(self._chosen().values_list("pk", flat=True))
        found = self.get_queryset().in_bulk(keys)
        page = [found[key] for key in keys if key in found]
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    @extend_schema(parameters=[serializers.CaseFilterSerializer], responses=downloads.CSV)
    @action(detail=False, url_path="csv", pagination_class=None)
    def list_csv(self, request: Request) -> StreamingHttpResponse:
        """The whole list, as CSV."""
        cases = self._chosen()
        audit.record(self.member, "worklist.export", self.member, cases=cases.count())
        return downloads.csv_response("cases", downloads.case_rows(cases))

    def retrieve(self, request: Request, pk: int) -> Response:
        """A case. The audit trail records the view."""
        case = self.get_object()
        audit.record_view(self.member, case)
        return Response(self.get_serializer(case).data)

    @extend_schema(responses=downloads.CSV)
    @action(detail=True, url_path="cells/csv")
    def cells_csv(self, request: Request, pk: int) -> StreamingHttpResponse:
        """The case's cells, as CSV."""
        case = self.get_object()
        audit.record(self.member, "case.export", case, format="csv")
        return downloads.csv_response(f"cells-of-case-{case.pk}", downloads.cell_rows(case.cells.order_by("number")))

    @extend_schema(request=serializers.CountSerializer, responses={201: serializers.CellSerializer(many=True)})
    @action(detail=True, methods=["post"], pagination_class=None)
    def counts(self, request: Request, pk: int) -> Response:
        """Add cells that were counted or analysed at the microscope, and have no image."""
        case = self.get_object()
        added = cells.add_counts(case=case, by=self.member, **validated(serializers.CountSerializer, request))
        return Response(_described(added), status.HTTP_201_CREATED)

    @extend_schema(responses={201: serializers.CaseSerializer})
    def create(self, request: Request) -> Response:
        """Create a case. Only the accession number is required."""
        case = services.create_case(by=self.member, **validated(serializers.CaseSerializer, request))
        return Response(self.get_serializer(self.get_queryset().get(pk=case.pk)).data, status.HTTP_201_CREATED)

    def partial_update(self, request: Request, pk: int) -> Response:
        """Correct a case or its patient. Another record number moves the case to that patient."""
        case = self.get_object()
        services.update_case(case=case, by=self.member, **validated(serializers.CaseSerializer, request))
        return Response(self.get_serializer(self.get_object()).data)

    def destroy(self, request: Request, pk: int) -> Response:
        """Delete a case with its cells and images. Needs an admin once someone has worked on a cell."""
        services.delete_case(case=self.get_object(), by=self.member)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=None, responses={202: serializers.CaseSerializer(many=True)})
    @action(detail=False, methods=["post"], pagination_class=None)
    def demo(self, request: Request) -> Response:
        """Load the synthetic demo cases. Their cells follow in the background."""
        cases = self.get_queryset().filter(pk__in=demo.load_demo_cases(by=self.member))
        return Response(self.get_serializer(cases, many=True).data, status.HTTP_202_ACCEPTED)


class CaseCellsView(LabView[Case]):
    queryset = Case.objects.all()
    parser_classes = [MultiPartParser]

    @extend_schema(responses=serializers.CellSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """All cells of a case, by number."""
        case = self.get_object()
        audit.record_view(self.member, case)
        return Response(_described(list(case.cells.select_related("job").order_by("number"))))

    @extend_schema(
        request=serializers.FileSerializer,
        responses={201: serializers.UploadSerializer, 200: serializers.UploadSerializer},
    )
    def post(self, request: Request, pk: int) -> Response:
        """Upload one file, and queue the analysis of its images. Answers 200 if it adds no cell."""
        case = uploads.taking_images(self.get_object())
        form = validated(serializers.FileSerializer, request)
        if sum(len(sent) for _, sent in request.FILES.lists()) > 1:
            raise InputError("Send one file in each request.")
        upload = uploads.upload(
            case=case, file=form["file"].file, name=form.get("name", form["file"].name), by=self.member
        )
        answer = serializers.UploadSerializer(upload, context=_cell_context(upload.added + upload.duplicates))
        return Response(answer.data, status.HTTP_201_CREATED if upload.added else status.HTTP_200_OK)


class CellViewSet(LabViewSet[Cell]):
    queryset = Cell.objects.select_related("job")
    serializer_class = serializers.CellSerializer

    def retrieve(self, request: Request, pk: int) -> Response:
        """A cell's state and summary."""
        return Response(_described([self.get_object()])[0])

    @extend_schema(request=serializers.CellChangeSerializer)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Say where a cell lies, reject it with a reason (a blank one takes it back), or correct a count."""
        cell = self.get_object()
        cells.update(cell=cell, by=self.member, **validated(serializers.CellChangeSerializer, request))
        return self.retrieve(request, pk)

    @extend_schema(request=serializers.AccessionSerializer)
    @action(detail=True, methods=["post"])
    def move(self, request: Request, pk: int) -> Response:
        """Move a cell, with its karyogram and history, to another case."""
        cell = self.get_object()
        cells.move(cell=cell, by=self.member, **validated(serializers.AccessionSerializer, request))
        return self.retrieve(request, pk)

    def destroy(self, request: Request, pk: int) -> Response:
        """Remove a cell for good. Needs an admin once someone has worked on it."""
        services.remove_cell(cell=self.get_object(), by=self.member)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=None, responses={202: None})
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, pk: int) -> Response:
        """Queue a failed analysis again."""
        services.retry_analysis(cell=self.get_object(), by=self.member)
        return Response(status=status.HTTP_202_ACCEPTED)

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    @action(detail=True)
    def original(self, request: Request, pk: int) -> FileResponse:
        """The file exactly as it was uploaded."""
        cell = self._imaged()
        audit.record(self.member, "cell.download", cell)
        file = default_storage.open(files.original_path(cell))
        return FileResponse(file, as_attachment=True, filename=cell.file_name, content_type="application/octet-stream")

    @extend_schema(responses={(200, "image/png"): OpenApiTypes.BINARY})
    def display(self, request: Request, pk: int) -> FileResponse:
        """The upright image in 8 bits. All coordinates are pixels of this image."""
        return self._picture(files.DISPLAY, "image/png")

    @extend_schema(responses={(200, "image/webp"): OpenApiTypes.BINARY})
    def thumbnail(self, request: Request, pk: int) -> FileResponse:
        """The image, at most 400 pixels wide and high."""
        return self._picture(files.THUMBNAIL, "image/webp")

    def _imaged(self) -> Cell:
        cell = self.get_object()
        if not cell.has_image:
            raise Http404
        return cell

    def _picture(self, name: str, content_type: str) -> FileResponse:
        file = default_storage.open(pictures.path(self._imaged(), name))
        return FileResponse(file, content_type=content_type, headers=KEEP_IN_BROWSER)

from django.http import FileResponse, Http404
from django.utils.text import slugify
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.cases.api import KEEP_IN_BROWSER
from annotation.cases.models import Case, Cell
from annotation.jobs.models import JobState, Queue
from annotation.jobs.services import hurry, wake
from annotation.karyograms import answers, drawing, edits, pictures, screen, store
from annotation.karyograms.requests import ClassQuerySerializer, EditSerializer
from annotation.labs import audit
from annotation.labs.access import LabView
from annotation.labs.errors import validated
from annotation.labs.pagination import Pages
from inference import bands

NO_STORE = {"Cache-Control": "no-store"}
CONFLICTS_SHOWN = 50


class CellView(LabView[Cell]):
    queryset = store.cells()


class KaryogramView(CellView):
    @extend_schema(responses=answers.KaryogramSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """All that the cell screen draws. Opening a cell that waits for its analysis moves it to the front."""
        cell = self.get_object()
        audit.record_view(self.member, cell.case)
        if cell.job and cell.job.state == JobState.QUEUED:
            hurry(cell.job)
        return Response(screen.karyogram(store.read(cell), self.member), headers=NO_STORE)


class EditAnswer(Response):
    """Wakes the model only once it has been sent, so that the person waits neither for the broker nor for a core."""

    def close(self) -> None:
        super().close()
        if self.data["karyogram"]["busy"]:
            wake(Queue.INTERACTIVE)


class EditsView(CellView):
    pagination_class = Pages

    @extend_schema(responses=answers.HistoryEntrySerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """Who changed what, newest first."""
        page = self.paginate_queryset(edits.history(self.get_object())) or []  # type: ignore[arg-type]
        return self.get_paginated_response([screen.history_entry(edit) for edit in page])  # type: ignore[arg-type]

    @extend_schema(
        request=EditSerializer, responses={200: answers.EditResultSerializer, 409: answers.ConflictSerializer}
    )
    def post(self, request: Request, pk: int) -> Response:
        """Apply one operation. 400 and 409 mean that nothing changed."""
        cell = self.get_object()
        sent = validated(EditSerializer, request)
        try:
            asked = edits.Request(**sent.pop("operation"), **sent)
            edit, stored = edits.apply(cell=cell, request=asked, by=self.member)
        except Cell.DoesNotExist:
            raise Http404 from None
        except edits.StaleRevisionError as error:
            since = edits.history(cell).filter(revision__gt=sent["revision"])[:CONFLICTS_SHOWN]
            conflict = {"detail": str(error), "code": error.code, "edits": [screen.history_entry(e) for e in since]}
            now = screen.karyogram(store.read(self.get_object()), self.member)
            return Response(conflict | {"karyogram": now}, status.HTTP_409_CONFLICT)
        result = {"revision": edit.revision, "summary": edit.summary, "changed": edit.changed}
        return EditAnswer(result | {"karyogram": screen.karyogram(stored, self.member)})


class SheetView(CellView):
    file_format = "png"

    @extend_schema(responses={(200, "image/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> FileResponse:
        """The karyogram at the image's full resolution, with its arrows, notes and abnormalities."""
        cell = self.get_object()
        stored = store.read(cell)
        file = pictures.sheet(stored, self.file_format)
        audit.record(self.member, "cell.export", cell, revision=stored.karyogram.revision, format=self.file_format)
        name = slugify(f"{cell.case.accession} cell {cell.number} karyogram".replace("/", "-"), allow_unicode=True)
        return FileResponse(file, as_attachment=True, filename=f"{name}.{self.file_format}", headers=NO_STORE)


class ChromosomePictureView(LabView[Cell]):
    queryset = Cell.objects.imaged()
    straight = False

    @extend_schema(responses={(200, "image/png"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int, name: str) -> FileResponse:
        """One chromosome with its p arm up, transparent around it, one pixel to each of the image's."""
        cell = self.get_object()
        for _, _, item in store.items(cell.chromosomes.filter(name=name)):
            headers = KEEP_IN_BROWSER if request.query_params.get("v") == drawing.version(item) else NO_STORE
            file = pictures.chromosome_picture(cell, item, self.straight)
            return FileResponse(file, content_type="image/png", headers=headers)
        raise Http404


class ProfilesView(LabView[Cell]):
    queryset = Cell.objects.imaged()

    @extend_schema(parameters=[ClassQuerySerializer], responses=answers.ProfileSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The band profile of each chromosome of one class."""
        return Response(screen.profiles(self.get_object(), validated(ClassQuerySerializer, request)["label"]))


class CompareView(LabView[Case]):
    queryset = Case.objects.all()

    @extend_schema(parameters=[ClassQuerySerializer], responses=answers.ComparedCellSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """One class across all cells of a case."""
        return Response(screen.comparison(self.get_object(), validated(ClassQuerySerializer, request)["label"]))


class IdeogramsView(APIView):
    @extend_schema(
        parameters=[OpenApiParameter("level", int, OpenApiParameter.PATH, enum=list(bands.LEVELS))],
        responses=answers.IdeogramSerializer(many=True),
    )
    def get(self, request: Request, level: int) -> Response:
        """The bands of every chromosome at one resolution."""
        if level not in bands.LEVELS:
            raise Http404
        return Response(screen.ideograms(level), headers={"Cache-Control": "private, max-age=86400"})

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, status
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.datasets.api import answers, forms
from annotation.datasets.imports import services
from annotation.datasets.models import Import
from annotation.labs.access import LabViewSet
from annotation.labs.errors import validated
from annotation.labs.pagination import Pages


class ImportViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, LabViewSet[Import]):
    """Your lab's imports, newest first. Create one, send its files, ask for a preview, then start it."""

    queryset = Import.objects.select_related("job").order_by("-pk")
    pagination_class = Pages

    def get_serializer_class(self) -> type[Any]:
        return answers.ImportSerializer if self.action == "list" else answers.ImportDetailSerializer

    @extend_schema(request=forms.NewImportSerializer, responses={201: answers.ImportDetailSerializer})
    def create(self, request: Request) -> Response:
        """Begin an import of labelled images, or of metaphases with their karyograms."""
        row = services.create(by=self.member, **validated(forms.NewImportSerializer, request))
        return Response(self.get_serializer(row).data, status.HTTP_201_CREATED)

    @extend_schema(request=forms.PiecesSerializer, responses={204: None})
    @action(detail=True, methods=["post"], parser_classes=[MultiPartParser])
    def files(self, request: Request, pk: str) -> Response:
        """Add up to 100 files, or pieces of files, and 400 MB in all. ZIP files are unpacked for the preview."""
        services.add_files(row=self.get_object(), **validated(forms.PiecesSerializer, request))
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=forms.ImportOptionsSerializer, responses={202: answers.ImportDetailSerializer})
    @action(detail=True, methods=["post"])
    def preview(self, request: Request, pk: str) -> Response:
        """Read the files under these options, as a job. Its result is the import's `preview` or `error`."""
        services.request_preview(row=self.get_object(), options=validated(forms.ImportOptionsSerializer, request))
        return Response(self.get_serializer(self.get_object()).data, status.HTTP_202_ACCEPTED)

    @extend_schema(request=forms.ImportTermsSerializer, responses={202: answers.ImportDetailSerializer})
    @action(detail=True, methods=["post"])
    def start(self, request: Request, pk: str) -> Response:
        """Add what a preview shows, as a job: all of it, or nothing. It fails if the files leave a question open."""
        services.start(row=self.get_object(), by=self.member, **validated(forms.ImportTermsSerializer, request))
        return Response(self.get_serializer(self.get_object()).data, status.HTTP_202_ACCEPTED)

    def destroy(self, request: Request, pk: str) -> Response:
        """Drop an unfinished import. An admin may take back a finished one, as a job, unless a version holds it."""
        services.delete(row=self.get_object(), by=self.member)
        return Response(status=status.HTTP_204_NO_CONTENT)

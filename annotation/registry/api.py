from tempfile import TemporaryFile
from typing import IO, Any

from django.core.files.storage import default_storage
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, status
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.labs import audit
from annotation.labs.access import LabViewSet, require, visible
from annotation.labs.errors import validated
from annotation.labs.models import Role
from annotation.labs.pagination import Pages
from annotation.registry import files, serializers, services
from annotation.registry.models import Backbone, Promotion, TrainedModel
from inference import packing, weights

PROMOTIONS_SHOWN = 50


class ModelViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, LabViewSet[TrainedModel]):
    """Your lab's models, newest first. Changes need the admin role."""

    queryset = TrainedModel.objects.select_related("job").order_by("-pk")
    serializer_class = serializers.TrainedModelSerializer
    pagination_class = Pages
    write_role = Role.ADMIN

    def get_serializer_context(self) -> dict[str, Any]:
        return {} if getattr(self, "swagger_fake_view", False) else {"live": services.live(self.member.lab_id)}

    def list(self, request: Request, *arguments: Any, **options: Any) -> Response:
        services.bundled(self.member.lab_id)
        return super().list(request)

    @extend_schema(responses=serializers.LiveSerializer)
    @action(detail=False)
    def live(self, request: Request) -> Response:
        """The model that analyses new cells, and how it came to."""
        lab, promotions = self.member.lab_id, visible(Promotion.objects.order_by("-pk"), self.member)
        history = promotions.select_related("model", "created_by")[:PROMOTIONS_SHOWN]
        state = {"model": services.live(lab), "before": services.before_live(lab), "promotions": history}
        return Response(serializers.LiveSerializer(state).data)

    @extend_schema(request=None, responses={204: None})
    @action(detail=True, methods=["post"])
    def rollback(self, request: Request, pk: str) -> Response:
        """Withdraw this model, which must be live, and bring back the one before it."""
        services.roll_back(model=self.get_object(), by=self.member)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=serializers.JoinSerializer, responses={202: serializers.TrainedModelSerializer})
    @action(detail=False, methods=["post"])
    def join(self, request: Request) -> Response:
        """Make an ensemble of these models' classifiers, as a job."""
        form = validated(serializers.JoinSerializer, request)
        parts = [get_object_or_404(self.get_queryset(), pk=key) for key in form["models"]]
        model = services.request_join(models=parts, name=form["name"], by=self.member)
        return Response(self.get_serializer(model).data, status.HTTP_202_ACCEPTED)

    @extend_schema(request=serializers.ModelFileSerializer, responses={202: serializers.TrainedModelSerializer})
    @action(detail=False, methods=["post"], url_path="import", parser_classes=[MultiPartParser])
    def import_file(self, request: Request) -> Response:
        """Add an exported model, as a job. Send a file of over 400 MB in pieces."""
        model = services.begin_import(by=self.member, **validated(serializers.ModelFileSerializer, request))
        return Response(self.get_serializer(model).data, status.HTTP_202_ACCEPTED)

    @extend_schema(request=serializers.ModelPieceSerializer, responses={204: None})
    @action(detail=True, methods=["post"], parser_classes=[MultiPartParser])
    def pieces(self, request: Request, pk: str) -> Response:
        """The next piece of a file whose import has begun."""
        services.add_piece(model=self.get_object(), **validated(serializers.ModelPieceSerializer, request))
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    @action(detail=True)
    def export(self, request: Request, pk: str) -> FileResponse:
        """The model as one file. Needs the admin role."""
        model = self.get_object()
        require(self.member, Role.ADMIN)
        files.require_usable(model)
        audit.record(self.member, "model.export", model, sha256=model.digest)
        file = default_storage.open(model.file) if model.file else _packed_bundle()
        return FileResponse(file, as_attachment=True, filename=f"model-{model.digest[:12]}{packing.SUFFIX}")

    def destroy(self, request: Request, pk: str) -> Response:
        """Delete a model that has never been live."""
        services.delete_model(model=self.get_object(), by=self.member)
        return Response(status=status.HTTP_204_NO_CONTENT)


def _packed_bundle() -> IO[bytes]:
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    packing.pack(weights.BUNDLED, file)
    file.seek(0)
    return file


class BackboneViewSet(mixins.ListModelMixin, LabViewSet[Backbone]):
    """Files of ImageNet weights, for training without a download. Changes need the admin role."""

    queryset = Backbone.objects.order_by("-pk")
    serializer_class = serializers.BackboneSerializer
    parser_classes = [MultiPartParser]
    pagination_class = Pages
    write_role = Role.ADMIN

    @extend_schema(request=serializers.BackboneFileSerializer, responses={201: serializers.BackboneSerializer})
    def create(self, request: Request) -> Response:
        """Add a safetensors file of up to 400 MB."""
        backbone = services.add_backbone(by=self.member, **validated(serializers.BackboneFileSerializer, request))
        return Response(self.get_serializer(backbone).data, status.HTTP_201_CREATED)

    def destroy(self, request: Request, pk: str) -> Response:
        services.delete_backbone(backbone=self.get_object(), by=self.member)
        return Response(status=status.HTTP_204_NO_CONTENT)

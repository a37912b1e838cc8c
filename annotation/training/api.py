import io
from typing import Any

from django.core.files.storage import default_storage
from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.datasets import versions
from annotation.datasets.models import Version
from annotation.labs.access import LabView, LabViewSet, visible
from annotation.labs.errors import validated
from annotation.labs.models import Member, Role
from annotation.labs.pagination import Pages
from annotation.registry.models import Backbone, TrainedModel
from annotation.training import comparisons, exports, pictures, planning, serializers, services
from annotation.training.models import Call, Run, Step
from inference.recipes.catalogue import CATALOGUE


def _version(form: dict[str, Any], member: Member) -> Version:
    return get_object_or_404(visible(Version.objects.all(), member), pk=form.pop("version"))


def _calls(run: Run) -> QuerySet[Call]:
    """Without those whose image has been erased or barred."""
    calls = run.calls.filter(Exists(versions.available(run.version).filter(pk=OuterRef("entry")))).order_by("pk")
    return calls.select_related("entry__snapshot__cell__case", "entry__snapshot__crop")


class RunViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, LabViewSet[Run]):
    """Your lab's training runs, newest first. Changes need the admin role."""

    queryset = (
        Run.objects.select_related("version__dataset", "model", "base", "created_by")
        .prefetch_related(Prefetch("steps", Step.objects.select_related("job").defer("curve")))
        .order_by("-pk")
    )
    pagination_class = Pages
    write_role = Role.ADMIN

    def get_serializer_class(self) -> type[Any]:
        return serializers.RunSerializer if self.action == "list" else serializers.RunDetailSerializer

    @extend_schema(responses=serializers.RecipeOfferSerializer(many=True))
    @action(detail=False, pagination_class=None)
    def recipes(self, request: Request) -> Response:
        """The recipes on offer. Any other ensemble can be written in the same notation."""
        return Response(serializers.RecipeOfferSerializer(CATALOGUE, many=True).data)

    @extend_schema(request=serializers.RunPlanSerializer, responses=serializers.RunEstimateSerializer)
    @action(detail=False, methods=["post"])
    def estimate(self, request: Request) -> Response:
        """How long a run would take, or why it cannot start. Nothing is stored."""
        form = validated(serializers.RunPlanSerializer, request)
        plan = planning.plan(version=_version(form, self.member), **form)
        return Response(serializers.RunEstimateSerializer(plan).data)

    @extend_schema(request=serializers.NewRunSerializer, responses={202: serializers.RunDetailSerializer})
    def create(self, request: Request) -> Response:
        """Start a run, as jobs on the training queue."""
        form = validated(serializers.NewRunSerializer, request)
        name, key = form.pop("name"), form.pop("backbone_file")
        backbone = get_object_or_404(visible(Backbone.objects.all(), self.member), pk=key) if key else None
        plan = planning.plan(version=_version(form, self.member), **form)
        run = services.start(plan=plan, name=name, backbone=backbone, by=self.member)
        return Response(self.get_serializer(self.get_queryset().get(pk=run.pk)).data, status.HTTP_202_ACCEPTED)

    @extend_schema(request=None, responses={204: None})
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Stop the run within seconds. It keeps its checkpoints."""
        services.cancel(run=self.get_object(), by=self.member)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=None, responses={204: None})
    @action(detail=True, methods=["post"])
    def resume(self, request: Request, pk: str) -> Response:
        """Go on with a run that failed or was cancelled, from its checkpoints."""
        services.resume(run=self.get_object(), by=self.member)
        return Response(status=status.HTTP_204_NO_CONTENT)

    def destroy(self, request: Request, pk: str) -> Response:
        """Stop the run, and delete its checkpoints and figures. Its model stays."""
        services.delete(run=self.get_object(), by=self.member)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(parameters=[serializers.CurveQuerySerializer], responses=serializers.CurvePointSerializer(many=True))
    @action(detail=True, pagination_class=None)
    def curve(self, request: Request, pk: str) -> Response:
        """How one network has learnt so far."""
        steps = Step.objects.filter(run=self.get_object())
        return Response(get_object_or_404(steps, pk=validated(serializers.CurveQuerySerializer, request)["step"]).curve)

    @extend_schema(parameters=[serializers.CallQuerySerializer], responses=serializers.RunCallSerializer(many=True))
    @action(detail=True)
    def calls(self, request: Request, pk: str) -> Response:
        """Up to 500 chromosomes of one cell of the confusion matrix: the surest mistakes, or the least sure hits."""
        calls = _calls(self.get_object()).filter(**validated(serializers.CallQuerySerializer, request))
        page: Any = self.paginate_queryset(calls.defer("entry__snapshot__labels"))  # type: ignore[arg-type]
        return self.get_paginated_response(serializers.RunCallSerializer(page, many=True).data)


class RunFileView(LabView[Run]):
    queryset = Run.objects.all()


class CallPictureView(RunFileView):
    @extend_schema(responses={(200, "image/png"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int, call: int) -> HttpResponse:
        """A judged chromosome, as the version labels it."""
        found = get_object_or_404(_calls(self.get_object()), pk=call)
        assert found.entry.snapshot
        return HttpResponse(pictures.labelled(found.entry.snapshot, found.position), content_type="image/png")


class ReportView(RunFileView):
    @extend_schema(responses={(200, "application/pdf"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> FileResponse:
        """A finished run's figures as PDF."""
        name = exports.file_name(run := self.get_object(), "evaluation.pdf")
        return FileResponse(io.BytesIO(exports.pdf(run)), as_attachment=True, filename=name)


class FiguresView(RunFileView):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> FileResponse:
        """A finished run's figures, one a row."""
        name = exports.file_name(run := self.get_object(), "figures.csv")
        return FileResponse(io.BytesIO(exports.spreadsheet(run)), as_attachment=True, filename=name)


class PredictionsView(RunFileView):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> FileResponse:
        """What a finished run's models said of each held-out chromosome."""
        name = exports.file_name(run := self.get_object(), "predictions.csv")
        return FileResponse(default_storage.open(exports.predictions_file(run)), as_attachment=True, filename=name)


class TransformsView(LabView[Version]):
    queryset = Version.objects.filter(finished_at__isnull=False)

    @extend_schema(
        parameters=[serializers.TransformQuerySerializer], responses=serializers.TransformSerializer(many=True)
    )
    def get(self, request: Request, pk: int) -> Response:
        """One chromosome of the version under each transform that the ensembles train on."""
        version, query = self.get_object(), validated(serializers.TransformQuerySerializer, request)
        return Response(pictures.transforms(version, query["chromosome"], query["seed"]))


class CandidateView(LabView[TrainedModel]):
    queryset = TrainedModel.objects.all()
    write_role = Role.ADMIN


class ComparisonsView(CandidateView):
    @extend_schema(responses=serializers.ModelComparisonSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """This model's comparisons with models that were live, newest first."""
        rows = self.get_object().comparisons.select_related("job", "live", "version__dataset").order_by("-pk")
        return Response(serializers.ModelComparisonSerializer(rows, many=True).data)

    @extend_schema(request=serializers.NewComparisonSerializer, responses={202: serializers.ModelComparisonSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Compare it with the live model, as a job, on the version's patients that neither has seen."""
        candidate, form = self.get_object(), validated(serializers.NewComparisonSerializer, request)
        row = comparisons.request(candidate=candidate, version=_version(form, self.member), by=self.member)
        return Response(serializers.ModelComparisonSerializer(row).data, status.HTTP_202_ACCEPTED)


class PromoteView(CandidateView):
    @extend_schema(request=serializers.PromoteSerializer, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Make this model live. If it is worse or untried, the answer is 409 `unconfirmed`, with a concern a line."""
        model = self.get_object()
        comparisons.promote(model=model, by=self.member, **validated(serializers.PromoteSerializer, request))
        return Response(status=status.HTTP_204_NO_CONTENT)

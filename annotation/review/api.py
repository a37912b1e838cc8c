import io
from collections.abc import Callable
from typing import IO, Any

from django.db.models import Count, QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.utils.text import slugify
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from annotation.cases.lock import refuse_if_signed
from annotation.cases.models import Case
from annotation.iscn import explain_change
from annotation.iscn.composing import compose
from annotation.iscn.drafting import read_change
from annotation.karyograms.models import Chromosome
from annotation.labs import audit
from annotation.labs.access import LabView, LabViewSet
from annotation.labs.errors import validated
from annotation.labs.models import Role
from annotation.review import answers, document, export, forms, policies, reports, screen, workflow
from annotation.review.assessment import Assessment
from annotation.review.models import Profile, Reporting
from inference.errors import InputError

NO_STORE = {"Cache-Control": "no-store"}
PDF = {(200, "application/pdf"): OpenApiTypes.BINARY}


class CaseView(LabView[Case]):
    queryset = Case.objects.select_related("patient")

    def page(self) -> Response:
        case = self.get_object()
        audit.record_view(self.member, case)
        return Response(screen.page(Assessment(case), self.member), headers=NO_STORE)

    def file(self, case: Case, content: IO[bytes], name: str, extension: str) -> FileResponse:
        stem = slugify(f"{case.accession} {name}".replace("/", "-"), allow_unicode=True)
        return FileResponse(content, as_attachment=extension != "pdf", filename=f"{stem}.{extension}", headers=NO_STORE)


class ReviewView(CaseView):
    @extend_schema(responses=answers.ReviewSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The case's progress, tally, result, comments, history and reports."""
        return self.page()

    @extend_schema(request=forms.ReviewEditSerializer, responses=answers.ReviewSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Choose the profile, or write the result and the report's texts. This voids a check."""
        workflow.edit(case=self.get_object(), by=self.member, **validated(forms.ReviewEditSerializer, request))
        return self.page()


def step_view(service: Callable[..., object], form: type[Serializer[Any]], description: str) -> Callable[..., Any]:
    """A view that calls a service with the fields of a form, and answers with the review."""

    class StepView(CaseView):
        @extend_schema(request=form, responses=answers.ReviewSerializer, description=description)
        def post(self, request: Request, pk: int) -> Response:
            service(case=self.get_object(), by=self.member, **validated(form, request))
            return self.page()

    return StepView.as_view()


class CommentsView(CaseView):
    @extend_schema(responses=answers.CellCommentSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The comments on the case's cells, oldest first."""
        comments = self.get_object().comments.select_related("by", "answered_by", "cell").order_by("pk")
        return Response([screen.comment(each) for each in comments], headers=NO_STORE)


class MarksView(CaseView):
    @extend_schema(responses=answers.UsedMarkSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The abnormalities marked in the case's cells, commonest first."""
        marked = Chromosome.objects.filter(cell__in=self.get_object().cells.in_use()).exclude(abnormality="")
        counts = marked.values_list("abnormality").annotate(cells=Count("cell", distinct=True))
        return Response([{"text": text, "cells": cells} for text, cells in counts.order_by("-cells", "abnormality")])


class DraftView(CaseView):
    @extend_schema(responses=PDF)
    def get(self, request: Request, pk: int) -> FileResponse:
        """The report as it would be signed now, watermarked."""
        case = self.get_object()
        refuse_if_signed(case)
        pdf = document.draft(Assessment(case))
        audit.record(self.member, "case.export", case, format="draft")
        return self.file(case, io.BytesIO(pdf), "draft", "pdf")


class ReportView(CaseView):
    @extend_schema(responses=PDF)
    def get(self, request: Request, pk: int, number: int) -> FileResponse:
        """A signed report, after its hash is verified."""
        case = self.get_object()
        report = get_object_or_404(case.reports, number=number)
        pdf = reports.read(report)
        audit.record(self.member, "case.export", case, format="report", number=number)
        return self.file(case, io.BytesIO(pdf), f"{number} {report.issue}", "pdf")


class ExportView(CaseView):
    extension = "json"

    @extend_schema(responses={(200, "application/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> FileResponse:
        """The whole case. The ZIP adds its original images, karyograms and signed reports."""
        found = Assessment(self.get_object())
        content = export.as_zip(found) if self.extension == "zip" else io.BytesIO(export.as_json(found))
        audit.record(self.member, "case.export", found.case, format=self.extension)
        return self.file(found.case, content, "", self.extension)


class ProfileViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, LabViewSet[Profile]):
    """Your lab's profiles: the cells that a study needs, and the rule that makes cell lines of them."""

    queryset = Profile.objects.order_by("name")
    serializer_class = forms.CountingProfileSerializer
    write_role = Role.ADMIN

    def get_queryset(self) -> QuerySet[Profile]:
        policies.reporting_of(self.member.lab_id)
        return super().get_queryset()

    @extend_schema(responses={201: forms.CountingProfileSerializer})
    def create(self, request: Request) -> Response:
        """Add a profile."""
        policies.reporting_of(self.member.lab_id)
        return Response(self._saved(Profile(lab_id=self.member.lab_id)), status.HTTP_201_CREATED)

    def partial_update(self, request: Request, pk: int) -> Response:
        """Change a profile. Cases that are analysed, checked or signed keep it as it was."""
        return Response(self._saved(self.get_object()))

    def perform_destroy(self, instance: Profile) -> None:
        policies.delete_profile(profile=instance, by=self.member)

    def _saved(self, profile: Profile) -> Any:
        fields = validated(forms.CountingProfileSerializer, self.request)
        policies.save_profile(profile=profile, by=self.member, **fields)
        return self.get_serializer(profile).data


class LabReportingView(LabView[Reporting]):
    queryset = Reporting.objects.all()
    serializer_class = forms.ReportingSerializer
    write_role = Role.ADMIN

    def changed(self, **fields: Any) -> Response:
        return Response(self.get_serializer(policies.change_reporting(by=self.member, **fields)).data)


class ReportingView(LabReportingView):
    def get(self, request: Request) -> Response:
        """Your lab's report format and stock texts, and whether it checks cases twice."""
        return Response(self.get_serializer(policies.reporting_of(self.member.lab_id)).data)

    def patch(self, request: Request) -> Response:
        """Change them. Signed reports stay as they are."""
        return self.changed(**validated(forms.ReportingSerializer, request))


class LogoView(LabReportingView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=forms.LogoSerializer)
    def put(self, request: Request) -> Response:
        """Set the logo of your lab's reports."""
        return self.changed(logo=policies.logo_from(validated(forms.LogoSerializer, request)["file"].file))

    @extend_schema(responses={200: forms.ReportingSerializer})
    def delete(self, request: Request) -> Response:
        """Remove the logo."""
        return self.changed(logo=b"")


class ChangeView(APIView):
    @extend_schema(parameters=[forms.ChangeQuerySerializer], responses=answers.ChangeSerializer)
    def get(self, request: Request) -> Response:
        """One change in ISCN and in words, from its text or from breakpoints picked in any order."""
        query = validated(forms.ChangeQuerySerializer, request)
        try:
            change = read_change(query.get("text") or compose(query["symbol"], query["points"]))
        except InputError as error:
            return Response({"text": "", "meaning": "", "problem": str(error)})
        return Response({"text": str(change), "meaning": explain_change(change), "problem": ""})

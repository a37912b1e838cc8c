from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.cases import downloads
from annotation.cases.models import Case
from annotation.cases.serializers import in_the_past, key_field
from annotation.labs import audit
from annotation.labs.access import LabView, LabViewSet
from annotation.labs.errors import validated
from annotation.labs.models import AuditEvent, Role, Topic
from annotation.oversight import dashboard, trail


class AuditFilterSerializer(serializers.Serializer[None]):
    topic = serializers.ChoiceField(Topic.choices, required=False)
    actor = key_field(help_text="A member's id.")
    case = key_field(help_text="A case's id, also of a deleted one.")
    accession = serializers.CharField(max_length=100, required=False)
    since = serializers.DateTimeField(required=False)
    until = serializers.DateTimeField(required=False, help_text="Not included.")


class AuditEventSerializer(serializers.ModelSerializer[AuditEvent]):
    actor_name = serializers.CharField(source="actor.name", default="")
    subject = serializers.SerializerMethodField(help_text="The target in words, unless it is the case or the actor.")
    accession = serializers.CharField(allow_null=True, help_text="Null once the case is deleted.")
    details = serializers.DictField()

    class Meta:
        model = AuditEvent
        fields = read_only_fields = [
            *["id", "at", "actor", "actor_name", "action", "topic"],
            *["target_type", "target_id", "subject", "case_key", "accession", "details"],
        ]

    def get_subject(self, event: AuditEvent) -> str:
        return str(self.context["subjects"][event.pk])


class NewestFirst(CursorPagination):
    """No total and no page numbers, either of which would read the whole trail."""

    ordering = ("-at", "-pk")
    page_size = 100


class AuditViewSet(LabViewSet[AuditEvent]):
    queryset = trail.with_accessions(AuditEvent.objects.select_related("actor"))
    serializer_class = AuditEventSerializer
    pagination_class = NewestFirst
    read_role = Role.ADMIN

    def _chosen(self) -> QuerySet[AuditEvent]:
        return trail.chosen(self.get_queryset(), self.member.lab_id, **validated(AuditFilterSerializer, self.request))

    @extend_schema(parameters=[AuditFilterSerializer])
    def list(self, request: Request) -> Response:
        """Your lab's audit trail, newest first. For admins only. Nothing can change or remove an event."""
        page: Any = self.paginate_queryset(self._chosen())
        answer = AuditEventSerializer(page, many=True, context={"subjects": trail.subjects(page)})
        return self.get_paginated_response(answer.data)

    @extend_schema(parameters=[AuditFilterSerializer], responses=downloads.CSV)
    @action(detail=False, url_path="csv", pagination_class=None)
    def list_csv(self, request: Request) -> StreamingHttpResponse:
        """The same events as CSV, oldest first."""
        events = self._chosen()
        audit.record(self.member, "audit.export", self.member)
        return downloads.csv_response("audit-trail", trail.rows(events))


class PeriodSerializer(serializers.Serializer[None]):
    days = serializers.IntegerField(min_value=1, max_value=366, default=90, help_text="The period, up to today.")
    today = serializers.DateField(default=timezone.localdate, validators=[in_the_past], help_text="By default in UTC.")


class TurnaroundSerializer(serializers.Serializer[dashboard.Turnaround]):
    """Calendar days from a specimen's receipt, or else its case's creation, to the first final signature."""

    name = serializers.CharField(help_text="`all`, a specimen, or a week's Monday.")
    cases = serializers.IntegerField()
    median_days = serializers.FloatField(allow_null=True)
    slow_days = serializers.FloatField(allow_null=True, help_text="The 90th percentile.")
    with_due_date = serializers.IntegerField()
    on_time = serializers.IntegerField()


class LoadSerializer(serializers.Serializer[dashboard.Load]):
    """One assignee's cases by stage. Only `signed` is limited to the period."""

    assignee = serializers.IntegerField(allow_null=True)
    name = serializers.CharField()
    open = serializers.IntegerField()
    returned = serializers.IntegerField()
    analysed = serializers.IntegerField()
    checked = serializers.IntegerField()
    overdue = serializers.IntegerField()
    signed = serializers.IntegerField()


class EffortSerializer(serializers.Serializer[dashboard.Effort]):
    """Mean corrections a cell, over a model's latest accepted cells."""

    model = serializers.IntegerField()
    name = serializers.CharField()
    cells = serializers.IntegerField()
    untouched = serializers.IntegerField(help_text="Cells that needed none.")
    shapes = serializers.FloatField()
    classes = serializers.FloatField()
    orientation = serializers.FloatField()


class DashboardSerializer(serializers.Serializer[dashboard.Dashboard]):
    turnaround = TurnaroundSerializer()
    by_specimen = TurnaroundSerializer(many=True)
    by_week = TurnaroundSerializer(many=True)
    workload = LoadSerializer(many=True)
    corrections = EffortSerializer(many=True)


class DashboardView(LabView[Case]):
    queryset = Case.objects.all()

    @extend_schema(parameters=[PeriodSerializer], responses=DashboardSerializer)
    def get(self, request: Request) -> Response:
        """Turnaround, workload, and corrections a cell by model."""
        figures = dashboard.dashboard(self.member.lab_id, **validated(PeriodSerializer, request))
        return Response(DashboardSerializer(figures).data)

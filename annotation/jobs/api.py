"""What people see of the machinery: workers, queues, failed jobs and disk space."""

import shutil
from importlib.metadata import version
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.models import Count, Exists, Min, OuterRef, Q
from django.db.models.functions import Now
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.jobs import parcels, presence, serializers, services
from annotation.jobs.models import UNFINISHED, Job, JobState, Queue, Worker
from annotation.labs.access import LabView, LabViewSet
from annotation.labs.models import Role
from annotation.labs.pagination import Pages


class SystemView(LabView[Job]):
    queryset = Job.objects.filter(state__in=UNFINISHED)
    serializer_class = serializers.SystemSerializer  # type: ignore[assignment]
    read_role = Role.ADMIN

    def get(self, request: Request) -> Response:
        """The workers and the disk, which all labs share, and your lab's jobs in each queue. For admins only."""
        workers = Worker.objects.order_by("queue", "name").annotate(
            alive=Exists(presence.alive().filter(pk=OuterRef("pk"))),
            busy=Exists(Job.objects.filter(state=JobState.RUNNING, worker=OuterRef("name"))),
        )
        system = {
            "version": version("karyo"),
            "database": connection.display_name,
            "broker": "Redis" if settings.REDIS_URL else "SQLite",
            "broker_answers": services.broker_answers(),
            "files_in_bucket": not parcels.storage_is_local(),
            "disk": shutil.disk_usage(settings.DATA_DIR),
            "workers": workers,
            "queues": [self._load(queue) for queue in Queue.values],
        }
        return Response(self.get_serializer(system).data)

    def _load(self, queue: str) -> dict[str, Any]:
        waiting = Q(state=JobState.QUEUED)
        jobs = self.get_queryset().filter(queue=queue)
        return {"queue": queue} | jobs.aggregate(
            waiting=Count("pk", filter=waiting),
            running=Count("pk", filter=~waiting),
            waiting_since=Min("created_at", filter=waiting),
        )


class StalledView(LabView[Job]):
    queryset = Job.objects.filter(state__in=UNFINISHED)
    serializer_class = serializers.StalledSerializer  # type: ignore[assignment]

    def get(self, request: Request) -> Response:
        """The queues in which jobs of your lab wait, and for which no worker runs."""
        jobs = self.get_queryset().filter(created_at__lt=Now() - presence.SILENT_AFTER)
        served = set(presence.alive().values_list("queue", flat=True))
        queues = [queue for queue in Queue.values if queue not in served and jobs.filter(queue=queue).exists()]
        return Response(self.get_serializer({"queues": queues}).data)


class FailedJobViewSet(mixins.ListModelMixin, LabViewSet[Job]):
    """Your lab's failed jobs, but for those that were dismissed or have been asked for again. For admins only."""

    queryset = Job.objects.filter(state=JobState.FAILED, dismissed=False).order_by("-pk")
    serializer_class = serializers.FailedJobSerializer
    pagination_class = Pages
    read_role = write_role = Role.ADMIN

    @extend_schema(request=None, responses={204: None})
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, pk: int) -> Response:
        """Queue the job again."""
        services.retry(jobs=self.get_queryset().filter(pk=self.get_object().pk), by=self.member)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=None, responses={204: None})
    @action(detail=False, methods=["post"], url_path="retry-all")
    def retry_all(self, request: Request) -> Response:
        """Queue them all again, as after a fault that has been repaired."""
        services.retry(jobs=self.get_queryset(), by=self.member)
        return Response(status=status.HTTP_204_NO_CONTENT)

    def destroy(self, request: Request, pk: int) -> Response:
        """Take the job off this list. What it worked on still shows the failure."""
        services.dismiss(job=self.get_object(), by=self.member)
        return Response(status=status.HTTP_204_NO_CONTENT)

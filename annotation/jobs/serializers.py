from typing import Any

from rest_framework import serializers

from annotation.jobs.models import Job, Queue, Worker


class WorkerSerializer(serializers.ModelSerializer[Worker]):
    alive = serializers.BooleanField()
    busy = serializers.BooleanField()

    class Meta:
        model = Worker
        fields = ["name", "queue", "started_at", "seen_at", "alive", "busy"]


class QueueLoadSerializer(serializers.Serializer[dict[str, Any]]):
    queue = serializers.ChoiceField(Queue.choices)
    waiting = serializers.IntegerField()
    running = serializers.IntegerField()
    waiting_since = serializers.DateTimeField(allow_null=True)


class StalledSerializer(serializers.Serializer[dict[str, Any]]):
    queues = serializers.ListField(child=serializers.ChoiceField(Queue.choices))


class DiskSerializer(serializers.Serializer[Any]):
    total = serializers.IntegerField(help_text="Bytes.")
    free = serializers.IntegerField(help_text="Bytes.")


class SystemSerializer(serializers.Serializer[dict[str, Any]]):
    version = serializers.CharField()
    database = serializers.CharField()
    broker = serializers.CharField()
    broker_answers = serializers.BooleanField()
    files_in_bucket = serializers.BooleanField()
    disk = DiskSerializer(help_text="The one that holds the web server's data folder.")
    workers = WorkerSerializer(many=True)
    queues = QueueLoadSerializer(many=True)


class FailedJobSerializer(serializers.ModelSerializer[Job]):
    arguments = serializers.DictField()

    class Meta:
        model = Job
        fields = ["id", "name", "arguments", "queue", "error", "finished_at"]

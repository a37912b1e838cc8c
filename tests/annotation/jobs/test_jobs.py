import errno
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from celery import current_app
from django.db import OperationalError, connection
from django.utils import timezone

from annotation.jobs import presence, services, worker
from annotation.jobs.handlers import HANDLERS
from annotation.jobs.models import Job, Queue, Worker
from annotation.labs import faults
from annotation.labs.models import AuditEvent, Lab
from inference.errors import InputError
from tests.server import wait_for


@pytest.fixture
def queue(lab, monkeypatch):
    """Queue a function as a job."""

    def enqueue(function=lambda attempt: None, queue=Queue.BULK, **arguments):
        monkeypatch.setitem(HANDLERS, "test", function)
        return services.enqueue("test", lab_id=lab.pk, queue=queue, **arguments)

    return enqueue


def fall_silent():
    Job.objects.update(beat_at=timezone.now() - services.STALE_AFTER - timedelta(seconds=5))


def test_jobs_run_once_each_oldest_first_and_only_in_their_queue(queue, run_jobs):
    ran = []
    for number, name in enumerate([Queue.BULK, Queue.TRAINING, Queue.BULK]):
        queue(lambda attempt, number: ran.append(number), name, number=number)
    run_jobs(Queue.BULK)
    assert not worker.run_next(Queue.BULK)
    assert ran == [0, 2]
    assert list(Job.objects.order_by("pk").values_list("state", flat=True)) == ["done", "queued", "done"]


@pytest.mark.parametrize(
    ("error", "message"), [(InputError("Too faint."), "Too faint."), (KeyError("internals"), worker.UNEXPECTED)]
)
def test_only_an_error_meant_for_users_is_shown(queue, run_jobs, error, message):
    def fail(attempt):
        raise error

    queue(fail)
    run_jobs()
    assert Job.objects.values_list("state", "error").get() == ("failed", message)


def test_a_worker_that_lost_its_job_writes_nothing(queue):
    def outlive_the_claim(attempt):
        fall_silent()
        services.sweep()
        worker.claim(Queue.BULK)
        with attempt.writing():
            Lab.objects.update(name="overwritten")

    queue(outlive_the_claim)
    worker.run_next(Queue.BULK)
    assert Lab.objects.get().name != "overwritten"
    assert Job.objects.values_list("state", "attempt").get() == ("running", 2)


def test_the_sweep_leaves_a_beating_job_alone(queue, wakes):
    queue()
    queue()
    presence.report(Queue.BULK)
    worker.claim(Queue.BULK)
    services.sweep()
    assert (Job.objects.filter(state="running").count(), wakes) == (1, [])


def test_a_job_that_keeps_killing_its_worker_fails(queue):
    queue()
    attempts = 0
    while worker.claim(Queue.BULK):
        attempts += 1
        fall_silent()
        services.sweep()
    assert attempts == services.MAX_INTERRUPTIONS
    assert Job.objects.values_list("state", "error").get() == ("failed", services.GAVE_UP)


def test_an_orderly_stop_does_not_count_against_a_job(queue):
    queue()
    worker.claim(Queue.BULK)
    services.release(Job.objects.all())
    assert Job.objects.values_list("state", "interruptions").get() == ("queued", 0)


def test_a_job_survives_a_broker_that_refuses_its_message(
    queue, wakes, monkeypatch, django_capture_on_commit_callbacks
):
    def refuse(*arguments, **options):
        raise OSError("database is locked")

    with monkeypatch.context() as broken, django_capture_on_commit_callbacks(execute=True):
        broken.setattr(current_app, "send_task", refuse)
        queue()
    services.sweep()
    assert wakes == []
    presence.report(Queue.BULK)
    services.sweep()
    assert wakes == ["bulk"]


def test_the_sweep_wakes_each_idle_worker_of_a_queue(queue, wakes):
    queue(), queue()
    presence.report(Queue.BULK)
    worker.claim(Queue.BULK)
    for name, minutes in (("second", 0), ("third", 0), ("silent", 5)):
        Worker.objects.create(name=name, queue=Queue.BULK, seen_at=timezone.now() - timedelta(minutes=minutes))
    services.sweep()
    assert wakes == ["bulk", "bulk"]


@pytest.mark.parametrize(
    ("error", "fault"), [(OSError(errno.ENOSPC, "full"), faults.DISK_FULL), (OperationalError(), faults.NO_DATABASE)]
)
@pytest.mark.parametrize("lasting", [False, True])
def test_a_job_outlasts_a_short_fault_and_fails_with_a_long_one(queue, run_jobs, monkeypatch, error, fault, lasting):
    def work(attempt):
        if lasting or attempt.job.attempt == 1:
            raise error

    monkeypatch.setattr(worker, "FAULT_PAUSE_SECONDS", 0)
    queue(work)
    run_jobs()
    assert Job.objects.values_list("state", "error").get() == (("failed", fault.cause) if lasting else ("done", ""))


class TestAdminPage:
    @pytest.fixture
    def failed(self, queue, run_jobs):
        def fail_once(attempt, cell):
            if attempt.job.attempt == 1:
                raise InputError("Too faint.")

        jobs = [queue(fail_once, cell=number) for number in range(3)]
        run_jobs()
        return jobs

    def test_it_shows_all_workers_and_only_the_labs_own_jobs(self, queue, client_for, admin, outsider):
        queue(), queue(), queue()
        presence.report(Queue.BULK)
        worker.claim(Queue.BULK)
        Worker.objects.create(name="gone", queue=Queue.TRAINING, seen_at=timezone.now() - timedelta(hours=1))
        own, other = (client_for(member).get("/api/system/").data for member in (admin, outsider))
        assert [(each["alive"], each["busy"]) for each in own["workers"]] == [(True, True), (False, False)]
        assert [(each["running"], each["waiting"]) for each in own["queues"]] == [(0, 0), (1, 2), (0, 0)]
        assert not any(each["running"] or each["waiting"] for each in other["queues"])
        assert 0 < own["disk"]["free"] < own["disk"]["total"]

    def test_failed_jobs_are_retried_or_dismissed(self, failed, run_jobs, client_for, admin, outsider):
        client = client_for(admin)
        client_for(outsider).post("/api/failed-jobs/retry-all/")
        assert [job["error"] for job in client.get("/api/failed-jobs/").data["results"]] == ["Too faint."] * 3
        assert [client.post(f"/api/failed-jobs/{failed[0].pk}/retry/").status_code for _ in range(2)] == [204, 404]
        client.delete(f"/api/failed-jobs/{failed[1].pk}/")
        client.post("/api/failed-jobs/retry-all/")
        run_jobs()
        assert list(Job.objects.order_by("pk").values_list("state", flat=True)) == ["done", "failed", "done"]
        assert client.get("/api/failed-jobs/").data["count"] == 0
        assert AuditEvent.objects.filter(action__startswith="job.", actor=admin).count() == 3

    def test_a_failure_leaves_the_list_when_its_work_is_asked_for_again(
        self, failed, queue, run_jobs, client_for, admin
    ):
        queue(lambda attempt, cell: None, cell=1)
        run_jobs()
        listed = client_for(admin).get("/api/failed-jobs/").data["results"]
        assert [job["arguments"] for job in listed] == [{"cell": 2}, {"cell": 0}]


def test_a_hurried_job_passes_the_bulk_queue(queue):
    queue()
    wanted = queue()
    services.hurry(wanted)
    assert worker.claim(Queue.INTERACTIVE).job == wanted


@pytest.mark.django_db(transaction=True)
def test_competing_workers_claim_each_job_once(queue):
    jobs = [queue().pk for _ in range(40)]
    together = threading.Barrier(4)

    def claim_all(_):
        together.wait()
        try:
            return [attempt.job.pk for attempt in iter(lambda: worker.claim(Queue.BULK), None)]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pk for claimed in pool.map(claim_all, range(4)) for pk in claimed) == jobs


@pytest.mark.django_db(transaction=True)
def test_a_thread_beats_while_the_handler_is_busy(queue, run_jobs, monkeypatch):
    def work(attempt):
        claimed_at = Job.objects.get().beat_at
        wait_for(lambda: Job.objects.get().beat_at > claimed_at, "a heartbeat")

    monkeypatch.setattr(worker, "BEAT_SECONDS", 0.05)
    queue(work)
    run_jobs()
    assert Job.objects.get().state == "done"


def test_a_lab_hears_of_jobs_that_wait_for_no_worker(queue, api):
    def stalled():
        return api.get("/api/stalled/").data["queues"]

    queue()
    assert stalled() == []
    Job.objects.update(created_at=timezone.now() - timedelta(minutes=1))
    presence.report(Queue.TRAINING)
    assert stalled() == ["bulk"]
    presence.report(Queue.BULK)
    assert stalled() == []

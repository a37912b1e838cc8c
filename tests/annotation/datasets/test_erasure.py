import io
from datetime import timedelta

import numpy as np
import pytest
from django.apps import apps
from django.utils import timezone

from annotation.cases import files
from annotation.cases.intake import inbox
from annotation.cases.models import Case, Cell, InboxFile, Patient
from annotation.jobs.models import Job
from annotation.labs.models import AuditEvent
from inference.synthetic import png
from tests.labelled import coco


@pytest.fixture
def chief(client_for, admin):
    return client_for(admin)


def address(case):
    return f"/api/patients/{case.patient_id}/erasure/"


def stored(settings):
    return {path.name for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()}


def every_row():
    return str([list(model.objects.values()) for model in apps.get_models() if "annotation" in model.__module__])


def test_an_erasure_names_its_versions_first_and_leaves_no_trace(
    api, chief, curator, settings, make_cell, django_capture_on_commit_callbacks
):
    curator.add(coco({"ZED-77": [0], "Other": [1]}))
    version = curator.freeze()
    curator.export(version, "voc")
    first, other = Case.objects.get(accession="ZED-77"), Cell.objects.get(case__accession="Other")
    patient = {"identifier": "MRN-4711", "name": "Quintessa", "birth_date": "1961-07-13"}
    api.patch(f"/api/cases/{first.pk}/", {"patient": patient})
    second = api.post("/api/cases/", {"accession": "ZED-78", "indication": "Quintessa's", "patient": patient}).data
    cell = make_cell(case=Case.objects.get(pk=second["id"]), name="Quintessa.png")
    api.patch(f"/api/cells/{cell.pk}/", {"rejection": "Not Quintessa"})
    api.post(f"/api/cases/{second['id']}/counts/", {"count": 46})
    for name in ("scan MRN-4711.png", "ZED-770_1.png"):
        inbox.draft(first.lab_id, name, io.BytesIO(png(np.eye(40, dtype=np.float32))), "", waiting=True).save()

    assert api.get(address(first)).status_code == 403
    reach = chief.get(address(first)).json()
    assert reach["versions"] == [{"id": version["id"], "dataset": "All", "number": 1, "images": 1}]
    assert (len(reach["cases"]), reach["cells"], reach["inbox_files"]) == (2, 3, ["scan MRN-4711.png"])
    assert "version 1 of All" in chief.post(address(first), {"versions": []}).data["detail"]

    with django_capture_on_commit_callbacks(execute=True):
        assert chief.post(address(first), {"versions": [version["id"]]}).status_code == 204
    rows = every_row().replace("ZED-770", "")
    assert not [word for word in ("ZED-7", "MRN-4711", "Quintessa", "1961, 7", "1961-07") if word in rows]
    key = InboxFile.objects.get().key
    assert stored(settings) == {other.file_hash, files.DISPLAY, files.THUMBNAIL, str(key), f"{key}.webp"}
    assert len(list(settings.MEDIA_ROOT.rglob(files.DISPLAY))) == 1
    assert curator.get(f"versions/{version['id']}")["missing"] == 1
    assert AuditEvent.objects.get(action="patient.erase").details["versions"] == [version["id"]]


def test_files_go_by_a_job_if_the_server_stopped_and_another_patients_copy_stays(
    chief, case, make_case, make_cell, settings, run_jobs
):
    grey = np.random.default_rng(0).random((80, 120))
    make_cell(grey), make_cell()
    kept = make_cell(grey, case=make_case(accession="Keeps"))
    Job.objects.all().delete()
    assert [other["accession"] for other in chief.get(address(case)).data["shared_with"]] == ["Keeps"]
    chief.post(address(case), {"versions": []})
    assert len(stored(settings)) == 4
    run_jobs()
    assert stored(settings) == {kept.file_hash, files.DISPLAY, files.THUMBNAIL}


def test_a_signed_report_blocks_it_for_the_retention_period(api, chief, case, make_case):
    signed = make_case(stage="signed", reported_at=timezone.now() - timedelta(days=3 * 366))
    Case.objects.update(patient=case.patient)
    assert [bool(each["kept_until"]) for each in chief.get(address(case)).data["cases"]] == [False, True]
    for refusal in (chief.post(address(case), {"versions": []}), chief.delete(f"/api/cases/{signed.pk}/")):
        assert (refusal.data["code"], "20 years" in refusal.data["detail"]) == ("retained", True)
    assert (Case.objects.count(), AuditEvent.objects.filter(action="patient.erase_refused").count()) == (2, 1)

    assert api.put("/api/retention/", {"years": 3}).status_code == 403
    chief.put("/api/retention/", {"years": 3})
    assert api.delete(f"/api/cases/{signed.pk}/").status_code == 403
    assert chief.post(address(case), {"versions": []}).status_code == 204
    assert not Patient.objects.filter(pk=case.patient_id).exists()

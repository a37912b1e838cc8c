import numpy as np
import pytest
from django.utils import timezone

from annotation.cases.intake import watching
from annotation.cases.intake.naming import Pattern
from annotation.cases.models import Case, Cell, InboxFile, WatchedFolder
from annotation.jobs.handlers import HANDLERS
from annotation.jobs.models import Job
from inference.synthetic import png


def picture(seed):
    return png(np.random.default_rng(seed).random((60, 80), np.float32))


@pytest.fixture
def folder(lab, settings, tmp_path, client_for, admin):
    settings.WATCH_DIR = tmp_path / "watched"
    client_for(admin).patch("/api/watched-folder/", {"enabled": True, "pattern": "{accession}_{slide}_*"})
    path = settings.WATCH_DIR / f"lab-{lab.pk}"
    path.mkdir(parents=True)
    return path


@pytest.fixture
def look(folder, run_jobs, monkeypatch):
    run_jobs()
    monkeypatch.setattr(watching, "SETTLE_SECONDS", 0)
    monkeypatch.setitem(HANDLERS, "analyse", lambda attempt, cell: None)

    def look_(times=2):
        for _ in range(times):
            WatchedFolder.objects.update(next_look_at=timezone.now())
            watching.tick()
            run_jobs()
        assert not Job.objects.filter(state="failed").exists()

    return look_


def waiting():
    return dict(InboxFile.objects.values_list("name", "reason"))


def test_files_go_to_their_case_once_and_stay_in_the_folder(api, folder, look, make_case):
    case = make_case(accession="BM-1")
    (folder / "day").mkdir()
    for name in ("day/bm-1_A_10.PNG", "day/bm-1_A_2.png", "day/notes.xml", "Thumbs.db"):
        (folder / name).write_bytes(picture(len(name)))
    look()
    assert list(case.cells.order_by("number").values_list("file_name", "slide")) == [
        ("day/bm-1_A_2.png", "A"),
        ("day/bm-1_A_10.PNG", "A"),
    ]
    api.delete(f"/api/cells/{case.cells.first().pk}/")
    look()
    assert (case.cells.count(), len(list(folder.rglob("*.*"))), waiting()) == (1, 4, {})
    assert api.get("/api/watched-folder/").data.items() >= {"passed_over": 1, "problem": ""}.items()
    assert Job.objects.filter(name=watching.LOOK_JOB).count() == 1


def test_a_file_is_left_alone_while_it_grows(folder, look, case, monkeypatch):
    path, content = folder / f"{case.accession}_A_1.png", picture(1)
    for size in (0, 100, 2000, len(content)):
        path.write_bytes(content[:size])
        look(1)
    monkeypatch.setattr(watching, "SETTLE_SECONDS", 60)
    look()
    assert (Cell.objects.count(), waiting()) == (0, {})
    monkeypatch.setattr(watching, "SETTLE_SECONDS", 0)
    look(1)
    assert Cell.objects.count() == 1


def test_half_a_file_from_a_stalled_camera_gives_way_to_the_whole(folder, look, case):
    path = folder / f"{case.accession}_A_1.png"
    path.write_bytes(picture(1)[:2000])
    look()
    assert (Cell.objects.count(), InboxFile.objects.get().readable) == (0, False)
    path.write_bytes(picture(1))
    look()
    assert (Cell.objects.count(), waiting()) == (1, {})


def test_what_fits_no_one_open_case_waits_with_its_reason(api, folder, look, make_case, outsider):
    make_case(accession="Done", stage="signed")
    make_case(accession="Late", by=outsider)
    for accession in ("B", "B_1"):
        make_case(accession=accession)
    for seed, name in enumerate(["Late_A_1.png", "Done_A_1.png", "B_1_A_1.png", "scan.png"]):
        (folder / name).write_bytes(picture(seed))
    look()
    assert waiting() == {
        "Late_A_1.png": "There is no case Late yet.",
        "Done_A_1.png": "Case Done is signed, so it cannot change. Amend its report to reopen it.",
        "B_1_A_1.png": "Its name fits several cases: B, B_1.",
        "scan.png": "Its name does not fit the pattern.",
    }

    late = make_case(accession="Late")
    Case.objects.update(stage="open")
    look(1)
    assert list(Cell.objects.values_list("case", "slide")) == [(late.pk, "A")]

    files = {file["name"]: f"/api/inbox/{file['id']}/" for file in api.get("/api/inbox/").data["results"]}
    assert api.get(files["scan.png"] + "thumbnail/")["Content-Type"] == "image/webp"
    assert api.post(files["B_1_A_1.png"] + "file/", {"accession": "Nowhere"}).status_code == 400
    api.post(files["B_1_A_1.png"] + "file/", {"accession": "B_1"})
    api.delete(files["scan.png"])
    look()
    assert (Cell.objects.get(case__accession="B_1").slide, list(waiting())) == ("A", ["Done_A_1.png"])


def test_no_setting_and_no_link_leads_out_of_the_labs_folder(folder, look, case, client_for, admin, tmp_path):
    elsewhere = folder.with_name("lab-0")
    elsewhere.mkdir()
    (elsewhere / f"{case.accession}_A_1.png").write_bytes(picture(1))
    (folder / "linked").symlink_to(elsewhere)
    (folder / f"{case.accession}_A_2.png").symlink_to(elsewhere / f"{case.accession}_A_1.png")
    look()
    body = {"path": str(elsewhere), "pattern": "../lab-0/{accession}_*"}
    assert client_for(admin).patch("/api/watched-folder/", body).data["path"] == str(folder)
    look()
    assert (Cell.objects.count(), waiting()) == (0, {})


def test_a_folder_that_cannot_be_read_is_reported(api, folder, look):
    folder.rmdir()
    folder.touch()
    look(1)
    assert "cannot read" in api.get("/api/watched-folder/").data["problem"]


def test_only_an_admin_sets_the_pattern_and_a_faulty_one_is_explained(api, client_for, admin):
    assert api.patch("/api/watched-folder/", {"enabled": True}).status_code == 403
    for pattern, cause in {"*": "must hold", "{case}_*": "unknown", "{accession}*": "between"}.items():
        assert cause in client_for(admin).patch("/api/watched-folder/", {"pattern": pattern}).data["fields"]["pattern"]


@pytest.mark.parametrize(
    ("pattern", "name", "readings"),
    [
        ("{accession}.tif", "2027/B27.1.TIF", {"B27.1": {}}),
        ("{accession}\\{culture}-{colony}", "x/AF-9/A-12.jpg", {"AF-9": {"culture": "A", "colony": "12"}}),
        ("{accession}-*", "BM-27-003.png", {"BM": {}, "BM-27": {}}),
        ("Img ({accession}) *.*", "IMG (7) a.png", {"7": {}}),
        ("{accession}/*", "loose.png", {}),
        ("*_" * 20 + "{accession}!", "_" * 250, {}),
    ],
)
def test_a_name_is_read_in_every_way_that_fits(pattern, name, readings):
    assert Pattern(pattern).read(name) == readings

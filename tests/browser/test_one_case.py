"""One bone marrow case, from the worklist to a signed report and a retrained model, with three people.

Three cells are images with known chromosomes, and 17 are noted at the microscope, which keeps the test short.
"""

import hashlib
import io
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zipfile import ZipFile

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from inference.corrections.shapes import grown
from inference.geometry import resample
from inference.masks import Mask
from inference.synthetic import Style, deletion, normal, replaced, spread, whole
from tests.browser.cells import Slide, border_of, called
from tests.browser.cells import slide as normal_slide
from tests.browser.chromium import sign_in
from tests.browser.screen import Screen, middle
from tests.browser.seeding import accept
from tests.pdfs import pictures_in, text_of
from tests.server import PASSWORD, wait_for

ACCESSION, DELETION = "BM-27-0042", "del(20)(q11.2q13.1)"
RESULT = f"46,XY,{DELETION}[4]/45,idem,-7[16]"
PATIENT = {"identifier": "MRN-7731", "name": "Тест Patient", "birth_date": "1954-03-02", "sex": "male"}


def tiff(grey):
    file = io.BytesIO()
    Image.fromarray(np.round(grey * 255).astype(np.uint8)).save(file, "TIFF")
    return file.getvalue()


def marrow(seed, *lost):
    """A cell with the deletion, and the chromosome that has it."""
    plans = replaced(normal("XY"), deletion("20", "q11.2", "q13.1"))
    for label in lost:
        plans.remove(whole(label))
    grey, truth = spread(seed, plans, Style(crossings=1, touching=1, nuclei=0, debris=0))
    slide = Slide(tiff(grey), [replace(each, score=0.99, doubts=()) for each in truth.chromosomes])
    return slide, min(slide.of("20", 0), slide.of("20", 1), key=lambda each: each.mask.area)


class Person:
    def __init__(self, server, new_page, username, role="technologist", **grants):
        self.client = server.add_member(username, role)
        self.id = self.client.get("/api/me/")["id"]
        server.admin().request("PATCH", f"/api/members/{self.id}/", grants)
        self.page = new_page()
        sign_in(self.page, self.client)

    def press(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click()

    def panel(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def review(self, case):
        self.page.goto(f"{self.client.url}/cases/{case}/review")

    def screen(self, cell):
        self.page.wait_for_url(f"**/cells/{cell}*")
        return Screen(self.page, self.client, cell).ready()


def signed_earlier(tech, director):
    """The patient's earlier case. It holds an image that will turn up again."""
    case = tech.post("/api/cases/", {"accession": "BM-25-0007", "specimen": "bone_marrow", "patient": PATIENT})["id"]
    stray = tiff(np.random.default_rng(1).random((60, 80)))
    tech.upload(case, "stray.tif", stray)
    tech.post(f"/api/cases/{case}/counts/", {"count": 46, "sex_chromosomes": "XY", "level": "analysed", "copies": 20})
    url = f"/api/cases/{case}/review/"
    seen = {"digest": tech.request("PATCH", url, {"revision": 0, "interpretation": "No clone."})["digest"]}
    tech.post(f"{url}analyse/", seen)
    director.post(f"{url}check/", seen)
    director.post(f"{url}sign/", seen | {"password": PASSWORD, "reason": "No camera"})
    return stray


def give(screen, chromosome, label=None):
    screen.sprite(screen.match(chromosome.mask)[0]["id"]).click()
    with screen.edit():
        screen.press(*(label or chromosome.label).lower())


def repair(screen, slide, speck):
    """Removes the speck, cuts the touching pair and traces the crossing."""
    count = screen.page.get_by_role("status", name="Count")
    expect(count).to_contain_text("44 chromosomes")
    with screen.edit():
        screen.click(speck.points().mean(axis=0))
        screen.press("Delete")
    with screen.edit():
        screen.press("c")
        screen.stroke(border_of(*slide.touching()))
    screen.press("t")
    for chromosome in slide.crossing():
        with screen.edit():
            screen.stroke(resample(chromosome.axis, 6))
    screen.press("v")
    expect(count).to_contain_text("45 chromosomes")
    screen.settled()
    expect(screen.page.get_by_text("The model is looking at it")).to_have_count(0)
    for chromosome in (*slide.touching(), *slide.crossing()):
        give(screen, chromosome)


def retrain(admin, seed, case):
    """Returns the model that went live."""
    cases = [case, *(accept(admin, *seed([normal_slide(number).found()])) for number in (51, 52))]
    dataset = admin.post("/api/datasets/", {"name": "Marrow", "criteria": {"cases": cases, "synthetic": True}})["id"]
    version = admin.post(f"/api/datasets/{dataset}/freeze/", {"validation": 0, "test": 0.2})["id"]
    admin.finished(f"/api/versions/{version}/")
    export = admin.post(f"/api/versions/{version}/export/", {"format": "coco"})["id"]
    admin.finished(f"/api/exports/{export}/")
    archive = ZipFile(io.BytesIO(admin.get(f"/api/exports/{export}/download/")))
    labels = archive.read("annotations.json").decode()
    assert labels.count('"file_name"') == 5
    assert not any(word in labels + " ".join(archive.namelist()) for word in (ACCESSION, "MRN-", "Patient"))

    options = {"epochs": 0.5, "members": 1, "segmentation": False}
    url = f"/api/runs/{admin.post('/api/runs/', {'version': version, 'options': options})['id']}/"
    run = wait_for(lambda: (run := admin.get(url))["finished_at"] and run, "the training")
    model = run["model"]["id"]
    url = f"/api/models/{model}/comparisons/"
    assert wait_for(lambda: [row for row in admin.get(url) if not row["busy"]], "the comparison")[0]["patients"] == 1
    assert admin.get("/api/models/live/")["model"]["id"] != model
    admin.post(f"/api/models/{model}/promote/", {"confirmed": True})
    return model


@pytest.fixture
def people(server, new_page):
    yield (
        Person(server, new_page, "analyst"),
        Person(server, new_page, "checker", can_check=True),
        Person(server, new_page, "director", "admin", can_check=True, can_sign=True),
    )
    if (live := server.admin().get("/api/models/live/"))["before"]:
        server.admin().post(f"/api/models/{live['model']['id']}/rollback/")


def test_one_case_from_start_to_end(server, seed, people, tmp_path):
    analyst, checker, director = people
    page = analyst.page
    stray = signed_earlier(analyst.client, director.client)
    today = datetime.now(UTC).date()
    request = {"accession": ACCESSION, "specimen": "bone_marrow", "patient": PATIENT, "assignee": analyst.id}
    request |= {"indication": "Suspected myelodysplasia", "collected_on": str(today), "received_on": str(today)}
    case = analyst.client.post("/api/cases/", request | {"urgency": "urgent", "due_on": str(today + timedelta(7))})[
        "id"
    ]

    slides, short = zip(marrow(1, "7"), marrow(2), marrow(3), strict=True)
    first = slides[0]
    pairs, speck = (first.touching(), first.crossing()), grown(Mask(20, 20, np.ones((3, 3), bool)), 3)
    doubted = next(each for each in first.apart() if each.label not in ("7", "20"))
    mistakes = [*(called(one.mask | other.mask) for one, other in pairs), called(speck)]
    mistakes.append(replace(doubted, score=0.1, doubts=("class",)))
    cells = seed([first.found([*pairs[0], *pairs[1], doubted], mistakes), slides[1].found(), slides[2].found()], case)

    # 1. The worklist, the earlier result and the profile.
    page.goto(server.url)
    expect(page.get_by_role("row", name=ACCESSION)).to_contain_text("Urgent")
    page.get_by_label("Search cases").fill(ACCESSION)
    page.keyboard.press("Enter")
    expect(analyst.panel("Other cases of this patient")).to_contain_text("46,XY[20]")
    expect(page.get_by_role("list", name="Progress")).to_contain_text("Analysed 0 of 20")

    # 2. A duplicate, and an image of another case.
    (tmp_path / "again.tif").write_bytes(first.content)
    (tmp_path / "broken.tif").write_bytes(stray)
    with page.expect_file_chooser() as chooser:
        analyst.press("Add images")
    chooser.value.set_files([tmp_path / "again.tif", tmp_path / "broken.tif"])
    expect(analyst.panel("Uploads")).to_contain_text("Duplicate of cell 1")
    broken = page.get_by_role("listitem", name="Cell 4")
    expect(broken).to_contain_text("Also in BM-25-0007")

    # 3. The broken spread is rejected.
    broken.get_by_role("button", name="More").click()
    analyst.press("Reject…", "menuitem")
    page.get_by_role("combobox", name="Reason").fill("Not a spread")
    analyst.press("Reject cell")
    expect(broken).to_contain_text("Rejected: Not a spread")
    analyst.press("Open cell 1", "link")

    # 4 to 6. A doubtful call comes first, because the model looks at all again after a cut. The gap stays.
    screen = analyst.screen(cells[0])
    screen.press("Tab")
    expect(screen.selected).to_have_attribute("data-id", screen.match(doubted.mask)[0]["id"])
    for keys in (["m"], ["Control+z"], ["f"], ["f"], ["Space"]):
        with screen.edit():
            screen.press(*keys)
    repair(screen, first, speck)
    expect(screen.place("7").get_by_role("option")).to_have_count(1)

    # 7. Every 20 is lined up, and the deletion is clicked on the ideogram.
    name = screen.match(short[0].mask)[0]["id"]
    screen.sprite(name).click()
    screen.press("Shift+C")
    expect(page.get_by_role("figure").locator("img")).to_have_count(6)
    page.go_back()
    screen.ready().sprite(name).click()
    screen.press("d")
    analyst.press("400")
    for band in ("20q13.1", "20q11.2"):
        page.get_by_role("dialog").locator("rect", has_text=band).click()
    expect(page.get_by_role("textbox", name="Abnormality")).to_have_value(DELETION)
    with screen.edit():
        analyst.press("Save")
    x, y = middle(screen.box(name))
    with screen.edit():
        screen.press("w")
        screen.drag([(x + 40, y), (x + 3, y)])

    # 8. The login expires, and the edit waits.
    page.context.clear_cookies(name="karyo_session")
    analyst.press("More")
    page.get_by_role("menuitem", name="400").click()
    analyst.press("Sign in again")
    page.get_by_role("textbox", name="Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(screen.saving).to_have_text("Saved")
    screen.client = analyst.client = server.sign_in("analyst")
    assert screen.stored()["band_level"] == 400

    for cell, deleted in zip(cells[1:], short[1:], strict=True):
        screen.accept()
        screen = analyst.screen(cell)
        screen.sprite(screen.match(deleted.mask)[0]["id"]).click()
        screen.press("d")
        with screen.edit():
            analyst.press(DELETION)
    screen.accept()
    page.wait_for_url(f"**/cases/{case}")
    for copies, count, findings in ((2, 46, DELETION), (14, 45, f"-7,{DELETION}"), (1, 44, f"-7,{DELETION},-21")):
        notes = {"count": count, "sex_chromosomes": "XY", "findings": findings, "level": "analysed", "copies": copies}
        analyst.client.post(f"/api/cases/{case}/counts/", notes)

    # 9. The tally and the draft. An edit is checked against the cells.
    analyst.press("Review and report", "link")
    result = page.get_by_role("textbox", name="ISCN result")
    expect(result).to_have_value(RESULT)
    expect(page.get_by_role("row", name="Non-clonal")).to_contain_text("-21")
    result.fill(RESULT.replace("[16]", "[15]"))
    expect(page.get_by_role("list", name="Problems")).to_contain_text("the tally has 16")
    result.fill(RESULT.replace("q13.1", "q14"))
    expect(page.get_by_role("list", name="Problems")).to_contain_text("no band q14")
    page.get_by_role("button", name="Use the draft").click()
    expect(page.get_by_role("note", name="In plain words")).to_contain_text("with all that line 1 has")
    page.get_by_role("textbox", name="Interpretation").fill("Two related clones were found.")
    analyst.press("Stock text")
    page.get_by_role("menuitem", name="Correlate").click()
    analyst.press("Mark as analysed")
    expect(page.get_by_text("This case is marked as analysed")).to_be_visible()

    # 10. A second person returns one cell, and approves its correction.
    checker.review(case)
    checker.press("Cell 2", "link")
    checker.screen(cells[1])
    checker.press("Comments")
    checker.page.get_by_role("textbox", name="Comment").fill("Please note the band level.")
    checker.press("Comment")
    expect(checker.page.get_by_role("textbox", name="Answer")).to_be_visible()
    checker.page.go_back()
    expect(checker.page.get_by_role("button", name="Approve")).to_be_disabled()
    checker.press("Return…")
    checker.press("Return")
    expect(checker.panel("Sign-off")).to_contain_text("Returned by Checker")

    page.reload()
    analyst.panel("Comments on cells").get_by_role("link", name="Cell 2").click()
    with analyst.screen(cells[1]).edit():
        analyst.press("More")
        page.get_by_role("menuitem", name="450").click()
    page.go_back()
    page.get_by_role("textbox", name="Answer").fill("Noted")
    analyst.press("Answer")
    expect(page.get_by_role("textbox", name="Band level")).to_have_value("400–450")
    analyst.press("Mark as analysed")
    expect(page.get_by_text("This case is marked as analysed")).to_be_visible()
    checker.page.reload()
    checker.press("Approve")
    expect(checker.page.get_by_text("This case is checked")).to_be_visible()

    # 11. The director signs, and adds a later finding.
    director.review(case)
    director.press("Sign…")
    director.page.get_by_role("textbox", name="Your password").fill(PASSWORD)
    director.press("Sign")
    address = director.page.get_by_role("link", name="1. Final report").get_attribute("href")
    pdf = director.client.get(address)
    text = text_of(pdf)
    assert re.search(r"Result (\S+) Written according to ISCN", text)[1] == RESULT
    for words in (PATIENT["name"], "MRN-7731", "Two related clones were found. Read this result", "20 20 3 400–450"):
        assert words in text
    assert re.findall(r"(?:Analysed|Checked|Signed) by (\w+)", text) == ["Analyst", "Checker", "Director"]
    assert pictures_in(pdf) == 2
    expect(director.panel("Signed reports")).to_contain_text(hashlib.sha256(pdf).hexdigest()[:16])
    director.press("Add an addendum…")
    director.page.get_by_role("textbox", name="Addendum").fill("FISH confirms the loss of a 7.")
    director.page.get_by_role("textbox", name="Your password").fill(PASSWORD)
    director.press("Sign")
    addendum = director.page.get_by_role("link", name="2. Addendum").get_attribute("href")
    assert "FISH confirms" in text_of(director.client.get(addendum))
    analyst.press("Cell 1", "link")
    expect(page.get_by_role("heading", name="Cell 1 of")).to_be_visible()
    expect(page.get_by_role("button", name="Accept")).to_have_count(0)

    # 12. The cells train a model, which goes live. The report stays as it was.
    model = retrain(director.client, seed, case)
    assert director.client.get("/api/models/live/")["model"]["id"] == model
    assert director.client.get(address) == pdf

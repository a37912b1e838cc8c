"""A day's intake: a spreadsheet, the gallery, and an erasure that the audit trail records."""

import numpy as np
import pytest
from playwright.sync_api import expect

from inference.synthetic import png
from tests.browser.chromium import sign_in
from tests.server import Server

REQUESTS = """Accession;MRN;Name;DOB;Specimen;Priority;Due
BM-1;4711;Zoë Quintessa;01/02/1980;Bone marrow;routine;2020-01-01
BM-2;4712;Ann Lee;03/04/1990;Bone marrow;stat;
B-3;4711;Zoë Quintessa;01/02/1980;Blood;routine;
"""


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("worklist"), "--no-workers") as server:
        yield server


def test_from_a_spreadsheet_to_an_erasure(server, page, tmp_path):
    (tmp_path / "requests.csv").write_text(REQUESTS, "windows-1252")
    sign_in(page, server.admin())
    page.goto(server.url)
    dialog = page.get_by_role("dialog")
    page.get_by_role("button", name="Import CSV").click()
    dialog.locator("input[type=file]").set_input_files(tmp_path / "requests.csv")
    expect(dialog).to_contain_text("The file is not UTF-8")
    dialog.get_by_label("Encoding").select_option("windows-1252")
    expect(dialog).to_contain_text("could have the day or the month first")
    dialog.get_by_label("Dates").select_option("day_first")
    dialog.get_by_role("button", name="Import 3 cases").click()
    rows = page.get_by_role("main").locator("tbody tr")
    expect(rows).to_contain_text(["BM-2", "overdue", "B-3"])

    case = server.admin().get("/api/cases/?accession=BM-1")["results"][0]["id"]
    for seed in range(2):
        server.admin().upload(case, f"{seed}.png", png(np.random.default_rng(seed).random((60, 80), np.float32)))
    page.get_by_label("Search cases").fill("bm-1")
    page.keyboard.press("Enter")
    expect(page.get_by_role("region", name="Other cases of this patient")).to_contain_text("B-3")

    def choose(cell, item):
        page.get_by_role("listitem", name=cell).get_by_role("button", name="More").click()
        page.get_by_role("menuitem", name=item).click()

    choose("Cell 1", "Reject")
    dialog.get_by_label("Reason").fill("Torn")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Count at microscope").click()
    dialog.get_by_label("Chromosomes *").fill("45")
    dialog.get_by_role("button", name="Add to the case").click()
    cards = page.get_by_role("list", name="Cells").get_by_role("listitem")
    expect(cards).to_contain_text(["1.png", "Counted at the microscope", "Rejected: Torn"])
    choose("Cell 2", "Move to")
    dialog.get_by_label("Accession number").fill("bm-2")
    expect(dialog.get_by_role("status")).to_contain_text("Ann Lee")
    page.keyboard.press("Enter")
    expect(cards).to_have_count(2)

    page.get_by_role("button", name="Case actions").click()
    page.get_by_role("menuitem", name="Erase the patient").click()
    expect(dialog).to_contain_text("BM-1, B-3")
    dialog.get_by_label("to confirm").fill("erase")
    dialog.get_by_role("button", name="Erase patient").click()
    expect(rows).to_have_count(1)
    assert not [path for path in server.data_dir.glob("karyo.sqlite3*") if b"Quintessa" in path.read_bytes()]

    page.get_by_role("link", name="Audit").click()
    page.get_by_label("What").select_option("edits")
    expect(rows.filter(has_text="Patient: erase")).to_have_count(1)
    expect(rows.filter(has_text="Cell: reject")).to_contain_text("deleted")
    page.get_by_role("link", name="Dashboard").click()
    expect(page.get_by_role("group", name="Not yet signed")).to_contain_text("1")

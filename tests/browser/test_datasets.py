"""From a folder of another tool's labels to an export, with the real workers and model."""

import json
import re
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from inference.karyotype import LABELS
from inference.synthetic import Style
from tests.browser.chromium import sign_in
from tests.labelled import coco


def with_mistakes(document):
    """One chromosome 1 is labelled 22, and the Y has a name that Karyo cannot know."""
    document["annotations"][0]["category_id"] = LABELS.index("22")
    document["categories"][LABELS.index("Y")]["name"] = "male"


@pytest.mark.slow
def test_labels_are_imported_corrected_frozen_and_exported(server, page, tmp_path):
    cases = {"IMP-1": [10], "IMP-2": [11], "IMP-3": [12], "IMP-4": [12]}
    for name, content in coco(cases, style=Style(nuclei=0), change=with_mistakes).items():
        (path := tmp_path / "set" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)

    def press(name, role="button"):
        page.get_by_role(role, name=name, exact=True).click()

    def choose(field, option):
        press(field, "combobox")
        press(option, "option")

    sign_in(page, server.admin())
    page.goto(server.url)
    press("Data sets", "link")
    press("Import labels")
    page.get_by_label("Choose folder").set_input_files(tmp_path / "set")
    press("Upload and preview")
    expect(page.get_by_text("Some labels name no class")).to_be_visible()
    choose("Class of male", "Y")
    page.get_by_role("combobox", name="Tag for its cases").fill("Trial")
    press("Start import")
    expect(page.get_by_text("4 cells accepted")).to_be_visible()

    press("Go to data sets", "link")
    press("New data set")
    page.get_by_role("textbox", name="Name").fill("Trial <b>set</b>")
    page.get_by_role("combobox", name="Tags").click()
    press("trial", "option")
    page.get_by_role("textbox", name="Name").press("Enter")
    expect(page.get_by_role("heading", name="Trial <b>set</b>")).to_be_visible()
    expect(page.get_by_label("22: 9 chromosomes")).to_be_visible()
    press("Duplicates", "tab")
    expect(page.get_by_text("The same pixels, in different cases")).to_be_visible()

    press("Freeze a version")
    press("Freeze")
    expect(page.get_by_role("row", name=re.compile("^All"))).to_contain_text("184")
    press("All versions", "link")
    press("Likely mislabelled", "tab")
    press("Class 22")
    page.get_by_role("button", name=re.compile("^22 → 1")).click()
    choose("New class", "1")
    press("Relabel")
    expect(page.get_by_role("status").filter(has_text="1 saved")).to_be_visible()

    press("Gallery", "tab")
    tiles = page.get_by_role("group", name="Crops").get_by_role("button", name="IMP-")
    tiles.first.click()
    tiles.nth(3).click(modifiers=["Shift"])
    expect(page.get_by_text(re.compile(r"[4-8] selected of 8 crops"))).to_be_visible()
    page.wait_for_function("() => [...document.querySelectorAll('.tile img')].every((image) => image.naturalWidth)")

    press("Freeze a version")
    press("Freeze")
    expect(page.get_by_text("0 added · 0 removed · 1 changed")).to_be_visible()
    press("Export")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download COCO").click()
    document = json.loads(ZipFile(download.value.path()).read("annotations.json"))
    assert sum(each["category_id"] == 1 for each in document["annotations"]) == 8
    assert "IMP-" not in json.dumps(document["images"])

    version = page.url
    case = server.admin().get("/api/cases/?origin=import&search=IMP-2")["results"][0]
    page.goto(f"{server.url}/cases/{case['id']}")
    press("Case actions")
    press("Use in data sets", "menuitem")
    page.get_by_label("Bar this case").check()
    press("Save")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.goto(version)
    expect(page.get_by_text("Incomplete: it lacks 1 image")).to_be_visible()

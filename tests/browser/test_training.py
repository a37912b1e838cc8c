"""From a frozen data set to a live model, with the real workers and a few seconds of real training."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.cells import slide
from tests.browser.chromium import sign_in
from tests.browser.seeding import accept
from tests.pdfs import text_of

NAME = "Our <b>own</b> model"


@pytest.fixture
def version(server, seed):
    """Three accepted cells of three patients. Later tests get the bundled model back."""
    admin = server.admin()
    cases = [accept(admin, *seed([slide(number).found()])) for number in (41, 42, 43)]
    dataset = admin.post("/api/datasets/", {"name": "For training", "criteria": {"cases": cases, "synthetic": True}})
    yield admin.post(f"/api/datasets/{dataset['id']}/freeze/", {"validation": 0, "test": 0.3})["id"]
    if (live := admin.get("/api/models/live/"))["before"]:
        admin.post(f"/api/models/{live['model']['id']}/rollback/")


@pytest.mark.slow
def test_a_model_is_trained_promoted_and_used_for_the_next_upload(server, page, version):
    def press(name, role="button"):
        page.get_by_role(role, name=name, exact=True).click()

    admin = server.admin()
    sign_in(page, admin)
    page.goto(f"{server.url}/versions/{version}")
    press("Train a model", "link")
    page.get_by_label("Epochs").fill("4")
    page.get_by_role("textbox", name="Name").fill(NAME)
    expect(page.get_by_role("status").filter(has_text=re.compile(r"About \d+ s for 1 network"))).to_be_visible()
    press("Train")
    expect(page.get_by_role("heading", name=NAME)).to_be_visible()
    expect(page.get_by_role("img", name="Loss over the schedule")).to_be_visible()
    expect(page.get_by_role("region", name="Overall")).to_contain_text("Chromosomes: 46")
    press("1 called 1: 2 chromosomes")
    expect(page.get_by_role("img", name="Chromosome 1 of")).to_have_count(2)
    page.wait_for_function("() => [...document.querySelectorAll('.crops img')].every((image) => image.naturalWidth)")
    page.keyboard.press("Escape")
    press("Export")
    with page.expect_download() as download:
        press("Report (PDF)", "menuitem")
    assert NAME in text_of(Path(download.value.path()).read_bytes())

    press("Compare and promote", "link")
    expect(page.get_by_role("row", name="Constructed trisomies found")).to_be_visible()
    worse = page.get_by_text("Worse", exact=True).count()
    press("Promote")
    press("Make it live")
    if worse:
        expect(page.get_by_text("worse than the live model's")).to_have_count(worse)
        press("Promote anyway")
    expect(page.get_by_text("Live", exact=True)).to_be_visible()

    case = admin.post("/api/cases/", {"accession": "AFTER-TRAINING"})
    (cell,) = admin.upload(case["id"], "next.png", slide(44).content)["added"]
    assert admin.analysed(cell["id"])["state"] == "ready"
    page.goto(f"{server.url}/cells/{cell['id']}")
    press("History")
    expect(page.get_by_text(f"Analysed by the model “{NAME}”")).to_be_visible()

    page.goto(f"{server.url}/models")
    press("Roll back")
    page.get_by_role("dialog").get_by_role("button", name="Roll back").click()
    expect(page.get_by_role("row", name="Karyo bundled model").get_by_text("Live", exact=True)).to_be_visible()
    assert admin.get(f"/api/cells/{cell['id']}/karyogram/")["model"] == NAME

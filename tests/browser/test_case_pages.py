"""The case list and the case page. No worker runs here, so uploaded cells stay queued."""

import numpy as np
import pytest
from playwright.sync_api import expect

from inference.synthetic import png
from tests.browser.chromium import sign_in
from tests.server import PASSWORD, Server


def picture(seed):
    return png(np.random.default_rng(seed).random((60, 80), np.float32))


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("cases"), "--no-workers") as server:
        yield server


@pytest.fixture
def open_case(server, page):
    def open_(accession, **patient):
        case = server.admin().post("/api/cases/", {"accession": accession, "patient": patient})["id"]
        sign_in(page, server.admin())
        page.goto(f"{server.url}/cases/{case}")
        expect(page.get_by_role("heading", name=accession, exact=True)).to_be_visible()
        return case

    return open_


def choose(page, button, paths):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files(paths)


def drop(page, *paths):
    browser = page.context.new_cdp_session(page)
    data = {"items": [], "files": [*map(str, paths)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": kind, "x": 600, "y": 650, "data": data})
        page.wait_for_timeout(200)


def file_names(server, case):
    return [cell["file_name"] for cell in server.admin().get(f"/api/cases/{case}/cells/")]


def test_a_folder_goes_in_by_name_and_each_odd_file_is_explained(server, page, open_case, tmp_path):
    earlier = server.admin().post("/api/cases/", {"accession": "Earlier"})["id"]
    server.admin().upload(earlier, "theirs.png", picture(3))
    contents = {
        "cell 10.PNG": picture(1),
        'a slide/cell "2".png': picture(2),
        "@eaDir/preview.png": picture(7),
        "copy.png": picture(1),
        "mixed up.png": picture(3),
        "empty.tif": b"",
        "Thumbs.db": b"thumbnails",
    }
    for name, content in contents.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    with (tmp_path / "huge.tif").open("wb") as huge:
        huge.truncate(201_000_000)

    case = open_case("Folder")
    choose(page, "Add folder", tmp_path)
    uploads = page.get_by_role("region", name="Uploads")
    totals = "3 cells added, 2 files not added, 1 duplicate, 2 system files passed over"
    expect(uploads.get_by_role("status")).to_have_text(totals)
    expect(uploads.get_by_role("listitem")).to_contain_text(
        ["to Earlier", "empty.tifThe file is empty", "huge.tifThe file is too large", "copy.pngDuplicate of cell 2"]
    )
    assert file_names(server, case) == ['a slide/cell "2".png', "cell 10.PNG", "mixed up.png"]

    page.reload()
    card = page.get_by_role("listitem", name="Cell 3")
    expect(card).to_contain_text("Also in Earlier")
    card.get_by_role("button", name="More").click()
    page.get_by_role("menuitem", name="Remove").click()
    page.get_by_role("button", name="Remove cell").click()
    expect(card).to_have_count(0)
    assert file_names(server, case) == ['a slide/cell "2".png', "cell 10.PNG"]


def test_files_and_folders_are_dropped_anywhere(server, page, open_case, tmp_path):
    (tmp_path / "slide").mkdir()
    (tmp_path / "slide/b.png").write_bytes(picture(4))
    (tmp_path / "a.png").write_bytes(picture(5))
    case = open_case("Dropped")
    drop(page, tmp_path / "slide", tmp_path / "a.png")
    expect(page.get_by_role("listitem", name="Cell 2")).to_contain_text("Waiting for analysis")
    assert file_names(server, case) == ["a.png", "slide/b.png"]


def test_files_dropped_on_the_list_start_a_new_case(server, page, tmp_path):
    (tmp_path / "first.png").write_bytes(picture(8))
    sign_in(page, server.admin())
    page.goto(server.url)
    expect(page.get_by_role("heading", name="Cases", exact=True)).to_be_visible()
    drop(page, tmp_path / "first.png")
    page.get_by_role("dialog", name="New case with 1 file").get_by_label("Accession number").fill("From a drop")
    page.keyboard.press("Enter")
    expect(page.get_by_role("listitem", name="Cell 1")).to_contain_text("first.png")


def test_stopping_names_the_files_that_were_not_sent(server, page, open_case, tmp_path):
    for number in (1, 2):
        (tmp_path / f"{number}.png").write_bytes(picture(10 + number))
    case = open_case("Stopped")
    held = []
    page.route("**/cells/", lambda route: held.append(route) if route.request.method == "POST" else route.continue_())
    choose(page, "Add folder", tmp_path)
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("region", name="Uploads")).to_contain_text("2.pngStopped before it was sent")
    page.unroute("**/cells/")
    expect(page.get_by_text("1 cell added, 1 file not added")).to_be_visible()
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_text("2 cells added")).to_be_visible()
    assert file_names(server, case) == ["1.png", "2.png"]


def test_an_upload_stopped_by_an_expired_login_is_sent_again(server, page, open_case, tmp_path):
    (tmp_path / "late.png").write_bytes(picture(6))
    case = open_case("Expired")
    page.context.clear_cookies(name="karyo_session")
    choose(page, "Add images", tmp_path / "late.png")
    page.get_by_role("dialog", name="Your login has expired").locator("input[type=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_text("1 cell added")).to_be_visible()
    assert file_names(server, case) == ["late.png"]


def test_a_new_case_finds_its_patient_and_is_found_by_search(server, page, open_case):
    open_case("First", identifier="MRN-5", name="<b>Zoë</b>")
    page.get_by_role("link", name="Cases").click()
    expect(page.get_by_role("cell", name="<b>Zoë</b>")).to_be_visible()
    page.keyboard.press("n")
    form = page.get_by_role("dialog")
    form.get_by_label("Accession number").fill("Second")
    form.get_by_label("Record number").fill("mrn-5")
    expect(form.get_by_role("status")).to_contain_text("on file for <b>Zoë</b>")
    form.get_by_label("Name").fill("Someone Else")
    page.keyboard.press("Enter")
    expect(form.get_by_label("Name")).to_have_attribute("aria-invalid", "true")
    form.get_by_label("Name").clear()
    page.keyboard.press("Enter")

    page.get_by_role("button", name="Case actions").click()
    page.get_by_role("menuitem", name="Edit details").click()
    form.get_by_label("Date of birth").fill("1980-02-29")
    form.get_by_role("button", name="Save").click()
    expect(page.get_by_role("definition").filter(has_text="1980")).to_contain_text("29")

    page.get_by_role("link", name="Cases").click()
    page.get_by_label("Search cases").fill("zoë")
    expect(page.get_by_role("row").filter(has_text="1980")).to_have_count(2)
    page.set_viewport_size({"width": 800, "height": 768})
    expect(page.get_by_role("columnheader", name="Assignee")).to_be_hidden()
    assert page.get_by_role("row", name="First").bounding_box()["height"] < 70
    page.get_by_label("Search cases").fill("first")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="First", exact=True)).to_be_visible()


def test_an_admin_adds_a_viewer_who_gets_a_token_but_no_way_to_change_a_case(server, page, new_page, open_case):
    case = open_case("Viewed")
    page.get_by_role("link", name="Members").click()
    page.get_by_role("button", name="New member").click()
    form = page.get_by_role("dialog")
    form.get_by_role("textbox", name="Name", exact=True).fill("Visiting Doctor")
    form.get_by_label("Username").fill("visitor")
    form.locator("input[type=password]").fill(PASSWORD)
    form.get_by_role("radio", name="Viewer").check()
    form.get_by_role("button", name="Add member").click()
    expect(page.get_by_role("row", name="Visiting Doctor")).to_contain_text("ViewerNoneActive")

    theirs = new_page()
    theirs.goto(f"{server.url}/cases/{case}")
    theirs.get_by_label("Username").fill("visitor")
    theirs.locator("input[type=password]").fill(PASSWORD)
    theirs.keyboard.press("Enter")
    for index in (1, 2):
        theirs.locator("input[type=password]").nth(index).fill(PASSWORD[::-1])
    theirs.keyboard.press("Enter")
    expect(theirs.get_by_role("heading", name="Viewed")).to_be_visible()
    expect(theirs.get_by_role("main").get_by_role("button")).to_have_count(0)

    theirs.get_by_role("button", name="Visiting Doctor").click()
    theirs.get_by_role("menuitem", name="API tokens").click()
    theirs.get_by_role("button", name="New token").click()
    theirs.get_by_role("textbox", name="Name").fill("Script")
    theirs.keyboard.press("Enter")
    headers = {"Authorization": f"Bearer {theirs.get_by_label('Your token').input_value()}"}
    assert page.request.get(f"{server.url}/api/me/", headers=headers).json()["username"] == "visitor"
    theirs.get_by_role("button", name="Done").click()
    theirs.get_by_role("button", name="Revoke Script").click()
    theirs.get_by_role("button", name="Revoke token").click()
    expect(theirs.get_by_text("No tokens yet")).to_be_visible()
    assert page.request.get(f"{server.url}/api/me/", headers=headers).status == 401

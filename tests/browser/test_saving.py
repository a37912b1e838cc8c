"""No work is lost, and none is done twice."""

from playwright.sync_api import expect

from inference.geometry import point_at
from tests.browser.cells import across
from tests.browser.screen import Screen
from tests.server import PASSWORD, wait_for

EDITS = "**/edits/"


def give(screen, name, key):
    screen.frame()
    screen.sprite(name).click()
    screen.press(key)


def sign_in_again(page, username):
    page.get_by_label("Username").fill(username)
    page.get_by_role("textbox", name="Password").fill(PASSWORD)
    page.keyboard.press("Enter")


def test_undo_and_redo_survive_a_reload_and_the_history_names_who(screen):
    before = screen.stored()["chromosomes"]
    name = screen.slot("7")[0]
    give(screen, name, "9")
    screen.press("f", "Control+z")
    expect(screen.saving).to_have_text("Saved")

    screen.page.reload()
    screen.ready()
    with screen.edit():
        screen.press("Control+z")
    assert screen.stored()["chromosomes"] == before
    screen.press("Control+Shift+z", "Control+y")
    expect(screen.saving).to_have_text("Saved")
    assert screen.history() == ["classify", "flip", "undo", "undo", "redo", "redo"]
    assert screen.chromosome(name)["label"] == "9"

    screen.press("h")
    entries = screen.page.get_by_role("dialog", name="History").get_by_role("listitem")
    expect(entries).to_have_count(6)
    expect(entries.last).to_contain_text("Admin")


def test_an_edit_made_the_moment_that_the_last_is_saved_is_no_conflict(screen):
    screen.saving.evaluate("""(status) => {
        const keys = ["4", "5"];
        new MutationObserver(() => {
            if (status.textContent !== "Saved" || !keys.length) return;
            document.body.dispatchEvent(new KeyboardEvent("keydown", { key: keys.shift(), bubbles: true }));
        }).observe(status, { subtree: true, childList: true, characterData: true });
    }""")
    name = screen.slot("7")[0]
    give(screen, name, "3")
    wait_for(lambda: screen.chromosome(name)["label"] == "5", "all three edits")
    assert screen.history() == ["classify"] * 3


def test_offline_edits_wait_through_a_reload_and_lock_a_pending_shape(screen, slide):
    page, whole = screen.page, slide.apart()[0]
    cut, moved = screen.match(whole.mask)[0]["id"], screen.slot("21")[0]
    page.context.set_offline(True)
    screen.press("c")
    screen.stroke(across(whole.axis, 0.5))
    screen.press("v")
    give(screen, moved, "9")
    expect(screen.saving).to_have_text("Offline: 2 edits waiting")

    # The page can be loaded again, but edits still do not get through.
    page.route(EDITS, lambda route: route.abort())
    page.context.set_offline(False)
    page.reload()
    screen.ready()
    expect(screen.saving).to_have_text("Offline: 2 edits waiting")
    expect(screen.place("9").get_by_role("option")).to_have_count(3)
    expect(screen.sprite(cut)).to_have_attribute("aria-busy", "true")
    screen.click(point_at(whole.axis, 0.3))
    screen.press("f")
    screen.says("locked")
    assert screen.history() == []

    page.unroute(EDITS)
    expect(screen.saving).to_have_text("Saved")
    assert screen.history() == ["cut", "classify"]
    assert screen.stored()["count"] == 47
    expect(screen.sprite(cut)).to_have_attribute("aria-busy", "false")


def test_an_edit_whose_answer_is_lost_is_applied_once(screen):
    def lose_answer(route):
        route.fetch()
        route.abort()

    name = screen.slot("7")[0]
    before = screen.chromosome(name)
    screen.page.route(EDITS, lose_answer)
    give(screen, name, "f")
    screen.press("8")
    expect(screen.saving).to_have_text("Offline: 2 edits waiting")
    assert screen.history() == ["flip"]

    screen.page.unroute_all(behavior="wait")
    screen.page.reload()
    screen.ready()
    expect(screen.saving).to_have_text("Saved")
    assert screen.history() == ["flip", "classify"]
    assert screen.chromosome(name)["axis"][0] == before["axis"][-1]


def test_an_edit_to_a_case_that_was_signed_meanwhile_is_explained_and_kept(screen):
    signed = screen.stored() | {"signed": True, "editable": False}
    screen.page.route("**/karyogram/", lambda route: route.fulfill(json=signed))
    screen.page.route(
        "**/edits/", lambda route: route.fulfill(status=409, json={"code": "signed", "detail": "Signed."})
    )
    screen.sprite(screen.slot("7")[0]).click()
    screen.press("9")
    screen.says("Signed. Your work is kept")
    expect(screen.page.get_by_text("Read only")).to_be_visible()
    screen.page.get_by_role("button", name="Discard my 1 edit").click()
    expect(screen.place("7").get_by_role("option")).to_have_count(2)


def test_a_refused_edit_does_not_hold_up_the_next_nor_turn_an_undo_on_another(screen):
    name = screen.slot("7")[0]
    with screen.edit():
        give(screen, name, "9")
    screen.page.context.set_offline(True)
    screen.spread.hover()
    screen.press("Shift+Z", "c")
    screen.stroke([(4, 4), (20, 8)])
    screen.press("Control+z", "Shift+F")
    expect(screen.saving).to_have_text("Offline: 3 edits waiting")
    screen.page.context.set_offline(False)
    expect(screen.saving).to_have_text("Saved")
    assert screen.history() == ["classify", "mirror"]


def test_edits_wait_through_an_expired_login_and_a_reload(server, seed, open_cell, slide):
    screen = open_cell(seed([slide.found()])[0], server.add_member("called-away"))
    page, (one, other) = screen.page, screen.slot("7")

    def expire():
        page.context.clear_cookies(name="karyo_session")

    expire()
    give(screen, one, "8")
    expect(screen.saving).to_have_text("Signed out: 1 edit waiting")
    page.get_by_role("button", name="Sign in again").click()
    sign_in_again(page, "called-away")
    expect(screen.saving).to_have_text("Saved")

    expire()
    give(screen, other, "9")
    expect(screen.saving).to_have_text("Signed out: 1 edit waiting")
    page.reload()
    sign_in_again(page, "admin")
    screen.ready()
    expect(screen.saving).to_have_text("Saved")
    assert screen.history() == ["classify"], "Another person's login must not send the edit"

    expire()
    page.reload()
    sign_in_again(page, "called-away")
    wait_for(lambda: screen.chromosome(other)["label"] == "9", "the waiting edit")
    assert [entry["by"] for entry in screen.client.get(f"{screen.url}/edits/")["results"]] == ["Called-Away"] * 2


def test_two_people_get_a_conflict_and_choose(server, open_cell, screen):
    colleague = open_cell(screen.cell, server.add_member("colleague"))
    name = screen.slot("7")[0]
    with colleague.edit():
        give(colleague, name, "8")

    with screen.edit(409):
        give(screen, name, "9")
    screen.says("Colleague")
    expect(screen.place("8").get_by_role("option")).to_have_count(3)
    assert screen.chromosome(name)["label"] == "8"
    with screen.edit():
        screen.page.get_by_role("button", name="Apply mine on top").click()
    assert screen.chromosome(name)["label"] == "9"

    with colleague.edit(409):
        give(colleague, name, "Delete")
    colleague.page.reload()
    colleague.page.get_by_role("button", name="Discard my 1 edit").click()
    expect(colleague.saving).to_have_text("Saved")
    assert screen.history() == ["classify", "classify"]


def test_two_tabs_share_waiting_edits_and_apply_each_once(screen):
    context = screen.page.context
    tab = Screen(context.new_page(), screen.client, screen.cell).open()
    one, other = screen.slot("7")
    context.set_offline(True)
    give(screen, one, "8")
    expect(tab.saving).to_contain_text("1 edit waiting")
    give(tab, other, "9")
    expect(screen.saving).to_have_text("Offline: 2 edits waiting")

    context.set_offline(False)
    for each in (screen, tab):
        expect(each.saving).to_have_text("Saved")
        expect(each.place("7").get_by_role("option")).to_have_count(0)
    assert screen.history() == ["classify", "classify"]

"""Signing in with all that it may take, the idle lock, and the admin's System page."""

import sqlite3
import time
from contextlib import closing

import pyotp
from playwright.sync_api import expect

from tests.browser.chromium import sign_in
from tests.server import PASSWORD

OWN = "colcemid-harvest"


def test_a_new_member_replaces_the_password_and_adds_a_second_factor(server, page):
    member = {"username": "newcomer", "name": "Newcomer", "role": "technologist", "password": PASSWORD}
    server.admin().post("/api/members/", member | {"password_is_temporary": True})
    passwords = page.locator("input[type=password]")

    def enter(password):
        page.get_by_label("Username").fill("newcomer")
        passwords.fill(password)
        page.keyboard.press("Enter")

    page.goto(server.url)
    enter(PASSWORD)
    for index in (1, 2):
        passwords.nth(index).fill(OWN)
    page.keyboard.press("Enter")

    page.get_by_role("button", name="Newcomer").click()
    page.get_by_role("menuitem", name="Two-factor sign-in").click()
    phone = pyotp.TOTP(page.get_by_label("Key", exact=True).inner_text().replace(" ", ""))
    page.get_by_role("textbox", name="Code").fill(phone.now())
    passwords.fill(OWN)
    page.get_by_role("button", name="Turn on").click()
    expect(page.get_by_text("Two-factor sign-in is on.")).to_be_visible()

    page.get_by_role("button", name="Newcomer").click()
    page.get_by_role("menuitem", name="Sign out").click()
    enter(OWN)
    page.get_by_role("textbox", name="Code").fill(phone.at(int(time.time()) + 30))
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Newcomer")).to_be_visible()


def test_an_unattended_page_is_covered_until_someone_signs_in(server, page):
    sign_in(page, client := server.add_member("unattended"))
    page.clock.install()
    page.goto(f"{server.url}/tokens")
    expect(page.get_by_text("No tokens yet")).to_be_visible()
    with page.expect_request("**/api/me/") as poll:
        page.clock.fast_forward("20:00")
    assert int(poll.value.headers["x-idle-seconds"]) >= 20 * 60
    poll.value.response().finished()

    client.request("DELETE", "/api/session/")
    page.clock.fast_forward("11:00")
    dialog = page.get_by_role("dialog", name="Your login has expired")
    expect(dialog).to_be_visible()
    page.mouse.move(5, 5)
    expect(page.locator(".mantine-Modal-overlay")).to_have_css("background-color", "rgb(255, 255, 255)")
    dialog.locator("input[type=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(dialog).to_be_hidden()


def test_an_admin_sees_the_workers_and_retries_a_failed_job(server, page, seed, slide):
    (cell,) = seed([slide.found()])
    server.admin().analysed(cell)
    with closing(sqlite3.connect(server.data_dir / "karyo.sqlite3", timeout=30)) as database, database:
        job = "(SELECT job_id FROM cases_cell WHERE id = ?)"
        database.execute(f"UPDATE jobs_job SET state = 'failed', error = 'No room.' WHERE id = {job}", [cell])
    sign_in(page, server.admin())
    page.goto(server.url)
    page.get_by_role("link", name="System").click()
    for queue in ("Interactive", "Bulk", "Training"):
        expect(page.get_by_role("row", name=queue)).to_contain_text("Ready")
    expect(page.get_by_text("free of")).to_be_visible()
    failed = page.get_by_role("row", name="No room.")
    expect(failed.get_by_role("link")).to_have_attribute("href", f"/cells/{cell}")
    failed.get_by_role("button", name="Retry").click()
    expect(failed).to_be_hidden()
    assert server.admin().analysed(cell)["state"] == "ready"

"""The Chromium on PATH, driven by Playwright."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
PATIENCE_MS = 60_000
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"


@contextmanager
def chromium():
    path = next(filter(None, map(shutil.which, NAMES)), None)
    if path is None:
        pytest.skip(f"Needs Chromium on PATH, as one of {', '.join(NAMES)}")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", LOOPBACK_ONLY])
        yield browser
        browser.close()


def sign_in(page, client):
    """Give the page the login of an HTTP client."""
    cookies = [{"name": cookie.name, "value": cookie.value, "url": client.url} for cookie in client.cookies]
    page.context.add_cookies(cookies)

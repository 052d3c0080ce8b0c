"""A real Chromium, driven by Playwright."""

import os
import shutil
from unittest.mock import patch

import pytest
from django.db import connections
from playwright.sync_api import expect, sync_playwright

PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1280, "height": 800}
NAMES = ("chromium", "chromium-browser", "google-chrome")


# Not for the whole session: Playwright keeps an event loop running in this thread, and under one
# Django refuses ORM calls unless told otherwise and opens connections of its own.
@pytest.fixture(scope="module")
def browser():
    """$CHROMIUM, or the first on PATH, or else the one from `playwright install chromium`."""
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
    expect.set_options(timeout=30_000)
    with patch.dict(os.environ, DJANGO_ALLOW_ASYNC_UNSAFE="1"), sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
        connections.close_all()


@pytest.fixture
def new_page(browser):
    """Opens a page with cookies of its own. Takes the options of Playwright's `new_context`."""
    contexts, faults = [], []

    def note_blocked(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(**options):
        contexts.append(browser.new_context(**{"viewport": DESKTOP, "locale": "en-GB", **options}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", note_blocked)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == [], "a script failed, or a page broke its own security policy"


@pytest.fixture
def page(new_page):
    return new_page()

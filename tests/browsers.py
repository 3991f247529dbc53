"""Real Chromium, for the tests of pages."""

import shutil
from contextlib import contextmanager

import pytest


@contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("No chromium is on the PATH.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@contextmanager
def visit(browser, url, *, within=None, expected="(none)", **settings):
    """A page that must log no error but the `expected`, and fetch nothing but `url` or what is `within`."""
    faults = []
    with browser.new_context(**settings) as context:
        page = context.new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda message: expected in message.text or faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(within or url) or faults.append(request.url))
        page.goto(url)
        yield page
    assert not faults, faults

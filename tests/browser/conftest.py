import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.harness import NO_BROWSER, Lab, find_browser, serve

PATIENCE = 20_000  # milliseconds
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="package")
def browser():
    path = find_browser()
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_BROWSER)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="package")
def server(browser):
    with serve() as server:
        yield server


@pytest.fixture
def new_lab(browser, server):
    """Opens visitors' windows. Any error, or request to another host, fails the test."""
    contexts, faults = [], []
    logged = len(server.log.read_text())

    def block(route):
        faults.append(f"asked for {route.request.url}")
        route.abort()

    def elsewhere(url):
        return urlsplit(url).scheme in ("http", "https") and urlsplit(url).hostname != "localhost"

    def open_window(url=server.url, **options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 720}, **options})
        context.route(elsewhere, block)
        context.set_default_timeout(PATIENCE)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        return Lab(page, url)

    yield open_window
    for context in contexts:
        context.close()
    assert faults == []
    assert "Traceback" not in server.log.read_text()[logged:]


@pytest.fixture
def lab(new_lab):
    return new_lab()

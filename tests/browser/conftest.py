import os
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.harness import NO_BROWSER, ROOT, Lab, find_browser, serve, serve_folder

PATIENCE = 20_000  # milliseconds
PROJECTOR = {"width": 1280, "height": 720}
BLOCK_OTHER_HOSTS = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="package")
def browser():
    path = find_browser()
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_BROWSER)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[BLOCK_OTHER_HOSTS])


@pytest.fixture(scope="package")
def server(browser, cache):
    with serve() as server:
        yield server


@pytest.fixture(scope="package")
def site(browser, runtime, tmp_path_factory):
    """Its address, which is not at the root of its host."""
    folder = tmp_path_factory.mktemp("host")
    command = [sys.executable, "-m", "softmax_lab", "publish", folder / "some" / "path"]
    subprocess.run([*command, "--runtime", runtime], check=True, cwd=ROOT)
    with serve_folder(folder) as url:
        yield f"{url}some/path/"


@pytest.fixture(scope="package")
def usual_context(browser):
    """Shared, since a warm cache opens the page three times as fast. Each tab is a new visit."""
    return browser.new_context(viewport=PROJECTOR)


@pytest.fixture
def new_lab(browser, server, usual_context):
    """Opens visitors' windows. Any error, or request to another host, fails the test."""
    opened, faults = [], []
    logged = len(server.log.read_text())

    def check(request):
        url = urlsplit(request.url)
        if url.scheme in ("http", "https") and url.hostname != "localhost":
            faults.append(f"asked for {request.url}")

    def open_window(url=server.url, **options):
        if options:
            page = browser.new_page(**{"viewport": PROJECTOR, **options})
        else:
            page = usual_context.new_page()
        opened.append(page)
        page.set_default_timeout(PATIENCE)
        page.on("request", check)
        page.on("pageerror", lambda error: faults.append(error.stack))
        return Lab(page, url)

    yield open_window
    for page in opened:
        page.close()
    assert faults == []
    assert "Traceback" not in server.log.read_text()[logged:]


@pytest.fixture
def lab(new_lab):
    return new_lab()

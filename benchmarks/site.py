"""The published site beside the Streamlit page, both on loopback. It needs the runtime cached."""

import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from benchmarks.harness import NO_BROWSER, Lab, find_browser, serve, serve_folder
from benchmarks.page import FIRST_SIGHT, SEEDS, answer_time, fresh, paints_a_second, window
from benchmarks.report import row, table
from softmax_lab.site import runtime
from softmax_lab.site.publishing import publish

# The server is ready to train once it has shown a picture.
READY = """new MutationObserver(() => (window.ready ??= performance.now()))
    .observe(document, { subtree: true, attributeFilter: ["data-ready"] });"""
LONG_RUN = "points=3000&steps=100000"


def opening(browser: Browser, url: str, published: bool) -> tuple[float, float]:
    with window(browser, url) as lab:
        lab.page.add_init_script(FIRST_SIGHT + READY)
        lab.open().page.wait_for_function("seen.picture" + " && window.ready" * published)
        picture, ready = lab.page.evaluate("[seen.picture, window.ready]")
        return picture, ready or picture


def slider_time(lab: Lab, query: str, name: str) -> float:
    press = partial(fresh(lab, query).slider(name).press, "ArrowLeft")
    return median(answer_time(lab, press) for _ in range(7))


def figures(browser: Browser, url: str, published: bool) -> dict[str, str]:
    pictures, readies = zip(*(opening(browser, url, published) for _ in range(3)), strict=True)
    times = {"first picture, ms": median(pictures), "ready to train, ms": median(readies)}
    with window(browser, url) as lab:
        for name in "Learning rate α", "Spread":
            times[f"{name}, ms"] = slider_time(lab, "", name)
        times["Learning rate α on the digits, ms"] = slider_time(lab, "data=digits", "Learning")
        lab.open(f"{LONG_RUN}&seed={next(SEEDS)}").until("lab.clock > 0")
        rate = paints_a_second(lab)
    return {key: f"{ms:,.0f}" for key, ms in times.items()} | {"frames a second, training": rate}


def main() -> None:
    if not (path := find_browser()):
        raise SystemExit(NO_BROWSER)
    if not runtime.is_cached():
        raise SystemExit("First run: python -m softmax_lab fetch")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        start = time.perf_counter()
        publish(Path(folder))
        size = sum(file.stat().st_size for file in Path(folder).rglob("*.*")) / 1e6
        print(f"\nPublishing takes {time.perf_counter() - start:.0f} s, and writes {size:.0f} MB.")
        browser = playwright.chromium.launch(executable_path=path)
        with serve_folder(Path(folder)) as url:
            site = figures(browser, url, published=True)
        with serve() as server:
            app = figures(browser, server.url, published=False)
    table("With an empty browser cache (medians of 3; sliders of 7)", ["", "site", "app"])
    for name in site:
        row(name, site[name], app[name])

"""`watch`, from the call to the cell's output, and two players at once in JupyterLab."""

import contextlib
import io
import time
from typing import Any

import numpy as np
from playwright.sync_api import sync_playwright
from sklearn.datasets import load_digits, load_iris, make_blobs

from benchmarks.harness import NO_BROWSER, find_browser
from benchmarks.jupyter import BLOBS, SIDE_BY_SIDE, Notebook, serve_notebooks
from benchmarks.page import COUNT_FRAMES, COUNT_PAINTS
from benchmarks.report import ms, row, table
from softmax_core.model import Floats, Integers, softmax
from softmax_lab import check_gradient, watch


def gradient(W: Floats, X: Floats, Y: Floats) -> Floats:
    return X.T @ (softmax((X @ W).T).T - Y) / len(X)


def large_pictures(count: int) -> tuple[Floats, Integers]:
    """The digits, enlarged to 28 × 28, with noise in their ink."""
    random, (small, labels) = np.random.default_rng(0), load_digits(return_X_y=True)
    large = np.pad(np.kron(15 * small.reshape(-1, 8, 8), np.ones((3, 3))), [[0], [2], [2]])
    chosen = random.integers(len(labels), size=count)
    pixels = large.astype(np.uint8).reshape(-1, 784)[chosen]
    pixels += (pixels > 0) * random.integers(15, size=pixels.shape, dtype=np.uint8)
    return pixels / 255, labels[chosen]


def time_calls() -> None:
    table("From the call to the output, once each", ["", "ms", "MB in a saved notebook"])

    def timed(name: str, X: Any, y: Any, **options: Any) -> None:
        with contextlib.redirect_stdout(io.StringIO()):  # the progress bar
            start = time.perf_counter()
            output = watch(X, y, **options)._repr_html_()
        row(name, ms(time.perf_counter() - start), f"{len(output) / 1e6:.1f}")

    blobs, digits = make_blobs(300, random_state=1), load_digits(return_X_y=True)
    timed("300 points, the first call", *blobs)
    timed("iris", *load_iris(return_X_y=True))
    timed("digits", *digits)
    timed("300 points, own gradient", *blobs, gradient=gradient)
    timed("digits, own gradient", *digits, gradient=gradient)
    timed("100,000 points", *make_blobs(100_000, random_state=1))
    pictures = large_pictures(60_000)
    for batch in 10, 100:
        passes = {"optimizer": "minibatch", "batch": batch, "steps": 5 * 60_000 // batch}
        timed(f"60,000 × 784, five passes in batches of {batch}", *pictures, **passes)
    start = time.perf_counter()
    check_gradient(gradient)
    row("check_gradient", ms(time.perf_counter() - start), "")


def time_frames(browser_path: str) -> None:
    with serve_notebooks() as jupyter, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=browser_path)
        page = browser.new_page(viewport={"width": 1920, "height": 1080})
        notebook = Notebook(page, jupyter, BLOBS, SIDE_BY_SIDE)
        notebook.do("notebook:run-all-cells")
        players = [notebook.player(index) for index in (0, 1)]
        for player in players:
            player.get_by_role("button", name="Restart").click()
            player.evaluate(COUNT_PAINTS)
        for player in players:
            player.evaluate(f"void (window.rate = ({COUNT_FRAMES})('paints'))")
        table("Two players side by side in JupyterLab", ["", "left", "right"])
        row("frames a second", *(f"{player.evaluate('rate'):.0f}" for player in players))


def main() -> None:
    if not (path := find_browser()):
        raise SystemExit(NO_BROWSER)
    time_calls()
    time_frames(path)

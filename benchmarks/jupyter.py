"""Starts JupyterLab on loopback and drives a notebook, for the benchmark and the browser tests."""

import secrets
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Frame, Page

from benchmarks.harness import ROOT, free_port, running
from softmax_lab.exports.cells import code_cell, ipynb

FLAGS = (
    "--no-browser",
    "--allow-root",
    "--expose-app-in-browser",
    "--ip=127.0.0.1",
    "--LabApp.extension_manager=readonly",  # these three would ask other hosts
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
)
PRIVATE = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
NEWS = (
    "JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/apputils-extension/"
    "notification.jupyterlab-settings"
)
BLOBS = """from sklearn.datasets import make_blobs
from softmax_lab import check_gradient, watch
X, y = make_blobs(300, random_state=2)"""
SIDE_BY_SIDE = """from IPython.display import HTML
pair = watch(X, y), watch(X, y, optimizer="adam")
HTML(f'<div style="display: flex">{"".join(one._repr_html_() for one in pair)}</div>')"""


class Jupyter(NamedTuple):
    url: str
    token: str
    folder: Path  # of its notebooks
    variables: dict[str, str]


@contextmanager
def serve_notebooks() -> Iterator[Jupyter]:
    """It leaves the user's own settings alone. Its kernels end with it."""
    port, token = free_port(), secrets.token_hex()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        (folder := Path(home, "notebooks")).mkdir()
        variables = {name: str(Path(home, name)) for name in PRIVATE}
        variables |= {"JUPYTER_TOKEN": token, "PYTHONPATH": str(ROOT)}
        (no_news := Path(home, NEWS)).parent.mkdir(parents=True)
        no_news.write_text('{"fetchNews": "false"}')  # or its question covers the page
        command = [sys.executable, "-m", "jupyterlab", f"--port={port}", *FLAGS]
        with running(command, port, folder, **variables) as server:
            yield Jupyter(server.url, token, folder, variables)


class Notebook:
    def __init__(self, page: Page, jupyter: Jupyter, *cells: str, content: bytes = b"") -> None:
        self.page, self.path = page, jupyter.folder / f"{secrets.token_hex(4)}.ipynb"
        self.path.write_bytes(content or ipynb(list(map(code_cell, cells))))
        self._url = f"{jupyter.url}doc/tree/{self.path.name}?token={jupyter.token}"
        self.cells = page.locator(".jp-Notebook:visible .jp-Cell")
        self.open()

    def open(self) -> None:
        self.page.goto(self._url)
        self.page.get_by_text("(ipykernel) | Idle").wait_for()
        if self.page.locator("#jp-left-stack").is_visible():
            self.do("application:toggle-left-area")

    def do(self, command: str) -> None:
        self.page.evaluate("(name) => void jupyterapp.commands.execute(name)", command)

    def player(self, index: int) -> Frame:
        """Once it has drawn its charts."""
        output = self.page.locator(".jp-OutputArea iframe").nth(index)
        output.scroll_into_view_if_needed()
        frame = output.element_handle().content_frame()
        assert frame
        frame.wait_for_selector("[data-chart=curves] .main-svg")
        return frame

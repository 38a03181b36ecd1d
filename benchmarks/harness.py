"""Starts the app and drives it in a real browser, for the benchmarks and the browser tests."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from http.client import HTTPConnection
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from playwright.sync_api import Locator, Page
from playwright.sync_api import TimeoutError as PlaywrightTimeout

ROOT = Path(__file__).parent.parent
BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Google\Chrome\Application\chrome.exe",
    os.path.expandvars(r"%LOCALAPPDATA%\Google\Chrome\Application\chrome.exe"),
)
NO_BROWSER = (
    "No Chrome or Chromium found. Install one (on Debian: apt install chromium), "
    "or set SOFTMAX_LAB_BROWSER to its path."
)


def find_browser() -> str | None:
    chosen = os.environ.get("SOFTMAX_LAB_BROWSER")
    return next(filter(None, map(shutil.which, [chosen] if chosen else BROWSERS)), None)


class Server(NamedTuple):
    url: str
    port: int
    pid: int
    log: Path


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(*command: str, port: int = 0, cwd: Path = ROOT) -> Iterator[Server]:
    """Run the app, or another Streamlit command, on this machine until the block ends."""
    port = port or free_port()
    command = command or streamlit("app.py")
    flags = ["--server.port", str(port), "--server.headless", "true"]
    with running([*command, *flags], port, cwd) as server:
        yield server


@contextmanager
def running(command: list[str], port: int, cwd: Path, **variables: str) -> Iterator[Server]:
    """Start a server, wait until it answers, and end it with the block."""
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as output:
        env = os.environ | variables
        process = subprocess.Popen(command, cwd=cwd, env=env, stdout=output, stderr=output)
        try:
            deadline = time.monotonic() + 90
            while not _listening(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start:\n{log.read_text()}")
                time.sleep(0.1)
            yield Server(f"http://localhost:{port}/", port, process.pid, log)
        finally:
            process.kill()
            process.wait()


@contextmanager
def serve_folder(folder: Path) -> Iterator[str]:
    """A static host on loopback, which knows nothing of what it serves."""

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        server.handle_error = lambda *_: None  # type: ignore[method-assign]  # a tab has closed
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://localhost:{server.server_port}/"
        finally:
            server.shutdown()


def streamlit(script: str | Path, *flags: str) -> tuple[str, ...]:
    return (sys.executable, "-m", "streamlit", "run", str(script), *flags)


def _listening(port: int) -> bool:
    """Whether it answers. The port opens before the app has loaded."""
    with suppress(OSError), closing(HTTPConnection("127.0.0.1", port, timeout=1)) as connection:
        connection.request("HEAD", "/")
        return bool(connection.getresponse())
    return False


class Lab:
    """The page, in a user's words."""

    def __init__(self, page: Page, url: str) -> None:
        self.page, self.url = page, url
        self.player = page.locator(".lab[data-runs]")

    def open(self, query: str = "", wait_for: str = "[data-chart=map0] .main-svg") -> "Lab":
        self.page.goto(f"{self.url}?{query}")
        self.page.wait_for_selector(wait_for)
        return self

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.link))

    @property
    def link(self) -> str:
        """The URL's query, which may follow the picture by a moment."""
        self.idle()
        return self.page.evaluate("location.search.slice(1)")

    @property
    def clock(self) -> float:
        return float(self.player.get_attribute("data-clock") or 0)

    def until(self, condition: str) -> None:
        """Wait for a JavaScript condition on `lab`, the player's data attributes."""
        lab = "document.querySelector('.lab[data-cue]')?.dataset"
        self.page.wait_for_function(f"() => {{ const lab = {lab}; return lab && ({condition}) }}")

    @contextmanager
    def retraining(self) -> Iterator[None]:
        """Wait, after the block, until the player has a new run."""
        cue = self.player.get_attribute("data-cue")
        yield
        self.until(f"lab.cue !== '{cue}'")
        self.idle()

    def computed(self) -> "Lab":
        """Wait for the run's last slice."""
        self.page.wait_for_selector(".lab-progress[hidden]", state="attached")
        return self

    def button(self, name: str) -> Locator:
        """A button or a segment, whose name may follow that of an icon."""
        labelled = self.page.locator("button:visible").filter(
            has=self.page.get_by_text(name, exact=True)
        )
        return labelled.or_(self.page.get_by_role("button", name=name, exact=True)).first

    def slider(self, name: str) -> Locator:
        return self.page.get_by_role("slider", name=re.compile(f"^{re.escape(name)}"))

    def nudge(self, name: str, key: str = "ArrowRight") -> None:
        with self.retraining():
            self.slider(name).press(key)

    def choose(self, name: str, option: str) -> None:
        menu = self.page.get_by_role("combobox", name=name)
        wanted = self.page.get_by_role("option", name=option, exact=True)
        for _ in range(4):  # a menu closes again if the page is still scrolling to it
            menu.click()
            with suppress(PlaywrightTimeout):
                wanted.click(timeout=2000)
                return
        raise LookupError(f"The menu {name} does not offer {option}.")

    def toggle(self, name: str) -> None:
        self.page.locator("label").filter(has=self.page.get_by_text(name, exact=True)).click()

    def unfold(self, name: str) -> None:
        self.page.locator("summary").get_by_text(name, exact=True).click()

    def to_end(self) -> None:
        self.page.wait_for_selector(".lab-verdict")
        self.settle()
        self.page.locator(".lab-transport input").fill("10000")
        self.until("lab.playing === 'false' && lab.clock > 0")
        self.settle()

    def settle(self) -> None:
        """Wait until the player has reported, and Python has answered."""
        self.page.wait_for_timeout(250)
        self.idle()

    def idle(self) -> None:
        self.page.wait_for_selector("[data-test-script-state=notRunning], main #player")
        self.page.wait_for_selector(".lab-waiting", state="detached")

    def ready(self) -> "Lab":
        """Wait until a published page has started its Python."""
        self.page.wait_for_selector("html[data-ready]", state="attached", timeout=90_000)
        return self

    def upload(self, name: str, content: bytes) -> None:
        file: Any = {"name": name, "mimeType": "text/csv", "buffer": content}
        self.page.locator("input[type=file]").set_input_files(file)

    def download(self, control: Locator) -> Path:
        with self.page.expect_download() as download:
            control.click()
        return download.value.path()

    def export(self, name: str, menu: str = "Export") -> Path:
        self.button(menu).click()
        return self.download(self.page.get_by_role("menuitem", name=name, exact=True))

    def chart(self, name: str = "map0") -> Locator:
        return self.page.locator(f"[data-chart={name}]")

    def pixel(self, x: float, y: float, chart: str = "map0") -> tuple[float, float]:
        """Where on the screen a spot of a chart is, going by what plotly has drawn."""
        return self.chart(chart).evaluate(
            """(root, [x, y]) => {
                const box = root.querySelector(".nsewdrag").getBoundingClientRect();
                const { xaxis, yaxis } = root.querySelector(".lab-plot").layout;
                const share = (v, [low, high]) => (v - low) / (high - low);
                return [box.left + share(x, xaxis.range) * box.width,
                        box.bottom - share(y, yaxis.range) * box.height];
            }""",
            [x, y],
        )

    def click_map(self, x: float, y: float) -> None:
        self.page.mouse.click(*self.pixel(x, y))

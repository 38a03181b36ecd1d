"""A smoke test in a second engine. Playwright cannot drive a stock Firefox, so this speaks BiDi."""

import base64
import io
import json
import os
import re
import shutil
import subprocess
import time

import numpy as np
import pytest
from PIL import Image
from websockets.sync.client import connect

from benchmarks.harness import free_port, serve
from softmax_core.runs import Run
from softmax_lab.data.sources import load_data
from softmax_lab.settings import Settings
from softmax_lab.text.notation import number, shown_losses

PLAYER = "document.querySelector('.lab[data-cue]')"


class Firefox:
    def __init__(self, socket):
        self.socket = socket
        self.ask("session.new", capabilities={})
        self.tab = self.ask("browsingContext.getTree")["contexts"][0]["context"]

    def ask(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self.socket.recv(90))
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        self.ask("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def value(self, expression):
        """None if it throws."""
        script = {"expression": expression, "target": {"context": self.tab}, "awaitPromise": False}
        return self.ask("script.evaluate", **script).get("result", {}).get("value")

    def until(self, expression):
        return eventually(lambda: self.value(expression))

    def click(self, selector, text):
        found = f"[...document.querySelectorAll({selector!r})]"
        self.until(f"{found}.find(one => one.textContent.includes({text!r})).click() ?? true")

    def map_pixels(self):
        plot = "document.querySelector('[data-chart=map0] .nsewdrag')"
        box = json.loads(self.until(f"JSON.stringify({plot}.getBoundingClientRect())"))
        clip = {"type": "box", **{key: box[key] for key in ("x", "y", "width", "height")}}
        shot = self.ask("browsingContext.captureScreenshot", context=self.tab, clip=clip)
        picture = Image.open(io.BytesIO(base64.b64decode(shot["data"])))
        return np.array(picture.convert("RGB"), int).reshape(-1, 3)


def eventually(find):
    deadline = time.monotonic() + 90
    while not (found := find()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return found


@pytest.fixture
def firefox(tmp_path):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No Firefox found.")
    nobody = free_port()
    preferences = {
        # Whatever is not for localhost goes to a proxy that isn't there, and no name is looked up.
        "network.proxy.type": 1,
        "network.proxy.socks": "127.0.0.1",
        "network.proxy.socks_port": nobody,
        "network.proxy.socks5_remote_dns": True,
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
        "network.dns.forceResolve": "127.0.0.1",
        "network.trr.mode": 5,
        "network.connectivity-service.enabled": False,
        "browser.download.folderList": 2,
        "browser.download.dir": str(tmp_path),
        "layout.css.prefers-color-scheme.content-override": 1,  # light
        "ui.prefersReducedMotion": 0,
    }
    (profile := tmp_path / "profile").mkdir()
    lines = (f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    command = [path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
    with (log := tmp_path / "log").open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output)
    try:
        url = eventually(lambda: re.search(r"ws://\S+(?=\s)", log.read_text()))[0]
        with connect(f"{url}/session", proxy=None, max_size=None) as socket:
            yield Firefox(socket)
    finally:
        process.terminate()
        process.wait()


def test_the_default_run_and_its_web_page_play_in_colour_to_the_right_loss(firefox, tmp_path):
    run = Run(load_data(Settings()).split, Settings().recipe).advance()
    final = " / ".join(number(losses[-1]) for losses in shown_losses(run))

    def watch(url):
        firefox.open(url)
        firefox.until(f"{PLAYER}.dataset.playing === 'true' && {PLAYER}.dataset.clock > 0")
        firefox.until(f"{PLAYER}.dataset.playing === 'false'")
        assert firefox.value("document.querySelector('.lab-loss b').textContent") == final
        pixels = firefox.map_pixels()
        tinted = pixels[np.ptp(pixels, axis=1) > 20]
        assert len(tinted) > 0.7 * len(pixels)  # more than the points alone could cover
        assert len(np.unique(tinted.argmax(axis=1))) > 1
        assert np.median(pixels) > 150

    with serve() as server:
        watch(server.url)
        firefox.click("button", "Export")
        firefox.click("[role=menuitem]", "Web page")
        saved = eventually(lambda: [one for one in tmp_path.glob("*.html") if one.stat().st_size])
    watch(saved[0].as_uri())
    paper = firefox.value("getComputedStyle(document.documentElement).backgroundColor")
    assert paper == "rgb(255, 255, 255)"


def test_the_published_site_trains_to_the_right_loss(firefox, site):
    run = Run(load_data(settings := Settings(classes=4, steps=20)).split, settings.recipe).advance()
    final = " / ".join(number(losses[-1]) for losses in shown_losses(run))
    firefox.open(f"{site}?classes=4&steps=20")
    assert firefox.until(f"document.querySelector('.lab-loss b').textContent === {final!r}")

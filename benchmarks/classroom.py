"""200 students on one server: light clients that speak Streamlit's protocol over loopback."""

import asyncio
import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from benchmarks.harness import ROOT, Server, serve, streamlit
from benchmarks.report import ms, row, table

STUDENTS = 200
THINKING = 10  # seconds between a student's changes
CONTROLS = ("Learning rate α", "Iterations", "Spread", "Points per class", "Classes")
LARGEST_RUN = "classes=12&points=8333&steps=2500&degree=3&seed="
FINISHED = ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY


class Wait(NamedTuple):
    picture: float  # seconds until playback can start
    complete: float  # and until the whole run and its diagnosis are there


class Student:
    def __init__(self, socket: ClientConnection, query: str) -> None:
        self.socket, self.query = socket, query
        self.sliders: dict[str, Any] = {}
        self.aside = ""  # the fragment that hears of pauses
        self.picture_at = 0.0  # when the first scene of the latest answer came

    async def ask(self, message: BackMsg | None = None) -> Wait:
        message = message or BackMsg()
        message.rerun_script.query_string = self.query
        start = time.perf_counter()
        self.picture_at = 0.0
        await self.socket.send(message.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await self.socket.recv(decode=False))
            element = reply.delta.new_element
            if element.HasField("exception"):
                raise RuntimeError(element.exception.message)
            if element.bidi_component.bytes:
                self.picture_at = self.picture_at or time.perf_counter()
            self.aside = reply.delta.fragment_id or self.aside
            if element.HasField("slider"):
                self.sliders[element.slider.label] = element.slider
            if reply.HasField("page_info_changed"):
                self.query = reply.page_info_changed.query_string
            if reply.HasField("script_finished") and reply.script_finished in FINISHED:
                return self.waited(start)

    def waited(self, start: float) -> Wait:
        now = time.perf_counter()
        return Wait((self.picture_at or now) - start, now - start)

    async def report_pause(self) -> None:
        """As a browser does when playback ends."""
        message = BackMsg()
        message.rerun_script.fragment_id = self.aside
        await self.ask(message)

    async def move(self, name: str, option: str) -> Wait:
        message = BackMsg()
        widget = message.rerun_script.widget_states.widgets.add(id=self.sliders[name].id)
        widget.string_array_value.data.append(option)
        before = self.query
        seconds = await self.ask(message)
        assert self.query != before, "the control did not move"
        return seconds


@asynccontextmanager
async def student(server: Server, query: str) -> AsyncIterator[Student]:
    url = f"ws://localhost:{server.port}/_stcore/stream"
    options: Any = {"max_size": None, "open_timeout": 120, "ping_interval": None, "proxy": None}
    async with connect(url, subprotocols=[Subprotocol("streamlit")], **options) as socket:
        yield Student(socket, query)


def own_rate(number: int) -> str:
    return f"lr={0.01 * 1.02**number:.5f}"


async def all_open(server: Server) -> list[Wait]:
    everyone = asyncio.Barrier(STUDENTS)

    async def opens(number: int) -> Wait:
        start = time.perf_counter()
        async with student(server, own_rate(number)) as one:
            await one.ask()
            seconds = one.waited(start)
            await everyone.wait()
        return seconds

    async with student(server, "") as first:  # the teacher has opened it before
        await first.ask()
    return await asyncio.wait_for(asyncio.gather(*map(opens, range(STUDENTS))), 300)


async def all_explore(server: Server, seconds: float, controls: tuple[str, ...]) -> list[Wait]:
    """Each student moves a control by one stop, and the next time moves it back."""
    waits: list[Wait] = []
    everyone = asyncio.Barrier(STUDENTS)

    async def explores(number: int) -> None:
        dice = random.Random(number)
        await asyncio.sleep(dice.uniform(0, THINKING))
        async with student(server, own_rate(number)) as one:
            await one.ask()
            await everyone.wait()
            end, undo, pause = time.monotonic() + seconds, None, dice.uniform(0, THINKING)
            while time.monotonic() + pause < end:
                await asyncio.sleep(0.8 * pause)
                await one.report_pause()
                await asyncio.sleep(0.2 * pause)
                name, way = undo or (dice.choice(controls), dice.choice([-1, 1]))
                slider = one.sliders[name]
                waits.append(await one.move(name, slider.options[int(slider.default[0]) + way]))
                undo = None if undo else (name, -way)
                pause = dice.uniform(0.5, 1.5) * THINKING

    await asyncio.wait_for(asyncio.gather(*map(explores, range(STUDENTS))), seconds + 300)
    return waits


async def beside_largest_runs(server: Server) -> list[Wait]:
    async def hog(seed: int) -> None:
        async with student(server, f"{LARGEST_RUN}{seed}") as one:
            await one.ask()

    hogs = [asyncio.create_task(hog(seed)) for seed in range(3)]
    waits = await all_explore(server, 30, CONTROLS)
    assert not any(task.done() for task in hogs), "the largest runs should still be computing"
    for task in hogs:
        task.cancel()
    await asyncio.gather(*hogs, return_exceptions=True)
    return waits


def processes(server: Server) -> list[psutil.Process]:
    """The server and its workers."""
    main = psutil.Process(server.pid)
    return [main, *main.children()]


async def watch_memory(server: Server, minutes: int) -> tuple[list[Wait], list[int]]:
    exploring = asyncio.create_task(all_explore(server, 60 * minutes, CONTROLS))
    megabytes = []
    for _ in range(minutes):
        await asyncio.sleep(60)
        megabytes.append(sum(one.memory_info().rss for one in processes(server)) // 2**20)
    return await exploring, megabytes


def report(name: str, waits: list[Wait]) -> Wait:
    median, slow = np.percentile(waits, [50, 95], axis=0)
    row(name, len(waits), *map(ms, (median[0], slow[0], median[1], slow[1])))
    return Wait(*slow)


def main(minutes: int = 15) -> None:
    table(
        f"{STUDENTS} students, in ms",
        ["", "requests", "picture: median", "95%", "complete: median", "95%"],
    )
    peers = ROOT / "benchmarks" / "peers"  # away from our config.toml
    local = "--server.address", "localhost", "--browser.gatherUsageStats", "false"
    with serve(*streamlit("idle_page.py", *local), cwd=peers) as server:
        idle = report("all open an idle page of 25 sliders", asyncio.run(all_open(server)))
    with serve() as server:
        ours = report("all open Softmax Lab", asyncio.run(all_open(server)))
    with serve() as server:
        waits, megabytes = asyncio.run(watch_memory(server, minutes))
        report(f"each changes a control every {THINKING} s", waits)
        report(
            "the same, beside three of the largest runs", asyncio.run(beside_largest_runs(server))
        )
        time.sleep(2)
        assert "Traceback" not in server.log.read_text()
        busy = sum(one.cpu_percent(1) for one in processes(server))
    picture, complete = np.divide(idle, ours)
    print(f"\nAgainst the idle page: the picture {picture:.1f} times as fast, all {complete:.1f}.")
    print(f"Memory in MB, minute by minute: {', '.join(map(str, megabytes))}.")
    print(f"Two seconds after the last tab closes, the server uses {busy:.0f}% of a core.")

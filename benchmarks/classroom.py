"""200 students on one server: light clients that speak the page's two sockets over loopback."""

import asyncio
import json
import random
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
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
MOVES = {  # the default, and then the stops around it
    "Learning rate α": ["0.1", "0.03", "0.05", "0.2", "0.3"],
    "Spread": ["0.8", "0.6", "0.7", "0.9", "1"],
    "Iterations": ["1000", "500", "2000"],
    "Points per class": ["100", "50", "200"],
    "Classes": ["3", "2", "4"],
}
LARGEST_RUN = "classes=12&points=8333&steps=2400&degree=3&standardise=1&refs=sklearn&seed="
SOCKET: Any = {"max_size": None, "open_timeout": 120, "ping_interval": None, "proxy": None}


class Wait(NamedTuple):
    picture: float  # seconds until playback can start
    complete: float  # and until the whole run and its diagnosis are there


class Student:
    def __init__(self, server: Server, script: ClientConnection, stack: AsyncExitStack) -> None:
        self.server, self.script, self.stack = server, script, stack
        self.channel: ClientConnection | None = None
        self.sliders: dict[str, str] = {}  # their ids
        self.page: dict[str, Any] = {}

    async def rerun(self, message: BackMsg) -> None:
        await self.script.send(message.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await self.script.recv(decode=False))
            element = reply.delta.new_element
            if element.HasField("exception"):
                raise RuntimeError(element.exception.message)
            if "token" in element.bidi_component.json:
                self.page = json.loads(element.bidi_component.json)
            if element.HasField("slider"):
                self.sliders[element.slider.label] = element.slider.id
            if reply.HasField("script_finished"):
                return

    async def slices(self, start: float) -> Wait:
        assert self.channel
        picture = 0.0
        while True:
            message = await self.channel.recv(decode=False)
            picture = picture or time.perf_counter() - start
            if b'"verdict":' in message:
                return Wait(picture, time.perf_counter() - start)

    async def open(self, query: str) -> Wait:
        start, message = time.perf_counter(), BackMsg()
        message.rerun_script.query_string = query
        await self.rerun(message)
        if not self.page:  # the idle page
            return Wait(*[time.perf_counter() - start] * 2)
        url = f"ws://localhost:{self.server.port}/lab/channel"
        self.channel = await self.stack.enter_async_context(connect(url, **SOCKET))
        await self.channel.send(self.page["token"])
        return await self.slices(start)

    async def move(self, name: str, option: str) -> Wait:
        start, message, before = time.perf_counter(), BackMsg(), self.page["link"]
        widget = message.rerun_script.widget_states.widgets.add(id=self.sliders[name])
        widget.string_array_value.data.append(option)
        _, wait = await asyncio.gather(self.rerun(message), self.slices(start))
        assert self.page["link"] != before, "the control did not move"
        return wait


@asynccontextmanager
async def student(server: Server) -> AsyncIterator[Student]:
    url = f"ws://localhost:{server.port}/_stcore/stream"
    async with AsyncExitStack() as stack:
        script = connect(url, subprotocols=[Subprotocol("streamlit")], **SOCKET)
        yield Student(server, await stack.enter_async_context(script), stack)


async def all_open(server: Server) -> list[Wait]:
    everyone = asyncio.Barrier(STUDENTS)

    async def opens(number: int) -> Wait:
        start = time.perf_counter()
        async with student(server) as one:
            connecting = time.perf_counter() - start
            wait = await one.open(f"seed={1 + number}")
            await everyone.wait()
        return Wait(*np.add(wait, connecting))

    async with student(server) as first:  # the teacher has opened it before
        await first.open("")
    return await asyncio.wait_for(asyncio.gather(*map(opens, range(STUDENTS))), 300)


async def all_explore(server: Server, seconds: float, first_seed: int) -> list[Wait]:
    """Each student has data of their own, and never returns to settings that they have had."""
    waits: list[Wait] = []
    everyone = asyncio.Barrier(STUDENTS)

    async def explores(seed: int) -> None:
        dice, chosen = random.Random(seed), {name: stops[0] for name, stops in MOVES.items()}
        seen = [chosen]
        await asyncio.sleep(dice.uniform(0, THINKING))
        async with student(server) as one:
            await one.open(f"seed={seed}")
            await everyone.wait()
            end, pause = time.monotonic() + seconds, dice.uniform(0, THINKING)
            while time.monotonic() + pause < end:
                await asyncio.sleep(pause)
                moves = [(name, stop) for name, stops in MOVES.items() for stop in stops]
                name, stop = dice.choice([(n, s) for n, s in moves if chosen | {n: s} not in seen])
                seen.append(chosen := chosen | {name: stop})
                waits.append(await one.move(name, stop))
                pause = dice.uniform(0.5, 1.5) * THINKING - waits[-1].complete

    seeds = range(first_seed, first_seed + STUDENTS)
    await asyncio.wait_for(asyncio.gather(*map(explores, seeds)), seconds + 300)
    return waits


async def beside_largest_runs(server: Server) -> list[Wait]:
    async def hog(seed: int) -> None:
        async with student(server) as one:
            await one.open(f"{LARGEST_RUN}{seed}")

    hogs = [asyncio.create_task(hog(seed)) for seed in range(3)]
    waits = await all_explore(server, 30, first_seed=2000)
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
    exploring = asyncio.create_task(all_explore(server, 60 * minutes, first_seed=1000))
    megabytes = []
    for _ in range(minutes):
        await asyncio.sleep(60)
        megabytes.append(sum(one.memory_info().rss for one in processes(server)) // 2**20)
    return await exploring, megabytes


def report(name: str, waits: list[Wait]) -> None:
    median, slow = np.percentile(waits, [50, 95], axis=0)
    row(name, len(waits), *map(ms, (median[0], slow[0], median[1], slow[1])))


def main(minutes: int = 4) -> None:
    header = ["", "requests", "picture: median", "95%", "complete: median", "95%"]
    table(f"{STUDENTS} students, in ms", header)
    peers = ROOT / "benchmarks" / "peers"  # away from our config.toml
    local = "--server.address", "localhost", "--browser.gatherUsageStats", "false"
    with serve(*streamlit("idle_page.py", *local), cwd=peers) as server:
        report("all open an idle page of 25 sliders", asyncio.run(all_open(server)))
    with serve() as server:
        report("all open Softmax Lab", asyncio.run(all_open(server)))
    with serve() as server:
        waits, megabytes = asyncio.run(watch_memory(server, minutes))
        report(f"each changes a control every {THINKING} s", waits)
        report(
            "the same, beside three of the largest runs", asyncio.run(beside_largest_runs(server))
        )
        time.sleep(2)
        assert "Traceback" not in server.log.read_text()
        busy = sum(one.cpu_percent(1) for one in processes(server))
    print(f"\nMemory in MB, minute by minute: {', '.join(map(str, megabytes))}.")
    print(f"Two seconds after the last tab closes, the server uses {busy:.0f}% of a core.")

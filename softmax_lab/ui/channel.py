"""The one way to a visitor's player: a WebSocket. Work is done only while it is open."""

import asyncio
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

from starlette.websockets import WebSocket, WebSocketDisconnect

from softmax_lab.scene.request import Request
from softmax_lab.scene.stage import Stage
from softmax_lab.scene.style import Scene
from softmax_lab.ui.parcels import as_text
from softmax_lab.ui.scheduler import Seat
from softmax_lab.ui.worker import Work

_channels = WeakValueDictionary[str, "Channel"]()


class Channel:
    def __init__(self, on_leaving: Callable[[], None]) -> None:
        self.token = secrets.token_urlsafe()  # only the visitor's own page is told it
        self.serial = 0  # of the latest order; its messages carry it
        self.request: Request | None = None
        self._on_leaving = on_leaving
        self._seat: Seat | None = None
        self._lock = threading.RLock()  # the page's script and the socket have a thread each
        _channels[self.token] = self

    def show(self, request: Request) -> None:
        with self._lock:
            if request != self.request:
                self.request = request
                self.start("scene", Stage.slices, request)

    def start(self, name: str, work: Work, *arguments: Any) -> None:
        """Have a worker do this, and send the player all that it yields."""
        with self._lock:
            self.serial += 1
            if self._seat:
                self._seat.start(name, self.serial, work, *arguments)

    def tell(self, message: Scene) -> None:
        if seat := self._seat:
            seat.deliver(as_text(message, 0))

    def open(self, seat: Seat) -> None:
        with self._lock:
            self._seat = seat
            if self.request:
                seat.start("scene", self.serial, Stage.slices, self.request)

    def close(self, seat: Seat) -> None:
        with self._lock:
            seat.leave()
            if self._seat is seat:  # else the page has come back before we missed it
                self._seat = self.request = None
                self._on_leaving()


async def connect(socket: WebSocket) -> None:
    """The page sends its token, and after that only weights that it wants weighed."""
    await socket.accept()
    with suppress(WebSocketDisconnect, TimeoutError):
        if channel := _channels.get(await asyncio.wait_for(socket.receive_text(), 10)):
            await _carry(socket, channel)


async def _carry(socket: WebSocket, channel: Channel) -> None:
    loop, messages = asyncio.get_running_loop(), asyncio.Queue[str | None]()

    def deliver(text: str | None) -> None:
        with suppress(RuntimeError):  # the server has stopped
            loop.call_soon_threadsafe(messages.put_nowait, text)

    async def listen() -> None:
        """A hand moves too often for the page's script to run each time, and changes no state."""
        async for question in socket.iter_json():
            seat.start("weigh", 0, Stage.weigh, question["run"], question["weights"])

    seat = Seat(deliver)
    closing = asyncio.ensure_future(listen())
    closing.add_done_callback(lambda _: deliver(None))
    channel.open(seat)
    try:
        while (text := await messages.get()) and not closing.done():
            await socket.send_text(text)
    finally:
        closing.cancel()
        channel.close(seat)

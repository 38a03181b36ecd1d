"""Shares the visitors out among worker processes, so that the server's Python is free for pages.

They are plain subprocesses. multiprocessing would import Streamlit into each, which triples its
memory, and would leave them behind if the server were killed. These end when their input does.
"""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from itertools import count
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any

from softmax_lab.ui.parcels import Parcel
from softmax_lab.ui.worker import Order, Work

WORKERS = 2  # they train as fast as one server can show the results
ENVIRONMENT = {
    # The matrices are small, and the other cores serve the class.
    **dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"),
    # Else Linux's allocator returns and fetches the same few megabytes, for a fifth of the time.
    "MALLOC_TRIM_THRESHOLD_": "16000000",
    "MALLOC_MMAP_THRESHOLD_": "4000000",
}

Deliver = Callable[[str | None], None]  # gets each message as JSON, and None if the worker is lost


class Worker:
    def __init__(self) -> None:
        self.visitors: dict[int, Deliver] = {}
        self._writing = threading.Lock()
        self.process = Popen(
            [sys.executable, "-c", "from softmax_lab.ui.worker import main; main()"],
            cwd=Path(__file__).parents[2],
            env=os.environ | ENVIRONMENT,
            stdin=PIPE,
            stdout=PIPE,
            pipesize=2**20,
        )
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        for line in self.process.stdout or ():
            visitor, text = line.decode().split(" ", 1)
            if deliver := self.visitors.get(int(visitor)):
                deliver(text)
        self.process.wait()
        for deliver in list(self.visitors.values()):
            deliver(None)

    def send(self, order: Order) -> None:
        assert self.process.stdin
        with self._writing, suppress(OSError):  # if it has gone, `_listen` tells its visitors
            pickle.dump(order, self.process.stdin, pickle.HIGHEST_PROTOCOL)
            self.process.stdin.flush()


_workers: list[Worker] = []
_numbers = count()


def running_workers() -> list[Worker]:
    _workers[:] = [worker for worker in _workers if worker.process.poll() is None]
    _workers.extend(Worker() for _ in range(WORKERS - len(_workers)))
    return _workers


class Seat:
    """A visitor's place with one worker, which holds their runs until they leave."""

    def __init__(self, deliver: Deliver) -> None:
        self.deliver, self._number = deliver, next(_numbers)
        self._known: set[Hashable] = set()  # the data that the worker holds for this visitor
        self._worker = min(running_workers(), key=lambda worker: len(worker.visitors))
        self._worker.visitors[self._number] = deliver

    def start(self, name: str, serial: int, work: Work, *arguments: Any) -> None:
        parcel = Parcel.of(arguments, self._known)
        if parcel.data:
            self._known = set(parcel.data)
        self._worker.send(Order(self._number, name, serial, work, parcel))

    def leave(self) -> None:
        del self._worker.visitors[self._number]
        self._worker.send(Order(self._number))

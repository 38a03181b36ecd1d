"""A process that does the visitors' work in turns. The scheduler speaks to it through pipes."""

import os
import pickle
import sys
import threading
import time
import traceback
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import NamedTuple

from cachetools import LRUCache

from softmax_core.runs import Run
from softmax_lab.data.sources import Data
from softmax_lab.scene.experiment import Shelf
from softmax_lab.scene.stage import Stage
from softmax_lab.scene.style import Scene
from softmax_lab.ui import memory
from softmax_lab.ui.parcels import Parcel, as_text, growth

KEPT = 40e6  # bytes of finished runs that nobody is looking at

Work = Callable[..., Iterator[Scene | None]]  # its first argument is the visitor's Stage


class Order(NamedTuple):
    """It replaces the visitor's earlier job of the same name. No work: the visitor has left."""

    visitor: int
    name: str = ""
    serial: int = 0
    work: Work | None = None
    parcel: Parcel | None = None


@dataclass
class Job:
    order: Order
    messages: Iterator[Scene | None]
    spent: float = 0.0
    sent: Scene = field(default_factory=dict)


@dataclass
class Visitor:
    stage: Stage
    data: Mapping[Hashable, Data] = field(default_factory=dict)

    def job(self, order: Order) -> Job:
        assert order.work and order.parcel
        self.data = order.parcel.held_after(self.data)
        return Job(order, order.work(self.stage, *order.parcel.opened(self.data)))


def serve(orders: SimpleQueue[Order | None], send: Callable[[int, str], None]) -> None:
    shelf = Shelf(LRUCache[Hashable, Run](KEPT, getsizeof=lambda run: run.nbytes))
    visitors: dict[int, Visitor] = {}
    jobs: dict[tuple[int, str], Job] = {}
    while True:
        if jobs and orders.empty():
            # Whoever has had least goes next, so a quick run never waits behind a long one.
            if not _take_turn(jobs[key := min(jobs, key=lambda key: jobs[key].spent)], send):
                del jobs[key]
        elif not (order := orders.get()):
            return
        elif order.work:
            visitors.setdefault(order.visitor, Visitor(Stage(shelf)))  # a local would outlive it
            jobs[order.visitor, order.name] = visitors[order.visitor].job(order)
        else:
            visitors.pop(order.visitor, None)
            jobs = {key: job for key, job in jobs.items() if job.order.visitor != order.visitor}
            if not visitors:
                memory.give_back()


def _take_turn(job: Job, send: Callable[[int, str], None]) -> bool:
    """Returns whether the job has more to do."""
    started, text, more = time.perf_counter(), "", True
    try:
        if message := next(job.messages):
            text = as_text(growth(message, job.sent), job.order.serial)
            job.sent |= message
    except StopIteration:
        return False
    except Exception:  # one visitor's fault must not end the others' work
        traceback.print_exc()
        text, more = as_text({"failed": True}, job.order.serial), False
    if text:
        send(job.order.visitor, text)
    job.spent += time.perf_counter() - started
    return more


def main() -> None:
    orders = SimpleQueue[Order | None]()

    def listen() -> None:
        with suppress(EOFError), open(sys.stdin.fileno(), "rb", closefd=False) as pipe:
            while True:
                orders.put(pickle.load(pipe))
        orders.put(None)

    def send(visitor: int, text: str) -> None:
        sys.stdout.buffer.write(f"{visitor} {text}\n".encode())
        sys.stdout.buffer.flush()

    if hasattr(os, "nice"):
        os.nice(5)  # where cores are few, the pages come first
    threading.Thread(target=listen, daemon=True).start()
    with suppress(BrokenPipeError, KeyboardInterrupt):
        serve(orders, send)

"""A process that does the visitors' work in turns. The scheduler speaks to it through pipes."""

import json
import os
import pickle
import sys
import threading
import time
import traceback
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any, NamedTuple

from cachetools import LRUCache

from softmax_core.runs import Run
from softmax_lab.scene.experiment import Shelf
from softmax_lab.scene.stage import Stage
from softmax_lab.scene.style import Scene
from softmax_lab.ui import memory

KEPT = 40e6  # bytes of finished runs that nobody is looking at

Work = Callable[..., Iterator[Scene | None]]  # its first argument is the visitor's Stage


class Order(NamedTuple):
    """It replaces the visitor's earlier job of the same name. No work: the visitor has left."""

    visitor: int
    name: str = ""
    serial: int = 0
    work: Work | None = None
    arguments: tuple[Any, ...] = ()


@dataclass
class Job:
    order: Order
    messages: Iterator[Scene | None]
    spent: float = 0.0


def serve(orders: SimpleQueue[Order | None], send: Callable[[int, str], None]) -> None:
    shelf = Shelf(LRUCache[Hashable, Run](KEPT, getsizeof=lambda run: run.nbytes))
    stages: dict[int, Stage] = {}
    jobs: dict[tuple[int, str], Job] = {}
    while True:
        if jobs and orders.empty():
            # Whoever has had least goes next, so a quick run never waits behind a long one.
            if not _take_turn(jobs[key := min(jobs, key=lambda key: jobs[key].spent)], send):
                del jobs[key]
        elif not (order := orders.get()):
            return
        elif order.work:
            stages.setdefault(order.visitor, Stage(shelf))  # a local would outlive its visitor
            jobs[order.visitor, order.name] = Job(
                order, order.work(stages[order.visitor], *order.arguments)
            )
        else:
            stages.pop(order.visitor, None)
            jobs = {key: job for key, job in jobs.items() if job.order.visitor != order.visitor}
            if not stages:
                memory.give_back()


def _take_turn(job: Job, send: Callable[[int, str], None]) -> bool:
    """Returns whether the job has more to do."""
    started, text, more = time.perf_counter(), "", True
    try:
        if message := next(job.messages):
            text = as_text(message, job.order.serial)
    except StopIteration:
        return False
    except Exception:  # one visitor's fault must not end the others' work
        traceback.print_exc()
        text, more = as_text({"failed": True}, job.order.serial), False
    if text:
        send(job.order.visitor, text)
    job.spent += time.perf_counter() - started
    return more


def as_text(message: Scene, serial: int) -> str:
    return json.dumps({"serial": serial, **message}, separators=(",", ":"), allow_nan=False)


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

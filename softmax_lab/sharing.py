"""How a class shares one server: runs are computed once, and nobody waits behind a long one.

A quick run goes whole to a worker. Long work takes turns in one lane, a slice at a time.
"""

import copy
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import TypeVar

from softmax_core.runs import SNAPSHOTS, Recipe, Run
from softmax_core.datasets import Split
from softmax_core.tuning import STEP_OVERHEAD
from softmax_lab import workers
from softmax_lab.caching import BoundedCache
from softmax_lab.sources import load_data

T = TypeVar("T")

QUICK = 5e7  # steps × scores: about half a second
REST = 0.2  # seconds between pieces of long work, while others ask for quick runs


class LongLane:
    """Long work, one piece after another."""

    def __init__(self) -> None:
        self._turn = ThreadPoolExecutor(1, "long-lane")
        self._busy_until = 0.0

    def give_way(self) -> None:
        self._busy_until = time.monotonic() + REST

    def run(self, work: Callable[..., T], *arguments: object) -> T:
        def in_turn() -> T:
            if time.monotonic() < self._busy_until:
                time.sleep(REST)
            return work(*arguments)

        return self._turn.submit(in_turn).result()


class Training:
    """A run that several visitors may be waiting for. Each gets a copy that holds still."""

    def __init__(self, data: Split, recipe: Recipe) -> None:
        self._run = Run(data, recipe)
        self._lock = threading.Lock()
        self.quick = recipe.most_steps * (data.train.score_count + STEP_OVERHEAD) <= QUICK

    @property
    def result(self) -> Run | None:
        return self._run if self._run.finished else None

    def advance(self, seconds: float) -> Run:
        with self._lock:
            return self.result or copy.copy(self._run.advance(seconds))

    def finish(self) -> Run:
        with self._lock:
            if self.quick and not self._run.finished:
                workers.finish(self._run)
            return self._run.advance()


def _size_in_bytes(data: Split, recipe: Recipe) -> float:
    """Roughly, once it has finished."""
    points, classes = len(data.train.y) + len(data.test.y), data.train.classes
    terms = math.comb(recipe.degree + 2, 2)
    copies = 1 if recipe.most_steps <= SNAPSHOTS else 2  # of the weights
    snapshot = copies * classes * terms + 8 + (recipe.batch_size + 16 if recipe.batch_size else 0)
    snapshots = min(recipe.most_steps, SNAPSHOTS)
    return 8 * (snapshots * snapshot + recipe.most_steps + points * (3 * terms + classes + 3)) + 1e4


long_lane = LongLane()
shared_data = lru_cache(128)(load_data)
shared_training = BoundedCache(Training, size=_size_in_bytes, limit=65e6)

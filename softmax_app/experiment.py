"""Settings made real: their data and run, computed so that a class can share one server.

A run's first few steps are taken at once, so that there is something to show. The rest of a quick
run goes to a worker. Long runs take turns in one lane, a slice at a time, and give way to the
quick ones.
"""

import copy
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from typing import TypeVar

import numpy as np

from softmax_app import workers
from softmax_app.caching import BoundedCache, Remembered
from softmax_app.pacing import clock
from softmax_app.settings import Settings
from softmax_app.sources import Refusal, Upload, load_data
from softmax_core.diagnosis import BUDGET, Diagnosis, diagnose, racing_rates
from softmax_core.model import Floats
from softmax_core.references import found_optimum, optimum_recipe, scikit_learn_weights
from softmax_core.runs import SNAPSHOTS, Recipe, Run
from softmax_core.samples import Split

T = TypeVar("T")

QUICK = 5e6  # steps × points × classes, about a tenth of a second
STEP_OVERHEAD = 1500  # what a step costs before it has any points
FIRST_SLICE = 0.004  # seconds; enough for playback to start on
SLICE = 0.03
REST = 0.3
MOST_SHARED_POINTS = 5000


class LongLane:
    """Long work, one piece after another. While others ask for quick runs, it mostly rests."""

    def __init__(self) -> None:
        self._turn = ThreadPoolExecutor(1, "long-lane")
        self._busy_until = 0.0

    def give_way(self) -> None:
        self._busy_until = time.monotonic() + REST

    def run(self, work: Callable[[], T]) -> T:
        def in_turn() -> T:
            if time.monotonic() < self._busy_until:
                time.sleep(REST)
            return work()

        return self._turn.submit(in_turn).result()


_long_lane = LongLane()


class Training:
    """A run that several visitors may be waiting for. Each gets a copy that holds still."""

    def __init__(self, data: Split, recipe: Recipe) -> None:
        self._run = Run(data, recipe)
        self._lock = threading.Lock()
        self.quick = recipe.most_steps * (_scores(data) + STEP_OVERHEAD) <= QUICK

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
            return self.result or self._run.advance()


def _scores(data: Split) -> int:
    return len(data.train.y) * data.train.classes


def _size_in_bytes(data: Split, recipe: Recipe) -> float:
    """Roughly, once it has finished."""
    points, classes = len(data.train.y) + len(data.test.y), data.train.classes
    terms = math.comb(recipe.degree + 2, 2)
    snapshot = 2 * classes * terms + 8 + (recipe.batch_size + 16 if recipe.batch_size else 0)
    snapshots = min(recipe.most_steps, SNAPSHOTS)
    return 8 * (snapshots * snapshot + recipe.most_steps + points * (3 * terms + classes + 3)) + 1e4


_shared_data = lru_cache(128)(load_data)
_shared_training = BoundedCache(Training, size=_size_in_bytes, limit=100e6)


class Experiment:
    def __init__(self, settings: Settings, upload: Upload | None = None) -> None:
        self.settings, recipe = settings, settings.recipe
        self.upload = upload if settings.data == "upload" else None
        shared = settings.data != "upload" and (
            settings.is_table or settings.points * settings.classes <= MOST_SHARED_POINTS
        )
        self.data = _shared_data(settings.data_only) if shared else load_data(settings, upload)
        self._train: Callable[[Split, Recipe], Training] = _shared_training if shared else Training

        points, scores = len(self.data.split.train.y), _scores(self.data.split)
        if recipe.most_steps * scores > BUDGET:
            raise Refusal("notice.over_budget", points=points, most=int(BUDGET // scores))
        self.stopped = False
        self._training = self._train(self.data.split, recipe)
        self.quick = self._training.quick
        if self.quick:
            _long_lane.give_way()
        self.run: Run = self._training.result or self._training.advance(FIRST_SLICE)

    @property
    def computing(self) -> bool:
        return not (self.run.finished or self.stopped)

    def advance(self) -> None:
        if self.quick:
            self.run = self._training.finish()
        else:
            self.run = self._training.result or self._queue(self._training.advance, SLICE)

    def finish(self) -> Run:
        while self.computing:
            self.advance()
        return self.run

    def snapshot(self, time: float, by: str) -> int:
        """The snapshot that the player shows at this time, in steps or in passes."""
        return int(np.searchsorted(clock(self.run, by), time, side="right")) - 1

    def _queue(self, work: Callable[..., T], *arguments: object) -> T:
        return work(*arguments) if self.quick else _long_lane.run(partial(work, *arguments))

    def _trial(self, recipe: Recipe) -> Run:
        return self._train(self.data.split, recipe).finish()

    @Remembered
    def diagnosis(self) -> Diagnosis:
        return self._queue(diagnose, self.run, self._trial)

    def racing_rates(self) -> tuple[float, float, float]:
        return self._queue(racing_rates, self.run, self._trial)

    @Remembered
    def optimum(self) -> tuple[Floats, float] | None:
        """The best weights and their mean loss; None where the loss falls for ever."""
        best = self._queue(self._trial, optimum_recipe(self.run.recipe))
        return (best.weights[-1], best.losses[-1]) if found_optimum(best) else None

    @Remembered
    def scikit_learn(self) -> Floats | None:
        return self._queue(scikit_learn_weights, self.run)

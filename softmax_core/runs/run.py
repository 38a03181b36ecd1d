"""A run: training, remembered well enough to replay it. A pure function of data and recipe."""

import copy
import math
import time
from collections.abc import Container, Iterator
from itertools import chain, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from softmax_core.datasets import Split
from softmax_core.model import Floats, Integers
from softmax_core.objective import BLOCK, Position
from softmax_core.runs.metrics import Counts, Curves, measure
from softmax_core.runs.recipe import Recipe
from softmax_core.training import blown_up, descend, make_optimizer

SNAPSHOTS = 2000
MOST_WEIGHTS_KEPT = 900_000  # snapshots × weights, but for a few round steps
FEWEST_SNAPSHOTS = 20
# With batches, measuring all the data costs far more than a step. Past this many samples ×
# classes, such a run measures only at its snapshots, and keeps fewer.
MOST_SCORES_MEASURED = 30_000
FEWER_SNAPSHOTS = 200
MOST_WORK_MEASURED = 2e8  # its snapshots × the work of a step on all samples
NEWTON_TOL = 1e-9

ARRAYS = "losses", "steps", "weights", "next_weights", "gradients", "confusions"
Snapshot = tuple[int, Position, Position]  # a step, where it stands, and one step later


def snapshot_steps(steps: int, most: int = SNAPSHOTS) -> Integers:
    """Every step of a short run; of a long one, all the early steps and then ever fewer."""
    if steps <= most:
        return np.arange(steps + 1)
    round_numbers = np.outer([1000, 10_000], np.arange(1, 10)).ravel()
    return np.union1d(_ever_fewer(steps, most), round_numbers[round_numbers < steps])


def _ever_fewer(steps: int, most: int) -> Integers:
    dense = most // 4
    return np.append(np.arange(dense), np.geomspace(dense, steps, most - dense).round()).astype(int)


class Run:
    """Call `advance` to train, in one go or a slice of time at a time."""

    losses: Floats  # at every step, NaN where not measured; all that follows is per snapshot
    steps: Integers
    weights: Floats
    next_weights: Floats  # one step later, even after the last
    gradients: Floats  # what that step follows
    batches: list[Integers | None]  # what that gradient comes from
    confusions: Counts  # of the training set and of the test set
    curves: Curves
    finished: bool

    def __init__(self, data: Split, recipe: Recipe) -> None:
        _check(data)
        self.data, self.recipe = data, recipe
        self.features = recipe.features(data.train)
        self.objective, self.test_objective = (
            recipe.objective(self.features, part) for part in data
        )
        self.optimizer = make_optimizer(
            recipe.optimizer, self.objective, recipe.batch_size, recipe.seed
        )
        most = min(SNAPSHOTS, MOST_WEIGHTS_KEPT // recipe.weight_count(data.train))
        large = data.train.score_count > MOST_SCORES_MEASURED or most < FEWER_SNAPSHOTS
        if sparing := large and self.has_cheap_steps:
            most = min(most, FEWER_SNAPSHOTS, int(MOST_WORK_MEASURED / data.train.step_work))
        self.planned_steps = snapshot_steps(recipe.most_steps, max(FEWEST_SNAPSHOTS, most))
        self._planned = frozenset(self.planned_steps.tolist())
        descent = self.positions(self._planned if sparing else None)
        # Each step comes with the next, or with None if it is the last.
        self._descent: Iterator[tuple[int, Any]] | None = enumerate(
            pairwise(chain(descent, [None]))
        )
        self._room = self._make_room()
        self.batches = []
        self._show(0, 0, finished=False)

    @property
    def has_cheap_steps(self) -> bool:
        """Whether a step costs far less than measuring the loss on all samples."""
        return self.recipe.batch_size is not None

    def positions(self, measured: Container[int] | None) -> Iterator[Position]:
        """Where the run stands at each step. Unless `measured` is None, only those need a loss."""
        tol = NEWTON_TOL if self.recipe.optimizer == "newton" else 0
        return descend(self.optimizer, self.recipe.learning_rates(), tol, measured, self._start())

    def _start(self) -> Floats:
        zeros, start = self.objective.zeros(), self.recipe.start
        if len(start) not in (0, zeros.size):
            raise ValueError(f"start needs {zeros.size} weights, not {len(start)}.")
        return np.array(start, float).reshape(zeros.shape) if start else zeros

    def _make_room(self) -> dict[str, NDArray[Any]]:
        """Arrays for the whole run. They are only ever added to, so views of them hold still."""
        kept, c, n = len(self.planned_steps), self.objective.classes, len(self.objective.inputs)
        if kept == self.recipe.most_steps + 1:  # every step is kept, so one array serves both
            path = np.empty((kept + 1, c, n))
            weights, next_weights = path[:-1], path[1:]
        else:
            weights, next_weights = np.empty((2, kept, c, n))
        count_type = np.min_scalar_type(max(len(part.y) for part in self.data))
        return {
            "losses": np.empty(self.recipe.most_steps + 1),
            "steps": np.empty(kept, np.intp),
            "weights": weights,
            "next_weights": next_weights,
            "gradients": np.empty((kept, c, n)),
            "confusions": np.empty((kept, 2, c, c), count_type),
            "curves": np.empty((len(Curves._fields), kept)).T,
        }

    def _show(self, snapshots: int, steps: int, finished: bool) -> None:
        """Point the attributes at what is filled, all at once: another thread may be copying."""
        filled: dict[str, Any] = {name: array[:snapshots] for name, array in self._room.items()}
        filled["losses"] = self._room["losses"][:steps]
        filled["curves"] = Curves(*filled["curves"].T)
        vars(self).update(filled, finished=finished)

    @property
    def can_advance(self) -> bool:
        """Whether it is neither finished nor a copy that holds still."""
        return self._descent is not None

    def advance(self, seconds: float = math.inf) -> "Run":
        """Train and measure for about this long, and one step at the least."""
        if self.finished:
            return self
        if self._descent is None:
            raise RuntimeError("This copy of a run holds still; advance the run itself.")
        deadline, losses = time.perf_counter() + seconds, self._room["losses"]
        # Snapshots are measured a block's worth at a time: quick, and never far past the deadline.
        together = BLOCK // max(part.score_count for part in self.data)
        batches = self.batches.copy()
        pending: list[Snapshot] = []
        with np.errstate(over="ignore", invalid="ignore"):  # blowing up is a result, too
            for step, (here, after) in self._descent:
                losses[step] = here.loss
                if finished := after is None:
                    if math.isnan(here.loss):
                        losses[step] = self.objective.at(here.weights).loss
                    after = self.optimizer.step(here, self.recipe.rate_at(step))
                if finished or step in self._planned:
                    pending.append((step, here, after))
                stopping = finished or time.perf_counter() > deadline
                if pending and (stopping or len(pending) >= together):
                    batches += self._keep(pending, first=len(batches))
                    pending = []
                    stopping = stopping or time.perf_counter() > deadline
                if stopping:
                    break
        self.batches = batches
        self._show(len(batches), step + 1, finished)
        if finished:
            self._stop()
        return self

    def _keep(self, snapshots: list[Snapshot], first: int) -> list[Integers | None]:
        """Measure and store snapshots, from this index on. Returns their batches."""
        steps, heres, afters = zip(*snapshots, strict=True)
        weights = np.array([here.weights for here in heres])
        confusions, curves = measure(weights, self.objective, self.test_objective)
        new = {
            "steps": steps,
            "weights": weights,
            "next_weights": [after.weights for after in afters],
            "gradients": [here.gradient for here in heres],
            "confusions": confusions,
            "curves": np.transpose(curves),
        }
        for name, values in new.items():
            self._room[name][first : first + len(steps)] = values
        # A copy, or each batch would keep its whole pass's order in memory.
        return [None if here.batch is None else here.batch.copy() for here in heres]

    def _stop(self) -> None:
        """Let go of all that only training needs, and that would not pickle."""
        self._descent, self._room, self._planned = None, {}, frozenset()
        self.optimizer = copy.copy(self.optimizer)
        self.optimizer.batches = None

    def until(self, step: float) -> "Run":
        """A copy that holds still, cut at the last snapshot at or before a step."""
        held = copy.copy(self)
        kept = held.snapshot_at(max(step, 0)) + 1
        finished = held.finished and kept == len(held.steps)
        held._room = {name: getattr(held, name) for name in ARRAYS}
        held._room["curves"] = np.transpose(held.curves)
        held.batches = held.batches[:kept]
        held._show(kept, held.steps[kept - 1] + 1 if kept else 0, finished)
        held._stop()
        return held

    def thinned(self, most: int) -> "Run":
        """A copy that holds still, with the first and last snapshots and at most so many in all."""
        held = self.until(math.inf)
        if len(held.steps) > most:
            kept = np.unique([held.snapshot_at(step) for step in _ever_fewer(held.last_step, most)])
            held.curves = Curves(*(curve[kept] for curve in held.curves))
            held.batches = [held.batches[index] for index in kept]
            vars(held).update({key: vars(held)[key][kept] for key in ARRAYS if key != "losses"})
        return held

    @property
    def nbytes(self) -> int:
        """The memory that this run's arrays hold, with its data and any room for later steps."""
        arrays = [*(getattr(self, name) for name in ARRAYS), *self.curves, *self.batches]
        arrays += getattr(self.optimizer, "inputs", [])  # Newton's method keeps a whitened copy
        for holder in *self.data, self.objective, self.test_objective, self.features:
            arrays += vars(holder).values()
        owners = (a if a.base is None else a.base for a in arrays if isinstance(a, np.ndarray))
        return sum({id(owner): np.asarray(owner).nbytes for owner in owners}.values())

    @property
    def last_step(self) -> int:
        return int(self.steps[-1])

    def snapshot_at(self, step: float) -> int:
        """The index of the last snapshot at or before a step."""
        return int(np.searchsorted(self.steps, step, side="right")) - 1

    def passes(self, steps: Integers) -> Floats:
        """How many times over the data has been seen by these steps."""
        samples = self.objective.samples
        size = self.recipe.batch_size or samples
        whole, batches = np.divmod(steps, math.ceil(samples / size))
        return whole + batches * size / samples

    def weight_sizes(self) -> Floats:
        """‖W‖ at each snapshot, without the biases."""
        return np.linalg.norm(self.weights[:, :, self.features.powers.any(axis=1)], axis=(1, 2))

    @property
    def diverged(self) -> bool:
        if not self.finished:
            return False
        overflowed = self.last_step < self.recipe.most_steps and self.recipe.optimizer != "newton"
        return overflowed or blown_up(self.losses[-1], self.objective)


def _check(data: Split) -> None:
    train, test = data
    if not len(train.y):
        raise ValueError("The training set is empty.")
    if train.classes < 2:
        raise ValueError("The data has one class only; at least two are needed.")
    if (train.classes, train.X.shape[1]) != (test.classes, test.X.shape[1]):
        raise ValueError("The training set and the test set differ in their classes or features.")

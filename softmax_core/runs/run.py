"""A run: training, remembered well enough to replay it. A pure function of data and recipe."""

import math
import time
from typing import Any

import numpy as np

from softmax_core.datasets import Split
from softmax_core.features import fit_features
from softmax_core.model import Floats, Integers
from softmax_core.objective import Position
from softmax_core.runs.metrics import Curves, measure
from softmax_core.runs.recipe import Recipe
from softmax_core.training import blown_up, descend, make_optimizer

Snapshot = tuple[int, Floats, Integers | None]  # step, weights, and what the next step learns from

SNAPSHOTS = 2000
NEWTON_TOL = 1e-9


def snapshot_steps(steps: int) -> Integers:
    """Every step of a short run; of a long one, all the early steps and then ever fewer."""
    if steps <= SNAPSHOTS:
        return np.arange(steps + 1)
    dense = SNAPSHOTS // 4
    sparse = np.geomspace(dense, steps, SNAPSHOTS - dense).round().astype(np.intp)
    round_numbers = np.outer([1000, 10_000], np.arange(1, 10)).ravel()
    return np.unique([*range(dense), *sparse, *round_numbers[round_numbers < steps]])


class Run:
    """Call `advance` to train, in one go or a slice of time at a time."""

    def __init__(self, data: Split, recipe: Recipe) -> None:
        self.data, self.recipe = data, recipe
        self.features = fit_features(data.train.X, recipe.degree, recipe.standardise, recipe.bias)
        self.objective, self.test_objective = (
            recipe.objective(self.features, part) for part in data
        )
        self.optimizer = make_optimizer(
            recipe.optimizer, self.objective, recipe.batch_size, recipe.seed
        )
        shape = (0, data.train.classes, len(self.features.powers))
        self.finished = False
        self.losses = np.empty(0)  # at every step; all that follows is per snapshot
        self.steps = np.empty(0, np.intp)
        self.weights = np.empty(shape)
        self.next_weights = np.empty(shape)  # one step later, even after the last
        self.batches: list[Integers | None] = []
        self.curves = Curves(*np.empty((4, 0)))
        tol = NEWTON_TOL if recipe.optimizer == "newton" else 0
        self._descent = enumerate(descend(self.optimizer, recipe.learning_rates(), tol))
        self._latest: tuple[int, Position]

    def advance(self, seconds: float = math.inf) -> "Run":
        if self.finished:
            return self
        deadline, finished = time.perf_counter() + seconds, False
        wanted = set(snapshot_steps(self.recipe.most_steps).tolist())
        losses, snapshots, successors = [], [], []
        with np.errstate(over="ignore", invalid="ignore"):  # blowing up is a result, too
            for step, here in self._descent:
                self._latest = step, here
                losses.append(here.loss)
                if step - 1 in wanted:
                    successors.append(here.weights)
                if step in wanted:
                    snapshots.append((step, here.weights, self.optimizer.batch))
                if time.perf_counter() > deadline:
                    break
            else:
                (step, here), finished = self._latest, True
                if step not in wanted:
                    snapshots.append((step, here.weights, self.optimizer.batch))
                successors.append(self.optimizer.step(here, self.recipe.rate_at(step)).weights)
            self._append(losses, snapshots, successors)
        if finished:
            self._finish()
        return self

    def _finish(self) -> None:
        if len(self.steps) == self.last_step + 1:  # every step is kept, so one array serves both
            path = np.concatenate([self.weights, self.next_weights[-1:]])
            self.weights, self.next_weights = path[:-1], path[1:]
        self.finished = True

    def _append(
        self, losses: list[float], snapshots: list[Snapshot], successors: list[Floats]
    ) -> None:
        """Arrays are replaced rather than changed, so a copy of a run holds still."""
        self.losses = np.append(self.losses, losses)
        if successors:
            self.next_weights = np.concatenate([self.next_weights, np.array(successors)])
        if snapshots:
            steps, weights, batches = zip(*snapshots, strict=True)
            stack = np.array(weights)
            new = measure(stack, self.objective, self.test_objective)
            self.curves = Curves(*map(np.append, self.curves, new))
            self.weights = np.concatenate([self.weights, stack])
            # A copy, or each batch would keep its whole pass's order in memory.
            self.batches = self.batches + [b if b is None else b.copy() for b in batches]
            self.steps = np.append(self.steps, steps)

    @property
    def record(self) -> dict[str, Any]:
        """All that training has found, as plain data."""
        names = "losses", "steps", "weights", "next_weights", "batches", "curves"
        return {name: getattr(self, name) for name in names}

    def finish_from(self, record: dict[str, Any]) -> None:
        """Take over the record of the same run, finished elsewhere."""
        vars(self).update(record, _descent=None)
        self._finish()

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
        overflowed = self.last_step < self.recipe.most_steps and self.recipe.optimizer != "newton"
        return self.finished and bool(overflowed or blown_up(self.losses[-1], self.objective))

    def share_of_rises(self, by: float) -> float:
        """How many of the steps raise the loss by more than this fraction."""
        rises = self.losses[1:] > self.losses[:-1] * (1 + by) + 1e-12 * self.objective.scale
        return float(rises.mean()) if len(rises) else 0.0

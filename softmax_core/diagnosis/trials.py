"""Runs of other recipes on a run's data, each of bounded cost."""

import types
from dataclasses import replace
from typing import TypeVar

import numpy as np

from softmax_core.datasets import Split
from softmax_core.diagnosis.curve import level
from softmax_core.runs import Recipe, Run
from softmax_core.runs.references import Start, Work, finishing

T = TypeVar("T")

TRIAL_SCORES = 20_000  # points × classes; larger data is sampled
TRIAL_CELLS = 500_000  # points × features; the same
TRIAL_WORK = 5e6  # steps × scores; longer runs are cut short
STEP_OVERHEAD = 4000  # what a step costs before it has any points, in scores


@types.coroutine
def in_turns(work: Work[T]) -> Work[T]:
    """Makes a generator's work awaitable."""
    return (yield from work)


@types.coroutine
def pause() -> Work[None]:
    yield


class Trials:
    def __init__(self, data: Split, start: Start) -> None:
        self.train, self.start = data.train, start
        points, features = self.train.X.shape
        self.rows = min(points, TRIAL_SCORES // self.train.classes, TRIAL_CELLS // features or 1)
        self.sampled = self.rows < len(self.train.y)
        self._runs: dict[Recipe, Run] = {}
        self._ends: dict[Recipe, float] = {}

    async def run(self, recipe: Recipe) -> Run:
        if recipe not in self._runs:
            affordable = int(TRIAL_WORK / (self.rows * self.train.classes + STEP_OVERHEAD))
            short = replace(recipe, steps=min(recipe.steps, affordable))
            trial = self._on_sample(short) if self.sampled else self.start(short)
            self._runs[recipe] = await in_turns(finishing(trial))
        return self._runs[recipe]

    def _on_sample(self, recipe: Recipe) -> Run:
        chosen = np.random.default_rng(0).choice(len(self.train.y), self.rows, replace=False)
        if recipe.reduction == "sum" and recipe.optimizer in ("gd", "momentum"):
            recipe = replace(recipe, lr=recipe.lr * len(self.train.y) / self.rows)  # fewer terms
        return Run(Split(self.train.rows(chosen), self.train.rows(chosen[:0])), recipe)

    async def reaches(self, recipe: Recipe) -> float:
        """The mean loss at which a trial of this recipe ends, on all the training data."""
        if recipe not in self._ends:
            trial = await self.run(recipe)
            end = np.inf if trial.diverged else level(trial)
            if self.sampled and not trial.diverged:
                end += await self._loss_on_all(trial) - trial.losses[-1] / trial.objective.scale
            self._ends[recipe] = float(end)
        return self._ends[recipe]

    async def _loss_on_all(self, trial: Run) -> float:
        """A part at a time, since the inputs of all samples are as large as the data."""
        summed, samples, total = replace(trial.recipe, reduction="sum"), len(self.train.y), 0.0
        for rows in np.array_split(np.arange(samples), samples // self.rows):
            part = summed.objective(trial.features, self.train.rows(rows))
            total += part.at(trial.weights[-1]).loss
            await pause()
        return total / samples

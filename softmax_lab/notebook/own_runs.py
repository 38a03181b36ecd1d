"""Runs of a student's making: their gradient in our loop, or their whole loop replayed."""

import math
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from softmax_core.datasets import Split
from softmax_core.model import Floats
from softmax_core.objective import Position
from softmax_core.runs import Recipe, Run
from softmax_core.training import blown_up
from softmax_lab.data.sources import LARGEST_VALUE
from softmax_lab.notebook.calling import Gradient, as_matrix, call
from softmax_lab.text import Text

ROUNDING = 1e-5  # of an input's size; single precision stays within it


def checked(matrix: Any, shape: tuple[int, int], what: str, t: Text) -> Floats:
    """Their inputs × classes as our classes × inputs."""
    if (values := as_matrix(matrix)) is None:
        raise ValueError(t("watch.no_matrix", what=what, kind=type(matrix).__name__))
    if values.shape != shape:
        raise ValueError(t("watch.shape", what=what, got=values.shape, wanted=shape))
    if not (size := np.abs(values).max()) <= LARGEST_VALUE**3:
        raise ValueError(t("watch.not_finite", what=what, value="NaN" if np.isnan(size) else size))
    return values.T


def shape_of_weights(data: Split, recipe: Recipe) -> tuple[int, int]:
    return recipe.weight_count(data.train) // data.train.classes, data.train.classes


class OwnGradient(Run):
    """The loss that it shows is still ours, so a wrong gradient cannot hide."""

    def __init__(self, data: Split, recipe: Recipe, gradient: Gradient, t: Text) -> None:
        if recipe.optimizer == "newton":
            raise ValueError(t("watch.newton"))
        self._gradient, self._t = gradient, t
        self.differs_at: int | None = None  # the first step at which it is not our gradient
        super().__init__(data, recipe)

    def positions(self, measured: Container[int] | None) -> Iterator[Position]:
        objective, t = self.objective, self._t
        sizes = np.maximum(objective.inputs.max(axis=1), -objective.inputs.min(axis=1))
        for step, here in enumerate(super().positions(measured)):
            rows = slice(None) if here.batch is None else here.batch
            W, X, Y = here.weights.T, objective.inputs[:, rows].T, objective.targets[:, rows].T
            result = call(self._gradient, W, X, Y, t("watch.at_step", step=step), t)
            theirs = checked(result, W.shape, t("watch.gradient_at", step=step), t)
            count = len(X) if objective.summed else 1
            theirs += count * objective.penalties * here.weights
            allowed = ROUNDING * (count * sizes + np.abs(here.gradient))
            if self.differs_at is None and (np.abs(theirs - here.gradient) > allowed).any():
                self.differs_at = step
            here.gradient[:] = theirs  # which the loop follows next
            yield here


class Replay(Run):
    """Entry t of the history is step t."""

    has_cheap_steps = True

    def __init__(self, data: Split, recipe: Recipe, history: Iterable[Any], t: Text) -> None:
        shape, given = shape_of_weights(data, recipe), list(history) if np.iterable(history) else []
        path = [checked(W, shape, t("watch.entry", step=i), t) for i, W in enumerate(given)]
        if not path:
            raise ValueError(t("watch.no_history"))
        if len(given) > 1 and (given[0] is given[-1] or np.shares_memory(given[0], given[-1])):
            raise ValueError(t("watch.still"))
        self._path = path
        start = tuple(path[0].ravel().tolist())
        super().__init__(data, replace(recipe, steps=len(path) - 1, optimizer="gd", start=start))

    def positions(self, measured: Container[int] | None) -> Iterator[Position]:
        path, self._path = self._path, []
        for step, weights in enumerate(path):
            if measured is not None and step not in measured:
                yield Position(weights, math.nan, weights)  # only its weights are looked at
                continue
            yield (here := self.objective.at(weights))
            if blown_up(here.loss, self.objective):
                return

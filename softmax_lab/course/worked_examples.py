"""The numbers between the formulas, for showing a calculation line by line."""

from collections.abc import Callable
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from softmax_core.losses import cross_entropy, squared_error
from softmax_core.model import Floats, as_inputs, one_hot, softmax
from softmax_core.objective import Objective, Position
from softmax_core.optimizers import GradientDescent
from softmax_core.training import descend


class Sample(NamedTuple):
    """One sample's way through the model. Its gradient is each error times each input."""

    inputs: Floats
    scores: Floats
    targets: Floats
    loss: Any  # a number, or one for each of a stack of weights
    errors: Floats


def follow_sample(objective: Objective, weights: Floats, inputs: Floats, label: int) -> Sample:
    """A stack of weights gives the scores, the loss and the errors a leading axis."""
    scores, targets = weights @ inputs[:, None], one_hot(np.array([label]), objective.classes)
    loss, errors = objective.loss(scores, targets)
    return Sample(inputs, scores[..., 0], targets[:, 0], loss, errors[..., 0])


def finite_differences(loss: Callable[[Floats], float], weights: Floats) -> Floats:
    """∂J/∂w ≈ (J(w + h) − J(w − h)) / 2h, one weight at a time: a check that needs no calculus."""
    h = 1e-5
    slopes = np.empty_like(weights)
    for place in np.ndindex(weights.shape):
        nudge = np.zeros_like(weights)
        nudge[place] = h
        slopes[place] = (loss(weights + nudge) - loss(weights - nudge)) / (2 * h)
    return slopes


def two_class_curve(margins: Floats) -> tuple[Floats, Floats]:
    """The first class's probability, and its loss, where its score leads by these margins."""
    scores = np.stack([margins, np.zeros_like(margins)], axis=1)[:, :, None]
    losses, _ = cross_entropy(scores, one_hot(np.array([0]), 2))
    return softmax(scores)[:, 0, 0], losses


class LineFit(Objective):
    """Linear regression is the same machinery, with one score and a number for a target."""

    def __init__(self, x: Floats, y: Floats) -> None:
        self.x, self.y = x, y
        inputs, labels = as_inputs(x[:, None], bias=True), np.zeros(len(x), np.intp)
        super().__init__(inputs, labels, 1, loss=squared_error, reduction="sum")
        self.targets = y[None]

    def path(self, learning_rate: float, steps: int) -> list[Position]:
        return list(descend(GradientDescent(self), repeat(learning_rate, steps)))

    def predictions(self, weights: Floats) -> Floats:
        return (weights @ self.inputs)[0]

    def contour(self, excess: float) -> Floats:
        """The (w, b) at which the loss is this far above its least: an ellipse."""
        moments = self.inputs @ self.inputs.T
        best = np.linalg.solve(moments, self.inputs @ self.y)
        angles = np.linspace(0, 2 * np.pi, 200)
        circle = np.sqrt(excess) * np.array([np.cos(angles), np.sin(angles)])
        return best[:, None] + np.linalg.solve(np.linalg.cholesky(moments).T, circle)


def noisy_line() -> LineFit:
    x = np.linspace(0, 3, 16)
    return LineFit(x, 1.2 * x + 2 + np.random.default_rng(1).normal(0, 0.5, len(x)))

"""Optimisers: each is a rule that takes one step downhill, with whatever state it needs."""

from collections.abc import Iterator

import numpy as np

from softmax_core.model import Floats, Integers
from softmax_core.objective import Objective, Position


def shuffled_batches(samples: int, size: int, seed: int | None) -> Iterator[Integers]:
    """Every pass over the data deals all samples out in a new order."""
    random = np.random.default_rng(seed)
    while True:
        order = random.permutation(samples)
        for start in range(0, samples, size):
            yield order[start : start + size]


class GradientDescent:
    """w := w − α ∂J/∂w, with the gradient of all samples or of the next batch."""

    def __init__(self, objective: Objective, batches: Iterator[Integers] | None = None) -> None:
        self.objective, self.batches = objective, batches

    def step(self, here: Position, learning_rate: float) -> Position:
        weights = here.weights - learning_rate * self.direction(here.gradient)
        return self.objective.at(weights, self.next_batch())

    def next_batch(self) -> Integers | None:
        return next(self.batches) if self.batches else None

    def direction(self, gradient: Floats) -> Floats:
        return gradient

    def steepness(self, here: Position) -> float:
        """How far from level the mean loss is here. Training may stop when this is small."""
        return float(np.abs(here.gradient).max()) / self.objective.scale


class Momentum(GradientDescent):
    """v := 0.9 v + ∂J/∂w, then w := w − α v"""

    velocity: Floats | float = 0.0

    def direction(self, gradient: Floats) -> Floats:
        self.velocity = 0.9 * self.velocity + gradient
        return self.velocity


class Adam(GradientDescent):
    """Divide the gradient's running mean by its running size (Kingma and Ba, 2015)."""

    mean: Floats | float = 0.0
    square: Floats | float = 0.0
    steps = 0

    def direction(self, gradient: Floats) -> Floats:
        self.steps += 1
        self.mean = 0.9 * self.mean + 0.1 * gradient
        self.square = 0.999 * self.square + 0.001 * gradient**2
        # Both averages start at zero; dividing by 1 − βᵗ makes up for that.
        mean = self.mean / (1 - 0.9**self.steps)
        square = self.square / (1 - 0.999**self.steps)
        return mean / (np.sqrt(square) + 1e-8)

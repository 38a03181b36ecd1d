"""A loss on a whole data set: averaged, penalised, and worked through block by block."""

from typing import NamedTuple

import numpy as np

from softmax_core.losses import Loss, cross_entropy, loss_and_gradient
from softmax_core.model import Floats, Integers, one_hot

BLOCK = 60_000  # this many scores stay in the processor's cache


class Position(NamedTuple):
    """Weights, with the loss and its gradient there."""

    weights: Floats
    loss: float
    gradient: Floats
    batch: Integers | None = None  # the samples that these come from; None for all


class Objective:
    """The mean loss over the samples plus (λ/2)‖W‖², or m times that."""

    def __init__(
        self,
        inputs: Floats,
        labels: Integers,
        classes: int,
        *,
        bias: bool = True,
        loss: Loss = cross_entropy,
        l2: float = 0.0,
        reduction: str = "mean",
    ) -> None:
        self.inputs, self.labels, self.targets = inputs, labels, one_hot(labels, classes)
        self.classes, self.samples = classes, len(labels)
        self.bias, self.loss, self.l2, self.summed = bias, loss, l2, reduction == "sum"
        self.scale = self.samples if self.summed else 1  # the objective over the mean loss
        self.penalties = np.full(len(inputs), float(l2))
        if bias:
            self.penalties[-1] = 0
        size = max(BLOCK // classes, 1)
        self.blocks = [slice(start, start + size) for start in range(0, self.samples, size)]

    def at(self, weights: Floats, batch: Integers | None = None) -> Position:
        """The loss and gradient on all samples, or on those of one batch."""
        first, *rest = self.blocks if batch is None else [batch]
        loss, gradient = self._sums(weights, first)
        for block in rest:
            more_loss, more_gradient = self._sums(weights, block)
            loss, gradient = loss + more_loss, gradient + more_gradient
        count = self.samples if batch is None else len(batch)
        if self.l2:
            pull = count * self.penalties * weights
            loss, gradient = loss + float(np.vdot(pull, weights)) / 2, gradient + pull
        if not self.summed:
            loss, gradient = loss / count, gradient / count
        return Position(weights, loss, gradient, batch)

    def _sums(self, weights: Floats, some: slice | Integers) -> tuple[float, Floats]:
        return loss_and_gradient(self.loss, weights, self.inputs[:, some], self.targets[:, some])

    def penalty(self, stack: Floats) -> Floats:
        """(λ/2)‖W‖² for each of a stack of weights."""
        return (self.penalties * stack * stack).sum(axis=(1, 2)) / 2

    def zeros(self) -> Floats:
        """The weights at which every class is as likely as every other."""
        return np.zeros((self.classes, len(self.inputs)))

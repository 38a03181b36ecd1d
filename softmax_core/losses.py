"""What training minimises. Each loss stands together with its derivative.

A loss takes scores and targets. It returns its sum over the samples, and the errors: its
derivative by each score. Both losses here have errors of the form prediction − target.
"""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from softmax_core.model import Floats, Integers, exponentiate, flat, one_hot, sum_of_products

Loss = Callable[[Floats, Floats], tuple[Any, Floats]]

BLOCK = 20_000  # this many scores, with their exponentials, stay in the processor's cache


def cross_entropy(scores: Floats, targets: Floats) -> tuple[Any, Floats]:
    """J = −Σ_i Σ_k y_k log P(y=k|x), and ∂J/∂z_k = P(y=k|x) − y_k"""
    shifted, errors, total = exponentiate(scores)
    # −log P = log Σ_l exp(z_l) − z_y, which stays finite where P itself rounds to 0.
    loss = sum_of_logs(total[..., 0, :]) - flat(shifted).dot(targets.ravel())
    errors *= 1 / total  # the exponentials become probabilities,
    errors -= targets  # and the probabilities errors
    return loss, errors


def sum_of_logs(totals: Floats) -> Any:
    """log a + log b = log ab, and products are far cheaper. 32 totals cannot overflow one."""
    products = np.multiply.reduceat(totals, np.arange(0, totals.shape[-1], 32), axis=-1)
    return np.log(products).sum(axis=-1)


def squared_error(scores: Floats, targets: Floats) -> tuple[Any, Floats]:
    """J = Σ_i (ŷ − y)², and ∂J/∂ŷ = 2 (ŷ − y)"""
    residuals = scores - targets
    return (residuals**2).sum(axis=(-2, -1)), 2 * residuals


LOSSES: dict[str, Loss] = {"softmax": cross_entropy, "squared": squared_error}


def loss_and_gradient(
    loss: Loss, weights: Floats, inputs: Floats, targets: Floats
) -> tuple[float, Floats, Floats]:
    """By the chain rule, ∂J/∂w_k = Σ_i error_k × x, whichever the loss."""
    value, errors = loss(weights.dot(inputs), targets)
    return value, sum_of_products(errors, inputs), errors


class Position(NamedTuple):
    """Weights, with the loss and its gradient there."""

    weights: Floats
    loss: float
    gradient: Floats
    errors: list[Floats]  # block by block, if the objective keeps them


class Objective:
    """A loss on a data set: the mean over the samples plus (λ/2)‖W‖², or m times that."""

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
        self.inputs, self.labels, self.classes = inputs, labels, classes
        self.bias, self.loss, self.l2 = bias, loss, l2
        self.samples = len(labels)
        self.summed = reduction == "sum"
        self.scale = self.samples if self.summed else 1  # the objective over the mean loss
        self.penalties = np.full(len(inputs), float(l2))
        if bias:
            self.penalties[-1] = 0
        self.keeps_errors = False
        count = math.ceil(self.samples / max(BLOCK // classes, 256))
        edges = np.linspace(0, self.samples, count + 1).astype(int)
        self.blocks = [self._pick(slice(*pair)) for pair in pairwise(edges)]

    def _pick(self, samples: slice | Integers) -> tuple[Floats, Floats]:
        return self.inputs[:, samples].copy(), one_hot(self.labels[samples], self.classes)

    def at(self, weights: Floats, batch: Integers | None = None) -> Position:
        """The loss and gradient on all samples, or on those of one batch."""
        count = self.samples if batch is None else len(batch)
        loss, gradient, kept = 0.0, np.zeros(weights.shape), []
        for block in self.blocks if batch is None else [self._pick(batch)]:
            block_loss, block_gradient, errors = loss_and_gradient(self.loss, weights, *block)
            loss += float(block_loss)
            gradient += block_gradient
            if self.keeps_errors:
                kept.append(errors)
        if self.l2:
            pull = count * self.penalties * weights
            loss += float(np.vdot(pull, weights)) / 2
            gradient += pull
        if self.summed:
            return Position(weights, loss, gradient, kept)
        return Position(weights, loss / count, gradient / count, kept)

    def start(self) -> Position:
        """Zero weights: every class is as likely as every other."""
        return self.at(np.zeros((self.classes, len(self.inputs))))

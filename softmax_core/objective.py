"""A loss on a whole data set: averaged, penalised, and worked through block by block."""

import math
from collections.abc import Callable, Iterable
from functools import reduce
from itertools import pairwise, repeat
from operator import add
from typing import Any, NamedTuple

import numpy as np

from softmax_core.losses import Loss, cross_entropy, loss_and_gradient
from softmax_core.model import Floats, Integers, one_hot, true_places

BLOCK = 150_000  # this many scores stay in the processor's cache


class Block(NamedTuple):
    """Some of the samples."""

    inputs: Floats
    labels: Integers
    targets: Any  # in the form that the loss takes


class Position(NamedTuple):
    """Weights, with the loss and its gradient there."""

    weights: Floats
    loss: float
    gradient: Floats
    errors: list[Floats]  # block by block, if the objective keeps them


class Objective:
    """The mean loss over the samples plus (λ/2)‖W‖², or m times that."""

    keeps_errors = False
    map_blocks: Callable[..., Iterable[Any]] = map  # cores.py puts a thread pool's here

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
        count = math.ceil(self.samples / max(BLOCK // classes, 1))
        count += count % 2 if count > 1 else 0  # an even number shares out better among cores
        edges = np.linspace(0, self.samples, count + 1).astype(int)
        self.blocks = [self.pick(slice(*pair)) for pair in pairwise(edges)]

    def pick(self, samples: slice | Integers) -> Block:
        labels = self.labels[samples]
        return Block(self.inputs[:, samples], labels, self.targets(labels))

    def targets(self, labels: Integers) -> Any:
        return true_places(labels) if self.loss is cross_entropy else one_hot(labels, self.classes)

    def at(self, weights: Floats, batch: Integers | None = None) -> Position:
        """The loss and gradient on all samples, or on those of one batch."""
        if batch is None and len(self.blocks) > 1:
            count = self.samples
            loss, gradient, errors = add_up(
                self.map_blocks(self._share, repeat(weights), self.blocks)
            )
        else:
            block = self.blocks[0] if batch is None else self.pick(batch)
            count = len(block.labels)
            loss, gradient, errors = self._share(weights, block)
        if self.l2:
            pull = count * self.penalties * weights
            loss += float(np.vdot(pull, weights)) / 2
            gradient += pull
        if self.summed:
            return Position(weights, loss, gradient, errors)
        return Position(weights, loss / count, gradient / count, errors)

    def _share(self, weights: Floats, block: Block) -> tuple[float, Floats, list[Floats]]:
        loss, gradient, errors = loss_and_gradient(self.loss, weights, block.inputs, block.targets)
        return loss, gradient, [errors] if self.keeps_errors else []

    def start(self) -> Position:
        """Zero weights: every class is as likely as every other."""
        return self.at(np.zeros((self.classes, len(self.inputs))))


def add_up(shares: Iterable[tuple[Any, ...]]) -> tuple[Any, ...]:
    """The sum of the blocks' first results, that of their second results, and so on."""
    return reduce(lambda total, share: tuple(map(add, total, share)), shares)

"""How good weights are: accuracy, test loss, recall and the confusion matrix."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from softmax_core.model import Floats, Integers, one_hot, predict
from softmax_core.objective import Block, Objective

AT_ONCE = 60_000  # scores; more would leave the processor's cache


class Curves(NamedTuple):
    """One value a snapshot. NaN where there is none: no test points, or no winner yet."""

    train_accuracy: Floats
    test_accuracy: Floats
    test_loss: Floats  # the mean, without the L2 penalty
    penalty: Floats  # (λ/2)‖W‖²


def _scored(stack: Floats, objective: Objective) -> Iterator[tuple[slice, Floats, Block]]:
    """The scores that some of a stack of weights give to a block of samples, in turn."""
    for block in objective.blocks:
        together = max(1, AT_ONCE // (objective.classes * len(block.labels)))
        for start in range(0, len(stack), together):
            which = slice(start, start + together)
            scores = stack[which].reshape(-1, len(block.inputs)) @ block.inputs  # in one product
            yield which, scores.reshape(-1, objective.classes, len(block.labels)), block


def _accuracy_and_loss(stack: Floats, objective: Objective, with_loss: bool) -> Floats:
    right, loss = totals = np.zeros((2, len(stack)))
    for which, scores, block in _scored(stack, objective):
        right[which] += (predict(scores) == block.labels).sum(axis=1)
        if with_loss:
            loss[which] += objective.loss(stack[which], block.inputs, block.targets)[0]
    right[~stack.any(axis=(1, 2))] = np.nan
    return totals / (objective.samples or np.nan)


def measure(stack: Floats, train: Objective, test: Objective) -> Curves:
    train_accuracy, _ = _accuracy_and_loss(stack, train, with_loss=False)
    test_accuracy, test_loss = _accuracy_and_loss(stack, test, with_loss=True)
    penalty = (train.penalties * stack * stack).sum(axis=(1, 2)) / 2
    return Curves(train_accuracy, test_accuracy, test_loss, penalty)


def confusion(weights: Floats, objective: Objective) -> Integers:
    """Entry [k, l] counts the samples of class k that are taken for class l."""
    c = objective.classes
    pairs = objective.labels * c + predict(weights @ objective.inputs)
    return np.bincount(pairs, minlength=c * c).reshape(c, c)


def recall(counts: Integers) -> Floats:
    """The share of each class that is found; NaN for a class without samples."""
    sizes = counts.sum(axis=1)
    return np.diag(counts) / np.where(sizes > 0, sizes, np.nan)


def lowest_recall(stack: Floats, objective: Objective) -> Floats:
    """The recall of the class that is found least, for each of a stack of weights."""
    found = np.zeros(stack.shape[:2])
    for which, scores, block in _scored(stack, objective):
        targets = one_hot(block.labels, objective.classes)
        found[which] += (predict(scores) == block.labels) @ targets.T
    sizes = np.bincount(objective.labels, minlength=objective.classes)
    lowest = (found[:, sizes > 0] / sizes[sizes > 0]).min(axis=1)
    return np.where(stack.any(axis=(1, 2)), lowest, np.nan)

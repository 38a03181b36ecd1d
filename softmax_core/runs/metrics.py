"""How good weights are. Accuracy and recall both follow from the confusion matrix."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from softmax_core.model import Floats, Integers, predict
from softmax_core.objective import Objective

Counts = NDArray[np.integer[Any]]  # … × true class × predicted class


class Curves(NamedTuple):
    """One value a snapshot. NaN where there is none: no test points, or no winner yet."""

    train_accuracy: Floats
    test_accuracy: Floats
    test_loss: Floats  # the mean, without the L2 penalty
    penalty: Floats  # (λ/2)‖W‖²


def measure(stack: Floats, train: Objective, test: Objective) -> tuple[Counts, Curves]:
    """For each of a stack of weights: both confusion matrices, and the curves' values."""
    counts = np.stack([confusion(stack, train), confusion(stack, test)], axis=1)
    test_loss = np.zeros(len(stack))
    for block in test.blocks:
        test_loss += test.loss(stack @ test.inputs[:, block], test.targets[:, block])[0]
    penalty = train.penalty(stack)
    train_accuracy, test_accuracy = accuracy(counts).T
    return counts, Curves(train_accuracy, test_accuracy, _share(test_loss, test.samples), penalty)


def confusion(weights: Floats, objective: Objective) -> Integers:
    """Entry [k, l] counts the samples of class k that are taken for class l. Takes stacks, too.

    Zero weights have no winner, so they count no sample.
    """
    c = objective.classes
    stack = weights.reshape(-1, *weights.shape[-2:])
    counts = np.zeros(len(stack) * c * c, np.intp)
    starts = np.arange(0, len(counts), c * c)[:, None]  # of each matrix, laid end to end
    for block in objective.blocks:
        cells = starts + c * objective.labels[block]
        cells += predict(stack @ objective.inputs[:, block])
        counts += np.bincount(cells.ravel(), minlength=len(counts))
    return counts.reshape(*weights.shape[:-1], c) * weights.any(axis=(-2, -1), keepdims=True)


def accuracy(counts: Counts) -> Floats:
    """The share of all samples that is right; NaN where none is counted."""
    return _share(counts.trace(axis1=-2, axis2=-1), counts.sum(axis=(-2, -1)))


def recall(counts: Counts) -> Floats:
    """The share of each class that is found; NaN for a class of which no sample is counted."""
    return _share(counts.diagonal(axis1=-2, axis2=-1), counts.sum(axis=-1))


def _share(part: NDArray[Any], whole: NDArray[Any] | int) -> Floats:
    return part / np.where(whole, whole, np.nan)

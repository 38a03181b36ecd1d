"""The model: one score a class, made into probabilities.

Shapes, here and in the whole core, for m samples, n features and c classes:

    inputs    n × m    one column a sample; a bias is a last feature that is always 1
    weights   c × n    one row a class
    scores    c × m    weights @ inputs
    targets   c × m    1 in the row of the sample's class, else 0

A sample is a column because NumPy is far quicker at adding a few long rows than many short
ones. The class axis is -2, so a stack of weights (one a step) works as well as one.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]

CLASSES = -2


def as_inputs(X: Floats, bias: bool) -> Floats:
    """Turn a table with one row a sample into inputs."""
    inputs = np.empty((X.shape[1] + bias, len(X)))
    inputs[: X.shape[1]], inputs[X.shape[1] :] = X.T, 1
    return inputs


def one_hot(labels: Integers, classes: int) -> Floats:
    """Turn labels 0..c−1 into targets."""
    return (labels == np.arange(classes)[:, None]).astype(float)


def flat(scores: Floats) -> Floats:
    """A view of all classes' rows, end to end. Of a stack, one such column a step."""
    return scores.ravel() if scores.ndim == 2 else scores.reshape(len(scores), -1).T


def true_places(labels: Integers) -> Integers:
    """Where flat targets have their 1s: a short way to say the same."""
    return np.arange(len(labels)) + np.intp(len(labels)) * labels


def sum_of_products(first: Floats, second: Floats) -> Floats:
    """first @ second.T: each row of one times each row of the other, summed over the samples."""
    # With few rows, a matrix product takes longer to set up than to do.
    if len(first) * len(second) <= 20:
        return np.vecdot(first[:, None], second)
    if len(second) <= 4:
        return np.matvec(first, second).T
    return (second @ first.T).T


def bare_softmax(scores: Floats) -> tuple[Floats, Floats]:
    """P(y=k|x) = exp(z_k) / Σ_l exp(z_l), and that sum. exp overflows past scores of 709."""
    P = np.exp(scores, out=scores)  # overwrites them: a second array would crowd the cache
    total = np.add.reduce(P, CLASSES, keepdims=True)
    P *= np.reciprocal(total)
    return P, total


def shift(scores: Floats) -> Floats:
    """Subtracting the largest score changes no probability, and exp can no longer overflow."""
    return scores - scores.max(axis=CLASSES, keepdims=True)


def softmax(scores: Floats) -> Floats:
    """The probabilities, for scores of any size."""
    P, _ = bare_softmax(shift(scores))
    return P


def predict(scores: Floats) -> NDArray[np.unsignedinteger]:
    """The class with the largest score; the first of them in a tie."""
    # This is argmax, counted row by row, which is several times as fast for a few long rows.
    best = scores.max(axis=CLASSES)
    winners = np.zeros(best.shape, np.min_scalar_type(scores.shape[CLASSES]))
    searching = np.ones(best.shape, bool)
    for k in range(scores.shape[CLASSES] - 1):
        searching &= scores[..., k, :] < best
        winners += searching.view(np.uint8)
    return winners

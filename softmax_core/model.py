"""The model: one score a class, made into probabilities.

Shapes, here and in the whole core, for m samples, n features and c classes:

    inputs    n × m    one column a sample; a bias is a last feature that is always 1
    weights   c × n    one row a class
    scores    c × m    weights @ inputs
    targets   c × m    1 in the row of the sample's class, else 0

Samples run along the rows because NumPy is far quicker at adding a few long rows than many
short ones. The class axis is -2, so a stack of weights (one a step) works as well as one.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]

CLASSES = -2
# exp treats 0 as a special case, and meeting it at random costs up to half of exp's speed.
# This further shift is as small as a rounding error, and like any shift it changes nothing.
NUDGE = 2.0**-53


def as_inputs(X: Floats, bias: bool) -> Floats:
    """Turn a table with one row a sample into inputs."""
    inputs = np.ones((X.shape[1] + bias, len(X)))
    inputs[: X.shape[1]] = X.T
    return inputs


def one_hot(labels: Integers, classes: int) -> Floats:
    """Turn labels 0..c−1 into targets."""
    return (labels == np.arange(classes)[:, None]).astype(float)


def flat(scores: Floats) -> Floats:
    """All classes' rows end to end, so that Σ_i Σ_k is one dot product."""
    return scores.reshape(*scores.shape[:-2], scores.shape[-2] * scores.shape[-1])


def sum_of_products(first: Floats, second: Floats) -> Floats:
    """first @ second.T: each row of one times each row of the other, summed over the samples."""
    if len(first) * len(second) <= 40:  # a matrix product takes longer to set up than to do
        return np.vecdot(first[:, None], second)
    return second.dot(first.T).T


def exponentiate(scores: Floats) -> tuple[Floats, Floats, Floats]:
    """The steps of softmax: shifted scores, their exponentials, and the sum of those."""
    # Subtracting the largest score changes no probability, and exp can no longer overflow.
    shifted = scores - scores.max(axis=CLASSES, keepdims=True)
    shifted -= NUDGE
    exponentials = np.exp(shifted)
    return shifted, exponentials, exponentials.sum(axis=CLASSES, keepdims=True)


def softmax(scores: Floats) -> Floats:
    """P(y=k|x) = exp(z_k) / Σ_l exp(z_l)"""
    _, exponentials, total = exponentiate(scores)
    return exponentials / total


def predict(scores: Floats) -> Integers:
    """The class with the largest score; the first of them in a tie."""
    # This is argmax, counted row by row, which is several times as fast for a few long rows.
    best = scores.max(axis=CLASSES)
    winners = np.zeros(best.shape, np.intp)
    searching = np.ones(best.shape, bool)
    for k in range(scores.shape[CLASSES] - 1):
        searching &= scores[..., k, :] < best
        winners += searching
    return winners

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

CLASSES = -2  # the axis


def softmax(scores: Floats) -> Floats:
    """P(y=k|x) = exp(z_k) / Σ_l exp(z_l)"""
    axis = CLASSES if scores.ndim > 1 else 0
    # Subtracting the largest score changes no probability, and exp can no longer overflow.
    exponentials = np.exp(scores - scores.max(axis, keepdims=True))
    return exponentials / exponentials.sum(axis, keepdims=True)


def one_hot(labels: Integers, classes: int) -> Floats:
    """Turn labels 0..c−1 into targets."""
    return (labels == np.arange(classes)[:, None]).astype(float)


def as_inputs(X: Floats, bias: bool) -> Floats:
    """Turn a table with one row a sample into inputs."""
    # Many features stay side by side in memory, where a batch finds them quickly.
    inputs = np.empty((X.shape[1] + bias, len(X)), order="F" if X.shape[1] > 16 else "C")
    inputs[: X.shape[1]], inputs[X.shape[1] :] = X.T, 1
    return inputs


def predict(scores: Floats) -> NDArray[np.unsignedinteger]:
    """The class with the largest score; the first of them in a tie."""
    # This is argmax, counted row by row, which is several times as fast for a few long rows.
    best = scores.max(axis=CLASSES)
    winners = np.zeros(best.shape, np.min_scalar_type(scores.shape[CLASSES]))
    searching = np.ones(best.shape, bool)
    for k in range(scores.shape[CLASSES] - 1):
        searching &= scores[..., k, :] < best
        winners += searching
    return winners

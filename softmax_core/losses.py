"""What training minimises. Each loss stands together with its derivative.

A loss takes weights, inputs and targets; cross-entropy takes only the places of the targets' 1s.
It returns its sum over the samples, and the errors: its derivative by each score. For both losses
here, those are a multiple of prediction − target.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from softmax_core.model import Floats, Integers, bare_softmax, flat, shift, sum_of_products

Loss = Callable[[Floats, Floats, Any], tuple[Any, Floats]]


def cross_entropy(weights: Floats, inputs: Floats, ones: Integers) -> tuple[Any, Floats]:
    """J = −Σ_i log P(y|x), and ∂J/∂z_k = P(y=k|x) − y_k, where y_k is 1 at the places `ones`."""
    try:
        P, likelihoods, loss = to_the_letter(weights @ inputs, ones)
    except FloatingPointError:
        P, likelihoods, loss = from_log_probabilities(weights @ inputs, ones)
    flat(P)[ones] = likelihoods - 1.0  # the probabilities become errors
    return loss, P


@np.errstate(all="raise")
def to_the_letter(scores: Floats, ones: Integers) -> tuple[Floats, Floats, Any]:
    """The formula as it stands. Quick, but exp or a product may leave the range of floats."""
    P, _ = bare_softmax(scores)
    likelihoods = flat(P)[ones]  # the probabilities of the true classes
    return P, likelihoods, 0 - sum_of_logs(likelihoods)  # a plain minus could give −0


def from_log_probabilities(scores: Floats, ones: Integers) -> tuple[Floats, Floats, Any]:
    """−log P(y|x) = log Σ_l exp(z_l) − z_y, which is finite even where P rounds to 0."""
    shifted = shift(scores)
    true_scores = flat(shifted)[ones]
    P, total = bare_softmax(shifted)
    losses = flat(np.log(total)) - true_scores
    return P, flat(P)[ones], losses.sum(axis=0)


def sum_of_logs(values: Floats) -> Any:
    """log a + log b = log ab, and many products are far cheaper than as many logs."""
    if values.size > 500:
        values = np.multiply.reduceat(values, np.arange(0, len(values), 32))
    return np.add.reduce(np.log(values))


def squared_error(weights: Floats, inputs: Floats, targets: Floats) -> tuple[Any, Floats]:
    """J = Σ_i (ŷ − y)², and ∂J/∂ŷ = 2 (ŷ − y)"""
    residuals = weights @ inputs - targets
    return (residuals**2).sum(axis=(-2, -1)), 2 * residuals


LOSSES: dict[str, Loss] = {"softmax": cross_entropy, "squared": squared_error}


def loss_and_gradient(
    loss: Loss, weights: Floats, inputs: Floats, targets: Any
) -> tuple[float, Floats, Floats]:
    """By the chain rule, ∂J/∂w_k = Σ_i error_k × x, whichever the loss."""
    value, errors = loss(weights, inputs, targets)
    return float(value), sum_of_products(errors, inputs), errors

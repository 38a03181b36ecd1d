"""What training minimises. Each loss stands together with its derivative.

A loss takes scores and targets. It returns its sum over the samples, and the errors: its
derivative by each score. Both losses here have errors of the form prediction − target.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from softmax_core.model import Floats, Integers, exponentiate, flat, shift, sum_of_products

Loss = Callable[[Floats, Any], tuple[Any, Floats]]


def cross_entropy(scores: Floats, true: Integers) -> tuple[Any, Floats]:
    """J = −Σ_i log P(y|x), and ∂J/∂z_k = P(y=k|x) − y_k. `true` holds the places where y_k = 1."""
    try:
        with np.errstate(all="raise"):
            P, _ = exponentiate(scores)
            likelihoods = flat(P)[true]
            loss = 0.0 - sum_of_logs(likelihoods)
    except FloatingPointError:
        # exp has overflowed, or P has rounded to 0. But −log P = log Σ_l exp(z_l) − z_y is finite.
        scores = shift(scores)
        P, total = exponentiate(scores)
        likelihoods = flat(P)[true]
        loss = (flat(np.log(total)) - flat(scores)[true]).sum(axis=0)
    flat(P)[true] = likelihoods - 1.0  # the probabilities become errors
    return loss, P


def sum_of_logs(values: Floats) -> Any:
    """log a + log b = log ab, and many products are far cheaper than as many logs."""
    if values.size > 500:
        values = np.multiply.reduceat(values, np.arange(0, len(values), 32))
    return np.add.reduce(np.log(values))


def squared_error(scores: Floats, targets: Floats) -> tuple[Any, Floats]:
    """J = Σ_i (ŷ − y)², and ∂J/∂ŷ = 2 (ŷ − y)"""
    residuals = scores - targets
    return (residuals**2).sum(axis=(-2, -1)), 2 * residuals


LOSSES: dict[str, Loss] = {"softmax": cross_entropy, "squared": squared_error}


def loss_and_gradient(
    loss: Loss, weights: Floats, inputs: Floats, targets: Any
) -> tuple[float, Floats, Floats]:
    """By the chain rule, ∂J/∂w_k = Σ_i error_k × x, whichever the loss."""
    value, errors = loss(weights @ inputs, targets)
    return float(value), sum_of_products(errors, inputs), errors

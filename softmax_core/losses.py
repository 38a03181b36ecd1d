"""What training minimises. Each loss stands together with its derivative.

A loss takes scores and targets. It returns its sum over the samples, and the errors: its
derivative by each score. For both losses here, those are a multiple of prediction − target.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from softmax_core.model import CLASSES, Floats, softmax

Loss = Callable[[Floats, Floats], tuple[Any, Floats]]


def cross_entropy(scores: Floats, targets: Floats) -> tuple[Any, Floats]:
    """J = −Σ_i Σ_k y_k log P(y=k|x), and ∂J/∂z_k = P(y=k|x) − y_k"""
    P, Y = softmax(scores), targets
    # A tiny P rounds to 0, so take its log from the scores: P = max P × exp(z − max z).
    true_scores = (Y * scores).sum(CLASSES)
    log_likelihoods = np.log(P.max(CLASSES)) + (true_scores - scores.max(CLASSES))
    return 0 - log_likelihoods.sum(axis=-1), P - Y  # a bare minus could give −0


def squared_error(scores: Floats, targets: Floats) -> tuple[Any, Floats]:
    """J = Σ_i (ŷ − y)², and ∂J/∂ŷ = 2 (ŷ − y)"""
    residuals = scores - targets
    return (residuals**2).sum(axis=(-2, -1)), 2 * residuals


LOSSES: dict[str, Loss] = {"softmax": cross_entropy, "squared": squared_error}


def loss_and_gradient(
    loss: Loss, weights: Floats, inputs: Floats, targets: Floats
) -> tuple[float, Floats]:
    """By the chain rule, ∂J/∂w_k = Σ_i error_k × x, whichever the loss."""
    value, errors = loss(weights @ inputs, targets)
    return float(value), errors @ inputs.T

"""Problems to test on, and answers to them that owe nothing to our own code."""

import warnings

import numpy as np
from scipy.optimize import linprog
from scipy.special import log_softmax

from softmax_core.runs.references import logistic_regression


def random_problem(seed, samples=60, features=3, classes=3, gap=1.0):
    """Round blobs with their centres about `gap` apart, and a sample of every class."""
    random = np.random.default_rng(seed)
    y = random.permutation(
        np.r_[np.arange(classes), random.integers(0, classes, samples - classes)]
    )
    centres = gap * random.normal(size=(classes, features))
    return centres[y] + random.normal(size=(samples, features)), y


def mean_loss(X, y, coef, intercept=0.0, l2=0.0):
    """The course's loss, with one row a sample."""
    log_probabilities = log_softmax(X @ coef.T + intercept, axis=1)
    return -log_probabilities[np.arange(len(y)), y].mean() + l2 / 2 * (coef**2).sum()


def scikit_learn_fit(X, y, l2=0.0, bias=True):
    vectors = 2 if len(set(y)) == 2 else 1
    alpha = l2 * len(y) / vectors
    model = logistic_regression(alpha, fit_intercept=bias, solver="newton-cholesky", tol=1e-12)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return model.fit(X, y)


def finite_differences(function, point, h=1e-6):
    """The derivative of `function` by each entry of `point`, which leads the result's shape."""
    nudges = h * np.eye(point.size).reshape(-1, *point.shape)
    slopes = np.array([function(point + nudge) - function(point - nudge) for nudge in nudges])
    return slopes.reshape(point.shape + slopes.shape[1:]) / (2 * h)


def is_separable(X, y, bias=True):
    """Whether some weights lower no sample's margin over any class, and raise one.

    The loss falls for ever along such weights, and has a minimum if there are none (Albert and
    Anderson, 1984). A linear program looks for them.
    """
    inputs = np.column_stack([X, np.ones(len(X))]) if bias else X
    unit = np.eye(y.max() + 1)
    margins = np.array(
        [
            np.kron(unit[own] - unit[other], x)
            for x, own in zip(inputs, y, strict=True)
            for other in range(len(unit))
            if other != own
        ]
    )
    best = linprog(-margins.sum(axis=0), -margins, np.zeros(len(margins)), bounds=(-1, 1))
    assert best.success
    return -best.fun > 1e-6

"""Fits to hold a run against: our own optimum, and scikit-learn's."""

import threading
import warnings
from dataclasses import replace

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from softmax_core.model import Floats, softmax
from softmax_core.newton import Newton
from softmax_core.runs import NEWTON_STEPS, Recipe, Run

_filters = threading.Lock()  # the warning filters belong to the whole process


def optimum_recipe(recipe: Recipe) -> Recipe:
    """The same model, trained by Newton's method. Equal for all ways to train that model."""
    model = {key: getattr(recipe, key) for key in ("bias", "l2", "standardise", "degree", "loss")}
    return replace(Recipe(optimizer="newton", steps=NEWTON_STEPS), **model)


def found_optimum(run: Run) -> bool:
    """Whether a finished run of Newton's method ended at a minimum, which separable data lack."""
    assert isinstance(run.optimizer, Newton)
    return run.optimizer.has_optimum(run.objective.at(run.weights[-1]))


def scikit_learn_weights(run: Run) -> Floats | None:
    """LogisticRegression's fit of a run's model, or None where it has no such model."""
    objective, recipe = run.objective, run.recipe
    if recipe.loss != "softmax" or len(np.unique(objective.labels)) < objective.classes:
        return None
    # With two classes it fits the one vector w₂ − w₁, whose square is twice our ‖W‖².
    vectors = 2 if objective.classes == 2 else 1
    C = vectors / (recipe.l2 * objective.samples) if recipe.l2 else np.inf
    model = LogisticRegression(C=C, fit_intercept=recipe.bias, solver="newton-cholesky", tol=1e-10)
    with _filters, warnings.catch_warnings():  # the page shows how far off the fit is
        for category in ConvergenceWarning, RuntimeWarning, UserWarning:
            warnings.simplefilter("ignore", category)
        model.fit(objective.inputs[: len(objective.inputs) - recipe.bias].T, objective.labels)
    weights = np.column_stack([model.coef_, model.intercept_]) if recipe.bias else model.coef_
    return np.vstack([-weights, weights]) / 2 if objective.classes == 2 else weights


def largest_difference(first: Floats, second: Floats, inputs: Floats) -> float:
    """How far two models' probabilities are apart, at worst."""
    return float(np.abs(softmax(first @ inputs) - softmax(second @ inputs)).max())

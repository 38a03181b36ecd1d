"""Fits to hold a run against: our own optimum, and scikit-learn's."""

import warnings
from collections.abc import Callable, Generator
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from softmax_core.model import Floats, softmax
from softmax_core.newton import Newton
from softmax_core.objective import Objective
from softmax_core.runs import NEWTON_STEPS, Recipe, Run

T = TypeVar("T")

Work = Generator[None, None, T]  # yields between short pieces, so that other work gets a turn
Start = Callable[[Recipe], Run]  # a recipe's run on the same data: maybe unfinished, maybe shared

SLICE = 0.02  # seconds
LARGEST_FIT = 1e7  # see fit_size; scikit-learn cannot pause, so its fit must be short


def drain(work: Work[T]) -> T:
    """Do all of some work at once."""
    while True:
        try:
            next(work)
        except StopIteration as done:
            return done.value


def finishing(run: Run) -> Work[Run]:
    while not run.finished:
        yield
        run.advance(SLICE)
    yield
    return run


def optimum_recipe(recipe: Recipe) -> Recipe:
    """The same model, trained by Newton's method. Equal for all ways to train that model."""
    model = {key: getattr(recipe, key) for key in ("bias", "l2", "standardise", "degree", "loss")}
    return replace(Recipe(optimizer="newton", steps=NEWTON_STEPS), **model)


def optimum(run: Run, start: Start) -> Work[tuple[Floats, float] | None]:
    """The best weights for a run's model, and their mean loss. Separable classes have none.

    Nor is any found for a model that fails `Recipe.suits_newton`.
    """
    if not run.recipe.suits_newton(run.data.train):
        return None
    best = yield from finishing(start(optimum_recipe(run.recipe)))
    newton = best.optimizer
    assert isinstance(newton, Newton)
    if not newton.has_optimum(best.objective.at(best.weights[-1])):
        return None
    return best.weights[-1], float(best.losses[-1])


def scikit_learn_weights(run: Run) -> Floats | str:
    """LogisticRegression's fit of a run's model, or the name of the reason why there is none."""
    objective = run.objective
    if run.recipe.loss != "softmax" or len(np.unique(objective.labels)) < objective.classes:
        return "unsuited"
    if fit_size(objective) > LARGEST_FIT or not run.recipe.suits_newton(run.data.train):
        return "too_large"
    if not (best := drain(optimum(run, partial(Run, run.data)))):
        return "no_optimum"
    weights = _fit(objective)
    # Its warnings do not tell whether it got there. Any lower loss proves that it did not.
    excess = objective.at(weights).loss / objective.scale - best[1]
    return weights if excess < 1e-9 else "unconverged"


def fit_size(objective: Objective) -> int:
    """Its time goes by the scores, times the unknowns and an overhead."""
    return objective.samples * objective.classes * (objective.classes * len(objective.inputs) + 20)


def _fit(objective: Objective) -> Floats:
    """Its solver gives up on inputs of very different sizes, so it gets better coordinates."""
    X = objective.inputs[: len(objective.inputs) - objective.bias].T
    centre = objective.bias * X.mean(axis=0)
    basis = _principal_axes(X - centre, penalised=objective.l2 > 0)
    # With two classes it fits the one vector w₂ − w₁, whose square is twice our ‖W‖².
    vectors = 2 if objective.classes == 2 else 1
    alpha = objective.l2 * objective.samples / vectors
    model = logistic_regression(
        alpha, fit_intercept=objective.bias, solver="newton-cholesky", tol=1e-10, max_iter=50
    )
    with warnings.catch_warnings():
        for category in RuntimeWarning, UserWarning:  # those of its solvers
            warnings.simplefilter("ignore", category)
        model.fit((X - centre) @ basis, objective.labels)
    weights = model.coef_ @ basis.T
    if objective.bias:
        weights = np.column_stack([weights, model.intercept_ - weights @ centre])
    return np.vstack([-weights, weights]) / 2 if objective.classes == 2 else weights


def _principal_axes(X: Floats, penalised: bool) -> Floats:
    """As columns, scaled to give each a spread of 1 as far as the penalty allows."""
    sizes = 1.0 if penalised else np.where(X.any(axis=0), np.abs(X).max(axis=0), 1)
    _, spreads, axes = np.linalg.svd(X / sizes / np.sqrt(len(X)), full_matrices=False)
    if penalised:  # turning keeps ‖W‖, and past a spread of 1e5 a weight adds nothing to it
        return axes.T / np.maximum(1, spreads / 1e5)
    return (axes / sizes).T / np.where(spreads > 1e-13, spreads, np.inf)


def logistic_regression(alpha: float, **options: Any) -> Any:
    """scikit-learn's model, penalised by (alpha/2)‖W‖² on the summed loss."""
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(**options)
    if "alpha" in model.get_params():
        return model.set_params(alpha=alpha)
    return model.set_params(C=1 / alpha if alpha else np.inf)  # before version 1.10


def largest_difference(first: Floats, second: Floats, inputs: Floats) -> float:
    """How far two models' probabilities are apart, at worst."""
    return float(np.abs(softmax(first @ inputs) - softmax(second @ inputs)).max())

"""SoftmaxRegression.fit, with its checks and history, against scikit-learn. One thread each."""

import math
import tracemalloc
import warnings
from collections.abc import Iterator
from functools import partial
from statistics import geometric_mean
from typing import Any, NamedTuple

import numpy as np
from sklearn._loss import HalfBinomialLoss, HalfMultinomialLoss
from sklearn.datasets import load_digits
from sklearn.linear_model._linear_loss import LinearModelLoss
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from benchmarks.report import ms, quickest, row, table
from softmax_core import SoftmaxRegression
from softmax_core.datasets import Layout
from softmax_core.model import Floats, Integers, as_inputs
from softmax_core.objective import Objective
from softmax_core.runs.references import logistic_regression

ROUNDING = 1e-15  # of a loss near 1
PASSES = 5
SHAPE = "points × features × classes"


class Problem(NamedTuple):
    name: str
    X: Floats
    y: Integers
    classes: int
    l2: float = 0.0
    rate: float = 0.05


def blobs(points: int, features: int, classes: int, l2: float = 0.0) -> Problem:
    """Classes that overlap about as much with any number of features."""
    random = np.random.default_rng(0)
    y = random.permutation(points) % classes
    centres = random.normal(scale=2 / math.sqrt(features), size=(classes, features))
    X = centres[y] + random.normal(size=(points, features))
    return Problem(f"{points:,} × {features:,} × {classes}", X, y, classes, l2)


def problems() -> Iterator[Problem]:
    for points in 300, 3000, 100_000, 1_000_000:
        for classes in 2, 3, 12:
            train = Layout(classes=classes, points=points // classes, spread=1.2).generate().train
            order = np.random.default_rng(0).permutation(len(train.y))
            yield Problem(f"{points:,} × 2 × {classes}", train.X[order], train.y[order], classes)
    X, y = load_digits(return_X_y=True)
    yield Problem("digits", X, y, 10, l2=0.01, rate=0.002)
    yield blobs(20_000, 20, 5)
    yield blobs(2000, 200, 4, l2=0.01)


def both_rows(vector: Floats) -> Floats:
    """With two classes scikit-learn fits w₂ − w₁ alone."""
    return np.vstack([-vector, vector]) / 2


def our_descent(p: Problem, steps: int) -> Floats:
    model = SoftmaxRegression("gd", p.rate, steps, tol=0, l2=p.l2).fit(p.X, p.y)
    return np.column_stack([model.coef_, model.intercept_])


def scikit_learn_descent(p: Problem, steps: int) -> Floats:
    binary, y = p.classes == 2, p.y.astype(float)
    base = HalfBinomialLoss() if binary else HalfMultinomialLoss(n_classes=p.classes)
    loss, n = LinearModelLoss(base, fit_intercept=True), p.X.shape[1] + 1
    weights = np.zeros(n if binary else (p.classes, n), order="F")
    for _ in range(steps):
        _, gradient = loss.loss_gradient(weights, p.X, y, l2_reg_strength=p.l2 / (1 + binary))
        weights -= p.rate * (1 + binary) * gradient
    return both_rows(weights) if binary else weights


def summarise(ratios: list[tuple[Problem, float]]) -> None:
    many = [ratio for problem, ratio in ratios if problem.classes > 2]
    two = [ratio for problem, ratio in ratios if problem.classes == 2]
    print(
        f"\nThree classes or more: at least {min(many):.1f} times as fast, and "
        f"{geometric_mean(many):.1f} in the geometric mean. Two classes: at least {min(two):.2f}. "
        f"All: {geometric_mean(many + two):.1f} in the geometric mean."
    )


def time_steps() -> None:
    table("A gradient step, in ms", [SHAPE, "ours", "scikit-learn", "theirs ÷ ours"])
    ratios = []
    for p in problems():
        steps = int(np.clip(2e7 / (len(p.y) * p.classes + p.X.size / 10), 20, 1000))
        descents = our_descent, scikit_learn_descent
        np.testing.assert_allclose(our_descent(p, 3), scikit_learn_descent(p, 3), 1e-8, 1e-11)
        ours, theirs = quickest(*(partial(descent, p, steps) for descent in descents))
        ratios.append((p, theirs / ours))
        row(p.name, ms(ours / steps), ms(theirs / steps), f"{theirs / ours:.1f}")
    summarise(ratios)


def loss_of(model: Any, p: Problem) -> float:
    weights = np.column_stack([model.coef_, model.intercept_])
    objective = Objective(as_inputs(p.X, True), p.y, p.classes, l2=p.l2)
    return objective.at(both_rows(weights) if len(weights) == 1 else weights).loss


def peer(p: Problem, solver: str) -> Any:
    return logistic_regression(p.l2 * len(p.y), solver=solver, tol=1e-8, max_iter=10_000)


def time_optimum() -> None:
    header = [SHAPE, "ours", "newton-cholesky", "lbfgs", "faster ÷ ours", "our tol", "loss gap"]
    table("Time to the optimum, in ms (–: lbfgs takes many times as long, and is left out)", header)
    ratios = []
    for p in problems():
        peers = [peer(p, "newton-cholesky")]
        if p.name != "digits" and (p.classes < 12 or len(p.y) < 100_000):
            peers.append(peer(p, "lbfgs"))
        lowest = loss_of(peers[0].fit(p.X, p.y), p)
        for tol in 1e-8, 1e-9, 1e-10, 1e-11:  # the two do not measure the gradient alike
            ours = SoftmaxRegression(l2=p.l2, tol=tol)
            if loss_of(ours.fit(p.X, p.y), p) <= lowest + ROUNDING:
                break
        times = quickest(*(partial(model.fit, p.X, p.y) for model in (ours, *peers)))
        gap = loss_of(ours, p) - min(loss_of(model, p) for model in peers)
        ratios.append((p, min(times[1:]) / times[0]))
        cells = [*map(ms, times), "–"][:3]
        row(p.name, *cells, f"{ratios[-1][1]:.1f}", f"{tol:.0e}", f"{gap:.0e}")
    summarise(ratios)


def time_stochastic_descent() -> None:
    header = [SHAPE, "batch", "ours", "MLPClassifier", "theirs ÷ ours", "our loss", "theirs"]
    table(f"{PASSES} passes of stochastic descent, in ms", header)
    for p in blobs(3000, 2, 3), blobs(3000, 64, 10), blobs(3000, 784, 10):
        for batch in 1, 10, 32, 200:
            rate, steps = 0.001 * math.sqrt(batch), PASSES * math.ceil(len(p.y) / batch)
            ours = SoftmaxRegression("minibatch", rate, steps, batch_size=batch, random_state=0)
            theirs = MLPClassifier(
                hidden_layer_sizes=(),
                solver="sgd",
                momentum=0,
                nesterovs_momentum=False,
                alpha=0,
                batch_size=batch,
                learning_rate_init=rate,
                max_iter=PASSES,
                random_state=0,
            )
            times = quickest(*(partial(model.fit, p.X, p.y) for model in (ours, theirs)))
            assert (ours.n_iter_, theirs.n_iter_) == (steps, PASSES)
            losses = (f"{log_loss(p.y, model.predict_proba(p.X)):.2f}" for model in (ours, theirs))
            row(p.name, batch, *map(ms, times), f"{times[1] / times[0]:.1f}", *losses)


def time_wide_data() -> None:
    p = blobs(336, 3348, 4, l2=0.01)
    table(f"The optimum of {p.name}, with λ = {p.l2}", ["", "ms", "peak MB of arrays", "loss"])
    for name, model in ("ours", SoftmaxRegression(l2=p.l2)), ("lbfgs", peer(p, "lbfgs")):
        (seconds,) = quickest(partial(model.fit, p.X, p.y))
        tracemalloc.start()
        model.fit(p.X, p.y)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        row(name, ms(seconds), f"{peak / 1e6:.0f}", f"{loss_of(model, p):.12f}")


def main() -> None:
    warnings.simplefilter("ignore")  # of ill-conditioned Hessians, and of fits cut short
    with threadpool_limits(1):
        time_steps()
        time_optimum()
        time_stochastic_descent()
        time_wide_data()

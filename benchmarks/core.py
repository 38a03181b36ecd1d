"""SoftmaxRegression.fit, with its checks and history, against scikit-learn and others."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from statistics import geometric_mean
from typing import Any, NamedTuple

import numpy as np
from sklearn._loss import HalfBinomialLoss, HalfMultinomialLoss
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.linear_model._linear_loss import LinearModelLoss
from threadpoolctl import ThreadpoolController

from benchmarks.report import ms, quickest, row, table
from softmax_core import SoftmaxRegression
from softmax_core.datasets import Layout
from softmax_core.model import Floats, Integers, as_inputs
from softmax_core.objective import Objective

ROUNDING = 3e-16  # of a loss below 1
BLAS = ThreadpoolController()


class Problem(NamedTuple):
    name: str
    X: Floats
    y: Integers
    classes: int
    l2: float = 0.0
    rate: float = 0.05


def problems() -> Iterator[Problem]:
    for points in 300, 3000, 100_000, 1_000_000:
        for classes in 2, 3, 12:
            train = Layout(classes=classes, points=points // classes, spread=1.2).generate().train
            order = np.random.default_rng(0).permutation(len(train.y))
            yield Problem(f"{points:,} × {classes}", train.X[order], train.y[order], classes)
    X, y = load_digits(return_X_y=True)
    yield Problem("digits", X, y, 10, l2=0.01, rate=0.002)


def both_rows(vector: Floats) -> Floats:
    """With two classes scikit-learn fits w₂ − w₁ alone."""
    return np.vstack([-vector, vector]) / 2


def our_descent(p: Problem, steps: int) -> Floats:
    model = SoftmaxRegression("gd", p.rate, steps, tol=0, l2=p.l2).fit(p.X, p.y)
    return np.column_stack([model.coef_, model.intercept_])


def on_one_core(p: Problem, steps: int) -> Floats:
    with BLAS.limit(limits=1):
        return our_descent(p, steps)


def scikit_learn_descent(p: Problem, steps: int) -> Floats:
    binary, y = p.classes == 2, p.y.astype(float)
    base = HalfBinomialLoss() if binary else HalfMultinomialLoss(n_classes=p.classes)
    loss, n = LinearModelLoss(base, fit_intercept=True), p.X.shape[1] + 1
    weights = np.zeros(n if binary else (p.classes, n), order="F")
    for _ in range(steps):
        _, gradient = loss.loss_gradient(weights, p.X, y, l2_reg_strength=p.l2 / (1 + binary))
        weights -= p.rate * (1 + binary) * gradient
    return both_rows(weights) if binary else weights


def bare_necessities(p: Problem, steps: int) -> None:
    """What no step in NumPy can do without: two matrix products and the exponentials."""
    inputs = as_inputs(p.X, True)
    weights = np.full((p.classes, len(inputs)), 0.001)
    for _ in range(steps):
        scores = weights @ inputs
        inputs @ np.exp(scores, out=scores).T


def textbook_descent(p: Problem, steps: int) -> Floats:
    W, b, Y = np.zeros((p.X.shape[1], p.classes)), np.zeros(p.classes), np.eye(p.classes)[p.y]
    losses = []
    for _ in range(steps):
        scores = p.X @ W + b
        P = np.exp(scores - scores.max(axis=1, keepdims=True))
        P /= P.sum(axis=1, keepdims=True)
        losses.append(-np.log(P[np.arange(len(P)), p.y]).mean())
        errors = (P - Y) / len(P)
        W, b = W - p.rate * (p.X.T @ errors + p.l2 * W), b - p.rate * errors.sum(axis=0)
    return np.column_stack([W.T, b])


def pytorch_descent(p: Problem, steps: int) -> Floats:
    import torch

    X, y = torch.from_numpy(p.X), torch.from_numpy(p.y)
    layer = torch.nn.Linear(X.shape[1], p.classes, dtype=torch.float64)
    for parameter in layer.parameters():
        torch.nn.init.zeros_(parameter)
    optimizer = torch.optim.SGD([layer.weight], lr=p.rate, weight_decay=p.l2)
    optimizer.add_param_group({"params": layer.bias, "weight_decay": 0})
    for _ in range(steps):
        optimizer.zero_grad()
        torch.autograd.backward(torch.nn.functional.cross_entropy(layer(X), y))
        optimizer.step()
    return np.column_stack([layer.weight.detach(), layer.bias.detach()])


def summarise(ratios: list[tuple[Problem, float]]) -> None:
    many = [ratio for problem, ratio in ratios if problem.classes > 2]
    two = [ratio for problem, ratio in ratios if problem.classes == 2]
    print(
        f"\nThree classes or more: at least {min(many):.1f} times as fast, and "
        f"{geometric_mean(many):.1f} in the geometric mean. Two classes: at least {min(two):.2f}. "
        f"All: {geometric_mean(many + two):.1f} in the geometric mean."
    )


def time_steps() -> None:
    peers: dict[str, Callable[[Problem, int], Floats]] = {
        "scikit-learn": scikit_learn_descent,
        "ours on one core": on_one_core,
        "textbook NumPy": textbook_descent,
    } | ({"PyTorch": pytorch_descent} if find_spec("torch") else {})
    table("A gradient step, in ms", ["points × classes", "ours", *peers, "scikit-learn ÷ ours"])
    ratios = []
    for p in problems():
        steps = int(np.clip(1e7 / p.X.size, 30, 1000))
        for peer in peers.values():
            np.testing.assert_allclose(peer(p, 3), our_descent(p, 3), rtol=1e-8, atol=1e-11)
        times = quickest(*(partial(run, p, steps) for run in (our_descent, *peers.values())))
        ratios.append((p, times[1] / times[0]))
        row(p.name, *(ms(seconds / steps) for seconds in times), f"{ratios[-1][1]:.1f}")
    summarise(ratios)
    least, theirs = quickest(
        *(partial(run, p, steps) for run in (bare_necessities, scikit_learn_descent))
    )
    print(f"On {p.name}, two products and exp alone are {theirs / least:.1f} times as fast.")


def loss_of(model: Any, p: Problem) -> float:
    weights = np.column_stack([model.coef_, model.intercept_])
    objective = Objective(as_inputs(p.X, True), p.y, p.classes, l2=p.l2)
    return objective.at(both_rows(weights) if len(weights) == 1 else weights).loss


def time_optimum() -> None:
    solvers = "lbfgs", "newton-cholesky"
    header = ["points × classes", "ours", *solvers, "faster ÷ ours", "our tol", "our loss − theirs"]
    table("Time to the optimum, in ms", header)
    ratios = []
    for p in problems():
        C = 1 / (p.l2 * len(p.y)) if p.l2 else np.inf
        peers = [LogisticRegression(C=C, solver=s, tol=1e-8, max_iter=10_000) for s in solvers]
        lowest = loss_of(peers[1].fit(p.X, p.y), p)
        for tol in 1e-8, 1e-9, 1e-10, 1e-11:  # the two do not measure the gradient alike
            ours = SoftmaxRegression(l2=p.l2, tol=tol)
            if loss_of(ours.fit(p.X, p.y), p) <= lowest + ROUNDING:
                break
        times = quickest(*(partial(model.fit, p.X, p.y) for model in (ours, *peers)))
        gap = loss_of(ours, p) - min(loss_of(peer, p) for peer in peers)
        ratios.append((p, min(times[1:]) / times[0]))
        row(p.name, *map(ms, times), f"{ratios[-1][1]:.1f}", f"{tol:.0e}", f"{gap:.0e}")
    summarise(ratios)


def main() -> None:
    warnings.simplefilter("ignore")  # the peers warn about ill-conditioned Hessians
    time_steps()
    time_optimum()

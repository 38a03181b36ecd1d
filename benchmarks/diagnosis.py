"""Judge the diagnosis on random settings: python -m benchmarks.diagnosis

The judges share no threshold with the diagnosis. They use scikit-learn's fits, a linear
program, whole reruns, and a large test set that the diagnosis never sees.
"""

import argparse
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import linprog  # type: ignore[import-untyped]
from sklearn.linear_model import LogisticRegression

from softmax_core.datasets import LAYOUTS, Layout
from softmax_core.diagnosis import Diagnosis, diagnose
from softmax_core.features import fit_features
from softmax_core.model import Floats, one_hot
from softmax_core.runs import Recipe, Run

HELD_OUT = 200_000  # the rules were tuned on seeds below this


def random_settings(seed: int) -> tuple[Layout, Recipe]:
    """A learning rate from the whole range, and each other control moved now and then."""
    random = np.random.default_rng(seed)

    def pick(*options: Any) -> Any:
        return options[random.integers(len(options))]

    def sometimes(usual: Any, *others: Any) -> Any:
        return pick(*others) if random.random() < 0.25 else usual

    layout = Layout(
        shape=pick(*LAYOUTS),
        classes=sometimes(3, 2, 2, 4, 6, 12),
        points=pick(5, 15, 30, 100, 100, 300),
        spread=pick(0.2, 0.4, 0.8, 0.8, 1.2, 2.0, 5.0),
        seed=seed,
        imbalance=sometimes(1.0, 3.0, 20.0),
        stretch=sometimes(1.0, 5.0, 30.0, 100.0, 1000.0),
        noise=sometimes(0.0, 0.05, 0.2, 0.4),
    )
    recipe = Recipe(
        lr=float(f"{10 ** np.clip(random.normal(-1, 1.5), -5, 2):.1g}"),
        steps=pick(10, 100, 300, 300, 1000, 1000, 3000),
        optimizer=pick("gd", "gd", "gd", "minibatch", "sgd", "momentum", "adam", "newton"),
        batch=pick(4, 10, 32, 256),
        bias=sometimes(True, False),
        reduction=sometimes("mean", "sum"),
        l2=sometimes(0.0, 0.001, 0.01, 0.1, 1.0, 10.0),
        standardise=sometimes(False, True),
        degree=sometimes(1, 2, 3),
        loss=sometimes("softmax", "softmax", "squared"),
    )
    if random.random() < 0.1:
        later_rate = float(np.clip(recipe.lr * pick(0.01, 0.1, 10), 1e-5, 100))
        recipe = replace(recipe, changes=((recipe.steps // pick(2, 5), later_rate),))
    return layout, recipe


class Judge:
    """Independent answers to questions about one run."""

    def __init__(self, layout: Layout, recipe: Recipe) -> None:
        self.recipe, self.data = recipe, layout.generate()
        self.fresh = replace(layout, points=5000, seed=layout.seed + 2 * 10**6).generate().train
        self.trial = cache(lambda recipe: Run(self.data, recipe).advance())
        self.run = self.trial(recipe)

    def rerun(self, **changes: Any) -> Run:
        return self.trial(replace(self.recipe, **changes))

    def loss(self, **changes: Any) -> float:
        """The mean loss over the last 5% of a rerun's steps."""
        run = self.rerun(**changes)
        ending = run.losses[-1 - run.last_step // 20 :] / run.objective.scale
        return np.inf if run.diverged else float(ending.mean())

    def loss_at(self, rate: float) -> float:
        return self.loss(lr=rate, changes=())

    def improves(self, margin: float = 0.0, **changes: Any) -> bool:
        """Whether a rerun ends lower or, with full batches, halves the worst late loss."""
        ours, theirs = (
            run.losses[run.last_step // 2 :].max() / run.objective.scale
            for run in (self.run, self.rerun(**changes))
        )
        calmer = not self.recipe.batch_size and theirs < ours / 2
        return calmer or self.loss(**changes) < self.loss() - margin

    def fresh_scores(self, **changes: Any) -> Floats:
        run = self.rerun(**changes)
        return run.weights[-1] @ run.features.inputs(self.fresh.X)

    def fresh_loss(self, **changes: Any) -> float:
        run, summed = self.rerun(**changes), Recipe(loss=self.recipe.loss, reduction="sum")
        return summed.objective(run.features, self.fresh).at(run.weights[-1]).loss

    def fresh_accuracy(self, **changes: Any) -> float:
        return float(np.mean(self.fresh_scores(**changes).argmax(axis=0) == self.fresh.y))

    def best_fit(self, **changes: Any) -> tuple[float, float]:
        """A model's lowest loss and its accuracy there, by scikit-learn or by least squares."""
        recipe, train = replace(self.recipe, **changes), self.data.train
        features = fit_features(train.X, recipe.degree, recipe.standardise, bias=False)
        X, fresh = features.inputs(train.X).T, features.inputs(self.fresh.X).T
        if not recipe.l2:  # the units are free, so choose those that the solvers like
            X, fresh = X / np.abs(X).max(axis=0), fresh / np.abs(X).max(axis=0)
        if recipe.loss == "squared":
            targets = one_hot(train.y, train.classes).T
            x0, y0 = (recipe.bias * part.mean(axis=0) for part in (X, targets))
            ridge = np.sqrt(recipe.l2 * len(X) / 2) * np.eye(X.shape[1])
            A = np.vstack([X - x0, ridge])
            b = np.vstack([targets - y0, np.zeros((len(ridge), train.classes))])
            weights = np.linalg.lstsq(A, b)[0]
            guesses = ((fresh - x0) @ weights + y0).argmax(axis=1)
            lowest = ((A @ weights - b) ** 2).sum() / len(X)
        else:
            vectors = 2 if train.classes == 2 else 1
            C = vectors / (recipe.l2 * len(X)) if recipe.l2 else 1e12
            model = LogisticRegression(C=C, fit_intercept=recipe.bias, solver="newton-cholesky")
            with warnings.catch_warnings(action="ignore"):
                model.set_params(tol=1e-9).fit(X, train.y)
            guesses = model.predict(fresh)
            truth = model.predict_proba(X)[train.y[:, None] == model.classes_]
            lowest = -np.log(truth).mean() + recipe.l2 / 2 / vectors * (model.coef_**2).sum()
        return float(lowest), float(np.mean(guesses == self.fresh.y))


def is_too_large(judge: Judge, found: Diagnosis) -> bool:
    """A lower rate does better; with batches, by more than their usual noise."""
    rate, margin = found.figures["lr"], 0.1 if judge.recipe.batch_size else 0
    return any(judge.improves(margin, lr=rate / k, changes=()) for k in (3, 10, 1e2, 1e4, 1e6))


def is_too_small(judge: Judge, found: Diagnosis) -> bool:
    return judge.loss_at(5 * found.figures["lr"]) < judge.loss()


def is_badly_scaled(judge: Judge, found: Diagnosis) -> bool:
    """Standardising does better than any rate does on the raw features."""
    return all(judge.loss(**found.remedy) < judge.loss_at(10.0**k) for k in range(-5, 2))


def is_separable(judge: Judge, found: Diagnosis) -> bool:
    """Some weights put every point's own score at least 1 above the others."""
    inputs, classes = judge.run.objective.inputs, np.eye(judge.data.train.classes)
    points = zip(inputs.T / np.abs(inputs).max(axis=1), judge.data.train.y, strict=True)
    rows = [np.kron(k - classes[y], x) for x, y in points for k in classes if not k[y]]
    return linprog(np.zeros(len(rows[0])), rows, -np.ones(len(rows)), bounds=(None, None)).success


def is_overfit(judge: Judge, found: Diagnosis) -> bool:
    return judge.fresh_loss(steps=found.figures["step"]) < judge.fresh_loss() / 1.05


def model_is_worse(**changes: Any) -> Callable[[Judge, Diagnosis], bool]:
    def check(judge: Judge, found: Diagnosis) -> bool:
        rival = judge.best_fit(**changes, degree=found.figures["degree"])
        return rival[1] > judge.best_fit()[1] + 0.02

    return check


def is_converged(judge: Judge, found: Diagnosis) -> bool:
    return abs(found.figures["loss"] - judge.best_fit()[0]) < 0.03


def is_jitter(judge: Judge, found: Diagnosis) -> bool:
    """Training for twice as long leaves at least half of the way to the optimum."""
    lowest = judge.best_fit()[0]
    longer = judge.rerun(steps=2 * judge.recipe.steps)
    later = longer.losses[judge.recipe.steps :].mean() / longer.objective.scale
    return later - lowest > (found.figures["loss"] - lowest) / 2


def is_falling(judge: Judge, found: Diagnosis) -> bool:
    return judge.loss(steps=3 * judge.recipe.steps) < judge.loss()


CLAIMS: dict[str, Callable[[Judge, Diagnosis], bool]] = {
    "badly_scaled": is_badly_scaled,
    "diverged_badly_scaled": is_badly_scaled,
    "diverged": lambda judge, found: judge.run.losses[-1] > 1e6 * judge.run.losses[0],
    "too_large": is_too_large,
    "too_large_for_sum": is_too_large,
    "too_small": is_too_small,
    "overfit": is_overfit,
    "separable": is_separable,
    "no_bias": model_is_worse(bias=True),
    "wrong_loss": model_is_worse(loss="softmax"),
    "strong_l2": model_is_worse(l2=0.001),
    "underfit": model_is_worse(),
    "underfit_curved": model_is_worse(),
    "converged": is_converged,
    "jitter": is_jitter,
    "falling": is_falling,
}


def remedy_helps(judge: Judge, found: Diagnosis) -> bool:
    if found.kind == "overfit":
        return judge.fresh_loss(**found.remedy) < judge.fresh_loss()
    if found.kind == "separable":  # now there is a minimum, and training gets close to it
        return judge.loss(**found.remedy, steps=3000) < judge.best_fit(**found.remedy)[0] + 0.05
    if "accuracy" in found.figures:
        return judge.fresh_accuracy(**found.remedy) > judge.fresh_accuracy()
    if found.kind == "too_large":
        return judge.improves(**found.remedy)
    return judge.loss(**found.remedy) < judge.loss()


class Outcome(NamedTuple):
    kind: str
    right: bool
    helps: bool | None  # None without a remedy
    overlooked: bool  # the loss ended at twice its start or more, and nothing was blamed


def judged(seed: int) -> Outcome:
    judge = Judge(*random_settings(seed))
    found = diagnose(judge.run, judge.trial)
    right = found.kind == "neutral" or CLAIMS[found.kind](judge, found)
    helps = bool(remedy_helps(judge, found)) if found.remedy else None
    broken = judge.loss() > 2 * judge.run.losses[0] / judge.run.objective.scale
    blamed = found.kind.startswith(("too_", "diverged", "badly_scaled"))
    return Outcome(found.kind, bool(right), helps, bool(broken and not blamed))


def main() -> None:
    parser = argparse.ArgumentParser(description="Judge the diagnosis on random settings.")
    parser.add_argument("--first", type=int, default=HELD_OUT, help="the first seed")
    parser.add_argument("--runs", type=int, default=700)
    arguments = parser.parse_args()
    outcomes = {
        seed: judged(seed) for seed in range(arguments.first, arguments.first + arguments.runs)
    }
    print("| Verdict | Runs | Confirmed | Remedies | Helped |\n|---|--:|--:|--:|--:|")
    for kind, count in Counter(outcome.kind for outcome in outcomes.values()).most_common():
        _, right, helps, _ = zip(*(o for o in outcomes.values() if o.kind == kind), strict=True)
        confirmed = "" if kind == "neutral" else sum(right)
        offered = count - helps.count(None)
        print(f"| `{kind}` | {count} | {confirmed} | {offered} | {helps.count(True)} |")
    for seed, outcome in outcomes.items():
        if not outcome.right or outcome.helps is False or outcome.overlooked:
            print(f"seed {seed}: {outcome}")


if __name__ == "__main__":
    main()

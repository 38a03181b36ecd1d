"""Judge the diagnosis on random settings: python -m benchmarks.diagnosis

The judges see the run and never the diagnosis, so each can be asked about every run. They use
scikit-learn's fits, a linear program, whole reruns, and a large test set of their own.
"""

import argparse
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import linprog  # type: ignore[import-untyped]

from softmax_core.datasets import LAYOUTS, Layout
from softmax_core.diagnosis import Diagnosis, diagnose
from softmax_core.features import fit_features
from softmax_core.model import Floats, one_hot
from softmax_core.runs import Recipe, Run
from softmax_core.runs.references import logistic_regression, optimum_recipe

HELD_OUT = 300_000  # the rules were tuned on seeds below this
RATES = [10.0**k for k in range(-5, 2)]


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


def ending(run: Run, share: float) -> Floats:
    """The mean losses that were measured in the last part of a run."""
    losses = run.losses[-1 - int(share * run.last_step) :] / run.objective.scale
    return losses[~np.isnan(losses)]


class Judge:
    """Independent answers to questions about one run."""

    def __init__(self, layout: Layout, recipe: Recipe) -> None:
        self.recipe, self.data = recipe, layout.generate()
        self.fresh = replace(layout, points=5000, seed=layout.seed + 2 * 10**6).generate().train
        self.trial = cache(lambda recipe: Run(self.data, recipe).advance())
        self.fit = cache(self._best_fit)
        self.run = self.trial(recipe)
        self.first = float(ending(self.run, 1)[0])
        self.rates = recipe.learning_rates()
        self.has_rate = recipe.optimizer != "newton"
        self.batched = (recipe.batch_size or np.inf) < len(self.data.train.y)

    def rerun(self, **changes: Any) -> Run:
        return self.trial(replace(self.recipe, **changes))

    def loss(self, **changes: Any) -> float:
        """The mean loss over the last 5% of a rerun's steps."""
        run = self.rerun(**changes)
        return np.inf if run.diverged else float(ending(run, 0.05).mean())

    def loss_at(self, rate: float, **changes: Any) -> float:
        return self.loss(lr=rate, changes=(), **changes)

    def fresh_loss(self, **changes: Any) -> float:
        run, summed = self.rerun(**changes), Recipe(loss=self.recipe.loss, reduction="sum")
        return summed.objective(run.features, self.fresh).at(run.weights[-1]).loss

    def fresh_accuracy(self, **changes: Any) -> float:
        run = self.rerun(**changes)
        scores = run.weights[-1] @ run.features.inputs(self.fresh.X)
        return float(np.mean(scores.argmax(axis=0) == self.fresh.y))

    def lowest(self, **changes: Any) -> float:
        return self.fit(optimum_recipe(replace(self.recipe, **changes)))[0]

    def gain(self, **changes: Any) -> float:
        """How much accuracy the best fit gains by a change of model."""
        own, rival = map(optimum_recipe, (self.recipe, replace(self.recipe, **changes)))
        return self.fit(rival)[1] - self.fit(own)[1]

    def gain_by_degree(self) -> float:
        return max((self.gain(degree=d) for d in range(self.recipe.degree + 1, 4)), default=0)

    @cached_property
    def has_minimum(self) -> bool:
        """There is none if some weights widen a point's lead over a class, and narrow none."""
        if self.recipe.l2 or self.recipe.loss != "softmax":
            return True
        inputs, classes = self.run.objective.inputs, np.eye(self.data.train.classes)
        points = zip(inputs.T / np.abs(inputs).max(axis=1), self.data.train.y, strict=True)
        leads = np.array(
            [np.kron(classes[y] - k, x) for x, y in points for k in classes if not k[y]]
        )
        return -linprog(-leads.sum(axis=0), -leads, np.zeros(len(leads)), bounds=(-1, 1)).fun < 1e-5

    def _best_fit(self, recipe: Recipe) -> tuple[float, float]:
        """A model's lowest loss and its accuracy there, by scikit-learn or by least squares."""
        train = self.data.train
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
            alpha = recipe.l2 * len(X) / vectors or 1e-12
            model = logistic_regression(alpha, fit_intercept=recipe.bias, solver="newton-cholesky")
            with warnings.catch_warnings():
                for category in RuntimeWarning, UserWarning:  # those of its solvers
                    warnings.simplefilter("ignore", category)
                model.set_params(tol=1e-9).fit(X, train.y)
            guesses = model.predict(fresh)
            truth = model.predict_proba(X)[train.y[:, None] == model.classes_]
            lowest = -np.log(truth).mean() + recipe.l2 / 2 / vectors * (model.coef_**2).sum()
        return float(lowest), float(np.mean(guesses == self.fresh.y))


def blew_up(judge: Judge) -> bool:
    return ending(judge.run, 0)[0] > 1e6 * judge.first


def overshoots(judge: Judge) -> bool:
    """The loss goes up, and a lower rate ends lower or, with full batches, halves the late peak."""
    late = ending(judge.run, 0.5)
    if not judge.has_rate or ((np.diff(late) <= 0).all() and late[-1] < judge.first):
        return False
    margin = 0.1 if judge.batched else 0.005
    for rate in judge.rates.max() / np.array([3, 10, 1e2, 1e3, 1e4, 1e6]):
        peak = ending(judge.rerun(lr=rate, changes=()), 0.5).max()
        if judge.loss_at(rate) < judge.loss() - margin or (
            not judge.batched and peak < late.max() / 2
        ):
            return True
    return False


def sum_overshoots(judge: Judge) -> bool:
    """Even at the lowest rate the summed loss goes up, and the mean does better."""
    if judge.recipe.reduction != "sum" or not overshoots(judge):
        return False
    rises = np.diff(ending(judge.rerun(lr=RATES[0], changes=()), 1)).max() > 0.01 * judge.first
    return rises and any(judge.loss_at(rate, reduction="mean") < judge.loss() for rate in RATES)


def crawls(judge: Judge, left: float = 0.15) -> bool:
    """Much of the descent is left, and a far larger rate gains on it without ever going wild."""
    gap = judge.loss() - judge.lowest()
    if not judge.has_rate or gap < max(0.03, left * (judge.first - judge.lowest())):
        return False
    return any(
        judge.loss_at(rate) < judge.loss() - gap / 5
        and ending(judge.rerun(lr=rate, changes=()), 1).max() < 1.5 * judge.first
        for rate in judge.rates.max() * np.array([10, 30, 1e2, 1e3, 1e4, 1e5])
    )


def needs_scaling(judge: Judge) -> bool:
    """The inputs differ in size, and standardising does better than any rate does without."""
    sizes = np.abs(judge.run.objective.inputs).mean(axis=1)
    if judge.recipe.standardise or not judge.has_rate or sizes.max() < 4 * sizes.min():
        return False
    raw = min(judge.loss(), *map(judge.loss_at, RATES))
    return any(judge.loss_at(rate, standardise=True) < raw - 0.02 for rate in RATES[::-1])


def spread_ratio(judge: Judge) -> float:
    widths = np.ptp(judge.data.train.X, axis=0)
    return widths.max() / widths.min()


def wins_boldly(judge: Judge) -> bool:
    """The first steps throw the scores far out, and yet much lower rates end higher."""
    if not judge.has_rate or judge.recipe.loss != "softmax" or judge.loss() > judge.first / 3:
        return False
    thrown = np.abs(judge.run.weights[:5] @ judge.run.objective.inputs).max() > 10
    return thrown and all(judge.loss_at(judge.rates[-1] / k) > judge.loss() for k in (30, 300))


def overfits(judge: Judge, by: float = 1.05) -> bool:
    """Stopping where the test loss is lowest does better on fresh points, and worse in training."""
    if blew_up(judge):
        return False
    step = int(judge.run.steps[1 + judge.run.curves.test_loss[1:].argmin()])
    better = judge.fresh_loss(steps=step) < judge.fresh_loss() / by
    return better and judge.loss() < ending(judge.rerun(steps=step), 0)[0]


def separates(judge: Judge) -> bool:
    guesses = (judge.run.weights[-1] @ judge.run.objective.inputs).argmax(axis=0)
    return (guesses == judge.data.train.y).all() and not judge.has_minimum


def is_level(judge: Judge) -> bool:
    return abs(ending(judge.run, 0)[0] - judge.lowest()) < 0.02 * judge.lowest() + 0.002


def jitters(judge: Judge) -> bool:
    """The loss has fallen and goes up and down, and twice the steps leave half of the gap."""
    late = ending(judge.run, 0.5)
    if not judge.batched or late.mean() > judge.first or np.mean(np.diff(late) > 0) < 0.1:
        return False
    later = ending(judge.rerun(steps=2 * judge.recipe.steps), 0.5).mean()
    return later - judge.lowest() > (judge.loss() - judge.lowest()) / 2 > 0.0005


def only_needs_time(judge: Judge) -> bool:
    """More steps gain on the gap, and there is no glaring fault to report instead."""
    gap, late = judge.loss() - judge.lowest(), ending(judge.run, 0.25)
    beyond_noise = ending(judge.run, 0.75).mean() - late.mean() > late.std()
    falls = (np.diff(late) < 0).all() or (judge.batched and beyond_noise)
    if gap < 0.0005 or late[-1] > judge.first or not falls:
        return False
    if judge.loss(steps=3 * judge.recipe.steps) > judge.loss() - gap / 50:
        return False
    far = judge.recipe.steps >= 100 and gap > judge.first / 4
    gains = judge.gain(bias=True), judge.gain(loss="softmax"), judge.gain_by_degree()
    return not (
        (far and (crawls(judge, left=0.5) or needs_scaling(judge)))
        or max(gains) > 0.12
        or overfits(judge, by=1.5)
        or (late[-1] < judge.first / 10 and separates(judge))
    )


CLAIMS: dict[str, Callable[[Judge], bool]] = {
    "badly_scaled": lambda j: not j.run.diverged and spread_ratio(j) > 3 and needs_scaling(j),
    "uneven_inputs": lambda j: not j.run.diverged and spread_ratio(j) < 8 and needs_scaling(j),
    "diverged_badly_scaled": lambda j: blew_up(j) and needs_scaling(j),
    "diverged": lambda j: blew_up(j) and overshoots(j),
    "too_large": lambda j: not j.run.diverged and overshoots(j),
    "too_large_for_sum": sum_overshoots,
    "too_small": crawls,
    "overfit": overfits,
    "bold_rate": wins_boldly,
    "separable": separates,
    "no_bias": lambda j: j.gain(bias=True) > 0.02,
    "wrong_loss": lambda j: j.gain(loss="softmax") > 0.02,
    "strong_l2": lambda j: j.recipe.l2 > 0.001 and j.gain(l2=0.001) > 0.02,
    "underfit": lambda j: j.recipe.degree == 1 and j.gain_by_degree() > 0.02,
    "underfit_curved": lambda j: j.recipe.degree > 1 and j.gain_by_degree() > 0.02,
    "converged": lambda j: is_level(j) and j.has_minimum,
    "partly_separable": lambda j: is_level(j) and not j.has_minimum,
    "jitter": jitters,
    "falling": only_needs_time,
}


def remedy_helps(judge: Judge, found: Diagnosis) -> bool:
    if found.kind == "overfit":
        return judge.fresh_loss(**found.remedy) < judge.fresh_loss()
    if found.kind.endswith("separable"):  # now there is a minimum, and training gets close to it
        return judge.loss(**found.remedy, steps=3000) < judge.lowest(**found.remedy) + 0.05
    if "accuracy" in found.figures:
        return judge.fresh_accuracy(**found.remedy) > judge.fresh_accuracy()
    return judge.loss(**found.remedy) < judge.loss()


class Outcome(NamedTuple):
    kind: str
    upheld: set[str]  # the verdicts whose judges say yes to this run
    helps: bool | None  # None without a remedy
    overlooked: bool  # the loss ended at twice its start or more, and nothing was blamed

    @property
    def right(self) -> bool:
        return self.kind == "neutral" or self.kind in self.upheld


def judged(seed: int, by_all: bool = False) -> Outcome:
    judge = Judge(*random_settings(seed))
    found = diagnose(judge.run, judge.trial)
    upheld = {k for k, holds in CLAIMS.items() if (by_all or k == found.kind) and holds(judge)}
    helps = bool(remedy_helps(judge, found)) if found.remedy else None
    blamed = found.kind.startswith(("too_", "diverged", "badly_scaled", "uneven_inputs"))
    return Outcome(found.kind, upheld, helps, judge.loss() > 2 * judge.first and not blamed)


def main() -> None:
    parser = argparse.ArgumentParser(description="Judge the diagnosis on random settings.")
    parser.add_argument("--first", type=int, default=HELD_OUT, help="the first seed")
    parser.add_argument("--runs", type=int, default=700)
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.first + arguments.runs)
    outcomes = [judged(seed, by_all=True) for seed in seeds]
    print("| Verdict | Runs | Confirmed | Other runs rejected | Remedies | Helped |")
    print("|---|--:|--:|--:|--:|--:|")
    counts = Counter(dict.fromkeys(CLAIMS, 0))
    counts.update(outcome.kind for outcome in outcomes)
    for kind, count in counts.most_common():
        own = [o for o in outcomes if o.kind == kind]
        rejected = sum(o.kind != kind and kind not in o.upheld for o in outcomes)
        judgement = f"{sum(o.right for o in own)} | {rejected} of {len(outcomes) - count}"
        judgement = judgement if kind in CLAIMS else " | "
        helps = [o.helps for o in own if o.helps is not None]
        print(f"| `{kind}` | {count} | {judgement} | {len(helps)} | {sum(helps)} |")
    for seed, outcome in zip(seeds, outcomes, strict=True):
        if not outcome.right or outcome.helps is False or outcome.overlooked:
            print(f"seed {seed}: {outcome}")


if __name__ == "__main__":
    main()

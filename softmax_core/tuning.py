"""Finding a good learning rate: theory makes a guess, and a few short trial runs check it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from softmax_core.features import fit_features
from softmax_core.model import Floats
from softmax_core.runs import Recipe, Run
from softmax_core.datasets import Split

Trial = Callable[[Recipe], Run]  # a finished run of this recipe, on the same data

ROUND_RATES = [float(f"{digit}e{k}") for k in range(-5, 2) for digit in (1, 2, 3, 5)] + [100.0]

TRIAL_SCORES = 20_000  # points × classes; larger data is sampled
TRIAL_WORK = 5e6  # steps × scores; longer runs are cut short
STEP_OVERHEAD = 4000  # what a step costs before it has any points, in scores
RUNGS = 4  # rates to try

# How far a calm run's loss may climb back, as a share of the first loss.
CALM = {"gd": 0.001, "momentum": 0.05, "adam": 0.05, "minibatch": 0.25, "sgd": 0.25}


def round_rate(rate: float) -> float:
    """The largest round rate up to this one, within the range that the page offers."""
    return max((r for r in ROUND_RATES if r <= rate * (1 + 1e-9)), default=ROUND_RATES[0])


def faster(recipe: Recipe, factor: float) -> Recipe:
    return replace(recipe, lr=round_rate(recipe.lr * factor))


def mean_losses(run: Run) -> Floats:
    return run.losses / run.objective.scale


def level(losses: Floats) -> float:
    """Where a loss ends. The mean of the last tenth sees through noise and oscillation."""
    return float(losses[-max(1, len(losses) // 10) :].mean())


def highest_climb(losses: Floats) -> float:
    """The furthest that a loss gets above an earlier low."""
    return float((losses - np.minimum.accumulate(losses)).max())


def rebound(run: Run) -> float:
    """A run's highest climb, as a share of its first loss."""
    return np.inf if run.diverged else highest_climb(run.losses) / float(run.losses[0] or 1)


def is_calm(run: Run) -> bool:
    return run.recipe.optimizer == "newton" or rebound(run) <= CALM[run.recipe.optimizer]


class Trials:
    """Runs of other recipes on one data set, each of bounded cost."""

    def __init__(self, data: Split, trial: Trial) -> None:
        self.train = train = data.train
        self.rows = min(len(train.y), TRIAL_SCORES // train.classes)
        self.sampled = self.rows < len(train.y)
        self._trial = trial
        self._done: dict[Recipe, Run] = {}

    def run(self, recipe: Recipe) -> Run:
        if recipe not in self._done:
            affordable = int(TRIAL_WORK / (self.rows * self.train.classes + STEP_OVERHEAD))
            short = replace(recipe, steps=min(recipe.steps, affordable))
            self._done[recipe] = self._on_sample(short) if self.sampled else self._trial(short)
        return self._done[recipe]

    def _on_sample(self, recipe: Recipe) -> Run:
        chosen = np.random.default_rng(0).choice(len(self.train.y), self.rows, replace=False)
        if recipe.reduction == "sum" and recipe.optimizer in ("gd", "momentum"):
            recipe = replace(recipe, lr=recipe.lr * len(self.train.y) / self.rows)  # fewer terms
        return Run(Split(self.train.rows(chosen), self.train.rows(chosen[:0])), recipe).advance()

    def first_guess(self, recipe: Recipe) -> float:
        """Gradient descent is stable below α = 2 / curvature. Take the curvature at step 0."""
        X = self.train.X
        inputs = fit_features(X, recipe.degree, recipe.standardise, recipe.bias).inputs(X)
        moments = inputs @ inputs.T / len(X)
        widest = float(np.linalg.eigvalsh(moments)[-1]) or 1.0
        if recipe.optimizer == "adam":  # each weight moves by about α, whatever the gradient
            return 2 / widest**0.5
        batch = min(recipe.batch_size or len(X), len(X))
        if batch < len(X):  # a batch can be steeper than the whole
            widest += np.trace(moments) / batch
        curvature = widest * (2 if recipe.loss == "squared" else 1 / self.train.classes) + recipe.l2
        return 1.8 / curvature / (batch if recipe.reduction == "sum" else 1)

    def tuned(self, recipe: Recipe) -> Recipe:
        """This recipe at a good rate. Its own rate plays no part, so a class shares the trials."""
        if recipe.optimizer == "newton":
            return recipe
        best = replace(recipe, lr=round_rate(self.first_guess(recipe)), changes=())
        for _ in range(RUNGS - 1):
            calm = is_calm(self.run(best))
            if calm and recipe.optimizer == "gd":
                break  # a smaller rate would go the same way, more slowly
            lower = faster(best, 0.4)
            if calm and level(self.run(best).losses) <= level(self.run(lower).losses):
                break
            best = lower
        return best


def racing_rates(run: Run, trial: Trial) -> tuple[float, float, float]:
    """A rate that crawls, a good one, and one that throws the loss about."""
    trials, recipe = Trials(run.data, trial), run.recipe
    if recipe.optimizer == "newton":  # it takes no rate, so gradient descent stands in
        recipe = replace(recipe, optimizer="gd")
    good = trials.tuned(recipe)
    calm_end = level(trials.run(good).losses)
    for factor in 10, 30, 100, 300, 1000:
        wild = trials.run(large := faster(good, factor))
        # A rate that recovers from a rough start may even win, which would teach the wrong thing.
        if rebound(wild) > 1 and min(level(wild.losses), wild.losses[-1]) > 1.5 * calm_end:
            break
    return round_rate(good.lr / 100), good.lr, large.lr

"""Finding a good learning rate: theory makes a guess, and a few short trial runs check it."""

from dataclasses import replace

import numpy as np

from softmax_core.datasets import Dataset
from softmax_core.diagnosis.curve import highest_climb, level, mean_losses, oscillates
from softmax_core.diagnosis.trials import TRIAL_CELLS, Trials, pause
from softmax_core.runs import Recipe

ROUND_RATES = [float(f"{digit}e{k}") for k in range(-5, 2) for digit in (1, 2, 3, 5)] + [100.0]
RUNGS = 4  # rates to try


def round_rate(rate: float) -> float:
    """The largest round rate up to this one, within the range that the page offers."""
    return max((r for r in ROUND_RATES if r <= rate * (1 + 1e-9)), default=ROUND_RATES[0])


def faster(recipe: Recipe, factor: float) -> Recipe:
    return replace(recipe, lr=round_rate(recipe.lr * factor))


def safe_rate(train: Dataset, recipe: Recipe) -> float:
    """Gradient descent is stable below α = 2 / curvature. Take the curvature at step 0."""
    X = train.X
    some = X[:: 1 + X.size // (4 * TRIAL_CELLS)]  # the moments cost features² for each row
    inputs = recipe.features(train).inputs(some)
    moments = inputs @ inputs.T / len(some)
    widest = float(np.linalg.eigvalsh(moments)[-1]) or 1.0
    if recipe.optimizer == "adam":  # each weight moves by about α, whatever the gradient
        return round_rate(2 / widest**0.5)
    batch = min(recipe.batch_size or len(X), len(X))
    if batch < len(X):  # a batch can be steeper than the whole
        widest += np.trace(moments) / batch
    curvature = widest * (2 if recipe.loss == "squared" else 1 / train.classes) + recipe.l2
    return round_rate(1.8 / curvature / (batch if recipe.reduction == "sum" else 1))


async def tuned(trials: Trials, recipe: Recipe) -> Recipe:
    """This recipe at a good rate. Its own rate plays no part, so a class shares the trials."""
    if recipe.optimizer == "newton":
        return recipe
    best = replace(recipe, lr=safe_rate(trials.train, recipe), changes=())
    await pause()
    for _ in range(RUNGS - 1):
        trial, lower = await trials.run(best), faster(best, 0.4)
        # A smaller rate would take gradient descent the same way, more slowly.
        if not oscillates(trial) and (
            recipe.optimizer == "gd" or level(trial) <= level(await trials.run(lower))
        ):
            break
        best = lower
    return best


async def race(trials: Trials, recipe: Recipe) -> tuple[float, float, float]:
    if recipe.optimizer == "newton":  # it takes no rate, so gradient descent stands in
        recipe = replace(recipe, optimizer="gd")
    good = await tuned(trials, recipe)
    calm_end = level(await trials.run(good))
    for factor in 10, 30, 100, 300, 1000:
        wild = await trials.run(large := faster(good, factor))
        losses = mean_losses(wild)
        # A rate that recovers from a rough start may even win. If all do, a verdict says why.
        loses = highest_climb(losses) > losses[0] and min(level(wild), losses[-1]) > 1.5 * calm_end
        if wild.diverged or loses:
            break
    return round_rate(good.lr / 100), good.lr, large.lr

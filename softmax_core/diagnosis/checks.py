"""Each check looks for one thing, and the first to find it gives the verdict.

A wrong verdict is worse than none, so a check that blames a setting first tries the alternative.
"""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from softmax_core.diagnosis.case import FEWEST_TEST_POINTS, Case, Diagnosis, is_clear_gain
from softmax_core.diagnosis.curve import highest_climb, mean_losses, oscillates
from softmax_core.diagnosis.trials import Trials, in_turns, pause
from softmax_core.diagnosis.tuning import ROUND_RATES, faster, safe_rate, tuned
from softmax_core.model import Floats
from softmax_core.objective import Objective
from softmax_core.runs import Recipe, Run
from softmax_core.runs.references import optimum, optimum_recipe

MOST_STEPS = 100_000
BUDGET = 3e9  # steps × Dataset.step_work
FEWEST_STEPS = 20  # to call a run slow, or noisy
GENTLE_L2 = 0.01

# First, whether training went wrong.


async def badly_scaled(case: Case) -> Diagnosis | None:
    if case.recipe.standardise or case.recipe.optimizer == "newton":
        return None
    if case.run.data.train.picture_side:  # standardising leaves the pixels' proportions alone
        return None
    sizes = np.sqrt((case.run.objective.inputs**2).mean(axis=1))
    if ratio(sizes) < 10 or await case.gap() < 0.05 * case.first:
        return None
    # The scaling is to blame only if no other rate would do, not even a rough one.
    standardised, good = await case.tuned(standardise=True), await case.tuned()
    raw = min(case.level, *[await case.reaches(faster(good, factor)) for factor in (1, 10, 100)])
    enough = max(0.05 * case.first, (raw - await case.floor()) / 2)
    if raw - await case.reaches(standardised) < enough:
        return None
    remedy = await case.cure(standardised)
    if case.run.diverged:
        return Diagnosis("diverged_badly_scaled", {"step": case.run.last_step}, remedy)
    X = case.run.data.train.X
    if (stretch := ratio((X - X[0]).std(axis=0))) >= 5:  # so that a constant gives exactly 0
        return Diagnosis("badly_scaled", {"ratio": float(f"{stretch:.1g}")}, remedy)
    # The features are alike. It is their powers, or the bias's 1, that are out of proportion.
    figures = {"small": sizes[sizes > 0].min(), "large": sizes.max()}
    return Diagnosis("uneven_inputs", {k: float(f"{v:.2g}") for k, v in figures.items()}, remedy)


def ratio(sizes: Floats) -> float:
    """The largest over the smallest. What is 0 has no part in training."""
    return float(sizes.max() / sizes[sizes > 0].min(initial=np.inf))


async def too_large(case: Case) -> Diagnosis | None:
    run = case.run
    wrecked = run.diverged or case.level > 1.5 * case.first
    if case.recipe.optimizer == "newton" or not (wrecked or case.unsettled):
        return None
    harm = case.first / 100  # what a lower rate must gain
    if case.noisy:  # batches always jitter: their rate must undo most of the learning
        harm = max((case.first - await case.floor()) / 2, case.first / 4)
        if await case.gap() < harm and not wrecked:
            return None
    elif (leap := highest_climb(case.late)) > case.first / 4:
        harm -= leap / 10  # between its leaps a run may get further, yet it never settles
    rate = case.top_rate if wrecked else case.rate
    figures = {"lr": rate, "step": run.last_step, "points": run.objective.samples}
    good = await case.tuned()
    if case.recipe.reduction == "sum" and good.lr == ROUND_RATES[0]:
        no_rate_will_do = oscillates(await case.trials.run(good))
        if no_rate_will_do and await case.gain(mean := await case.tuned(reduction="mean")) > harm:
            return Diagnosis("too_large_for_sum", figures, await case.cure(mean))
    kind = "diverged" if run.diverged else "too_large"
    if good.lr < rate:
        if await case.gain(good) <= harm or not await case.cure(good):
            good = await briskest(case, good, below=rate)
        if await case.gain(good) > harm:
            remedy = await case.cure(good) or await slow_and_steady(case, good)
            return Diagnosis(kind, figures, remedy)
    return Diagnosis(kind, figures) if run.diverged else None


async def slow_and_steady(case: Case, calm: Recipe) -> dict[str, Any]:
    """A run may end in a lull between leaps. To get lower, a calm one must go twice as far."""
    steps = more_steps(case)
    far_enough = steps * calm.lr >= 2 * case.recipe.steps * case.top_rate
    if not far_enough or case.last < await case.floor() + 1e-4:
        return {}
    return case.remedy(replace(calm, steps=steps))


def more_steps(case: Case) -> int:
    return min(10 * case.recipe.steps, MOST_STEPS, int(BUDGET / case.run.data.train.step_work))


async def briskest(case: Case, good: Recipe, below: float) -> Recipe:
    """Of the calm rate, and some larger ones that settle after a rough start, the best."""
    best = good
    for rough in faster(good, 4), faster(good, 10):
        settles = rough.lr < below and not oscillates(await case.trials.run(rough))
        if settles and await case.reaches(rough) < await case.reaches(best):
            best = rough
    return best


async def too_small(case: Case) -> Diagnosis | None:
    if case.recipe.optimizer == "newton":
        return None
    gap = await case.gap()
    if gap <= max(0.05 * case.first, (case.first - await case.floor()) / 5):
        return None
    good = await case.tuned()
    # A very short run gets nowhere at any ordinary rate.
    factor = 10 if case.run.last_step >= FEWEST_STEPS else 100
    if round(good.lr / case.top_rate) <= factor or await case.gain(good) < gap / 3:
        return None
    figures = {"lr": case.top_rate, "loss": case.last, "better": await case.reaches(good)}
    return Diagnosis("too_small", figures, await case.cure(good))


# Then, whether the model suits the data.


async def overfit(case: Case) -> Diagnosis | None:
    run, test = case.run, case.run.test_objective
    if test.samples < FEWEST_TEST_POINTS or run.last_step < 2:
        return None
    curve = run.curves.test_loss
    low = 1 + int(curve[1:].argmin())
    step = int(run.steps[low])
    # The best of the last tenth of the steps, so that one noisy step is not taken for a trend.
    late = run.snapshot_at(np.ceil(0.9 * run.last_step))
    end = late + int(curve[late:].argmin())
    if curve[end] < 1.2 * curve[low] or case.level >= mean_losses(run, step)[0]:
        return None
    # A few points that are badly wrong carry most of the rise. That makes its standard error
    # useless, so ask instead whether it remains without the very worst.
    rises = sample_losses(run.weights[end], test) - sample_losses(run.weights[low], test)
    if np.sort(rises)[:-2].mean() < 0.05:
        return None
    figures = {"low": float(curve[low]), "end": float(curve[-1]), "step": step}
    return Diagnosis("overfit", figures, {"steps": step})


def sample_losses(weights: Floats, objective: Objective) -> Floats:
    """Each sample's own loss, from a stack of data sets of one."""
    scores, targets = weights @ objective.inputs, objective.targets
    return objective.loss(scores.T[:, :, None], targets.T[:, :, None])[0]


async def bold_rate(case: Case) -> Diagnosis | None:
    """Sure predictions flatten the loss, so a rate that is unsafe at the start can win."""
    run, recipe = case.run, case.recipe
    if recipe.optimizer == "newton" or recipe.loss != "softmax" or oscillates(run, case.changed):
        return None
    if not run.curves.train_accuracy[-1] >= 0.95:
        return None
    safe = safe_rate(run.data.train, recipe)
    if round(case.rate / safe) < 10:
        return None
    good = await case.tuned()
    as_far = (await case.trials.run(good)).last_step  # a trial may be cut short
    wins = await case.reaches(good) > 1.05 * max(case.last, mean_losses(run, 0, as_far + 1)[-1])
    return Diagnosis("bold_rate", {"lr": case.rate, "safe": safe}) if wins else None


async def separable(case: Case) -> Diagnosis | None:
    """Weights that get every point right are the proof: doubling them lowers the loss."""
    if case.recipe.loss != "softmax" or case.recipe.l2 or case.last > case.first / 4:
        return None
    if case.run.curves.train_accuracy[-1] != 1:
        return None
    return Diagnosis("separable", {"size": float(case.run.weight_sizes()[-1])}, await add_l2(case))


async def add_l2(case: Case) -> dict[str, Any]:
    """L2 makes a minimum. It is a remedy only if training would get there."""
    if not case.solvable:
        return {}
    good = await case.tuned(l2=GENTLE_L2)
    if await case.reaches(good) > await case.reaches(optimum_recipe(good)) + 0.03:
        return {}
    rate_suits = good.lr / 5 <= case.rate == case.top_rate <= good.lr
    return {"l2": GENTLE_L2} if rate_suits else case.remedy(good)


async def better_model(case: Case, kind: str, **changes: Any) -> Diagnosis | None:
    """Blame the model if, trained to the end, another does clearly better on the test set."""
    if not replace(case.recipe, **changes).suits_newton(case.run.data.train):
        return None
    if not (case.can_be_beaten(case.run) and case.can_be_beaten(own := await case.best_fit())):
        return None
    rival = await case.best_fit(**changes)
    if not (case.beats(rival, own) and case.beats(rival, case.run)):
        return None
    figures = {"accuracy": float(case.hits(own).mean()), "better": float(case.hits(rival).mean())}
    figures |= {"degree": rival.recipe.degree, "l2": case.recipe.l2}
    for standardise in case.recipe.standardise, True:  # powers of raw features train slowly
        recipe = await case.tuned(**changes, standardise=standardise)
        if case.beats(await case.trials.run(recipe), case.run):
            return Diagnosis(kind, figures, case.remedy(recipe))
    return Diagnosis(kind, figures)


async def no_bias(case: Case) -> Diagnosis | None:
    return None if case.recipe.bias else await better_model(case, "no_bias", bias=True)


async def wrong_loss(case: Case) -> Diagnosis | None:
    squared = case.recipe.loss == "squared"
    return await better_model(case, "wrong_loss", loss="softmax") if squared else None


async def strong_l2(case: Case) -> Diagnosis | None:
    strong = case.recipe.l2 >= GENTLE_L2
    return await better_model(case, "strong_l2", l2=0.001) if strong else None


async def few_columns(case: Case) -> Diagnosis | None:
    """Blame the choice of columns if a run on all of them beats the best fit on these."""
    wide = case.with_all_columns
    if not (wide and case.solvable and case.can_be_beaten(case.run)):
        return None
    trials = Trials(wide, partial(Run, wide))
    recipe = await tuned(trials, replace(case.recipe, degree=1, start=(), standardise=True))
    if recipe.optimizer == "newton" and not recipe.suits_newton(wide.train):
        recipe = await tuned(trials, replace(recipe, optimizer="gd"))
    rival = case.hits(await trials.run(recipe), wide)
    own = case.hits(case.run)
    if not (is_clear_gain(rival - own) and is_clear_gain(rival - case.hits(await case.best_fit()))):
        return None
    recipe = replace(recipe, steps=min(recipe.steps, int(BUDGET / wide.train.step_work)))
    figures = {"accuracy": float(own.mean()), "better": float(rival.mean())}
    return Diagnosis("few_columns", figures, {"features": "all"} | case.remedy(recipe))


async def underfit(case: Case) -> Diagnosis | None:
    if case.run.data.train.is_wide:  # the powers of many features are far too many
        return None
    if case.recipe.degree >= 3 or not case.can_be_beaten(case.run):
        return None
    # The borders are to blame only if no other choice of bias, loss or L2 would mend them.
    unhindered = await case.best_fit(bias=True, loss="softmax", l2=0.0)
    if not case.can_be_beaten(unhindered):
        return None
    kind = "underfit" if case.recipe.degree == 1 else "underfit_curved"
    for degree in range(case.recipe.degree + 1, 4):
        if case.beats(await case.best_fit(degree=degree), unhindered):
            return await better_model(case, kind, degree=degree)
    return None


# Last, how far training has come.


async def converged(case: Case) -> Diagnosis | None:
    if not case.solvable:
        return None
    floor = await case.floor()
    near = min(0.01 * floor + 0.001, 0.05 * (case.first - floor) + 1e-9)
    end = case.last if case.recipe.optimizer == "newton" else max(case.level, case.last)
    if end - floor > near:
        return None
    if await in_turns(optimum(case.run, case.trials.start)):
        return Diagnosis("converged", {"loss": case.last, "floor": floor})
    return Diagnosis("partly_separable", {"loss": case.last}, await add_l2(case))


async def falling(case: Case) -> Diagnosis | None:
    run, recipe, late = case.run, case.recipe, case.late
    if case.last > case.first:
        return None
    if case.noisy and len(mean_losses(run, case.changed)) >= FEWEST_STEPS:
        _, a, b, c = np.linspace(case.changed, run.last_step, 4, endpoint=False).astype(int)
        earlier, later = mean_losses(run, a, b), mean_losses(run, c)
        drop = earlier.mean() - later.mean() - 2 * later.std()  # beyond the noise
    else:
        drop = late[0] - late[-1] if (np.diff(late) < 0).all() else 0.0
    if drop < max(await case.gap() / 200, 1e-5):
        return None
    steps = more_steps(case)
    longer = replace(recipe, steps=steps).most_steps >= 2 * recipe.most_steps
    return await with_floor(case, "falling", case.last, {"steps": steps} if longer else {})


async def with_floor(case: Case, kind: str, loss: float, remedy: dict[str, Any]) -> Diagnosis:
    """A verdict that says where the loss could get to, if that has been found."""
    if not case.solvable:
        return Diagnosis(f"{kind}_no_floor", {"loss": loss}, remedy)
    return Diagnosis(kind, {"loss": loss, "floor": await case.floor()}, remedy)


async def jitter(case: Case) -> Diagnosis | None:
    if not (case.noisy and case.unsettled) or case.run.last_step - case.changed < FEWEST_STEPS:
        return None
    gap = await case.gap()
    if case.level > case.first or gap > 4 * case.late.std():
        return None  # noise does not explain how far the loss is from its floor
    good = await case.tuned()
    helps = good.lr < case.rate and await case.gain(good) > gap / 3
    return await with_floor(case, "jitter", case.level, await case.cure(good) if helps else {})


CHECKS = (
    badly_scaled,
    too_large,
    too_small,
    overfit,
    bold_rate,
    separable,
    no_bias,
    wrong_loss,
    strong_l2,
    few_columns,
    underfit,
    converged,
    falling,
    jitter,
)


async def verdict(case: Case) -> Diagnosis:
    """Where no verdict is safe, only the run's figures."""
    for check in CHECKS:
        if diagnosis := await check(case):
            return diagnosis
        if case.trials.sampled:  # on large data, even a glance takes a while
            await pause()
    figures = {"first": case.first, "loss": case.last, "step": case.run.last_step}
    return Diagnosis("neutral", figures)

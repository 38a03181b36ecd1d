"""What happened in a run, and what to do about it.

Each check looks for one thing, and the first to find it gives the verdict. A wrong verdict is
worse than none, so a check that blames a setting first tries the alternative.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from softmax_core.model import Floats, predict
from softmax_core.newton import Newton
from softmax_core.objective import Objective
from softmax_core.runs.references import optimum_recipe
from softmax_core.runs import Recipe, Run
from softmax_core.tuning import (
    ROUND_RATES,
    Trial,
    Trials,
    faster,
    highest_climb,
    is_calm,
    level,
    mean_losses,
)

MOST_STEPS = 100_000
BUDGET = 3e9  # steps × points × classes
FEWEST_STEPS = 20  # to call a run slow, or noisy
FEWEST_TEST_POINTS = 20
GENTLE_L2 = 0.01


@dataclass(frozen=True)
class Diagnosis:
    kind: str
    figures: dict[str, float]  # what the sentence quotes; losses are per sample
    remedy: dict[str, Any] = field(default_factory=dict)  # fields of Recipe to replace


class Case:
    """The evidence about one finished run. Trials of other recipes wait until a check asks."""

    def __init__(self, run: Run, trial: Trial) -> None:
        self.run, self.recipe = run, run.recipe
        self.trials = Trials(run.data, trial)
        self.losses = mean_losses(run)
        self.first, self.last = float(self.losses[0]), float(self.losses[-1])
        self.level = level(self.losses)
        self.noisy = (self.recipe.batch_size or np.inf) < run.objective.samples
        rates = self.recipe.learning_rates()[: max(1, run.last_step)]
        self.rate, self.top_rate = float(rates[-1]), float(rates.max())
        changed = int(np.flatnonzero(rates != self.rate).max(initial=-1)) + 1
        self.recent = self.losses[changed:]  # since the learning rate last changed
        self.bounces = bounces(self.recent, self.first)
        self.floor = self._floor()
        self.gap = self.level - self.floor

    def _floor(self) -> float:
        """The lowest loss that this model can reach."""
        if not self.trials.sampled:
            return min(float(self.optimum(self.recipe).losses[-1]), float(self.losses.min()))
        # A sample has another floor. A few of Newton's steps on all the data come close to ours.
        objective = self.run.objective
        here = objective.at(self.run.weights[self.losses[self.run.steps].argmin()])
        newton = Newton(objective)
        for _ in range(3):
            here = newton.step(here, 0)
        return min(here.loss / objective.scale, float(self.losses.min()))

    def optimum(self, recipe: Recipe) -> Run:
        return self.trials.run(optimum_recipe(recipe))

    def tuned(self, **changes: Any) -> Recipe:
        return self.trials.tuned(replace(self.recipe, **changes))

    def reaches(self, recipe: Recipe) -> float:
        """The loss at which a trial of this recipe ends, on all the training data."""
        trial, train = self.trials.run(recipe), self.run.data.train
        if trial.diverged:
            return np.inf
        losses = mean_losses(trial)
        if not self.trials.sampled:
            return level(losses)
        whole = replace(recipe, reduction="mean").objective(trial.features, train)
        return level(losses) + whole.at(trial.weights[-1]).loss - losses[-1]

    def gain(self, recipe: Recipe) -> float:
        """How much lower the loss ends with this recipe."""
        return self.level - self.reaches(recipe)

    def hits(self, run: Run) -> Floats:
        """1 for each test point that a run's last weights get right, else 0."""
        test = self.run.data.test
        return 1.0 * (predict(run.weights[-1] @ run.features.inputs(test.X)) == test.y)

    def beats(self, rival: Run, other: Run) -> bool:
        return not rival.diverged and clearly_above(self.hits(rival) - self.hits(other), 0.05)

    def remedy(self, recipe: Recipe) -> dict[str, Any]:
        """What to replace to get this recipe. A new rate holds for the whole run."""
        changes = {key: new for key, new in vars(recipe).items() if new != vars(self.recipe)[key]}
        if recipe.optimizer == "newton":
            return changes
        return changes | {"lr": recipe.lr, "changes": ()}


def second_half(losses: Floats) -> Floats:
    return losses[(len(losses) - 1) // 2 :]


def spike(losses: Floats, first: float) -> float:
    """The highest late leap of the loss, if it is one that shows on the chart."""
    leap = highest_climb(second_half(losses))
    return leap if leap > first / 4 else 0.0


def bounces(losses: Floats, first: float) -> bool:
    """Whether, late in a run, the loss still leaps, or rises at more than one step in ten."""
    late = second_half(losses)
    rises = np.diff(late) > 0.001 * late[:-1] + 1e-6
    return bool(spike(losses, first) or rises.sum() > 0.1 * len(rises))


def clearly_above(differences: Floats, margin: float) -> bool:
    """Whether the mean over the test points passes a margin, and is no accident of the sample."""
    if len(differences) < FEWEST_TEST_POINTS:
        return False
    standard_error = differences.std() / np.sqrt(len(differences))
    return bool(differences.mean() > max(margin, 3 * standard_error))


def sample_losses(weights: Floats, objective: Objective) -> Floats:
    """Each sample's own loss: the members of a class make a stack of data sets of one."""
    losses = np.zeros(objective.samples)
    for k in np.unique(objective.labels):
        members, target = objective.labels == k, objective.targets(np.array([k]))
        losses[members] = objective.loss(weights, objective.inputs.T[members, :, None], target)[0]
    return losses


# First, whether training went wrong.


def badly_scaled(case: Case) -> Diagnosis | None:
    if case.recipe.standardise or case.recipe.optimizer == "newton":
        return None
    sizes = np.sqrt((case.run.objective.inputs**2).mean(axis=1))
    sizes = sizes[sizes > 0]
    if not len(sizes) or sizes.max() < 10 * sizes.min() or case.gap < 0.05 * case.first:
        return None
    standardised = case.tuned(standardise=True)
    # The scaling is to blame only if no other rate would do, not even a rough one.
    good = case.tuned()
    raw = min(case.level, *(case.reaches(faster(good, factor)) for factor in (1, 10, 100)))
    if raw - case.reaches(standardised) < max(0.05 * case.first, (raw - case.floor) / 2):
        return None
    kind = "diverged_badly_scaled" if case.run.diverged else "badly_scaled"
    figures = {"ratio": float(f"{sizes.max() / sizes.min():.2g}"), "step": case.run.last_step}
    return Diagnosis(kind, figures, case.remedy(standardised))


def too_large(case: Case) -> Diagnosis | None:
    wrecked = case.run.diverged or case.level > 1.5 * case.first
    if case.recipe.optimizer == "newton" or not (wrecked or case.bounces):
        return None
    rate = case.top_rate if wrecked else case.rate
    figures = {"lr": rate, "step": case.run.last_step, "points": case.run.objective.samples}
    # Batches always bounce. Their rate is too large only if it undoes most of the learning.
    harm = max((case.first - case.floor) / 2, case.first / 4) if case.noisy else case.first / 100
    good = case.tuned()
    if case.recipe.reduction == "sum" and good.lr == ROUND_RATES[0]:
        no_rate_will_do = not is_calm(case.trials.run(good))
        if no_rate_will_do and case.gain(averaged := case.tuned(reduction="mean")) > harm:
            return Diagnosis("too_large_for_sum", figures, case.remedy(averaged))
    kind = "diverged" if case.run.diverged else "too_large"
    if good.lr < rate:
        cure = good if case.gain(good) > harm else briskest(case, good, below=rate)
        # Between its leaps a run may get further than a calm one, yet it never settles.
        leap = 0.0 if case.noisy else spike(case.recent, case.first)
        if case.gain(cure) + leap / 10 > harm:
            return Diagnosis(kind, figures, case.remedy(cure))
    return Diagnosis(kind, figures) if case.run.diverged else None


def briskest(case: Case, good: Recipe, below: float) -> Recipe:
    """Of the calm rate, and some larger ones that settle after a rough start, the best."""
    rough = [recipe for factor in (4, 10) if (recipe := faster(good, factor)).lr < below]
    settling = [r for r in rough if not bounces(mean_losses(case.trials.run(r)), case.first)]
    return min([good, *settling], key=case.reaches)


def too_small(case: Case) -> Diagnosis | None:
    far_to_go = case.gap > max(0.05 * case.first, (case.first - case.floor) / 5)
    if case.recipe.optimizer == "newton" or not far_to_go:
        return None
    good = case.tuned()
    # A very short run gets nowhere at any ordinary rate.
    factor = 10 if case.run.last_step >= FEWEST_STEPS else 100
    if round(good.lr / case.top_rate) <= factor or case.gain(good) < case.gap / 3:
        return None
    figures = {"lr": case.top_rate, "loss": case.last, "better": case.reaches(good)}
    return Diagnosis("too_small", figures, case.remedy(good))


# Then, whether the model suits the data.


def overfit(case: Case) -> Diagnosis | None:
    run, test = case.run, case.run.test_objective
    if test.samples < FEWEST_TEST_POINTS or run.last_step < 2:
        return None
    curve = run.curves.test_loss
    low = 1 + int(curve[1:].argmin())
    # The best of the last tenth of the steps, so that one noisy step is not taken for a trend.
    late = run.snapshot_at(np.ceil(0.9 * run.last_step))
    end = late + int(curve[late:].argmin())
    if curve[end] < 1.2 * curve[low] or case.level >= case.losses[run.steps[low]]:
        return None
    before, after = (sample_losses(run.weights[i], test) for i in (low, end))
    if not clearly_above(after - before, 0.05):
        return None
    step = int(run.steps[low])
    figures = {"low": float(curve[low]), "end": float(curve[-1]), "step": step}
    return Diagnosis("overfit", figures, {"steps": step})


def separable(case: Case) -> Diagnosis | None:
    """Weights that get every point right are the proof: doubling them lowers the loss."""
    if case.recipe.loss != "softmax" or case.recipe.l2 or case.last > case.first / 4:
        return None
    if case.run.curves.train_accuracy[-1] != 1:
        return None
    figures = {"size": float(case.run.weight_sizes()[-1])}
    good = case.tuned(l2=GENTLE_L2)
    if case.reaches(good) > case.reaches(optimum_recipe(good)) + 0.03:
        return Diagnosis("separable", figures)  # L2 makes a minimum, but this run would miss it
    rate_suits = good.lr / 5 <= case.rate == case.top_rate <= good.lr
    return Diagnosis("separable", figures, {"l2": GENTLE_L2} if rate_suits else case.remedy(good))


def better_model(case: Case, kind: str, **changes: Any) -> Diagnosis | None:
    """Blame the model if, trained to the end, another does clearly better on the test set."""
    own, rival = case.optimum(case.recipe), case.optimum(replace(case.recipe, **changes))
    if not (case.beats(rival, own) and case.beats(rival, case.run)):
        return None
    figures = {"accuracy": float(case.hits(own).mean()), "better": float(case.hits(rival).mean())}
    figures |= {"degree": rival.recipe.degree, "l2": case.recipe.l2}
    for standardise in case.recipe.standardise, True:  # powers of raw features train slowly
        recipe = case.tuned(**changes, standardise=standardise)
        if case.beats(case.trials.run(recipe), case.run):
            return Diagnosis(kind, figures, case.remedy(recipe))
    return Diagnosis(kind, figures)


def no_bias(case: Case) -> Diagnosis | None:
    return None if case.recipe.bias else better_model(case, "no_bias", bias=True)


def wrong_loss(case: Case) -> Diagnosis | None:
    squared = case.recipe.loss == "squared"
    return better_model(case, "wrong_loss", loss="softmax") if squared else None


def strong_l2(case: Case) -> Diagnosis | None:
    return better_model(case, "strong_l2", l2=0.001) if case.recipe.l2 >= GENTLE_L2 else None


def underfit(case: Case) -> Diagnosis | None:
    recipe = case.recipe
    if case.run.test_objective.samples < FEWEST_TEST_POINTS:
        return None
    kind = "underfit" if recipe.degree == 1 else "underfit_curved"
    # The borders are to blame only if no other choice of bias, loss or L2 would mend them.
    unhindered = replace(recipe, bias=True, loss="softmax", l2=0.0)
    for degree in range(recipe.degree + 1, 4):
        if case.beats(case.optimum(replace(recipe, degree=degree)), case.optimum(unhindered)):
            return better_model(case, kind, degree=degree)
    return None


# Last, how far training has come.


def converged(case: Case) -> Diagnosis | None:
    near = min(0.01 * case.floor + 0.001, 0.05 * (case.first - case.floor) + 1e-9)
    end = case.last if case.recipe.optimizer == "newton" else max(case.level, case.last)
    if end - case.floor > near:
        return None
    return Diagnosis("converged", {"loss": case.last, "floor": case.floor})


def falling(case: Case) -> Diagnosis | None:
    if case.last > case.first or (case.bounces and not case.noisy):
        return None
    if case.noisy and len(case.recent) >= FEWEST_STEPS:
        _, earlier, _, later = np.array_split(case.recent, 4)
        drop = earlier.mean() - later.mean() - 2 * later.std()  # beyond the noise
    else:
        late = second_half(case.recent)
        drop = late[0] - late[-1] if (np.diff(late) < 0).all() else 0.0
    if drop < max(case.gap / 200, 1e-5):
        return None
    steps = min(10 * case.recipe.steps, MOST_STEPS, int(BUDGET / case.run.data.train.score_count))
    longer = replace(case.recipe, steps=steps).most_steps >= 2 * case.recipe.most_steps
    figures = {"loss": case.last, "floor": case.floor}
    return Diagnosis("falling", figures, {"steps": steps} if longer else {})


def jitter(case: Case) -> Diagnosis | None:
    if not (case.noisy and case.bounces) or len(case.recent) < FEWEST_STEPS:
        return None
    if case.level > case.first or case.gap > 4 * second_half(case.recent).std():
        return None  # noise does not explain how far the loss is from its floor
    good = case.tuned()
    helps = good.lr < case.rate and case.gain(good) > case.gap / 3
    figures = {"loss": case.level, "floor": case.floor}
    return Diagnosis("jitter", figures, case.remedy(good) if helps else {})


CHECKS: tuple[Callable[[Case], Diagnosis | None], ...] = (
    badly_scaled,
    too_large,
    too_small,
    overfit,
    separable,
    no_bias,
    wrong_loss,
    strong_l2,
    underfit,
    converged,
    falling,
    jitter,
)


def diagnose(run: Run, trial: Trial) -> Diagnosis:
    """The verdict on a finished run. Where none is safe, only its figures."""
    case = Case(run, trial)
    for check in CHECKS:
        if diagnosis := check(case):
            return diagnosis
    return Diagnosis("neutral", {"first": case.first, "loss": case.last, "step": run.last_step})

"""The evidence about one finished run, and the form of a verdict."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from softmax_core.datasets import Split
from softmax_core.diagnosis.curve import is_noisy, level, mean_losses, oscillates
from softmax_core.diagnosis.trials import Trials, pause
from softmax_core.diagnosis.tuning import tuned
from softmax_core.model import Floats, predict
from softmax_core.newton import Newton
from softmax_core.runs import NEWTON_STEPS, Recipe, Run
from softmax_core.runs.references import Start, optimum_recipe

FEWEST_TEST_POINTS = 20
INPUTS = "bias", "standardise", "degree"  # the fields of Recipe that decide them


@dataclass(frozen=True)
class Diagnosis:
    kind: str
    figures: dict[str, float]  # what the sentence quotes; losses are per sample
    remedy: dict[str, Any] = field(default_factory=dict)  # Recipe's changed fields, and "features"


class Case:
    """Trials of other recipes wait until a check asks for them."""

    def __init__(self, run: Run, start: Start, with_all_columns: Split | None = None) -> None:
        self.run, self.recipe, self.with_all_columns = run, run.recipe, with_all_columns
        self.solvable = run.recipe.suits_newton(run.data.train)  # else no best fit is known
        self.trials = Trials(run.data, start)
        self.reaches = self.trials.reaches
        self.first, self.last = map(float, mean_losses(run)[[0, -1]])
        self.level, self.noisy = level(run), is_noisy(run)
        rates = self.recipe.learning_rates()[: max(1, run.last_step)]
        self.rate, self.top_rate = float(rates[-1]), float(rates.max())
        # What came before the learning rate last changed says little about how the run ends.
        self.changed = int(np.flatnonzero(rates != self.rate).max(initial=-1)) + 1
        self.late = mean_losses(run, (self.changed + run.last_step) // 2)
        self.unsettled = oscillates(run, self.changed, jitter=True)
        self._floor: float | None = None

    async def floor(self) -> float:
        """The loss that this model can come close to, though it may never reach it.

        Unless the case is `solvable`, this is only the lowest loss seen, and not to be quoted.
        """
        if self._floor is None:
            self._floor = min(await self._best_loss(), float(mean_losses(self.run).min()))
        return self._floor

    async def _best_loss(self) -> float:
        if not self.solvable:
            return await self.reaches(await self.tuned())
        if self.trials.sampled:
            return await self._descend()
        return float((await self.best_fit()).losses[-1])

    async def _descend(self) -> float:
        """A sample has another floor, so take Newton's steps on all the data from our lowest."""
        run, scale = self.run, self.run.objective.scale
        newton = Newton(run.objective)
        await pause()
        here = run.objective.at(run.weights[run.losses[run.steps].argmin()])
        for _ in range(NEWTON_STEPS):
            await pause()
            before, here = here, newton.step(here, 0)
            if before.loss - here.loss < 3e-4 * scale:  # a sentence quotes three decimals
                break
        await pause()
        return here.loss / scale

    async def gap(self) -> float:
        return self.level - await self.floor()

    async def best_fit(self, **changes: Any) -> Run:
        """This model, or a changed one, trained to the end."""
        return await self.trials.run(optimum_recipe(replace(self.recipe, **changes)))

    async def tuned(self, **changes: Any) -> Recipe:
        recipe = replace(self.recipe, **changes)
        if any(vars(recipe)[key] != vars(self.recipe)[key] for key in INPUTS):
            recipe = replace(recipe, start=())  # those weights were for other inputs
        return await tuned(self.trials, recipe)

    async def gain(self, recipe: Recipe) -> float:
        """How much lower the loss ends with this recipe."""
        return self.level - await self.reaches(recipe)

    def hits(self, run: Run, data: Split | None = None) -> Floats:
        """1 for each test point that a run's last weights get right, else 0."""
        test = (data or self.run.data).test
        return 1.0 * (predict(run.weights[-1] @ run.features.inputs(test.X)) == test.y)

    def beats(self, rival: Run, other: Run) -> bool:
        return not rival.diverged and is_clear_gain(self.hits(rival) - self.hits(other))

    def can_be_beaten(self, run: Run) -> bool:
        """Whether a model that got every test point right would be clearly better."""
        return is_clear_gain(1 - self.hits(run))

    def remedy(self, recipe: Recipe) -> dict[str, Any]:
        return {key: new for key, new in vars(recipe).items() if new != vars(self.recipe)[key]}

    async def cure(self, recipe: Recipe) -> dict[str, Any]:
        """A remedy that promises a lower loss, if it ends below the run's last step too."""
        return self.remedy(recipe) if await self.reaches(recipe) < self.last else {}


def is_clear_gain(gains: Floats) -> bool:
    """Whether accuracy gains five points, and that is no accident of the test set."""
    if len(gains) < FEWEST_TEST_POINTS:
        return False
    return bool(gains.mean() > max(0.05, 3 * gains.std() / np.sqrt(len(gains))))

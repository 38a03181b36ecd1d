"""Settings made real: their data, their run so far, and what can be said about it."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from softmax_core.diagnosis import BUDGET, Diagnosis, diagnose
from softmax_core.model import Floats
from softmax_core.runs.references import found_optimum, optimum_recipe, scikit_learn_weights
from softmax_core.runs import Recipe, Run
from softmax_core.datasets import Split
from softmax_core.tuning import TRIAL_SCORES, racing_rates
from softmax_lab.caching import Remembered
from softmax_lab.pacing import clock
from softmax_lab.settings import Settings
from softmax_lab.sharing import Training, long_lane, shared_data, shared_training
from softmax_lab.sources import Refusal, Upload, load_data

T = TypeVar("T")

FIRST_SLICE = 0.004  # seconds of training, at once, so that playback has something to start on
SLICE = 0.03  # seconds of a long run's turn
MOST_SHARED_POINTS = 5000  # larger data would push a whole class's runs out of the cache


class Experiment:
    def __init__(self, settings: Settings, upload: Upload | None = None) -> None:
        self.settings, recipe = settings, settings.recipe
        self.upload = upload if settings.data == "upload" else None
        shared = settings.data != "upload" and (
            settings.is_table or settings.points * settings.classes <= MOST_SHARED_POINTS
        )
        self.data = shared_data(settings.data_only) if shared else load_data(settings, upload)
        self._train: Callable[[Split, Recipe], Training] = shared_training if shared else Training

        train = self.data.split.train
        if recipe.most_steps > (most := int(BUDGET // train.score_count)):
            raise Refusal("notice.over_budget", points=len(train.y), most=most)
        self.stopped = False
        self._training = self._train(self.data.split, recipe)
        self.quick = self._training.quick
        self.run: Run = self._training.result or self._training.advance(FIRST_SLICE)
        if self.quick and self.computing:
            long_lane.give_way()

    @property
    def computing(self) -> bool:
        return not (self.run.finished or self.stopped)

    def advance(self) -> None:
        if self.quick:
            self.run = self._training.finish()
        else:
            self.run = self._training.result or long_lane.run(self._training.advance, SLICE)

    def finish(self) -> Run:
        while self.computing:
            self.advance()
        return self.run

    def snapshot(self, time: float, by: str) -> int:
        """The snapshot that the player shows at this time, in steps or in passes."""
        return int(np.searchsorted(clock(self.run, self.run.steps, by), time, side="right")) - 1

    def _study(self, work: Callable[..., T], *arguments: object) -> T:
        """Work beside the run. Its cost goes by the size of the data, however short the run."""
        small = self.data.split.train.score_count <= TRIAL_SCORES
        return work(*arguments) if small else long_lane.run(work, *arguments)

    def _trial(self, recipe: Recipe) -> Run:
        return self._train(self.data.split, recipe).finish()

    @Remembered
    def diagnosis(self) -> Diagnosis:
        return self._study(diagnose, self.run, self._trial)

    def racing_rates(self) -> tuple[float, float, float]:
        return self._study(racing_rates, self.run, self._trial)

    @Remembered
    def optimum(self) -> tuple[Floats, float] | None:
        """The best weights and their mean loss; None where the loss falls for ever."""
        best = self._study(self._trial, optimum_recipe(self.run.recipe))
        return (best.weights[-1], best.losses[-1]) if self._study(found_optimum, best) else None

    @Remembered
    def scikit_learn(self) -> Floats | None:
        return self._study(scikit_learn_weights, self.run)

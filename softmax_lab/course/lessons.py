"""The lessons, as data. Their words are in the catalogues, under `lesson.<number>`."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from softmax_core.model import predict
from softmax_core.runs import Run
from softmax_core.runs.metrics import recall
from softmax_lab.course.worked_examples import softmax_steps
from softmax_lab.settings import LETTERS, SHIFT, Settings, View
from softmax_lab.text.notation import exact, number, percent

Figures = dict[str, str]


@dataclass(frozen=True)
class Lesson:
    settings: Settings
    controls: tuple[str, ...] = ()
    variants: tuple[dict[str, Any], ...] = ({},)  # with several, a race
    figures: Callable[[Settings, list[Run]], Figures] = lambda settings, runs: {}
    view: dict[str, Any] = field(default_factory=dict)  # fields of View
    measure: str = "loss"  # what the curves open on
    diagnosed: int = 0  # the run whose diagnosis comes with the answer
    sequel: Settings | None = None  # a second run that a button offers after the answer

    def runs(self, settings: Settings) -> list[Settings]:
        return [replace(settings, **variant) for variant in self.variants]

    def staged(self, settings: Settings, view: View) -> View:
        """The sequel has real data, whose step is too long to write out."""
        in_sequel = self.sequel is not None and settings.data != self.settings.data
        view = replace(view, **self.view)
        return replace(view, panel="weights") if in_sequel else view

    def givens(self, settings: Settings, view: View) -> Figures:
        """All that the question may quote. Runs are lettered a, b, c."""
        figures = {"stretch": exact(settings.stretch), **score_figures(view)}
        for letter, run in zip(LETTERS.lower(), self.runs(settings), strict=False):
            figures[f"lr_{letter}"] = exact(run.lr)
            figures[f"l2_{letter}"] = exact(run.l2)
            figures[f"batch_{letter}"] = str(run.batch)
            figures[f"points_{letter}"] = f"{run.points * run.classes:,}"
        return figures

    def words(self, settings: Settings, runs: list[Run]) -> Figures:
        """All that the answer may quote."""
        figures = self.givens(settings, View()) | self.figures(settings, runs)
        for letter, run in zip(LETTERS.lower(), runs, strict=False):
            figures[f"accuracy_{letter}"] = percent(run.curves.train_accuracy[-1])
            figures[f"loss_{letter}"] = number(run.losses[-1] / run.objective.scale, 3)
        return figures


def score_figures(view: View) -> Figures:
    """For the lesson that has scores to drag in place of a run."""

    def probabilities(shift: float) -> str:
        steps = softmax_steps((np.array(view.scores) + shift) / view.temperature)
        return ", ".join(f"{p:.3f}" for p in steps.probabilities)

    return {
        "scores": ", ".join(map(exact, view.scores)).replace("-", "−"),
        "probabilities": probabilities(0),
        "shift": exact(SHIFT),
        "shifted": probabilities(SHIFT),
    }


def middle_recall(run: Run) -> float:
    return recall(run.confusions[-1, 0])[run.objective.classes // 2]


def loss_after_one_pass(run: Run) -> float:
    within_one_pass = run.passes(np.arange(len(run.losses))) <= 1
    return run.losses[within_one_pass][-1]


def weight_size(run: Run, step: int) -> float:
    return run.weight_sizes()[run.snapshot_at(step)]


def against_the_best(settings: Settings, run: Run) -> tuple[float, float]:
    """The best possible rule's accuracy on the test set, and how often the run agrees with it."""
    test = run.test_objective
    X = run.data.test.X
    best = predict(settings.layout.best_weights() @ np.vstack([X.T, np.ones(len(X))]))
    ours = predict(run.weights[-1] @ test.inputs)
    return float(np.mean(best == test.labels)), float(np.mean(best == ours))


def _each(name: str, measure: Callable[[Run], str]) -> Callable[[Settings, list[Run]], Figures]:
    return lambda _, runs: {
        f"{name}_{letter}": measure(run) for letter, run in zip(LETTERS.lower(), runs, strict=False)
    }


def _first_step(_: Settings, runs: list[Run]) -> Figures:
    return {"before": number(runs[0].losses[0]), "after": number(runs[0].losses[1])}


def _growth(settings: Settings, runs: list[Run]) -> Figures:
    figures = {"settled": number(weight_size(runs[1], settings.steps), 2)}
    for name, divisor in ("early", 100), ("middle", 10), ("late", 1):
        step = runs[0].steps[runs[0].snapshot_at(settings.steps // divisor)]
        figures |= {name: f"{step:,}", f"size_{name}": number(weight_size(runs[0], step), 2)}
    return figures


def _best(settings: Settings, runs: list[Run]) -> Figures:
    best, agreement = against_the_best(settings, runs[0])
    ours = runs[0].curves.test_accuracy[-1]
    return {"best": percent(best), "agreement": percent(agreement), "ours": percent(ours)}


LESSONS = {
    1: Lesson(
        Settings(data="line", spread=0.7, lr=0.05, steps=500),
        controls=("spread", "seed"),
        variants=({"loss": "squared"}, {"loss": "softmax"}),
        figures=_each("found", lambda run: percent(middle_recall(run))),
        measure="recall",
    ),
    2: Lesson(Settings(), variants=()),
    3: Lesson(
        Settings(data="three", reduction="sum", bias=False, steps=1),
        controls=("lr",),
        figures=_first_step,
        view={"panel": "worked"},
        sequel=Settings(),
    ),
    4: Lesson(Settings(), ("spread", "seed"), ({"bias": False}, {"bias": True})),
    5: Lesson(
        Settings(spread=1.2, steps=300),
        controls=("steps", "seed"),
        variants=({"lr": 0.003}, {"lr": 0.3}, {"lr": 3.0}),
        diagnosed=2,
    ),
    6: Lesson(
        Settings(spread=1.2, reduction="sum", lr=0.001),
        controls=("lr", "reduction"),
        variants=({"points": 10}, {"points": 1000}),
        diagnosed=1,
    ),
    7: Lesson(
        Settings(),
        controls=("lr", "seed"),
        variants=(  # five passes each
            {"steps": 5},
            {"optimizer": "minibatch", "steps": 150},
            {"optimizer": "sgd", "steps": 1500},
        ),
        figures=_each("pass", lambda run: number(loss_after_one_pass(run), 3)),
        view={"by": "passes"},
        diagnosed=2,
    ),
    8: Lesson(
        Settings(data="circle", spread=0.4, points=30, lr=0.5, steps=10_000),
        controls=("spread", "steps"),
        variants=({"l2": 0.0}, {"l2": 0.01}),
        figures=_growth,
        measure="size",
    ),
    9: Lesson(
        Settings(data="rings", steps=2000), ("spread", "seed"), ({"degree": 1}, {"degree": 2})
    ),
    10: Lesson(
        Settings(stretch=100.0),
        controls=("stretch", "lr"),
        variants=({"standardise": False}, {"standardise": True}),
        measure="accuracy",
    ),
    11: Lesson(
        Settings(data="circle", spread=1.2, points=1000, lr=0.5, steps=300),
        controls=("spread", "points"),
        figures=_best,
        view={"refs": ("best",)},
    ),
}

"""What a slide's words may quote. `{loss}` is of its first run; `{loss_b}` is of run B."""

from collections.abc import Callable

import numpy as np

from softmax_core.model import predict, softmax
from softmax_core.runs import Run
from softmax_core.runs.metrics import recall
from softmax_lab.settings import SHIFT, Settings, View
from softmax_lab.text.notation import exact, number, percent


def middle_recall(run: Run) -> float:
    return recall(run.confusions[-1, 0])[run.objective.classes // 2]


def loss_after_one_pass(run: Run) -> float:
    return mean_loss(run, int(run.steps[run.passes(run.steps) <= 1][-1]))


def mean_loss(run: Run, step: int = -1) -> float:
    return run.losses[step] / run.objective.scale


def weight_size(run: Run, step: float) -> float:
    return run.weight_sizes()[run.snapshot_at(step)]


def against_the_best(settings: Settings, run: Run) -> tuple[float, float]:
    """The best possible rule's accuracy on the test set, and how often the run agrees with it."""
    if not settings.has_best_rule:
        return np.nan, np.nan
    test, X = run.test_objective, run.data.test.X
    best = predict(settings.layout.best_weights() @ np.vstack([X.T, np.ones(len(X))]))
    ours = predict(run.weights[-1] @ test.inputs)
    return float(np.mean(best == test.labels)), float(np.mean(best == ours))


def _kept_step(run: Run, share: float) -> str:
    return f"{run.steps[run.snapshot_at(run.last_step * share)]:,}"


def _probabilities(view: View) -> str:
    return ", ".join(f"{p:.3f}" for p in softmax(np.array(view.tempered_scores)))


OF_THE_VIEW: dict[str, Callable[[View], str]] = {
    "scores": lambda view: ", ".join(exact(z + SHIFT * view.shift) for z in view.scores),
    "probabilities": _probabilities,
    "temperature": lambda view: exact(view.temperature),
}
# Known before training, so a question may quote them.
GIVEN: dict[str, Callable[[Settings, Run], str]] = {
    "lr": lambda settings, _: exact(settings.lr),
    "l2": lambda settings, _: exact(settings.l2),
    "batch": lambda settings, _: str(settings.batch),
    "stretch": lambda settings, _: exact(settings.stretch),
    "steps": lambda settings, _: f"{settings.steps:,}",
    "points": lambda _, run: f"{run.objective.samples:,}",
}
FOUND: dict[str, Callable[[Settings, Run], str]] = {
    "loss": lambda _, run: number(mean_loss(run), 3),
    "test_loss": lambda _, run: number(run.curves.test_loss[-1] + run.curves.penalty[-1], 3),
    "accuracy": lambda _, run: percent(run.curves.train_accuracy[-1]),
    "test_accuracy": lambda _, run: percent(run.curves.test_accuracy[-1]),
    "first_objective": lambda _, run: number(run.losses[0]),
    "second_objective": lambda _, run: number(run.losses[min(1, run.last_step)]),
    "one_pass_loss": lambda _, run: number(loss_after_one_pass(run), 3),
    "middle_recall": lambda _, run: percent(middle_recall(run)),
    "size": lambda _, run: number(weight_size(run, run.last_step), 2),
    "tenth_size": lambda _, run: number(weight_size(run, run.last_step / 10), 2),
    "tenth_step": lambda _, run: _kept_step(run, 0.1),
    "hundredth_size": lambda _, run: number(weight_size(run, run.last_step / 100), 2),
    "hundredth_step": lambda _, run: _kept_step(run, 0.01),
    "best_accuracy": lambda *both: percent(against_the_best(*both)[0]),
    "agreement": lambda *both: percent(against_the_best(*both)[1]),
}


def parted(name: str) -> tuple[str, int]:
    """A measure's own name, and the index of its run."""
    return (
        (name[:-2], "abcd".index(name[-1])) if name[-2:] in ("_a", "_b", "_c", "_d") else (name, 0)
    )


def measured(name: str, view: View, runs: list[tuple[Settings, Run]]) -> str:
    if name in OF_THE_VIEW:
        return OF_THE_VIEW[name](view).replace("-", "−")
    name, index = parted(name)
    return (GIVEN | FOUND)[name](*runs[index]) if index < len(runs) else "–"

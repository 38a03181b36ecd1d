"""Fits to hold a run against: finding them, drawing them, and a sentence on each."""

from collections.abc import Iterator

import numpy as np

from softmax_core.features import fit_features
from softmax_core.model import Floats
from softmax_core.runs import Run
from softmax_core.runs.references import (
    Start,
    Work,
    largest_difference,
    optimum,
    scikit_learn_weights,
)
from softmax_lab.scene.experiment import Experiment
from softmax_lab.scene.maps import model_of
from softmax_lab.scene.style import Scene, packed
from softmax_lab.settings import View
from softmax_lab.text import Text
from softmax_lab.text.notation import number

DASHES = {"optimum": [8, 5], "best": [2, 5], "sklearn": [14, 5, 2, 5]}


def finding(experiment: Experiment, view: View) -> Iterator[None]:
    def scikit_learn(run: Run, _: Start) -> Work[Floats | str]:
        yield
        return scikit_learn_weights(run)

    if {"optimum", "sklearn"} & set(view.refs):
        yield from experiment.studying("optimum", optimum)
    if "sklearn" in view.refs:
        yield from experiment.studying("sklearn", scikit_learn)


def is_sought(run: Run) -> bool:
    """Whether finding no optimum means that there is none. A large model's is not looked for."""
    return run.recipe.suits_newton(run.data.train)


def drawn(experiment: Experiment, view: View, runs: int) -> list[Scene]:
    """Those of the chosen references that exist, and have been found by now."""
    found: dict[str, Scene] = {}
    if best := experiment.findings.get("optimum"):
        weights, loss = best
        scale = experiment.run.objective.scale if runs == 1 else 1  # a race shows mean losses
        found["optimum"] = {"weights": packed(weights), "loss": float(loss) * scale}
    if "best" in view.refs and experiment.settings.has_best_rule:
        raw = model_of(fit_features(np.zeros((1, 2))))
        found["best"] = {"weights": packed(experiment.settings.layout.best_weights()), "model": raw}
    if isinstance(theirs := experiment.findings.get("sklearn"), np.ndarray):
        found["sklearn"] = {"weights": packed(theirs)}
    t = Text(view.lang)
    return [
        {"name": t(f"refs.{key}"), "dash": DASHES[key], **reference}
        for key, reference in found.items()
        if key in view.refs
    ]


def sentence(experiment: Experiment, reference: str, t: Text) -> str:
    if reference == "best":
        return t("about.best" if experiment.settings.has_best_rule else "about.no_best")
    if reference not in experiment.findings:
        return t("about.finding", name=t(f"refs.{reference}"))
    best = experiment.findings["optimum"]
    if reference == "optimum":
        if best:
            return t("about.optimum", loss=number(best[1]))
        return t("about.no_optimum" if is_sought(experiment.run) else "about.optimum_too_large")
    if isinstance(theirs := experiment.findings["sklearn"], str):
        return t(f"about.sklearn_{theirs}")
    run = experiment.run
    rivals = {"about.sklearn": run.weights[-1]} | ({"about.sklearn_best": best[0]} if best else {})
    gaps = {key: largest_difference(theirs, w, run.objective.inputs) for key, w in rivals.items()}
    return " ".join(t(key, gap=number(gap)) for key, gap in gaps.items())

"""Loss, accuracy and weights over time. A trace names its series; the player fills it in."""

from typing import Any

import numpy as np

from softmax_core.model import Floats
from softmax_core.runs import Run
from softmax_core.runs.metrics import recall
from softmax_lab.scene.style import COLOURS, DASHES, RUN_COLOURS, Figure, axis, plain
from softmax_lab.text import Text
from softmax_lab.text.notation import shown_losses, term_names

PERCENTAGES = ("accuracy", "test_accuracy", "recall")


def series(run: Run, per_sample: bool, extra: str) -> dict[str, Floats]:
    """Everything that can be plotted, one value a snapshot. `extra` is made only on demand."""
    loss, test_loss = shown_losses(run)
    scale = run.objective.scale if per_sample else 1
    values = {
        "loss": loss / scale,
        "test_loss": test_loss / scale,
        "accuracy": run.curves.train_accuracy,
        "test_accuracy": run.curves.test_accuracy,
    }
    if extra == "recall":
        values[extra] = np.fmin.reduce(recall(run.confusions[:, 0]), axis=1)  # of the classes
    if extra == "size":
        values[extra] = run.weight_sizes()
    return values


def _line(run: int, name: str, label: str, colour: str, dash: str = "solid") -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "lines",
        "name": plain(label),
        "line": {"color": colour, "dash": dash},
        "meta": {"run": run, "series": name, "label": label},
    }


def _figure(traces: list[dict[str, Any]], measure: str, title: str, t: Text, by: str) -> Figure:
    y_axis = axis(title)
    if measure in PERCENTAGES:
        y_axis |= {"range": [-0.03, 1.03], "tickformat": ".0%"}
    elif measure != "weights":
        y_axis["rangemode"] = "tozero"
    layout = {"xaxis": axis(t(f"player.{by}")), "yaxis": y_axis, "showlegend": False}
    return {"data": traces, "layout": layout}


def run_curves(run: Run, extra: str, t: Text, by: str) -> dict[str, Figure]:
    """Train against test."""
    figures = {}
    for measure in dict.fromkeys(["loss", "accuracy", extra]):
        traces = [_line(0, measure, t("player.train"), RUN_COLOURS[0])]
        if run.test_objective.samples and measure in ("loss", "accuracy"):
            traces.append(_line(0, f"test_{measure}", t("player.test"), RUN_COLOURS[1], "dot"))
        figures[measure] = _figure(traces, measure, t(f"measure.{measure}"), t, by)
    return figures


def race_curves(titles: list[str], extra: str, t: Text, by: str) -> dict[str, Figure]:
    """One line a run."""
    figures = {}
    for measure in dict.fromkeys(["loss", "test_loss", "accuracy", "test_accuracy", extra]):
        traces = [_line(i, measure, title, RUN_COLOURS[i]) for i, title in enumerate(titles)]
        title = t("measure.mean_loss" if measure == "loss" else f"measure.{measure}")
        figures[measure] = _figure(traces, measure, title, t, by)
    return figures


def weight_curves(run: Run, index: int, names: list[str], t: Text, by: str) -> Figure:
    """Each weight's path: the class gives the colour, and the term the dash."""
    terms = term_names(run)
    traces = []
    for place, (k, j) in enumerate(np.ndindex(run.weights.shape[1:])):
        dash = "dot" if terms[j] == "1" else [d for d in DASHES if d != "dot"][j % 5]
        term = t("weights.bias") if terms[j] == "1" else terms[j]
        trace = _line(index, str(place), term, COLOURS[k], dash)
        trace["meta"]["label"] = f"{names[k]} · {term}"
        traces.append(trace)
    return _figure(traces, "weights", t("measure.weights"), t, by)

"""The numbers behind the picture, for every snapshot, so that a panel moves with the run."""

from collections.abc import Callable

import numpy as np

from softmax_core.model import Floats
from softmax_core.runs.metrics import recall
from softmax_lab.course.worked_examples import follow_sample
from softmax_lab.scene.by_hand import can_be_held, weighed
from softmax_lab.scene.experiment import Experiment
from softmax_lab.scene.maps import places
from softmax_lab.scene.names import class_names, lettered
from softmax_lab.scene.request import Request
from softmax_lab.scene.style import Scene, packed
from softmax_lab.settings import Spot, View
from softmax_lab.text import Text
from softmax_lab.text.notation import exact, number, term_names

MOST_TERMS = 16  # for a table of the gradient, with a column each


def panel_part(experiments: list[Experiment], request: Request) -> Scene | None:
    view, index, t = request.view, request.focus, Text(request.view.lang)
    if not (view.panel and view.panel in PANELS and view.panel in panels_for(request)):
        return None
    title = lettered(t(f"panel.{view.panel}"), index, len(experiments))
    with np.errstate(over="ignore", invalid="ignore"):  # the run may have blown up
        contents = PANELS[view.panel](experiments[index], view, t)
    if view.panel == "weights":
        contents["hand"] = weighed(experiments[index].run, view.hand, len(experiments) > 1)
    words = t.section(view.panel)
    return {"kind": view.panel, "run": index, "title": title, "text": words, **contents}


def panels_for(request: Request) -> list[str]:
    """Those of the player's panels that suit the run which they would be about."""
    if not request.entries:
        return []
    entry = request.entries[request.focus]
    train = entry.data.split.train
    suits = {
        "slice": not train.is_wide,
        "pad": entry.settings.data == "digits" and train.picture_side,
    }
    return [name for name in PANELS if suits.get(name, True)]


def _vector(values: Floats) -> str:
    return f"({', '.join(number(value, 3) for value in values)})"


def _point(experiment: Experiment, view: View, t: Text) -> Scene:
    run, point = experiment.run, view.point
    train, objective = run.data.train, run.objective
    counts = np.array([objective.samples if b is None else len(b) for b in run.batches])
    if isinstance(point, Spot) and not train.is_wide:
        x, label = np.array(point[: train.X.shape[1]]), min(point.label, train.classes - 1)
        sentence = t("point.spot", x=_vector(x))
    elif (
        isinstance(point, int) and (rows := np.flatnonzero(experiment.data.point_ids == point)).size
    ):
        x, label = train.X[rows[0]], int(train.y[rows[0]])
        name = class_names(experiment.settings, train, t)[label]
        sentence = t("point.wide" if train.is_wide else "point.sample", x=_vector(x[:2]), name=name)
        counts *= [batch is None or rows[0] in batch for batch in run.batches]
    else:
        return {"sample": None}
    inputs, terms = run.features.inputs(x[None])[:, 0], term_names(run)
    sample = follow_sample(objective, run.weights, inputs, label)
    shares = np.divide(counts if objective.summed else 1, np.maximum(counts, 1)) * (counts > 0)
    few = len(terms) <= MOST_TERMS
    gradients = (sample.errors * shares[:, None])[:, :, None] * inputs[: MOST_TERMS * few]
    return {
        "sample": {
            "point": point,
            "x": x.tolist(),
            "label": label,
            "sentence": sentence,
            "terms": terms * few,
            "values": inputs.tolist(),
            "summed": objective.summed,
            "losses": packed(sample.loss),
            "errors": packed(sample.errors),
            "counts": packed(counts, "i4"),  # of the samples in each step; 0 where it is left out
            "gradients": packed(gradients),
        }
    }


def _weights(experiment: Experiment, view: View, t: Text) -> Scene:
    run, recipe = experiment.run, experiment.run.recipe
    if run.data.train.is_wide:  # the player has all that their pictures need
        return {"kind": "weight_pictures"}
    units = t("weights.raw")
    if recipe.standardise:
        scalings = zip("₁₂", run.features.centre, run.features.scale, strict=False)
        formulas = (f"u{j} = (x{j} − {number(m)}) / {number(s)}" for j, m, s in scalings)
        units = t("weights.standardised", formulas=", ".join(formulas).replace("− −", "+ "))
    return {
        "rule": t(f"rule.{recipe.optimizer}", lr="{lr}"),
        "rates": [(step, exact(rate)) for step, rate in [(0, recipe.lr), *sorted(recipe.changes)]],
        "plain": recipe.optimizer in ("gd", "minibatch", "sgd"),
        "terms": [t("weights.bias") if term == "1" else term for term in term_names(run)],
        "gradients": packed(run.gradients),
        "next": packed(run.next_weights),
        "units": units,
        "held": can_be_held(run),
    }


def _errors(experiment: Experiment, view: View, t: Text) -> Scene:
    counts = experiment.run.confusions
    smallest = np.min_scalar_type(counts.max())
    return {"counts": packed(counts, f"u{smallest.itemsize}"), "recall": packed(recall(counts))}


def _slice(experiment: Experiment, view: View, t: Text) -> Scene:
    """At first the line runs through the first class's middle and the last's."""
    train = experiment.run.data.train
    xy = places(train, np.arange(len(train.y)))
    low, high = xy.min(axis=0), xy.max(axis=0)
    a, b = (xy[train.y == k].mean(axis=0) for k in (train.y.min(), train.y.max()))
    if train.X.shape[1] == 1 or (np.abs(b - a) <= 0.15 * (high - low)).all():
        middle = (low[1] + high[1]) / 2
        a, b = np.array([low[0], middle]), np.array([high[0], middle])
    ends = np.clip([a - 0.35 * (b - a), b + 0.35 * (b - a)], low, high)
    return {"line": list(view.line) or ends.ravel().tolist()}


def _landscape(experiment: Experiment, view: View, t: Text) -> Scene:
    return {"survey": experiment.landscape}


PANELS: dict[str, Callable[[Experiment, View, Text], Scene]] = {
    "point": _point,
    "slice": _slice,
    "weights": _weights,
    "landscape": _landscape,
    "errors": _errors,
    "pad": lambda experiment, view, t: {"sketch": list(view.sketch)},
}

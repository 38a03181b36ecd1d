"""A Scene is all that the player needs, as plain data. js/types.d.ts spells out its shape."""

from functools import reduce
from typing import Any

import numpy as np

from softmax_core.datasets import BLOB_LAYOUTS
from softmax_core.model import Floats, Integers
from softmax_core.runs import Run
from softmax_lab import pacing
from softmax_lab.charts import curves, maps
from softmax_lab.charts.style import COLOURS, RUN_COLOURS, packed
from softmax_lab.experiment import Experiment
from softmax_lab.names import class_names, namer, run_titles
from softmax_lab.settings import Settings, View
from softmax_lab.text import Text

Scene = dict[str, Any]

REFERENCE_DASHES = {"optimum": [8, 5], "best": [2, 5], "sklearn": [14, 5, 2, 5]}


def build_scene(
    experiments: list[Experiment], view: View, measure: str = "loss", focus: int = 0
) -> Scene:
    """`measure` is what the curves open on; `focus` is the run whose weights are inspected."""
    t, race = Text(view.lang), len(experiments) > 1
    runs = [experiment.run for experiment in experiments]
    titles = run_titles([experiment.settings for experiment in experiments], t)
    if measure == "loss" and len({run.recipe.loss for run in runs}) > 1:
        measure = "recall"  # two kinds of loss have no common scale
    if race:
        figures = curves.race_curves(titles, measure, t, view.by)
    else:
        figures = curves.run_curves(runs[0], t, view.by)

    scenes = [_run_scene(experiment, view, measure, race) for experiment in experiments]
    for scene, title, colour in zip(scenes, titles, RUN_COLOURS, strict=False):
        scene |= {"title": title, "colour": colour}
    if view.panel == "weights":
        measure, names = "weights", scenes[focus]["classNames"]
        figures[measure] = curves.weight_curves(runs[focus], focus, names, t, view.by)

    planned = (pacing.planned_clock(e.run, view.by, e.computing) for e in experiments)
    calm = not any(map(pacing.flickers, runs))
    frames, seconds = pacing.key_frames(reduce(np.union1d, planned), calm)
    return {
        "runs": scenes,
        "colours": COLOURS,
        "curves": figures,
        "measure": measure,
        "heatmaps": None if race else maps.heatmaps_figure(scenes[0]["outputNames"]),
        "pace": {"frames": packed(frames), "seconds": packed(seconds), "calm": calm},
        "by": view.by,
        "arrows": view.panel in ("weights", "worked"),
        "text": t.section("player") | t.section("measure"),
    }


def _run_scene(experiment: Experiment, view: View, measure: str, race: bool) -> Scene:
    run, settings, t = experiment.run, experiment.settings, Text(view.lang)
    train, names = run.data.train, class_names(experiment, t)
    rows = maps.drawn_rows(train, experiment.data.point_ids)
    probabilities = run.recipe.loss == "softmax"
    notes = []
    if len(rows) < len(train.y):
        notes.append(t("map.sample", drawn=len(rows), points=len(train.y)))
    if not probabilities:
        notes.append(t("map.scores"))
    values = curves.series(run, per_sample=race, extra=measure)
    return {
        "map": maps.map_figure(
            train,
            rows,
            namer(settings, t),
            equal_scales=not settings.is_table and settings.stretch == 1,
            with_origin=not settings.is_table,
        ),
        # While this stays the same, the map keeps its zoom and its axes.
        "dataKey": str(hash((settings.changed(edits=()).data_only, experiment.upload))),
        "rows": packed(rows, "i4"),
        "classNames": names,
        "outputNames": maps.heatmap_titles(names, probabilities),
        "note": " ".join(notes),
        "model": _model(run.features.centre, run.features.scale, run.features.powers),
        "probabilities": probabilities,
        "steps": packed(run.steps, "i4"),
        "clock": packed(pacing.clock(run, run.steps, view.by)),
        "lastStep": run.recipe.most_steps if experiment.computing else run.last_step,
        "computing": experiment.computing,
        "weights": packed(run.weights),
        "series": {name: packed(value) for name, value in values.items()},
        "batches": _batches(run, rows),
        "references": _references(experiment, view, race),
    }


def _model(centre: Floats, scale: Floats, powers: Integers) -> Scene:
    """The map always has two axes; a model of one feature ignores the second."""
    spare = 2 - len(centre)
    return {
        "centre": centre.tolist() + [0] * spare,
        "scale": scale.tolist() + [1] * spare,
        "powers": [term + [0] * spare for term in powers.tolist()],
    }


def _batches(run: Run, rows: Integers) -> Scene | None:
    """Each snapshot's batch, as places among the drawn points; −1 for a point not drawn."""
    if run.recipe.batch_size is None:
        return None
    place = np.full(run.objective.samples, -1)
    place[rows] = np.arange(len(rows))
    table = np.full((len(run.batches), min(run.recipe.batch_size, len(place))), -1)
    for row, batch in zip(table, run.batches, strict=True):
        assert batch is not None
        row[: len(batch)] = place[batch]
    return {"size": table.shape[1], "places": packed(table, "i2")}


def has_best_rule(settings: Settings) -> bool:
    return settings.data in BLOB_LAYOUTS


def _references(experiment: Experiment, view: View, race: bool) -> list[Scene]:
    run, t = experiment.run, Text(view.lang)
    found: dict[str, Scene] = {}
    if "optimum" in view.refs and experiment.optimum:
        weights, loss = experiment.optimum
        level = float(loss) * (1 if race else run.objective.scale)
        found["optimum"] = {"weights": packed(weights), "loss": level}
    if "best" in view.refs and has_best_rule(experiment.settings):
        found["best"] = {
            "weights": packed(experiment.settings.layout.best_weights()),
            "model": _model(np.zeros(2), np.ones(2), np.array([[1, 0], [0, 1], [0, 0]])),
        }
    if "sklearn" in view.refs and experiment.scikit_learn is not None:
        found["sklearn"] = {"weights": packed(experiment.scikit_learn)}
    return [
        {"name": t(f"refs.{key}"), "dash": REFERENCE_DASHES[key], **reference}
        for key, reference in found.items()
    ]

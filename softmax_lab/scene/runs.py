"""The parts of a Scene that show its runs: the charts, and the histories that move on them."""

from dataclasses import replace

import numpy as np

from softmax_core.model import Integers
from softmax_lab.scene import curves, maps, pacing, wheel
from softmax_lab.scene.experiment import Experiment
from softmax_lab.scene.names import class_names, namer, run_titles, shortened
from softmax_lab.scene.request import Request
from softmax_lab.scene.style import RUN_COLOURS, Scene, packed
from softmax_lab.settings import Settings, View
from softmax_lab.settings.link import write_link
from softmax_lab.text import Text

MOST_EXACT = 200  # weights; more are sent to seven digits


def chart_parts(experiments: list[Experiment], request: Request) -> Scene:
    view, t = request.view, Text(request.view.lang)
    titles = run_titles([replace(e.settings, degree=e.run.recipe.degree) for e in experiments], t)
    titles = [e.title or title for e, title in zip(experiments, titles, strict=True)]
    runs = [
        {"title": title, "colour": colour, **_run_part(experiment, view)}
        for experiment, title, colour in zip(experiments, titles, RUN_COLOURS, strict=False)
    ]
    if any(run["note"] for run in runs):  # or the maps of a race would differ in size
        runs = [run | {"note": run["note"] or "\N{NO-BREAK SPACE}"} for run in runs]
    measure, heatmaps = _measure(request), None
    if len(runs) == 1:
        figures = curves.run_curves(experiments[0].run, measure, t, view.by)
        titles = maps.output_names(runs[0]["shortNames"], runs[0]["probabilities"])
        heatmaps = runs[0]["map"] and maps.heatmaps_figure(titles)
    else:
        figures = curves.race_curves(titles, measure, t, view.by) if runs else {}
    if view.panel == "weights" and runs and runs[request.focus]["map"]:
        focus, names = request.focus, runs[request.focus]["shortNames"]
        figures["weights"] = curves.weight_curves(experiments[focus].run, focus, names, t, view.by)
    return {"runs": runs, "curves": figures, "measure": measure, "heatmaps": heatmaps}


def history_parts(experiments: list[Experiment], request: Request) -> Scene:
    by, race, measure = request.view.by, len(experiments) > 1, _measure(request)
    histories = []
    for experiment in experiments:
        run = experiment.run
        values = curves.series(run, per_sample=race, extra=measure)
        histories.append(
            {
                "steps": packed(run.steps, "i4"),
                "clock": packed(pacing.clock(run, run.steps, by)),
                "weights": packed(run.weights, "f8" if run.weights[0].size <= MOST_EXACT else "f4"),
                "series": {name: packed(value) for name, value in values.items()},
                "batches": _batches(experiment),
            }
        )
    return {"histories": histories} | ({"pace": pacing.pace(experiments, by)} if histories else {})


def data_key(settings: Settings) -> str:
    """While this stays the same, points keep their identities and the map keeps its zoom."""
    return write_link(settings.data_only.without("edits"), View())


def _measure(request: Request) -> str:
    """What the curves open on."""
    mixed = len({entry.settings.loss for entry in request.entries}) > 1
    # Two kinds of loss have no common scale.
    return "recall" if mixed and request.view.measure == "loss" else request.view.measure


def _drawn(experiment: Experiment) -> tuple[Integers, Integers]:
    """The rows of the training set and of the test set that the player gets."""
    train, test = experiment.run.data
    most = wheel.most_drawn(train) if train.is_wide else maps.MOST_DRAWN
    test_rows = maps.drawn_rows(test, np.arange(len(test.y)), most // (1 + train.is_wide))
    return maps.drawn_rows(train, experiment.data.point_ids, most), test_rows


def _run_part(experiment: Experiment, view: View) -> Scene:
    run, settings, t = experiment.run, experiment.settings, Text(view.lang)
    (train, test), (rows, test_rows) = run.data, _drawn(experiment)
    names, probabilities = class_names(settings, train, t), run.recipe.loss == "softmax"
    features = list(map(namer(settings, t), train.feature_names))
    picture: Scene = {"map": None, "testPoints": [], "wheel": None}
    notes = []
    if len(rows) < len(train.y):
        notes.append(t("map.sample", drawn=len(rows), points=len(train.y)))
    if train.is_wide:
        picture["wheel"] = wheel.wheel_part(run, rows, test_rows, features, t)
        picture["wheel"] |= {"shortFeatures": shortened(picture["wheel"]["featureNames"])}
        picture["wheel"]["withTest"] = view.test
    else:
        generated = not settings.is_table
        scales = {"equal_scales": generated and settings.stretch == 1, "with_origin": generated}
        picture["map"] = maps.map_figure(train, rows, shortened(names), features, **scales)
        if view.test and len(test.y):
            picture["testPoints"] = maps.point_traces(test, test_rows, names)
        notes += [] if probabilities else [t("map.scores")]
    return picture | {
        "dataKey": data_key(settings),
        "pointIds": packed(experiment.data.point_ids[rows], "i4"),
        "classNames": names,
        "shortNames": shortened(names),
        "outputNames": maps.output_names(names, probabilities),
        "note": " ".join(notes),
        "model": maps.model_of(run.features),
        "probabilities": probabilities,
    }


def _batches(experiment: Experiment) -> Scene | None:
    """Each snapshot's batch, as places among the drawn points; −1 for a point not drawn."""
    run = experiment.run
    if run.recipe.batch_size is None:
        return None
    rows, _ = _drawn(experiment)
    place = np.full(run.objective.samples, -1)
    place[rows] = np.arange(len(rows))
    table = np.full((len(run.batches), min(run.recipe.batch_size, len(place))), -1)
    for row, batch in zip(table, run.batches, strict=True):
        assert batch is not None
        row[: len(batch)] = place[batch]
    return {"size": table.shape[1], "places": packed(table, "i2")}

"""The probability map and the heatmaps: axes, points and scales. The player paints the rest."""

from typing import Any

import numpy as np

from softmax_core.datasets import Dataset
from softmax_core.features import Features
from softmax_core.model import Floats, Integers
from softmax_lab.scene.style import COLOURS, SYMBOLS, Figure, Scene, axis, packed, plain
from softmax_lab.text.notation import SUBSCRIPTS

MOST_DRAWN = 3000


def drawn_rows(data: Dataset, point_ids: Integers, most: int = MOST_DRAWN) -> Integers:
    """The rows that the map shows, class by class: all of them, or a fair sample."""
    rows = np.arange(len(data.y))
    if len(rows) > most:
        lots = np.random.default_rng(0).random(point_ids.max() + 1)[point_ids]
        lots[point_ids < 0] = -1  # what the user drew always shows,
        lots[np.unique(data.y, return_index=True)[1]] = -1  # and so does every class
        rows = np.sort(np.argpartition(lots, most)[:most])
    return rows[np.argsort(data.y[rows], kind="stable")]


def places(data: Dataset, rows: Integers) -> Floats:
    """Where on the map these rows are. With one feature, each class gets a band of its own."""
    if data.X.shape[1] == 2:
        return data.X[rows]
    scatter = (rows * 0.618034 % 1 - 0.5) / 2
    return np.column_stack([data.X[rows, 0], data.y[rows] + scatter])


def limits(values: Floats, with_origin: bool) -> list[float]:
    low, high = float(values.min()), float(values.max())
    if with_origin:
        low, high = min(low, 0), max(high, 0)
    margin = 0.08 * (high - low) or 0.1 * abs(high) or 1
    return [low - margin, high + margin]


def point_traces(data: Dataset, rows: Integers, class_names: list[str]) -> list[dict[str, Any]]:
    xy, labels = places(data, rows), data.y[rows]
    return [
        {
            "type": "scatter",
            "mode": "markers",
            "name": plain(name),
            "x": packed(xy[labels == k, 0]),
            "y": packed(xy[labels == k, 1]),
            "marker": {"color": COLOURS[k], "symbol": SYMBOLS[k]},
        }
        for k, name in enumerate(class_names)
    ]


def map_figure(
    data: Dataset,
    rows: Integers,
    class_names: list[str],
    feature_names: list[str],
    *,
    equal_scales: bool,
    with_origin: bool,
) -> Figure:
    xy, traces = places(data, rows), point_traces(data, rows, class_names)
    x_axis = axis(feature_names[0], range=limits(xy[:, 0], with_origin))
    y_axis: dict[str, Any]
    if len(feature_names) == 1:
        ticks = {"tickvals": list(range(data.classes)), "ticktext": [t["name"] for t in traces]}
        y_axis = {"range": [-0.6, data.classes - 0.4], **ticks}
    else:
        y_axis = axis(feature_names[1], range=limits(xy[:, 1], with_origin))
    if with_origin:  # a model without a bias is tied to it
        for one in x_axis, y_axis:
            one |= {"zeroline": True, "zerolinecolor": "rgba(128,128,128,0.35)"}
    if equal_scales:
        y_axis["scaleanchor"] = "x"
    return {"data": traces, "layout": {"xaxis": x_axis, "yaxis": y_axis, "showlegend": True}}


def model_of(features: Features) -> Scene:
    """The map always has two axes; a model of one feature ignores the second. Past two features
    there are no powers, since the inputs are the features themselves."""
    spare = 2 - len(features.centre)
    return {
        "centre": features.centre.tolist() + [0] * spare,
        "scale": features.scale.tolist() + [1] * spare,
        "powers": [term + [0] * spare for term in features.powers.tolist()] if spare >= 0 else [],
    }


def output_names(names: list[str], probabilities: bool) -> list[str]:
    if probabilities:
        return [f"P(y={name})" for name in names]
    return ["ŷ" + n.translate(SUBSCRIPTS) if n.isdigit() else f"ŷ({n})" for n in names]


def heatmaps_figure(titles: list[str]) -> Figure:
    """One subplot and one colour scale a class. The player fits them to the room it has."""
    traces, layout = [], dict[str, Any]()
    for k in range(len(titles)):
        suffix = k + 1 if k else ""
        frame = {"range": [0, 1], "showticklabels": False, "ticks": "", "fixedrange": True}
        layout[f"xaxis{suffix}"] = {**frame, "anchor": f"y{suffix}"}
        layout[f"yaxis{suffix}"] = {**frame, "anchor": f"x{suffix}"}
        scale = {"orientation": "h", "tickvals": [0, 0.5, 1], "outlinewidth": 0, "tickangle": 0}
        traces.append(
            {
                "type": "heatmap",
                "x": [-9],  # out of sight: this trace only carries the scale
                "z": [[0]],
                "zmin": 0,
                "zmax": 1,
                "xaxis": f"x{suffix}",
                "yaxis": f"y{suffix}",
                "colorscale": [[0, "white"], [1, COLOURS[k]]],
                "colorbar": scale,
            }
        )
    layout["annotations"] = [{"text": plain(title), "showarrow": False} for title in titles]
    return {"data": traces, "layout": layout}

"""Slides' figures that are drawings rather than graphs: the points' pulls, and a network."""

from itertools import pairwise
from typing import Any

import numpy as np

from softmax_core.datasets import THREE_POINTS
from softmax_core.model import Floats
from softmax_lab.scene.style import COLOURS, RUN_COLOURS, SYMBOLS, Figure, plain
from softmax_lab.scene.worked_tables import by_hand, samples_of
from softmax_lab.text import Text

GREY = "#888888"


def pulls_on(k: int) -> Floats:
    """What each point adds to −∂J/∂w_k at zero weights: (y − P) x."""
    return np.array([-one.errors[k] * one.inputs for one in samples_of(by_hand(0.1))])


def _arrow(start: Floats, end: Floats, colour: str, suffix: str, width: float) -> dict[str, Any]:
    places = dict(zip(("ax", "ay", "x", "y"), map(float, (*start, *end)), strict=True))
    axes = {f"{a}{name}ref": name + suffix for a in ("", "a") for name in "xy"}
    return {
        **places,
        **axes,
        "text": "",
        "arrowcolor": colour,
        "arrowwidth": width,
        "arrowhead": 2,
        "arrowsize": 0.7,
    }


def _planes(plots: list[tuple[str, int, bool]], summary: str) -> Figure:
    """Each plot has a title and a class, whose pulls start at the origin or are laid end to end."""
    traces, notes, layout = [], [], dict[str, Any]()
    for number, (title, k, chained) in enumerate(plots):
        suffix, pulls = str(number + 1) if number else "", pulls_on(k)
        starts = np.cumsum(pulls, axis=0) - pulls if chained else 0 * pulls
        if chained:
            notes.append(_arrow(np.zeros(2), pulls.sum(axis=0), GREY, suffix, 2))
        for i, (start, pull, (x, y)) in enumerate(
            zip(starts, pulls, THREE_POINTS.X.tolist(), strict=True)
        ):
            notes.append(_arrow(start, start + pull, COLOURS[i], suffix, 4))
            marker = {"color": COLOURS[i], "symbol": SYMBOLS[i], "size": 18}
            point = {
                "x": [x],
                "y": [y],
                "text": [str(i + 1)],
                "textposition": "top center",
                "marker": marker,
            }
            traces.append(
                {
                    "type": "scatter",
                    "mode": "markers+text",
                    "xaxis": f"x{suffix}",
                    "yaxis": f"y{suffix}",
                    **point,
                }
            )
        axis = {
            "range": [-1.3, 1.5],
            "tickvals": [-1, 0, 1],
            "constrain": "domain",
            "zeroline": True,
            "zerolinecolor": "#8884",
        }
        layout[f"xaxis{suffix}"] = {**axis, "anchor": f"y{suffix}", "title": {"text": plain(title)}}
        layout[f"yaxis{suffix}"] = {
            **axis,
            "anchor": f"x{suffix}",
            "scaleanchor": f"x{suffix}",
            "showticklabels": not number,
        }
    return {
        "summary": summary,
        "data": traces,
        "layout": {**layout, "annotations": notes, "showlegend": False},
        "tight": True,
    }


def points_figure(t: Text) -> Figure:
    return _planes([(t("figure.pulls_on", k=1), 0, False)], t("figure.pull"))


def pull_figure(t: Text) -> Figure:
    plots = [(t("figure.pulls_on", k=1), 0, False), (t("figure.end_to_end"), 0, True)]
    return _planes(plots, t("figure.pull"))


def pulls_figure(t: Text) -> Figure:
    return _planes([(t("figure.of_class", k=k + 1), k, True) for k in range(3)], t("figure.pulls"))


def network_figure(t: Text) -> Figure:
    """Layers of nodes, of which the last two and their weights are softmax regression."""
    layers = [[(x, y - (n - 1) / 2) for y in range(n)] for x, n in enumerate([5, 6, 4, 3])]
    traces = []
    for number, (left, right) in enumerate(pairwise(layers)):
        xs, ys = ([v for a in left for b in right for v in (a[i], b[i], None)] for i in (0, 1))
        last = number == len(layers) - 2
        line = {"color": RUN_COLOURS[0] if last else "#8886", "width": 3 if last else 1}
        traces.append({"type": "scatter", "mode": "lines", "x": xs, "y": ys, "line": line})
    for nodes, colour in zip(layers, [GREY, GREY, RUN_COLOURS[0], COLOURS[:3]], strict=True):
        xs, ys = map(list, zip(*nodes, strict=True))
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": xs,
                "y": ys,
                "marker": {"color": colour, "size": 30},
            }
        )
    names = [t(f"figure.layer_{n}") for n in range(1, 5)]
    bare = {"showline": False, "ticks": "", "mirror": False}
    layout = {
        "xaxis": {
            **bare,
            "range": [-0.4, 3.4],
            "tickvals": [0, 1, 2, 3],
            "ticktext": names,
            "tickangle": 0,
        },
        "yaxis": {**bare, "range": [-3, 3], "showticklabels": False},
        "showlegend": False,
    }
    return {"summary": t("figure.network"), "data": traces, "layout": layout, "tight": True}

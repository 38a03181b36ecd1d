"""The special figures of slides that have no runs."""

from dataclasses import replace
from typing import Any

import numpy as np

from softmax_core.model import Floats, softmax
from softmax_lab.course.worked_examples import noisy_line, two_class_curve
from softmax_lab.scene import diagrams
from softmax_lab.scene.pacing import SAFE_RATE, timeline
from softmax_lab.scene.request import Request
from softmax_lab.scene.style import COLOURS, RUN_COLOURS, Figure, Scene, axis, packed
from softmax_lab.settings import SHIFT, View
from softmax_lab.text import Text
from softmax_lab.text.notation import number, percent

LINE_STEPS = 60
DIAGRAMS = {
    "errors": diagrams.points_figure,
    "pull": diagrams.pull_figure,
    "pulls": diagrams.pulls_figure,
    "nudging": diagrams.pulls_figure,
    "network": diagrams.network_figure,
}
LINE, MARK = RUN_COLOURS[:2]
RIGHT = {"anchor": "y2"}  # each figure has two charts, which figure.js sets side by side
SECOND = {"xaxis": "x2", "yaxis": "y2"}


def figure_parts(request: Request) -> Scene:
    view, slide, t = request.view, request.slide, Text(request.view.lang)
    figure, steps, calm = None, np.zeros(1), True
    match slide.figure if slide else "":
        case "line_fit":
            figure, calm = line_fit_figure(view.line_lr, t)
            steps = np.arange(LINE_STEPS + 1.0)
        case "scores":
            asking = bool(slide and slide.question and view.stage == "question")
            figure = probabilities_figure(view, ["1", "2", "3"], asking, t)
        case "next_word":
            words = [t(f"figure.word_{n}") for n in (1, 2, 3)]
            figure = probabilities_figure(replace(view, two_classes=False), words, False, t)
        case "loss":
            figure = loss_figure(view.margin, t)
        case name if name in DIAGRAMS:
            figure = DIAGRAMS[name](t)
    seconds = steps / (8 if calm else SAFE_RATE)
    return {"figure": figure, "pace": timeline(steps, steps, seconds, calm)}


def _trace(x: Any, y: Any, mode: str, colour: str, **options: Any) -> dict[str, Any]:
    look = {"line": {"color": colour}, "marker": {"color": colour, "size": options.pop("size", 9)}}
    return {"type": "scatter", "x": packed(x), "y": packed(y), "mode": mode, **look, **options}


def _figure(summary: str, traces: list[dict[str, Any]], **layout: Any) -> Figure:
    return {"summary": summary, "data": traces, "layout": {"showlegend": False, **layout}}


def line_fit_figure(learning_rate: float, t: Text) -> tuple[Figure, bool]:
    """The line and its residuals, beside its path on the contours of the loss, and its calm."""
    fit = noisy_line()
    path = fit.path(learning_rate, LINE_STEPS)
    trail = np.array([position.weights[0] for position in path])

    def strokes(step: int) -> list[Scene]:
        line = np.column_stack([fit.x, fit.predictions(path[step].weights)])
        residuals = np.stack([np.column_stack([fit.x, fit.y]), line], axis=1)
        return [
            {"subplot": 0, "colour": MARK, "lines": residuals.round(4).tolist()},
            {"subplot": 0, "colour": LINE, "lines": [line[[0, -1]].round(4).tolist()]},
            {"subplot": 1, "colour": LINE, "lines": [trail[: step + 1].round(4).tolist()]},
        ]

    def caption(step: int) -> str:
        w, b = (number(value, 3) for value in trail[step])
        return t("figure.frame", step=step, w=w, b=b, loss=number(path[step].loss, 2))

    ellipses = (fit.contour(0.25 * 2.5**k) for k in range(9))
    thin = {"line": {"color": "#888", "width": 1}}
    contours = [_trace(w, b, "lines", "#888", **SECOND) | thin for w, b in ellipses]
    figure = _figure(
        f"{t('figure.line_fit')} {caption(len(path) - 1)}",
        [_trace(fit.x, fit.y, "markers", COLOURS[0]), *contours],
        xaxis=axis("x", range=[-0.2, 3.2]),
        yaxis=axis("y", range=[-0.5, 7.5]),
        xaxis2=axis("w", range=[-0.6, 4.4], **RIGHT),
        yaxis2=axis("b", range=[-0.6, 3.6], anchor="x2"),
    )
    frames = [{"strokes": strokes(step), "caption": caption(step)} for step in range(len(path))]
    overshoots = path[1].gradient[0, 0] * path[0].gradient[0, 0] < 0
    return figure | {"frames": frames}, not overshoots


def probabilities_figure(view: View, names: list[str], hidden: bool, t: Text) -> Figure:
    """Scores on the left; on the right their probabilities, or with two classes the sigmoid."""
    scores, shift = np.array(view.scores), SHIFT * view.shift
    probabilities = np.empty(0) if hidden else softmax(np.array(view.tempered_scores))
    names = names[: len(scores)]

    def bars(heights: Floats, decimals: int, base: float, **options: str) -> dict[str, Any]:
        labels = [f"{base + height:.{decimals}f}".replace("-", "−") for height in heights]
        look = {"marker": {"color": COLOURS[: len(names)]}, "textposition": "outside", "base": base}
        return {"type": "bar", "x": names, "y": heights.tolist(), "text": labels, **look, **options}

    classes = axis(t("point.class") if names[0] == "1" else "", type="category")
    reach = 1.25 * max(4, np.abs(scores).max())
    traces, across = [bars(scores, 1, shift)], classes
    if len(probabilities) == 2:
        margins = np.linspace(-2 * reach, 2 * reach, 400)
        across, (sigmoid, _) = axis("z₁ − z₂"), two_class_curve(margins / view.temperature)
        traces += [
            _trace(margins, sigmoid, "lines", COLOURS[0], **SECOND),
            _trace([scores[0] - scores[1]], probabilities[:1], "markers", MARK, size=16, **SECOND),
        ]
    else:
        traces.append(bars(probabilities, 3, 0, **SECOND))
    return _figure(
        f"{t('figure.scores')} {', '.join(map(percent, probabilities))}",
        traces,
        xaxis=classes,
        yaxis=axis(
            t("point.score"),
            range=[shift - reach, shift + reach],
            zeroline=True,
            zerolinecolor="#888",
            tickformat="d",
        ),
        xaxis2=across | RIGHT,
        yaxis2=axis(
            t("point.probability") if across is classes else "P(y=1)", range=[0, 1.12], anchor="x2"
        ),
    )


def loss_figure(margin: float, t: Text) -> Figure:
    """One sample's loss, against the true class's probability and against its lead."""
    margins = np.append(np.linspace(-8.5, 8.5, 300), margin)
    probabilities, losses = two_class_curve(margins)
    label: dict[str, Any] = {
        "text": [number(losses[-1], 2)],
        "textposition": "top right",
        "cliponaxis": False,
    }
    traces = []
    for x, axes in (probabilities, {}), (margins, SECOND):
        traces += [
            _trace(x[:-1], losses[:-1], "lines", LINE, **axes),
            _trace(x[-1:], losses[-1:], "markers+text", MARK, size=16, **label, **axes),
        ]
    return _figure(
        t("figure.reading", probability=number(probabilities[-1]), loss=number(losses[-1])),
        traces,
        xaxis=axis(t("figure.probability"), range=[-0.04, 1.04]),
        yaxis=axis("−log P", range=[-0.3, 8.6]),
        xaxis2=axis(t("figure.lead"), **RIGHT),
        yaxis2={"range": [-0.3, 8.6], "anchor": "x2"},
    )

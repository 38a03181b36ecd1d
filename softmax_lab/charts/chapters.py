"""The figures of the derivation's chapters."""

from typing import Any

import numpy as np

from softmax_core.model import Floats
from softmax_core.objective import Position
from softmax_lab.charts.style import COLOURS, RUN_COLOURS, Figure, axis, packed
from softmax_lab.course.worked_examples import LineFit, two_class_curve
from softmax_lab.notation import number
from softmax_lab.text import Text

LINE, MARK = RUN_COLOURS[:2]
RIGHT = {"anchor": "y2"}  # each figure has two charts, which figure.js sets side by side
SECOND = {"xaxis": "x2", "yaxis": "y2"}


def _trace(x: Any, y: Any, mode: str, colour: str, **options: Any) -> dict[str, Any]:
    look = {"line": {"color": colour}, "marker": {"color": colour, "size": options.pop("size", 9)}}
    return {"type": "scatter", "x": packed(x), "y": packed(y), "mode": mode, **look, **options}


def _figure(traces: list[dict[str, Any]], **layout: Any) -> Figure:
    return {"data": traces, "layout": {"showlegend": False, "hovermode": False, **layout}}


def line_fit_figure(fit: LineFit, path: list[Position], t: Text) -> Figure:
    """The line and its residuals, beside its path on the contours of the loss."""
    trail = np.array([position.weights[0] for position in path])

    def moving(step: int) -> list[dict[str, Any]]:
        predicted = fit.predictions(path[step].weights)
        residuals = np.column_stack([fit.y, predicted, np.full_like(fit.y, np.nan)])
        return [
            _trace(np.repeat(fit.x, 3), residuals.ravel(), "lines", MARK),
            _trace(fit.x[[0, -1]], predicted[[0, -1]], "lines", LINE),
            _trace(
                trail[: step + 1, 0], trail[: step + 1, 1], "lines+markers", LINE, size=7, **SECOND
            ),
        ]

    def caption(step: int) -> str:
        w, b = (number(value, 3) for value in trail[step])
        return t("chapter.1.frame", step=step, w=w, b=b, loss=number(path[step].loss, 2))

    ellipses = (fit.contour(0.25 * 2.5**k) for k in range(9))
    thin = {"line": {"color": "#888", "width": 1}}
    contours = [_trace(w, b, "lines", "#888", **SECOND) | thin for w, b in ellipses]
    figure = _figure(
        [*moving(0), _trace(fit.x, fit.y, "markers", COLOURS[0]), *contours],
        xaxis=axis("x", range=[-0.2, 3.2]),
        yaxis=axis("y", range=[-0.5, 7.5]),
        xaxis2=axis("w", range=[-0.6, 4.4], **RIGHT),
        yaxis2=axis("b", range=[-0.6, 3.6], anchor="x2"),
    )
    frames = [{"data": moving(step), "caption": caption(step)} for step in range(len(path))]
    return figure | {"frames": frames}


def probabilities_figure(
    scores: Floats, shift: float, probabilities: Floats | None, t: Text
) -> Figure:
    """Scores on the left; on the right their probabilities, or with two classes the sigmoid."""
    names = [str(k + 1) for k in range(len(scores))]

    def bars(heights: Floats, decimals: int, base: float, **options: str) -> dict[str, Any]:
        labels = [f"{base + height:.{decimals}f}".replace("-", "−") for height in heights]
        look = {"marker": {"color": COLOURS[: len(names)]}, "textposition": "outside", "base": base}
        return {"type": "bar", "x": names, "y": heights.tolist(), "text": labels, **look, **options}

    classes = axis(t("point.class"), type="category")
    reach = 1.25 * max(4, np.abs(scores).max())
    traces, across = [bars(scores, 1, shift)], classes
    if probabilities is not None and len(scores) == 2:
        margins = np.linspace(-2 * reach, 2 * reach, 400)
        across = axis("z₁ − z₂")
        traces += [
            _trace(margins, two_class_curve(margins)[0], "lines", COLOURS[0], **SECOND),
            _trace([scores[0] - scores[1]], probabilities[:1], "markers", MARK, size=16, **SECOND),
        ]
    else:
        shown = np.empty(0) if probabilities is None else probabilities
        traces.append(bars(shown, 3, 0, **SECOND))
    return _figure(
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
    traces = []
    for x, axes in (probabilities, {}), (margins, SECOND):
        traces += [
            _trace(x[:-1], losses[:-1], "lines", LINE, **axes),
            _trace(x[-1:], losses[-1:], "markers", MARK, size=16, **axes),
        ]
    return _figure(
        traces,
        xaxis=axis(t("chapter.3.probability"), range=[-0.04, 1.04]),
        yaxis=axis("−log P", range=[-0.3, 8.6]),
        xaxis2=axis(t("chapter.3.lead"), **RIGHT),
        yaxis2={"range": [-0.3, 8.6], "anchor": "x2"},
    )

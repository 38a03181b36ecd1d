"""A Jupyter notebook that repeats a run with NumPy and plotly alone.

Users' text goes into code cells only, as string literals: never into Markdown or a template.
"""

import base64
import math
import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from softmax_core.runs import Run
from softmax_lab.exports.cells import code_cell, ipynb, markdown_cell
from softmax_lab.exports.excerpts import IMPORTS, excerpts
from softmax_lab.scene.style import COLOURS, SYMBOLS, plain
from softmax_lab.text import Text

MOST_POINTS_DRAWN = 3000

OWN_IMPORTS = """
from base64 import b64decode
from zlib import decompress

import plotly.graph_objects as go
from plotly.colors import hex_to_rgb"""

UNPACK = """\
def unpack(dtype, text):
    return np.frombuffer(decompress(b64decode(text)), dtype)

"""

PLAIN_INPUTS = """\
def inputs(X):
    return as_inputs(X, bias={recipe.bias})

"""

FITTED_INPUTS = """\
inputs = fit_features(X_train, degree={recipe.degree}, standardise={recipe.standardise}, \
bias={recipe.bias}{pictures}).inputs"""

TRAIN = """\
{inputs}
options = dict(bias={recipe.bias}, loss={loss}, l2={recipe.l2}, reduction="{recipe.reduction}")
objective = Objective(inputs(X_train), y_train, classes, **options)
optimizer = {optimizer}
{learning_rates}

path = list(descend(optimizer, learning_rates{more}))
losses = [position.loss for position in path]
weights = path[-1].weights
weights"""

CHECK = """\
page_weights = np.array([
{rows}
])
print({message!r}, np.abs(weights - page_weights).max())"""

CURVE = """\
figure = go.Figure(go.Scatter(y=losses, name={train_loss!r}, connectgaps=True))
if len(y_test):
    test = Objective(inputs(X_test), y_test, classes, **options)
    steps = np.unique(np.geomspace(1, len(path), 200).round().astype(int)) - 1
    test_losses = [test.at(path[t].weights).loss / test.scale * objective.scale for t in steps]
    figure.add_scatter(x=steps, y=test_losses, name={test_loss!r}, line_dash="dash")
figure.update_layout(xaxis_title={step!r}, yaxis_title={loss!r}, template="plotly_white")
figure.show()"""

STYLE = """\
class_names = {class_names!r}
feature_names = {feature_names!r}
colours = {colours!r}
symbols = {symbols!r}

margins = np.where(np.ptp(X_train, axis=0) > 0, 0.1 * np.ptp(X_train, axis=0), 1)
axes = np.linspace(X_train.min(axis=0) - margins, X_train.max(axis=0) + margins, 300).T
grid = np.column_stack([coordinate.ravel() for coordinate in np.meshgrid(*axes)])
scores = weights @ inputs(grid)
"""

MAP = """\
shares = {shares}
blend = shares.T @ [hex_to_rgb(colour) for colour in colours] / shares.sum(axis=0)[:, None]
pixels = (0.55 * blend + 0.45 * 255).astype(np.uint8).reshape(300, 300, 3)

(x0, y0), (dx, dy) = axes[:, 0], axes[:, 1] - axes[:, 0]
figure = go.Figure(go.Image(z=pixels, x0=x0, y0=y0, dx=dx, dy=dy, hoverinfo="skip"))
for k, name in enumerate(class_names):
    x1, x2 = X_train[y_train == k][::{stride}].T
    marker = dict(color=colours[k], symbol=symbols[k], size=8, line=dict(color="white", width=1))
    figure.add_scatter(x=x1, y=x2, mode="markers", marker=marker, name=name)
figure.update_xaxes(title=feature_names[0], range=axes[0, [0, -1]])
figure.update_yaxes(title=feature_names[1], range=axes[1, [0, -1]], scaleanchor=False)
figure.update_layout(template="plotly_white")
figure.show()"""

PROFILE = """\
figure = go.Figure()
for k, (name, curve) in enumerate(zip(class_names, {curves})):
    figure.add_scatter(x=axes[0], y=curve, line_color=colours[k], name=name)
    x = X_train[y_train == k, 0][::{stride}]
    marker = dict(color=colours[k], symbol=symbols[k])
    figure.add_scatter(x=x, y=0 * x, mode="markers", marker=marker, name=name, showlegend=False)
figure.update_layout(xaxis_title=feature_names[0], yaxis_title={title!r}, template="plotly_white")
figure.show()"""

WEIGHT_PICTURES = """\
class_names = {class_names!r}
pictures = weights[:, : {side} * {side}].reshape(classes, {side}, {side})
figure = go.Figure().set_subplots({rows}, {columns}, subplot_titles=class_names)
for k, picture in enumerate(pictures):
    row, column = divmod(k, {columns})
    figure.add_heatmap(z=picture[::-1], coloraxis="coloraxis", row=row + 1, col=column + 1)
figure.update_xaxes(visible=False).update_yaxes(visible=False)
figure.update_layout(coloraxis=dict(colorscale="RdBu_r", cmid=0), template="plotly_white")
figure.update_layout(width=160 * {columns} + 200, height=160 * {rows} + 200)
figure.show()"""

WEIGHT_BARS = """\
class_names = {class_names!r}
feature_names = {feature_names!r}
colours = {colours!r}

figure = go.Figure()
for name, row, colour in zip(class_names, weights, colours):
    figure.add_bar(x=feature_names, y=row[: len(feature_names)], name=name, marker_color=colour)
figure.update_layout(xaxis_type="category", template="plotly_white")
figure.show()"""

WATCH = """\
try:
    from softmax_lab import watch
except ImportError:
    player = print({missing!r})
else:
    player = watch(
        X_train{shape},
        y_train,{test}
        history=[position.weights.T for position in path],
        class_names={data.class_names!r},
        feature_names={data.feature_names!r},
        bias=objective.bias,
        l2=objective.l2,
        reduction=options["reduction"],
        loss="{recipe.loss}",
        degree={recipe.degree},
        standardise={recipe.standardise},
        lang="{lang}",
    )
player"""


def notebook(run: Run, t: Text) -> bytes:
    """The .ipynb file. A run that was stopped is repeated up to its last snapshot."""
    sections = [
        (t("notebook.train"), _training(run)),
        (t("notebook.check"), _check(run, t)),
        (t("notebook.curve"), CURVE.format(**t.section("notebook"))),
        _weights(run, t) if run.data.train.is_wide else _picture(run, t),
    ]
    core = excerpts("\n".join(code for _, code in sections))
    sections.append((t("notebook.watch"), _watching(run, t)))

    cells = [markdown_cell(t("notebook.title", step=run.last_step))]
    cells.append(code_cell(core.pop(IMPORTS) + OWN_IMPORTS))
    parts = [(t(f"notebook.{module}"), code_cell(source)) for module, source in core.items()]
    train, test = run.data
    about_data = t("notebook.data", train=len(train.y), test=len(test.y))
    # The model and the loss hold for any data; all that follows them works on this data.
    parts.insert(2, (about_data, code_cell(_data(run), jupyter={"source_hidden": True})))
    parts += ((words, code_cell(code)) for words, code in sections)
    for words, cell in parts:
        cells += markdown_cell(words), cell
    return ipynb(cells)


def _data(run: Run) -> str:
    lines = [UNPACK, f"classes = {run.data.train.classes}"]
    for name, part in run.data._asdict().items():
        are_bytes = (part.X.clip(0, 255).round() == part.X).all()  # as pixels are
        values = f"{_packed(part.X, 'u1')}.astype(float)" if are_bytes else _packed(part.X, "<f8")
        lines.append(f"X_{name} = {values}.reshape{part.X.shape}")
        lines.append(f"y_{name} = {_packed(part.y, 'u1')}")
    return "\n".join(lines)


def _packed(values: NDArray[Any], dtype: str) -> str:
    text = base64.encodebytes(zlib.compress(np.asarray(values, dtype).tobytes(), 1)).decode()
    return f'unpack("{dtype}", """\n{text}""")'


def _training(run: Run) -> str:
    recipe = run.recipe
    arguments = "objective"
    if recipe.batch_size:
        arguments += f", shuffled_batches(len(y_train), {recipe.batch_size}, seed={recipe.seed})"
    rates = [f"learning_rates = np.full({run.last_step}, {float(recipe.lr)})"]
    rates += (f"learning_rates[{step}:] = {rate}" for step, rate in sorted(recipe.changes))
    more = ""
    if np.isnan(run.losses).any():  # a large run with batches: every loss would take too long
        stride = math.ceil(run.last_step / len(run.steps)) or 1
        more = f", measured={{*range(0, {run.last_step}, {stride}), {run.last_step}}}"
    if recipe.start:
        more += f", start=np.array({run.weights[0].tolist()})"
    fitted = recipe.degree > 1 or recipe.standardise
    pictures = ", pictures=True" if run.data.train.picture_side else ""
    return TRAIN.format(
        recipe=recipe,
        inputs=(FITTED_INPUTS if fitted else PLAIN_INPUTS).format(recipe=recipe, pictures=pictures),
        more=more,
        loss=run.objective.loss.__name__,
        optimizer=f"{type(run.optimizer).__name__}({arguments})",
        learning_rates="\n".join(rates),
    )


def _check(run: Run, t: Text) -> str:
    rows = "\n".join(f"    {row}," for row in run.weights[-1].tolist())
    return CHECK.format(rows=rows, message=t("notebook.difference"))


def _picture(run: Run, t: Text) -> tuple[str, str]:
    """The words and the code for the map, or for one curve a class if there is one feature."""
    data, squared = run.data.train, run.recipe.loss == "squared"
    stride = math.ceil(len(data.y) / MOST_POINTS_DRAWN)
    code = STYLE.format(
        class_names=_chart_texts(data.class_names),
        feature_names=_chart_texts(data.feature_names),
        colours=list(COLOURS[: data.classes]),
        symbols=list(SYMBOLS[: data.classes]),
    )
    if len(data.feature_names) == 1:
        key, title = "notebook.profile", t("notebook.score" if squared else "notebook.probability")
        curves = "scores" if squared else "softmax(scores)"
        code += PROFILE.format(curves=curves, title=title, stride=stride)
    else:
        key, shares = (
            "notebook.map",
            "scores == scores.max(axis=0)" if squared else "softmax(scores)",
        )
        code += MAP.format(shares=shares, stride=stride)
    words = t(f"{key}_squared" if squared else key)
    if stride > 1:
        words += "\n\n" + t("notebook.sampled", stride=stride)
    return words, code


def _weights(run: Run, t: Text) -> tuple[str, str]:
    """What stands in for the map where the features are many."""
    data = run.data.train
    names = _chart_texts(data.class_names)
    if side := data.picture_side:
        rows = math.ceil(data.classes / 5)
        grid = {"rows": rows, "columns": math.ceil(data.classes / rows)}
        return t("notebook.pictures"), WEIGHT_PICTURES.format(class_names=names, side=side, **grid)
    features, colours = _chart_texts(data.feature_names), list(COLOURS[: data.classes])
    code = WEIGHT_BARS.format(class_names=names, feature_names=features, colours=colours)
    return t("notebook.bars"), code


def _watching(run: Run, t: Text) -> str:
    data, side = run.data.train, run.data.train.picture_side
    shape = f".reshape(-1, {side}, {side})" if side else ""
    test = f"\n        test=(X_test{shape}, y_test)," if len(run.data.test.y) else ""
    words = {"missing": t("notebook.no_watch"), "lang": t.lang}
    return WATCH.format(data=data, recipe=run.recipe, shape=shape, test=test, **words)


def _chart_texts(names: Iterable[str]) -> list[str]:
    """Jupyter has MathJax, so there plotly also reads $…$ as a formula."""
    return [plain(name).replace("$", "&#36;") for name in names]

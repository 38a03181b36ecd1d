"""The exported notebook, run in an interpreter that has neither this project nor scikit-learn."""

import html
import json
import re
import subprocess
import sys
from dataclasses import replace
from itertools import product, takewhile

import nbformat
import numpy as np
import plotly.graph_objects as go
import pytest
from numpy.testing import assert_allclose

from softmax_core.datasets import THREE_POINTS, Layout, Split, stratified_split
from softmax_core.losses import LOSSES
from softmax_core.runs import Recipe, Run
from softmax_core.training import OPTIMIZERS
from softmax_lab.data.sources import load_data
from softmax_lab.exports.notebook import notebook
from softmax_lab.settings import Settings
from softmax_lab.text import Text
from softmax_lab.text.notation import shown_losses

# Reads the code cells of several notebooks, and reports on each what it computed and showed.
KERNEL = """
import contextlib, io, json, sys, warnings

sys.modules.update(dict.fromkeys(["softmax_core", "softmax_lab", "sklearn", "scipy", "pandas"]))
import plotly.graph_objects as go

warnings.simplefilter("error", RuntimeWarning)
reports = {}
for name, cells in json.load(sys.stdin).items():
    figures, scope = [], {"__name__": "__main__"}
    go.Figure.show = lambda figure: figures.append(figure)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        for cell in cells:
            exec(compile(cell, name, "exec"), scope)
    curve, picture = figures
    points = list(picture.select_traces({"mode": "markers"}))
    reports[name] = {
        "weights": scope["weights"].tolist(),
        "printed": printed.getvalue(),
        "curves": [list(trace.y) for trace in curve.data],
        "names": [trace.name for trace in points],
        "points": sum(len(trace.x) for trace in points),
        "x_title": picture.layout.xaxis.title.text,
    }
json.dump(reports, sys.stdout)
"""

DATA = Layout(points=20, spread=1.5).generate()
ONE_FEATURE = Split(*(replace(part, X=part.X[:, :1], feature_names=("x",)) for part in DATA))
AWKWARD = ('"""\nraise SystemExit #\\', "<b>{0}</b> & '%{x}'", "$1 to $2 [猫](a)")
AWKWARD_DATA = Split(*(replace(p, class_names=AWKWARD, feature_names=AWKWARD[1:]) for p in DATA))


def trained(data=DATA, steps=25, **recipe):
    return Run(data, Recipe(steps=steps, **recipe)).advance()


def stopped(after):
    run = Run(DATA, Recipe(steps=100_000, optimizer="sgd"))
    for _ in range(after + 1):
        run.advance(seconds=-1)
    return run.until(after)


def random_recipe(seed):
    random = np.random.default_rng(seed)
    return {
        "lr": 1e-4,
        "changes": ((12, 2e-4), (5, 5e-5)),
        "batch": 7,
        "seed": seed,
        "bias": bool(random.integers(2)),
        "standardise": bool(random.integers(2)),
        "reduction": ["mean", "sum"][random.integers(2)],
        "l2": [0.0, 0.1][random.integers(2)],
        "degree": int(random.integers(1, 4)),
    }


RUNS = {
    f"{optimizer} {loss}": trained(optimizer=optimizer, loss=loss, **random_recipe(seed))
    for seed, (optimizer, loss) in enumerate(product(OPTIMIZERS, LOSSES))
} | {
    "few losses": trained(Layout(classes=12, points=300).generate(), steps=500, optimizer="sgd"),
    "default": Run(Layout().generate(), Recipe()).advance(),
    "from given weights": trained(start=tuple(np.arange(9.0))),
    "one feature": trained(ONE_FEATURE, degree=2),
    "one feature squared": trained(ONE_FEATURE, loss="squared", lr=0.01),
    "no test set": trained(stratified_split(THREE_POINTS, seed=0)),
    "oscillating": trained(lr=100, steps=200),
    "diverged": trained(loss="squared", lr=100),
    "stopped": stopped(after=700),
    "stopped at once": stopped(after=0),
    "many points": trained(Layout(classes=12, points=600).generate(), steps=3),
    "awkward names": trained(AWKWARD_DATA),
}


def sources(run, kind, lang="en"):
    document = json.loads(notebook(run, Text(lang)))
    nbformat.validate(document)
    return [cell["source"] for cell in document["cells"] if cell["cell_type"] == kind]


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    cells = {
        name: sources(run, "code", ["en", "zh"][index % 2])
        for index, (name, run) in enumerate(RUNS.items())
    }
    kernel = subprocess.run(
        [sys.executable, "-I", "-c", KERNEL],
        input=json.dumps(cells),
        cwd=tmp_path_factory.mktemp("elsewhere"),
        capture_output=True,
        text=True,
    )
    assert kernel.returncode == 0, kernel.stderr
    return json.loads(kernel.stdout)


@pytest.mark.parametrize("name", RUNS)
def test_the_notebook_repeats_the_run(name, reports):
    run, report = RUNS[name], reports[name]
    assert_allclose(report["weights"], run.weights[-1], rtol=1e-9, atol=1e-12)
    assert (
        float(report["printed"].splitlines()[0].split()[-1]) <= 1e-9 * np.abs(run.weights[-1]).max()
    )
    train_curve, *test_curves = report["curves"]
    ours, theirs = np.array(train_curve, float), run.losses[: run.last_step + 1]
    if name == "few losses":
        assert np.isnan(ours).mean() > 0.5
        both = ~np.isnan(ours + theirs)
        assert both[[0, -1]].all()
        ours, theirs = ours[both], theirs[both]
    assert_allclose(ours, theirs)
    test_loss = shown_losses(run)[1][-1:]
    assert_allclose([curve[-1] for curve in test_curves], test_loss[~np.isnan(test_loss)])


@pytest.mark.parametrize("name", [*RUNS, "digits"])
def test_with_the_package_it_ends_by_replaying_the_run(name, monkeypatch):
    run = RUNS.get(name) or trained(load_data(Settings("digits")).split, standardise=True)
    monkeypatch.setattr(go.Figure, "show", lambda _: None)
    scope = {"__name__": "__main__"}
    exec("\n".join(sources(run, "code")), scope)
    replay, kept = scope["player"].run, run.steps[-1:]
    assert replay.data.train.class_names == run.data.train.class_names
    assert_allclose(replay.losses[kept], run.losses[kept])
    assert_allclose(replay.curves.test_loss[-1], run.curves.test_loss[-1])
    assert scope["player"]._repr_html_().startswith("<iframe")


def test_users_text_stays_text(reports):
    shown = [*reports["awkward names"]["names"], reports["awkward names"]["x_title"]]
    assert [html.unescape(text) for text in shown] == [*AWKWARD, AWKWARD[1]]
    assert not re.search("[<>$]", "".join(shown))
    assert sources(RUNS["awkward names"], "markdown") == sources(trained(), "markdown")


def test_of_many_points_a_sample_is_drawn_and_said_to_be(reports):
    assert reports["default"]["points"] == 300
    assert reports["many points"]["points"] == 12 * 600 / 3
    assert "One training point in 3" in sources(RUNS["many points"], "markdown")[-2]


def test_only_the_source_that_the_run_needs_is_shown():
    plain, newton = (
        "\n".join(sources(RUNS[name], "code")) for name in ("default", "newton softmax")
    )
    assert "def cross_entropy" in plain
    assert "class Newton" in newton
    assert not re.search("class (Newton|Adam|Momentum)|def (squared_error|shuffled_batches)", plain)


def test_the_default_notebook_soon_reaches_its_data():
    cells = sources(RUNS["default"], "code")
    before = "\n".join(takewhile(lambda cell: "X_train =" not in cell, cells))
    assert all(part in before for part in ("np.exp(", "np.log(", "P - Y", "errors @ inputs.T"))
    assert len([line for line in before.splitlines() if line.strip()]) <= 60


@pytest.mark.parametrize("name", ["newton softmax", "one feature squared", "many points"])
def test_the_chinese_has_no_english_but_names(name):
    words = set(re.findall("[A-Za-z]{2,}", "\n".join(sources(RUNS[name], "markdown", "zh"))))
    assert words <= {"softmax", "Softmax", "Lab", "NumPy", "plotly", "Base"}

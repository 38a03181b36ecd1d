"""What a Scene says, with no page."""

import json
import subprocess
import sys

import numpy as np
import plotly.graph_objects as go
import pytest

from benchmarks.harness import ROOT
from benchmarks.tables import pictures_csv
from softmax_lab.data.tables import Upload
from softmax_lab.scene.names import run_titles, shortened
from softmax_lab.scene.request import Cue
from softmax_lab.scene.stage import Stage
from softmax_lab.settings import Settings
from softmax_lab.settings.link import read_link
from softmax_lab.text import Text

from .scenes import request_of, run_of, unpacked, whole_scene

NUMPY_ALONE = """
import sys
from softmax_core.runs.references import drain
from softmax_lab.data.sources import load_data
from softmax_lab.scene.request import Entry, Request
from softmax_lab.scene.stage import Stage
from softmax_lab.settings.link import read_link

for link in "lr=3&panel=errors&refs=optimum~best", "data=moons&lang=zh&panel=point&point=1":
    settings, view, _ = read_link(link)
    scene = drain(Stage().whole(Request((Entry(settings, load_data(settings)),), view, settings)))
    assert scene["words"]["verdict"] and scene["panel"]
print(*{name.split(".")[0] for name, one in sys.modules.items() if getattr(one, "__spec__", 0)})
"""


def scene_of(link):
    return whole_scene(request_of(link))


def test_a_scene_with_its_diagnosis_needs_numpy_alone():
    command = [sys.executable, "-c", NUMPY_ALONE]
    loaded = set(subprocess.check_output(command, cwd=ROOT, text=True).split())
    public = {name for name in loaded - sys.stdlib_module_names if not name.startswith("_")}
    assert public == {"numpy", "softmax_core", "softmax_lab"}
    assert not loaded & {"subprocess", "multiprocessing", "concurrent", "asyncio"}


def test_the_first_picture_goes_ahead_of_the_references_and_the_diagnosis():
    first, *rest = Stage().slices(request_of("steps=3000&refs=optimum~sklearn"))
    assert first["pace"]["computing"] and first["references"] == [[]]
    assert "verdict" not in first["words"]
    later = {key: part for one in rest if one for key, part in one.items()}
    assert [one["name"] for one in later["references"][0]] == ["optimum", "scikit-learn"]
    assert "runs" not in later and not later["pace"]["computing"]


def test_the_first_slice_waits_for_the_step_that_it_is_to_start_at(monkeypatch):
    monkeypatch.setattr("softmax_lab.scene.stage.PATIENCE", 60)
    request = request_of("steps=2000&changes=900_0.5", cue=Cue("id", "play", 900))
    first = next(filter(None, Stage().slices(request)))
    assert unpacked(first["pace"]["stops"])[-1] >= 900


@pytest.mark.parametrize("reduction", ["mean", "sum"])
@pytest.mark.parametrize("optimizer", ["gd", "sgd", "minibatch&batch=4"])
def test_the_points_shares_add_up_to_the_gradient_of_the_batch_in_use(optimizer, reduction):
    link = f"points=3&steps=7&optimizer={optimizer}&reduction={reduction}"
    samples = [scene_of(f"{link}&panel=point&point={i}")["panel"]["sample"] for i in range(9)]
    total = sum(unpacked(sample["gradients"]) for sample in samples)
    assert total == pytest.approx(unpacked(scene_of(f"{link}&panel=weights")["panel"]["gradients"]))
    run = run_of(read_link(link).settings)
    assert total == pytest.approx(((run.weights - run.next_weights) / 0.1).ravel())


def test_a_point_is_named_by_its_identity_whatever_has_been_removed():
    before, after = (scene_of(f"panel=point&point=7&{e}")["panel"] for e in ("", "edits=2~3"))
    assert before["sample"]["x"] == after["sample"]["x"]
    assert scene_of("panel=point&point=7&edits=7")["panel"]["sample"] is None


def test_a_remedy_names_everything_that_it_changes():
    remedy = scene_of("stretch=100")["words"]["remedy"]
    settings = read_link(remedy["link"]).settings
    assert settings == Settings(stretch=100, standardise=True, lr=settings.lr)
    assert "Standardise on" in remedy["label"] and f"α = {settings.lr:g}" in remedy["label"]


def test_no_lowest_loss_is_quoted_beside_no_optimum():
    words = scene_of("data=iris&optimizer=newton&refs=optimum~sklearn")["words"]
    assert "There is no optimum" in words["hint"] and "lowest" not in words["verdict"]


def test_newtons_title_shows_no_rate():
    runs = [Settings(optimizer="newton"), Settings(lr=0.3)]
    assert run_titles(runs, Text()) == ["A · Newton", "B · α = 0.3 · Full batch"]


@pytest.mark.parametrize(
    "names",
    [
        ["Strongly agree with the statement", "Strongly disagree with the statement", "No"],
        [f"Department of Internal Medicine, ward {n}" for n in (1, 2, 12)],
        [f"{'x' * 20}{a}{'y' * 30}{b}" for a in "12" for b in "ab"],
    ],
)
def test_long_names_are_shortened_so_that_they_still_differ(names):
    short = shortened(names)
    assert len(set(short)) == len(names) and max(map(len, short)) < 20


@pytest.mark.parametrize("link", ["steps=5&panel=weights", "steps=5&pin1=seed%3D1&pin2=seed%3D2"])
def test_figures_are_valid_plotly(link):
    """They are built as dicts for speed, so plotly's own checks run here."""
    scene = json.loads(json.dumps(scene_of(link)))
    figures = [scene["runs"][0]["map"], *scene["curves"].values(), scene["heatmaps"]]
    for figure in filter(None, figures):
        assert go.Figure(figure).data


@pytest.mark.parametrize("link", ["points=33333&steps=100", "points=2&steps=100000"])
def test_what_is_sent_stays_bounded_for_the_largest_runs(link):
    assert len(json.dumps(scene_of(link))) < 500_000


def test_the_errors_are_those_of_numpys_argmax():
    link = "classes=4&imbalance=5&steps=30"
    run = run_of(read_link(link).settings)
    counts = unpacked(scene_of(f"{link}&panel=errors")["panel"]["counts"]).reshape(31, 2, 4, 4)
    for shown, part in zip(counts[20], run.data, strict=True):
        expected = np.zeros((4, 4))
        np.add.at(expected, (part.y, (run.weights[20] @ run.features.inputs(part.X)).argmax(0)), 1)
        assert (shown == expected).all()


@pytest.mark.parametrize("panel", ["point&point=1", "weights", "errors", "landscape"])
def test_the_scene_of_large_pictures_stays_under_10_mb_however_long_the_run(panel):
    upload = Upload("pictures.csv", pictures_csv(1500))
    link = f"data=upload&steps=20000&optimizer=sgd&lr=0.01&panel={panel}"
    scene = whole_scene(request_of(link, upload=upload))
    assert len(json.dumps(scene)) < 10e6
    assert not scene["runs"][0]["wheel"]["all"] and scene["runs"][0]["wheel"]["side"] == 28


def test_an_optimum_that_is_not_looked_for_is_not_said_to_be_missing():
    upload = Upload("pictures.csv", pictures_csv(300))
    scene = whole_scene(
        request_of("data=upload&steps=5&refs=optimum&panel=landscape", upload=upload)
    )
    assert "too large" in scene["words"]["hint"] and not scene["panel"]["survey"]["bottomless"]

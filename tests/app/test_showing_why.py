"""The landscape and the weights by hand, against plain NumPy."""

import numpy as np
import pytest
from scipy.special import log_softmax, softmax

from softmax_core.runs import Recipe, Run
from softmax_lab.scene.stage import Stage
from softmax_lab.settings import Settings
from softmax_lab.settings.link import read_link

from .scenes import request_of, run_of, unpacked, whole_scene

RACE = "spread=1.2&steps=300&lr=3&pin1=lr%3D0.003&pin2=lr%3D0.3"


def mean_loss(run, weights):
    """Written out again, from the formulas."""
    recipe, train = run.recipe, run.data.train
    scores, Y = run.features.inputs(train.X).T @ weights.T, np.eye(train.classes)[train.y]
    losses = (scores - Y) ** 2 if recipe.loss == "squared" else -Y * log_softmax(scores, axis=1)
    unbiased = weights[:, :-1] if recipe.bias else weights
    return losses.sum() / len(Y) + recipe.l2 / 2 * (unbiased**2).sum()


def survey_of(link):
    survey = whole_scene(request_of(f"{link}&panel=landscape"))["panel"]["survey"]
    losses = unpacked(survey["losses"])
    side = round(len(losses) ** 0.5)
    xs, ys = (np.linspace(*survey[axis], side) for axis in "xy")
    return survey, xs, ys, losses.reshape(side, side)


@pytest.mark.parametrize(
    "link",
    ["", RACE, "l2=0.1&bias=0&reduction=sum&lr=0.001", "loss=squared&lr=0.01",
     "points=6000&steps=9", "data=moons&degree=3&optimizer=adam&steps=99", "data=penguins&x2=-",
     "loss=squared&lr=5"],
)  # fmt: skip
def test_the_landscape_is_the_objective_at_those_weights(link):
    run, (survey, xs, ys, losses) = run_of(read_link(link).settings), survey_of(link)
    along, across = unpacked(survey["axes"]).astype(float).reshape(2, *run.weights.shape[1:])
    assert [np.vdot(along, along), np.vdot(along, across)] == pytest.approx([1, 0], abs=1e-6)
    for row, column in np.random.default_rng(0).integers(len(xs), size=(12, 2)):
        expected = mean_loss(run, xs[column] * along + ys[row] * across)
        assert losses[row, column] == pytest.approx(expected, rel=1e-5)
    best = survey["optimum"]
    assert mean_loss(run, best["x"] * along) == pytest.approx(best["loss"], rel=1e-6)
    assert best["loss"] <= losses.min() + 1e-12


def test_it_is_one_bowl_in_which_one_path_crawls_one_glides_and_one_leaps():
    survey, xs, ys, losses = survey_of(RACE)
    assert (np.diff(losses, 2, axis=0) > 0).all() and (np.diff(losses, 2, axis=1) > 0).all()
    rim = np.concatenate([losses[0], losses[-1], losses[:, 0], losses[:, -1]])
    assert sum(level < rim.min() for level in survey["levels"]) >= 3  # closed contours
    crawls, glides, leaps = (unpacked(path).reshape(-1, 2) for path in survey["paths"])
    goal = survey["optimum"]["x"]
    assert crawls[-1, 0] < 0.1 * goal and glides[-1, 0] > 0.6 * goal
    assert np.mean(leaps[1:, 1] * leaps[:-1, 1] < 0) > 0.9
    assert (
        xs[0] < leaps[:, 0].min() < leaps[:, 0].max() < xs[-1] and abs(leaps[:, 1]).max() < ys[-1]
    )


def test_on_separable_data_it_is_a_slope_with_no_bottom():
    survey, _, _, losses = survey_of("spread=0.3")
    assert survey["optimum"] is None and (np.diff(losses.min(axis=0)) < 0).all()


def test_runs_of_another_loss_have_no_path():
    survey, *_ = survey_of("steps=9&pin1=degree%3D2&pin2=lr%3D1&pin3=seed%3D1")
    assert [path is not None for path in survey["paths"]] == [False, True, False, True]


def test_the_landscape_follows_the_first_picture_and_is_not_made_while_closed(monkeypatch):
    first = next(Stage().slices(request_of("panel=landscape&steps=3000")))
    assert first["runs"] and first["panel"]["survey"] is None
    monkeypatch.setattr("softmax_lab.scene.stage.surveying", None)
    assert whole_scene(request_of("panel=errors&steps=9"))["words"]["verdict"]


@pytest.mark.parametrize("link", ["", "l2=0.1&reduction=sum", "data=iris&bias=0"])
def test_the_loss_under_the_hand_is_the_cores(link):
    run = run_of(read_link(link).settings)
    weights = np.random.default_rng(1).normal(size=run.weights[0].shape).round(2)
    hand = "~".join(map(str, weights.ravel()))
    weighed = whole_scene(request_of(f"{link}&panel=weights&hand={hand}"))["panel"]["hand"]
    figures, scale = weighed["figures"], run.objective.scale
    assert figures["loss"] == pytest.approx(mean_loss(run, weights) * scale)
    right = (weights @ run.objective.inputs).argmax(axis=0) == run.data.train.y
    assert figures["accuracy"] == right.mean()
    nudge = 1e-6 * np.eye(1, weights.size).reshape(weights.shape)
    slope = (mean_loss(run, weights + nudge) - mean_loss(run, weights - nudge)) / 2e-6
    assert weighed["gradient"][0] == pytest.approx(slope * scale, rel=1e-5)


@pytest.mark.parametrize("optimizer", ["newton", "momentum"])
def test_every_start_leads_to_the_same_borders(optimizer):
    data, ends = Settings(spread=1.2).layout.generate(), []
    for seed in range(4):
        start = tuple(np.random.default_rng(seed).normal(0, seed, 9))
        run = Run(data, Recipe(0.3, 3000, optimizer, start=start)).advance()
        assert run.weights[0].ravel().tolist() == list(start)
        ends.append(softmax(run.weights[-1] @ run.objective.inputs, axis=0))
    assert np.ptp(ends, axis=0).max() < 1e-4


def test_a_start_must_fit_its_model_and_goes_with_it():
    settings = Settings(start=(1.0,) * 9)
    assert settings.changed(lr=1.0, spread=2.0).start == settings.start
    assert settings.changed(classes=4).start == settings.changed(bias=False).start == ()
    with pytest.raises(ValueError, match="needs 9 weights, not 2"):
        Run(settings.layout.generate(), Recipe(start=(1.0, 2.0)))

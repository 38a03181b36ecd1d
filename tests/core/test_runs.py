"""A Run, what is measured on it, and the fits that it is held against."""

import copy
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import confusion_matrix, recall_score

from softmax_core import SoftmaxRegression
from softmax_core.datasets import THREE_POINTS, Layout, Split, stratified_split
from softmax_core.runs.metrics import confusion, lowest_recall, recall
from softmax_core.runs.references import (
    found_optimum,
    largest_difference,
    optimum_recipe,
    scikit_learn_weights,
)
from softmax_core.runs import SNAPSHOTS, Recipe, Run, snapshot_steps
from softmax_core.training import DIVERGED, OPTIMIZERS
from tests.core.oracles import mean_loss

pytestmark = pytest.mark.filterwarnings("error")

DATA = Layout(points=15, spread=1.5).generate()


def trained(data=DATA, **recipe):
    return Run(data, Recipe(**recipe)).advance()


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_slices_of_time_give_the_same_as_one_go(optimizer):
    whole = trained(optimizer=optimizer, steps=30, l2=0.01)
    sliced, slices = Run(DATA, whole.recipe), 0
    while not sliced.finished:
        sliced.advance(seconds=-1)
        slices += 1
    assert slices > 3
    for name in "losses", "steps", "weights", "next_weights":
        assert_array_equal(getattr(sliced, name), getattr(whole, name))
    assert_allclose(sliced.curves, whole.curves)
    assert list(map(str, sliced.batches)) == list(map(str, whole.batches))


def test_a_copy_holds_still_while_the_run_goes_on():
    run = Run(DATA, Recipe(steps=20)).advance(seconds=-1)
    held = copy.copy(run)
    run.advance()
    assert (held.last_step, len(held.losses), len(held.batches), held.diverged) == (0, 1, 1, False)
    assert run.last_step == 20


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "adam", "newton"])
@pytest.mark.parametrize("reduction", ["mean", "sum"])
@pytest.mark.parametrize("bias", [True, False])
def test_a_run_is_the_classifiers_fit(optimizer, reduction, bias):
    shared = {"optimizer": optimizer, "l2": 0.1, "reduction": reduction}
    run = trained(lr=0.01, steps=20, bias=bias, **shared)
    model = SoftmaxRegression(learning_rate=0.01, max_iter=run.last_step, tol=0, **shared)
    model.set_params(fit_intercept=bias).fit(DATA.train.X, DATA.train.y)
    assert_allclose(run.losses, model.loss_curve_)
    assert_allclose(run.weights[-1, :, :2], model.coef_)


@pytest.mark.parametrize("steps", [1, SNAPSHOTS, SNAPSHOTS + 1, 100_000])
def test_snapshots_span_the_run_and_are_few(steps):
    kept = snapshot_steps(steps)
    assert (kept[0], kept[1], kept[-1]) == (0, 1, steps)
    assert (np.diff(kept) > 0).all()
    assert len(kept) < 1.1 * SNAPSHOTS


def test_each_snapshot_of_a_long_run_has_its_loss_its_batch_and_its_next_step():
    run = trained(optimizer="minibatch", steps=3000, changes=((2500, 0.01), (7, 0.05)))
    assert len(run.steps) < len(run.losses) == 3001
    for index, step in enumerate(run.steps[:-1]):
        weights, rate = run.weights[index], 0.1 if step < 7 else 0.05 if step < 2500 else 0.01
        gradient = run.objective.at(weights, run.batches[index]).gradient
        assert np.array_equal(run.next_weights[index], weights - rate * gradient)
        assert run.losses[step] == run.objective.at(weights).loss
        assert run.snapshot_at(step) == run.snapshot_at(run.steps[index + 1] - 0.5) == index


def test_a_change_of_learning_rate_leaves_the_past_alone():
    plain, changed = trained(steps=20), trained(steps=20, changes=((10, 0.5),))
    assert_array_equal(changed.weights[:11], plain.weights[:11])
    moves = [run.weights[11] - run.weights[10] for run in (plain, changed)]
    assert_allclose(moves[1], 5 * moves[0])


@pytest.mark.parametrize(("optimizer", "batch"), [("sgd", 1), ("minibatch", 7), ("minibatch", 99)])
def test_passes_count_the_samples_seen(optimizer, batch):
    run = trained(optimizer=optimizer, batch=batch, steps=100)
    seen = np.cumsum([0] + [len(batch) for batch in run.batches[:-1]])
    assert_allclose(run.passes(run.steps), seen / len(DATA.train.y))


def test_a_blow_up_stops_the_run_at_its_first_huge_loss():
    run = trained(loss="squared", lr=1, steps=5000)
    assert run.diverged
    assert run.losses[-2] <= DIVERGED < run.losses[-1] < np.inf
    assert run.last_step == len(run.losses) - 1
    assert run.share_of_rises(by=0.1) == 1


def test_oscillation_is_no_blow_up():
    run = trained(lr=100, reduction="sum", bias=False, steps=200)
    assert not run.diverged
    assert run.share_of_rises(by=0.1) > 0.2
    assert trained(lr=0.01, steps=200).share_of_rises(by=0) == 0


def test_the_measures_are_scikit_learns():
    data = Split(*[Layout(classes=12, points=1600).generate().train] * 2)
    run = trained(data, steps=12, l2=0.1)
    assert len(run.test_objective.blocks) > 1
    assert np.isnan([run.curves.train_accuracy[0], run.curves.test_accuracy[0]]).all()
    lowest = lowest_recall(run.weights, run.test_objective)
    for step in 1, 12:
        coef, bias = run.weights[step, :, :2], run.weights[step, :, 2]
        train, test = ((part.X @ coef.T + bias).argmax(axis=1) for part in data)
        expected = [
            np.mean(train == data.train.y),
            np.mean(test == data.test.y),
            mean_loss(data.test.X, data.test.y, coef, bias),
            0.05 * (coef**2).sum(),
        ]
        assert_allclose([curve[step] for curve in run.curves], expected)
        counts = confusion(run.weights[step], run.test_objective)
        assert_array_equal(counts, confusion_matrix(data.test.y, test))
        assert_allclose(recall(counts), recall_score(data.test.y, test, average=None))
        assert lowest[step] == recall(counts).min()


def test_without_test_points_there_is_no_test_loss():
    run = trained(stratified_split(THREE_POINTS, seed=0), steps=3)
    assert np.isnan(run.curves.test_loss).all()
    assert run.curves.train_accuracy[-1] == 1


def test_scaling_is_fitted_on_the_training_rows_alone():
    far_test = replace(DATA.test, X=DATA.test.X + 1000)
    run = trained(Split(DATA.train, far_test), standardise=True, steps=5)
    mean, deviation = DATA.train.X.mean(axis=0), DATA.train.X.std(axis=0)
    assert_allclose(run.objective.inputs[:2].T, (DATA.train.X - mean) / deviation)
    assert_allclose(run.test_objective.inputs[:2].T, (far_test.X - mean) / deviation)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    "model", [{}, {"l2": 0.1, "reduction": "sum"}, {"bias": False, "l2": 0.1, "degree": 2}], ids=str
)
def test_the_optimum_is_scikit_learns(classes, model):
    data = Layout(classes=classes, spread=2).generate()
    best = Run(data, optimum_recipe(Recipe(**model))).advance()
    theirs, inputs = scikit_learn_weights(best), best.objective.inputs
    assert found_optimum(best)
    assert largest_difference(best.weights[-1], theirs, inputs) < 1e-6
    assert largest_difference(best.weights[0], theirs, inputs) > 0.1


def test_separable_blobs_have_no_optimum_and_squared_error_no_scikit_learn_fit():
    assert not found_optimum(trained(Layout(spread=0.1).generate(), optimizer="newton"))
    assert scikit_learn_weights(trained(loss="squared", steps=1)) is None

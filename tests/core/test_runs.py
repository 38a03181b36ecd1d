"""A Run, and what is measured on it."""

import copy
import pickle
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal, assert_equal
from sklearn.metrics import confusion_matrix, recall_score

from softmax_core import SoftmaxRegression
from softmax_core.datasets import THREE_POINTS, Layout, Split, stratified_split
from softmax_core.runs import SNAPSHOTS, Recipe, Run, snapshot_steps
from softmax_core.runs.metrics import confusion, measure, recall
from softmax_core.runs.run import FEWER_SNAPSHOTS, MOST_SCORES_MEASURED
from softmax_core.training import DIVERGED, OPTIMIZERS
from tests.core.oracles import mean_loss

pytestmark = pytest.mark.filterwarnings("error")

DATA = Layout(points=15, spread=1.5).generate()
LARGE = Layout(classes=12, points=MOST_SCORES_MEASURED // 144 + 1).generate()
PER_SNAPSHOT = "steps", "weights", "next_weights", "gradients", "confusions", "batches"


def record(run):
    return {name: getattr(run, name) for name in ("losses", "curves", "finished", *PER_SNAPSHOT)}


def trained(data=DATA, **recipe):
    return Run(data, Recipe(**recipe)).advance()


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(("data", "steps"), [(DATA, 30), (LARGE, 3)], ids=["small", "large"])
def test_slices_of_time_give_the_same_as_one_go(optimizer, data, steps):
    whole = trained(data, optimizer=optimizer, steps=steps, l2=0.01)
    sliced, slices = Run(data, whole.recipe), 0
    while not sliced.finished:
        sliced.advance(seconds=-1)
        slices += 1
        assert {len(getattr(sliced, name)) for name in PER_SNAPSHOT} == {slices}
    assert slices > 3
    assert_equal(record(sliced), record(whole))


def test_measuring_counts_towards_a_slices_time(monkeypatch):
    """On this clock, only measuring takes time: a second a snapshot."""
    measured = []

    def counted(stack, *objectives):
        measured.extend(stack)
        return measure(stack, *objectives)

    monkeypatch.setattr("softmax_core.runs.run.measure", counted)
    monkeypatch.setattr("softmax_core.runs.run.time.perf_counter", lambda: len(measured))
    assert len(Run(LARGE, Recipe()).advance(seconds=4.5).steps) == 5


@pytest.mark.parametrize("optimizer", ["sgd", "adam", "newton"])
def test_a_cut_is_the_run_as_it_was_and_pickles(optimizer):
    run = Run(DATA, Recipe(optimizer=optimizer, steps=20))
    for _ in range(3):
        run.advance(seconds=-1)
    early, then = run.until(np.inf), copy.deepcopy(record(run))
    run.advance()
    for cut in early, run.until(2.5), pickle.loads(pickle.dumps(run.until(2))):
        assert_equal(record(cut), then)
        assert not cut.diverged
    assert_equal(record(pickle.loads(pickle.dumps(run.until(20)))), record(run))
    with pytest.raises(RuntimeError, match="holds still"):
        early.advance()


def test_a_cut_between_snapshots_ends_at_the_one_before():
    run = trained(steps=3000)
    cut = run.until(run.steps[-2] + 1)
    assert (cut.last_step, len(cut.losses) - 1, cut.finished) == (*run.steps[[-2, -2]], False)
    assert len(Run(DATA, Recipe()).until(5).steps) == 0


def test_nbytes_is_the_memory_that_a_run_holds():
    trained(steps=1)  # so that nothing is left to import
    tracemalloc.start()
    run = trained(Layout(classes=6, points=500).generate(), degree=2, steps=300)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert run.nbytes == pytest.approx(held, rel=0.1)


def test_a_large_run_with_batches_measures_only_its_few_snapshots(monkeypatch):
    run = trained(LARGE, optimizer="minibatch", steps=400)
    monkeypatch.setattr("softmax_core.runs.run.MOST_SCORES_MEASURED", np.inf)
    full = trained(LARGE, optimizer="minibatch", steps=400)
    assert len(run.steps) <= FEWER_SNAPSHOTS < len(full.steps) == len(run.losses)
    assert_array_equal(np.flatnonzero(~np.isnan(run.losses)), run.steps)
    assert_array_equal(run.losses[run.steps], full.losses[run.steps])
    for name in "weights", "next_weights", "gradients", "confusions":
        assert_array_equal(getattr(run, name), getattr(full, name)[run.steps])


@pytest.mark.parametrize("rate", [1, 1e308])
def test_a_blow_up_between_snapshots_is_caught(rate):
    assert not {*range(351, 360)} & set(snapshot_steps(50_000, FEWER_SNAPSHOTS))
    recipe = {"loss": "squared", "lr": 1e-3, "steps": 50_000, "changes": ((350, rate),)}
    run = trained(LARGE, optimizer="minibatch", **recipe)
    assert run.diverged
    assert 350 <= run.last_step < 360
    assert np.isfinite(run.losses[run.steps]).all()


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("l2", [0, 0.1])
def test_newtons_method_learns_a_single_point(bias, l2):
    data = Split(DATA.train.rows(np.arange(1)), DATA.test)
    assert trained(data, optimizer="newton", bias=bias, l2=l2).curves.train_accuracy[-1] == 1


def test_a_run_of_no_steps_is_its_start():
    run = trained(steps=0)
    assert (run.finished, run.diverged, run.last_step) == (True, False, 0)
    assert_allclose(run.losses, [np.log(3)])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("lr", value) for value in (0, -1, np.nan, np.inf, "fast")),
        *(("changes", value) for value in ((5, 0.1), ((-1, 0.1),), ((5, 0),), None)),
        *[("steps", -1), ("steps", 2.5), ("batch", 0), ("degree", 0), ("seed", -1), ("l2", -1)],
        *[("optimizer", "lbfgs"), ("reduction", "max"), ("loss", "hinge"), ("bias", "no")],
    ],
)
def test_a_bad_recipe_gets_an_error_that_names_the_field(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        Recipe(**{name: value})


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (Split(DATA.train.rows(np.arange(0)), DATA.test), "empty"),
        (Split(*[replace(DATA.train.rows(np.arange(3)), class_names=("a",))] * 2), "one class"),
        (Split(DATA.train, LARGE.test), "differ"),
    ],
)
def test_a_split_that_cannot_be_trained_gets_an_error_that_names_the_cause(data, cause):
    with pytest.raises(ValueError, match=cause):
        Run(data, Recipe())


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
        assert np.array_equal(run.gradients[index], gradient)
        assert run.recipe.rate_at(step) == rate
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
    assert (run.losses[1:] > 1.1 * run.losses[:-1]).all()


def test_oscillation_is_no_blow_up():
    run = trained(lr=100, reduction="sum", bias=False, steps=200)
    assert not run.diverged
    assert np.mean(run.losses[1:] > 1.1 * run.losses[:-1]) > 0.2
    assert (np.diff(trained(lr=0.01, steps=200).losses) <= 0).all()


def test_the_measures_are_scikit_learns():
    data = Split(*[Layout(classes=12, points=1600).generate().train] * 2)
    run = trained(data, steps=12, l2=0.1)
    assert len(run.test_objective.blocks) > 1
    assert np.isnan([run.curves.train_accuracy[0], run.curves.test_accuracy[0]]).all()
    assert not run.confusions[0].any()
    assert run.confusions.dtype == np.uint16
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
        assert_array_equal(run.confusions[step], [confusion_matrix(data.train.y, train), counts])
        assert_array_equal(recall(run.confusions)[step, 1], recall(counts))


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

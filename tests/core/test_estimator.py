"""SoftmaxRegression as a scikit-learn classifier: its contract, its warnings and its errors."""

import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import log_softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import check_estimator

from softmax_core import SoftmaxRegression
from softmax_core.estimator import number_classes
from softmax_core.training import OPTIMIZERS
from tests.core.oracles import mean_loss, random_problem, scikit_learn_fit

pytestmark = pytest.mark.filterwarnings("error")

X, y = random_problem(0)


@pytest.mark.parametrize("options", [{}, {"optimizer": "minibatch", "max_iter": 50}], ids=str)
def test_scikit_learns_own_checks(options):
    with warnings.catch_warnings(action="ignore"):  # many of its toy problems are separable
        results = check_estimator(SoftmaxRegression(**options))
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_every_optimiser_runs_all_its_steps_and_nears_the_optimum(optimizer):
    options = {"learning_rate": 0.05, "max_iter": 600, "tol": 0, "l2": 0.1, "random_state": 0}
    model = SoftmaxRegression(optimizer, **options).fit(X, y)
    best = scikit_learn_fit(X, y, l2=0.1)
    steps_a_pass = {"minibatch": 6, "sgd": 60}.get(optimizer, 1)
    assert (len(model.loss_curve_) - 1) * steps_a_pass == model.n_iter_ == 600
    assert_allclose(model.loss_curve_[0], np.log(3))
    assert_allclose(model.loss_curve_[-1], mean_loss(X, y, model.coef_, model.intercept_, 0.1))
    assert model.loss_curve_[-1] < mean_loss(X, y, best.coef_, best.intercept_, 0.1) + 0.05


@pytest.mark.parametrize(("steps", "measured"), [(0, [0]), (18, [0, 9, 18]), (20, [0, 9, 18, 20])])
def test_with_batches_the_curve_has_the_start_each_pass_and_the_end(steps, measured):
    def fit(steps):
        options = {"max_iter": steps, "tol": 0, "batch_size": 7, "random_state": 0}
        return SoftmaxRegression("minibatch", **options).fit(X, y)

    expected = [mean_loss(X, y, model.coef_, model.intercept_) for model in map(fit, measured)]
    assert_allclose(fit(steps).loss_curve_, expected)
    assert fit(steps).n_iter_ == steps


def test_with_batches_tol_is_held_against_all_samples_after_a_pass():
    model = SoftmaxRegression("minibatch", tol=0.02, random_state=0).fit(X, y)
    errors = model.predict_proba(X) - np.eye(3)[y]
    assert np.abs(errors.T @ X / len(X)).max() <= 0.02
    assert 0 < model.n_iter_ == 6 * (len(model.loss_curve_) - 1) < model.max_iter


@pytest.mark.parametrize("classes", [2, 4])
def test_scores_and_log_probabilities_are_scikit_learns(classes):
    X, y = random_problem(1, classes=classes)
    ours, theirs = SoftmaxRegression(l2=0.1).fit(X, y), scikit_learn_fit(X, y, l2=0.1)
    assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-6)
    assert_allclose(ours.predict_log_proba(X), theirs.predict_log_proba(X), atol=1e-6)
    far = 1e6 * X
    expected = log_softmax(far @ ours.coef_.T + ours.intercept_, axis=1)
    assert_allclose(ours.predict_log_proba(far), expected)


def test_the_text_nan_is_a_label_like_any_other():
    model = SoftmaxRegression(l2=1).fit([[0], [1]], ["nan", "a"])
    assert model.classes_.tolist() == ["a", "nan"]


def test_tol_stops_gradient_descent_at_the_optimum():
    model = SoftmaxRegression("gd", learning_rate=0.5, l2=0.1, tol=1e-7).fit(X, y)
    assert model.n_iter_ < model.max_iter
    assert_allclose(model.coef_, scikit_learn_fit(X, y, l2=0.1).coef_, atol=1e-5)


@pytest.mark.parametrize("optimizer", ["minibatch", "sgd", "momentum", "adam"])
def test_random_state_decides_the_batches(optimizer):
    first, again, other = (
        SoftmaxRegression(optimizer, max_iter=9, tol=0, batch_size=4, random_state=seed).fit(X, y)
        for seed in (1, 1, 2)
    )
    assert first.loss_curve_ == again.loss_curve_ != other.loss_curve_


def test_classes_and_columns_keep_their_names():
    names = np.array(["猫", "dog", "ant"])
    table = pd.DataFrame(X, columns=["a", "b", "c"])
    model = SoftmaxRegression().fit(table, names[y])
    assert model.classes_.tolist() == ["ant", "dog", "猫"]
    assert_array_equal(model.predict(table), names[scikit_learn_fit(X, y).predict(X)])


def test_far_points_have_probabilities():
    probabilities = SoftmaxRegression().fit(X, y).predict_proba(1e200 * X)
    assert_array_equal(np.sort(probabilities), np.tile([0, 0, 1], (len(X), 1)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_iter": 1}, "max_iter=1"),
        ({"optimizer": "gd", "max_iter": 5}, "max_iter=5"),
        ({"optimizer": "gd", "learning_rate": 100, "l2": 1}, "diverged"),
        ({"optimizer": "gd", "learning_rate": 1e308, "tol": 0}, "diverged"),
        ({"optimizer": "sgd", "learning_rate": 100, "l2": 1, "random_state": 0}, "diverged"),
        ({"optimizer": "sgd", "learning_rate": 1e308, "tol": 0, "random_state": 0}, "diverged"),
    ],
)
def test_a_fit_that_falls_short_says_why(options, message):
    with pytest.warns(ConvergenceWarning, match=message):
        model = SoftmaxRegression(**options).fit(X, y)
    assert np.isfinite(model.predict_proba(X)).all()


@pytest.mark.parametrize(
    ("features", "labels", "cause"),
    [
        ([[0.0], [np.nan]], [0, 1], "NaN"),
        ([[0.0], [np.inf]], [0, 1], "infinity"),
        ([[0.0], [1e200]], [0, 1], "rescale"),
        ([[0.0], [1.0]], [0, np.nan], "y contains NaN"),
        ([[0.0], [1.0]], ["a", None], "missing"),
        ([[0.0], [1.0], [2.0]], ["a", "b", np.nan], "y has missing"),
        ([[0.0], [1.0], [2.0]], ["a", "b", pd.NA], "y has missing"),
        ([[0.0], [1.0], [2.0]], pd.Series(["a", "b", None], dtype="string"), "y has missing"),
        ([[0.0], [1.0], [2.0]], pd.Series(["a", "b", None], dtype="category"), "y has missing"),
        ([[0.0], [1.0], [2.0]], pd.Series([True, False, None], dtype="boolean"), "y has missing"),
        ([[0.0], [1.0], [2.0]], pd.Series([0, 1, None], dtype="Int64"), "NaN"),
        ([[0.0], [pd.NA]], [0, 1], "X has missing"),
        (np.empty((0, 2)), [], "0 sample"),
        (np.empty((2, 0)), [0, 1], "0 feature"),
        ([[0.0], [1.0]], ["a", "a"], "one class"),
        ([[0.0], [1.0]], [0.5, 1.5], "continuous"),
        ([[0.0], [1.0]], [0, 1, 1], "inconsistent numbers of samples"),
    ],
)
def test_bad_data_gets_an_error_that_names_the_cause(features, labels, cause):
    with pytest.raises(ValueError, match=cause):
        SoftmaxRegression().fit(features, labels)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("optimizer", "lbfgs"),
        ("reduction", "max"),
        ("learning_rate", 0),
        ("learning_rate", "fast"),
        ("l2", -1),
        ("tol", np.nan),
        ("max_iter", -1),
        ("max_iter", 2.5),
        ("batch_size", 0),
        ("fit_intercept", "no"),
    ],
)
def test_a_bad_parameter_is_named(name, value):
    with pytest.raises((ValueError, TypeError), match=name):
        SoftmaxRegression(**{name: value}).fit(X, y)


@pytest.mark.parametrize("dtype", ["i1", "u1", "i8", "u8", "f8", "U3", "?"])
@pytest.mark.parametrize("values", [(0, 1, 2), (3, 17, 9), (0, 100), (-1, 1)])
def test_classes_are_numbered_as_numpy_does(dtype, values):
    names = np.random.default_rng(0).choice(values, 40).astype(dtype)
    classes, labels = number_classes(names)
    expected, inverse = np.unique(names, return_inverse=True)
    np.testing.assert_array_equal(classes, expected, strict=True)
    np.testing.assert_array_equal(labels, inverse)

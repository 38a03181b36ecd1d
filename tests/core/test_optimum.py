"""By default the classifier reaches the optimum, however awkward the features, or says why not."""

import tracemalloc
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine
from sklearn.exceptions import ConvergenceWarning

from softmax_core import SoftmaxRegression
from softmax_core.newton import MOST_SOLVED_DIRECTLY
from tests.core.oracles import is_separable, random_problem, scikit_learn_fit

pytestmark = pytest.mark.filterwarnings("error")

# Each changes the features, but not the set of models that can be made from them and a bias.
DISGUISES = {
    "badly scaled": lambda X: X * 10.0 ** np.linspace(-12, 12, X.shape[1]),
    "tiny": lambda X: X * 1e-90,
    "offset": lambda X: X + 1e9,
    "constant": lambda X: np.column_stack([X, np.full(len(X), 0.1)]),
    "zero": lambda X: np.column_stack([np.zeros(len(X)), X]),
    "duplicated": lambda X: np.column_stack([X, X[:, 0], 0.3 * X.sum(axis=1)]),
    "duplicated and offset": lambda X: np.column_stack([X, 0.3 * X.sum(axis=1)]) + 1e6,
    "nearly collinear": lambda X: np.column_stack([X[:, 0], X[:, :1] + 1e-8 * X[:, 1:]]),
}
NEED_A_BIAS = {"offset", "constant", "duplicated and offset"}


def says_no_optimum(X, y, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        SoftmaxRegression(**options).fit(X, y)
    assert all("no optimum" in str(warning.message) for warning in caught)
    return bool(caught)


@pytest.mark.parametrize("seed", range(40))
def test_awkward_features_give_the_probabilities_of_plain_ones(seed):
    bias = seed % 2 == 0
    X, y = random_problem(seed, 150, features=2 + seed % 3, classes=2 + seed % 5, gap=0.5)
    expected = scikit_learn_fit(X, y, bias=bias).predict_proba(X)
    for name in DISGUISES.keys() - (set() if bias else NEED_A_BIAS):
        disguised = DISGUISES[name](X)
        model = SoftmaxRegression(fit_intercept=bias).fit(disguised, y)
        assert_allclose(model.predict_proba(disguised), expected, atol=2e-5, err_msg=name)
        assert model.n_iter_ < 15, name


def test_a_column_of_ones_serves_as_the_bias_of_offset_features():
    X, y = random_problem(0, gap=0.5)
    inputs = np.column_stack([X + 1e9, np.ones(len(X))])
    model = SoftmaxRegression(fit_intercept=False).fit(inputs, y)
    assert_allclose(model.predict_proba(inputs), scikit_learn_fit(X, y).predict_proba(X), atol=2e-5)


@pytest.mark.parametrize("bias", [True, False])
def test_features_that_say_nothing_leave_the_classes_shares(bias):
    model = SoftmaxRegression(fit_intercept=bias).fit(np.zeros((4, 2)), [0, 0, 0, 1])
    assert_allclose(model.predict_proba([[5, -5]]), [[0.75, 0.25] if bias else [0.5, 0.5]], 1e-6)


@pytest.mark.parametrize("seed", range(20))
def test_wide_data_with_l2_gives_scikit_learns_fit(seed):
    X, y = random_problem(seed, samples=15, features=20 + 3 * seed, classes=2 + seed % 4)
    l2, bias = 10.0 ** -(seed % 3), seed < 10
    model = SoftmaxRegression(l2=l2, fit_intercept=bias).fit(X, y)
    unseen = np.random.default_rng(seed).normal(size=X.shape)
    expected = scikit_learn_fit(X, y, l2, bias).predict_proba(unseen)
    assert_allclose(model.predict_proba(unseen), expected, atol=1e-5)


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("disguise", ["scaled", "offset", "constant", "repeated rows"])
def test_awkward_wide_data_with_l2_ends_where_the_gradient_is_zero(disguise, bias):
    X, y = random_problem(0, samples=20, features=90)
    X = {
        "scaled": X * 10.0 ** np.linspace(-6, 6, 90),
        "offset": X + 1e4,
        "constant": np.column_stack([X, np.zeros(20), np.full(20, 7.0)]),
        "repeated rows": X[np.arange(20) // 2],
    }[disguise]
    model = SoftmaxRegression(l2=0.1, fit_intercept=bias, tol=1e-11).fit(X, y)
    gradient = (model.predict_proba(X) - np.eye(3)[y]).T @ X / 20 + 0.1 * model.coef_
    assert_allclose(gradient / np.sqrt((X**2).mean(axis=0) + 0.1), 0, atol=1e-8)


@pytest.mark.parametrize("disguise", DISGUISES)
def test_awkward_wide_data_without_l2_is_separated(disguise):
    X, y = random_problem(0, samples=15, features=40)
    with pytest.warns(ConvergenceWarning, match="no optimum"):
        model = SoftmaxRegression().fit(DISGUISES[disguise](X), y)
    assert model.score(DISGUISES[disguise](X), y) == 1


def test_the_memory_for_wide_data_follows_its_samples():
    X, y = random_problem(0, samples=30, features=3000)
    tracemalloc.start()
    SoftmaxRegression(l2=0.1).fit(X, y)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 12 * X.nbytes  # features × features would be 100 times


@pytest.mark.parametrize("load", [load_iris, load_wine, load_breast_cancer])
@pytest.mark.parametrize("reduction", ["mean", "sum"])
def test_classic_tables_give_scikit_learns_weights(load, reduction):
    X, y = load(return_X_y=True)
    ours = SoftmaxRegression(l2=0.01, reduction=reduction).fit(X, y)
    theirs = scikit_learn_fit(X, y, l2=0.01)
    coef = ours.coef_ if len(ours.coef_) > 2 else np.diff(ours.coef_, axis=0)
    assert_allclose(coef, theirs.coef_, atol=1e-5)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-6)


def test_digits_are_fitted_by_conjugate_gradients():
    X, y = load_digits(return_X_y=True)
    ours = SoftmaxRegression(l2=0.01).fit(X, y)
    assert ours.coef_[1:].size > MOST_SOLVED_DIRECTLY
    assert_allclose(ours.predict_proba(X), scikit_learn_fit(X, y, 0.01).predict_proba(X), atol=1e-5)


@pytest.mark.parametrize(
    "data",
    [load_iris(return_X_y=True), load_wine(return_X_y=True), random_problem(0, 15, 100)],
    ids=["partly separable iris", "separable wine", "wide"],
)
def test_separable_data_is_warned_of(data):
    with pytest.warns(ConvergenceWarning, match="no optimum.*l2"):
        model = SoftmaxRegression().fit(*data)
    assert model.score(*data) > 0.98


def test_the_two_irises_that_overlap_have_an_optimum():
    X, y = load_iris(return_X_y=True)
    assert not says_no_optimum(X[y > 0], y[y > 0])


@pytest.mark.parametrize("disguise", ["badly scaled", "offset", "duplicated"])
def test_the_warning_agrees_with_a_linear_program(disguise):
    verdicts = []
    for seed in range(80):
        bias = seed % 2 == 0 or disguise in NEED_A_BIAS
        X, y = random_problem(seed, 10 + seed, 1 + seed % 3, 2 + seed % 4, gap=1 + seed % 5 / 2)
        if seed % 7 == 0:
            X = X.round()  # points of two classes can now lie on the border itself
        verdicts.append(is_separable(X, y, bias))
        assert says_no_optimum(DISGUISES[disguise](X), y, fit_intercept=bias) == verdicts[-1], seed
    assert 20 < sum(verdicts) < 60


def test_nearly_separable_classes_with_long_tails_are_seldom_taken_for_separable():
    false_alarms = 0
    for seed in range(40):
        X, y = random_problem(seed, samples=70, features=1, classes=4, gap=4)
        warned, separable = says_no_optimum(X**3, y, fit_intercept=False), is_separable(X, y, False)
        assert warned or not separable, seed
        false_alarms += warned and not separable
    assert false_alarms <= 2  # around their optimum, the loss is flat to twelve digits

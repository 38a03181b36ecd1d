"""Generated layouts, the test split, and the features made from the data."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.datasets import load_iris, load_wine, make_blobs, make_moons
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from softmax_core.datasets import (
    BLOB_LAYOUTS,
    CLASSICS,
    LAYOUTS,
    Dataset,
    Layout,
    classic_table,
    numbered,
    stratified_split,
)
from softmax_core.features import fit_features


@pytest.mark.parametrize("shape", LAYOUTS)
def test_the_spread_moves_the_same_points(shape):
    splits = [Layout(shape, spread=spread, noise=0.1).generate() for spread in (1, 2, 3)]
    for tight, middle, loose in zip(*splits, strict=True):
        assert_allclose(middle.X, (tight.X + loose.X) / 2, atol=1e-12)
        assert_array_equal(tight.y, loose.y)
        assert not np.allclose(tight.X, loose.X)


@pytest.mark.parametrize("shape", LAYOUTS)
def test_the_seed_decides_the_points_and_the_test_set_has_its_own(shape):
    first, again, other = (Layout(shape, seed=seed).generate() for seed in (5, 5, 6))
    assert_array_equal(first.train.X, again.train.X)
    assert not np.isin(first.train.X, [first.test.X, other.train.X]).any()


@pytest.mark.parametrize("shape", LAYOUTS)
@pytest.mark.parametrize(("classes", "points"), [(2, 1), (12, 1), (5, 40)])
def test_every_class_has_points_and_the_first_the_most(shape, classes, points):
    train, _ = Layout(shape, classes, points, imbalance=20).generate()
    sizes = np.bincount(train.y)
    assert train.X.shape == (sizes.sum(), 2)
    assert (len(sizes), sizes[0], sizes[-1]) == (classes, points, max(1, points // 20))


@pytest.mark.parametrize("seed", [0, 7])
def test_blobs_and_moons_are_scikit_learns_to_the_bit(seed):
    layout = Layout(classes=4, points=31, spread=1, seed=seed, imbalance=3)
    X, y = make_blobs(layout.sizes(31), centers=layout.centres(), shuffle=False, random_state=seed)
    assert_array_equal(layout.generate().train.X, X)
    assert_array_equal(layout.generate().train.y, y)
    moons = Layout("moons", classes=2, points=31, spread=0, seed=seed).generate().train
    assert_array_equal(moons.X, 2 * make_moons(62, shuffle=False)[0])


@pytest.mark.parametrize(("name", "load"), [("iris", load_iris), ("wine", load_wine)])
def test_iris_and_wine_are_scikit_learns(name, load):
    table, theirs = classic_table(name), load()
    assert_array_equal(table[theirs.feature_names], theirs.data)
    assert_array_equal(table[CLASSICS[name][1]], theirs.target_names[theirs.target])


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([0.0, 1.0], [0, 1], "one column a feature name"),
        ([[0.0, 1.0]], [0], "one column a feature name"),
        ([[np.nan]], [0], "NaN"),
        ([[np.inf]], [0], "infinity"),
        ([["a"]], [0], "numbers only"),
        ([[0.0]], [0, 1], "one label a row"),
        ([[0.0]], [2], "integers 0 to 1"),
        ([[0.0]], [-1], "integers 0 to 1"),
        ([[0.0]], [0.5], "integers 0 to 1"),
        ([[0.0]], ["a"], "integers 0 to 1"),
    ],
)
def test_a_bad_data_set_gets_an_error_that_names_the_cause(X, y, cause):
    with pytest.raises(ValueError, match=cause):
        Dataset(X, y, ("a", "b"), ("x",))


def test_noise_changes_labels_and_stretch_the_second_feature():
    plain, changed = Layout().generate().train, Layout(noise=0.2, stretch=50).generate().train
    assert np.mean(plain.y != changed.y) == pytest.approx(0.2)
    assert_allclose(changed.X, plain.X * [1, 50])


@pytest.mark.parametrize("shape", BLOB_LAYOUTS)
def test_the_best_weights_give_the_probabilities_of_bayes_rule(shape):
    layout = Layout(shape, classes=4, points=5000, spread=1.3, imbalance=4, stretch=7)
    train, test = layout.generate()
    deviations = layout.spread * np.array([1, layout.stretch])
    log_densities = []
    for k, centre in enumerate(layout.centres() * [1, layout.stretch]):
        members = train.X[train.y == k]
        assert_allclose((members.mean(axis=0) - centre) / deviations, 0, atol=0.1)
        assert_allclose(members.std(axis=0), deviations, rtol=0.1)
        blob = multivariate_normal(centre, deviations**2)
        log_densities.append(blob.logpdf(test.X) + np.log(len(members)))
    scores = layout.best_weights() @ fit_features(test.X).inputs(test.X)
    assert_allclose(softmax(scores, axis=0), softmax(log_densities, axis=0), atol=1e-12)


@pytest.mark.parametrize("seed", range(3))
def test_the_split_holds_back_a_quarter_and_tiny_classes_only_train(seed):
    y = np.repeat(np.arange(5), [1, 2, 3, 4, 40])
    data = numbered(np.column_stack([np.arange(len(y)), y]), y, 5)
    train, test = stratified_split(data, seed)
    assert np.bincount(test.y).tolist() == [0, 0, 1, 1, 10]
    assert sorted([*train.X[:, 0], *test.X[:, 0]]) == list(range(len(y)))
    assert_array_equal(test.X[:, 1], test.y)
    assert_array_equal(stratified_split(data, seed).test.X, test.X)
    assert not np.array_equal(stratified_split(data, seed + 1).test.X, test.X)


@pytest.mark.parametrize(("name", "rows"), [("iris", 150), ("wine", 178), ("penguins", 344)])
def test_the_classic_tables_have_their_opening_columns(name, rows):
    features, label = CLASSICS[name]
    assert classic_table(name)[list(features)].shape == (rows, 2)
    assert classic_table(name)[label].nunique() == 3


@pytest.mark.parametrize("degree", [1, 2, 3])
@pytest.mark.parametrize("n", [1, 2])
def test_features_are_scikit_learns_with_the_bias_last(degree, n):
    train, test = np.random.default_rng(0).normal(5, 3, size=(2, 20, n))
    scaled = StandardScaler().fit(train).transform(test)
    expected = np.roll(PolynomialFeatures(degree).fit_transform(scaled).T, -1, axis=0)
    assert_allclose(fit_features(train, degree, standardise=True).inputs(test), expected)
    assert_allclose(fit_features(train, degree, True, bias=False).inputs(test), expected[:-1])


@pytest.mark.parametrize("value", [0.1, 1e9 + 0.1, 1e30 / 3])
def test_a_constant_feature_is_standardised_to_zero(value):
    X = np.column_stack([np.arange(30.0), np.full(30, value)])
    assert_array_equal(fit_features(X, standardise=True).inputs(X)[1], 0)

"""Softmax, the losses and their derivatives."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special

from softmax_core.losses import LOSSES, cross_entropy
from softmax_core.model import as_inputs, one_hot, predict, softmax
from softmax_core.objective import Objective
from tests.core.oracles import finite_differences, mean_loss, random_problem

OPTIONS = list(product(LOSSES, [True, False], [0.0, 0.3], ["mean", "sum"]))


def make_objective(X, y, loss, bias, l2, reduction):
    options = {"loss": LOSSES[loss], "bias": bias, "l2": l2, "reduction": reduction}
    return Objective(as_inputs(X, bias), y, 3, **options)


def random_weights(objective):
    return np.random.default_rng(1).normal(size=objective.zeros().shape)


@pytest.mark.parametrize("shift", [0, 1000, -1000])
def test_the_probabilities_worked_by_hand(shift):
    scores = np.array([[2.0], [1.0], [-1.0]]) + shift
    assert_allclose(softmax(scores).ravel(), [0.705, 0.259, 0.035], atol=5e-4)


@pytest.mark.parametrize("size", [1e-300, 1, 1e3, 1e15, 1e300])
def test_scores_of_any_size_give_scipys_probabilities_and_an_unclipped_loss(size):
    scores = size * np.random.default_rng(0).normal(size=(4, 30))
    labels = np.arange(30) % 4
    targets = one_hot(labels, 4)
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        probabilities = softmax(scores)
        loss, errors = cross_entropy(scores, targets)
    assert_allclose(probabilities, special.softmax(scores, axis=0))
    assert_allclose(loss, -(targets * special.log_softmax(scores, axis=0)).sum())
    assert_allclose(errors, probabilities - targets, atol=1e-15)


@pytest.mark.parametrize("samples", [1, 40, 3000])
@pytest.mark.parametrize("lead", [-800, -740, -40, -23, -1, 1, 30, 800])
@pytest.mark.parametrize("level", [-1000, -740, -700, 0, 700, 709.5, 1000])
def test_the_loss_keeps_its_digits_at_the_edges_of_what_exp_can_hold(level, lead, samples):
    scores = np.asfortranarray(np.tile([[level + lead], [level], [level]], samples), float)
    labels = np.zeros(samples, np.uint8)
    loss, errors = cross_entropy(scores, one_hot(labels, 3))
    expected = -special.log_softmax(scores, axis=0)[0]
    assert_allclose(loss / samples, expected.mean(), rtol=1e-14, atol=1e-15)
    assert_allclose(errors, special.softmax(scores, axis=0) - one_hot(labels, 3), atol=1e-15)
    assert not np.signbit(loss)


def test_one_samples_scores_may_be_a_plain_vector_of_integers():
    assert_allclose(softmax(np.array([2, 1, -1])), [0.705, 0.259, 0.035], atol=5e-4)


@pytest.mark.parametrize("size", [1, 1e4])
def test_the_loss_is_the_same_where_floating_point_errors_go_unreported(size):
    """As in WebAssembly."""
    scores, targets = size * np.array([[2.0], [1.0], [-1.0]]), one_hot(np.array([2]), 3)
    with np.errstate(all="ignore"):
        loss, _ = cross_entropy(scores, targets)
    assert_allclose(loss, special.logsumexp(scores) + size)


@pytest.mark.parametrize("loss", LOSSES.values())
def test_the_errors_are_the_losss_derivative_by_the_scores(loss):
    scores, targets = np.random.default_rng(0).normal(size=(3, 5)), one_hot(np.arange(5) % 3, 3)
    expected = finite_differences(lambda z: loss(z, targets)[0], scores)
    assert_allclose(loss(scores, targets)[1], expected, atol=1e-8)


def test_two_classes_give_the_sigmoid():
    scores = np.random.default_rng(0).normal(scale=10, size=(2, 50))
    assert_allclose(softmax(scores)[0], special.expit(scores[0] - scores[1]))


def test_predict_is_argmax_with_ties_and_stacks():
    scores = np.random.default_rng(0).integers(0, 3, size=(6, 5, 40)).astype(float)
    assert_array_equal(predict(scores), scores.argmax(axis=1))


@pytest.mark.parametrize("loss", LOSSES.values())
@pytest.mark.parametrize("size", [1, 1000])
@pytest.mark.parametrize("samples", [8, 300])
def test_a_stack_of_weights_has_one_loss_each(loss, size, samples):
    random = np.random.default_rng(0)
    stack, inputs = size * random.normal(size=(5, 3, 2)), random.normal(size=(2, samples))
    labels = np.arange(samples) % 3
    targets = one_hot(labels, 3)
    losses, errors = zip(*(loss(weights @ inputs, targets) for weights in stack), strict=True)
    assert_allclose(loss(stack @ inputs, targets)[0], losses)
    assert_allclose(loss(stack @ inputs, targets)[1], errors, atol=1e-12)


@pytest.mark.parametrize(("loss", "bias", "l2", "reduction"), OPTIONS)
def test_the_objective_is_the_courses_formula(loss, bias, l2, reduction):
    X, y = random_problem(0, samples=60_000)
    objective = make_objective(X, y, loss, bias, l2, reduction)
    assert len(objective.blocks) > 1
    weights = random_weights(objective)
    coef, intercept = weights[:, :3], weights[:, 3] if bias else 0
    if loss == "softmax":
        expected = mean_loss(X, y, coef, intercept, l2)
    else:
        residuals = X @ coef.T + intercept - np.eye(3)[y]
        expected = (residuals**2).sum() / len(y) + l2 / 2 * (coef**2).sum()
    assert_allclose(objective.at(weights).loss, expected * (len(y) if reduction == "sum" else 1))


@pytest.mark.parametrize("batch", [None, np.array([7, 2, 4500])], ids=["all", "batch"])
@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_the_gradient_agrees_with_finite_differences(options, batch):
    objective = make_objective(*random_problem(0, samples=51_000), *options)
    weights = random_weights(objective)
    expected = finite_differences(lambda w: objective.at(w, batch).loss, weights)
    assert_allclose(objective.at(weights, batch).gradient, expected, atol=1e-7 * objective.scale)


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_a_batch_counts_as_a_data_set_of_its_own(options):
    X, y = random_problem(0)
    batch = np.array([5, 1, 30, 8])
    whole, part = make_objective(X, y, *options), make_objective(X[batch], y[batch], *options)
    weights = random_weights(whole)
    assert_allclose(whole.at(weights, batch).gradient, part.at(weights).gradient)


@pytest.mark.parametrize("classes", [2, 3, 12])
def test_step_zero_has_the_loss_ln_c(classes):
    X, y = random_problem(0, classes=classes)
    objective = Objective(as_inputs(X, True), y, classes)
    assert_allclose(objective.at(objective.zeros()).loss, np.log(classes))

"""Each optimiser against steps that are worked out apart from it."""

from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer

from softmax_core import SoftmaxRegression
from softmax_core.losses import squared_error
from softmax_core.model import as_inputs
from softmax_core.newton import RIDGE, Newton, conjugate_gradients
from softmax_core.objective import Objective
from softmax_core.optimizers import shuffled_batches
from softmax_core.training import descend, make_optimizer
from tests.core.oracles import finite_differences, mean_loss, random_problem

X, y = random_problem(0, samples=23, features=2)
RATE, STEPS = 0.3, 5


def gradient(weights, rows=slice(None), l2=0.0):
    def loss(w):
        return mean_loss(X[rows], y[rows], w[:, :2], w[:, 2], l2)

    return finite_differences(loss, weights, h=1e-5)


def objective(**options):
    return Objective(as_inputs(X, True), y, 3, **options)


def last_weights(optimizer, steps=STEPS):
    *_, end = descend(optimizer, [RATE] * steps)
    return end.weights


def test_the_step_worked_by_hand():
    course = {"fit_intercept": False, "reduction": "sum", "learning_rate": 0.1}
    model = SoftmaxRegression("gd", max_iter=1, tol=0, **course)
    model.fit([[1, 0], [0, 1], [-1, -1]], [1, 2, 3])
    assert_allclose(model.loss_curve_, [3.2958, 2.9128], atol=5e-5)
    assert_allclose(model.coef_, [[0.1, 0], [0, 0.1], [-0.1, -0.1]], atol=1e-15)


@pytest.mark.parametrize(
    ("name", "rule", "options"),
    [
        ("gd", SGDOptimizer, {"momentum": 0, "nesterov": False}),
        ("momentum", SGDOptimizer, {"momentum": 0.9, "nesterov": False}),
        ("adam", AdamOptimizer, {"epsilon": 1e-10}),
    ],
)
def test_full_batch_rules_step_as_scikit_learns_do(name, rule, options):
    weights = np.zeros((3, 3))
    theirs = rule([weights], learning_rate_init=RATE, **options)
    for _ in range(STEPS):
        theirs.update_params([weights], [gradient(weights)])
    assert_allclose(last_weights(make_optimizer(name, objective())), weights, atol=1e-5)


@pytest.mark.parametrize(("name", "size"), [("minibatch", 10), ("sgd", 1)])
@pytest.mark.parametrize("reduction", ["mean", "sum"])
def test_a_stochastic_step_follows_the_gradient_of_its_batch(name, size, reduction):
    weights = np.zeros((3, 3))
    for batch in islice(shuffled_batches(len(y), size, seed=4), STEPS):
        weights -= RATE * gradient(weights, batch, 0.1) * (len(batch) if reduction == "sum" else 1)
    optimizer = make_optimizer(name, objective(l2=0.1, reduction=reduction), seed=4)
    assert_allclose(last_weights(optimizer), weights, atol=1e-7)


def test_each_pass_deals_every_sample_once_in_a_new_order():
    batches = list(islice(shuffled_batches(23, 10, seed=0), 6))
    assert [len(batch) for batch in batches] == [10, 10, 3] * 2
    first, second = np.concatenate(batches).reshape(2, 23).tolist()
    assert sorted(first) == sorted(second) == list(range(23))
    assert first != second


@pytest.mark.parametrize("reduction", ["mean", "sum"])
def test_newton_steps_by_the_inverse_hessian(reduction):
    ours = objective(l2=0.5, reduction=reduction)
    weights = np.zeros((3, 3))
    for step in 1, 2, 3:
        hessian = finite_differences(lambda w: gradient(w, l2=0.5), weights, h=1e-3).reshape(9, 9)
        move = np.linalg.pinv(hessian, rcond=1e-5) @ gradient(weights, l2=0.5).ravel()
        weights -= move.reshape(3, 3)
        assert_allclose(last_weights(Newton(ours), step), weights, atol=1e-5)


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("l2", [0.0, 0.4])
@pytest.mark.parametrize("reduction", ["mean", "sum"])
def test_newtons_hessian_agrees_with_finite_differences(bias, l2, reduction):
    problem = Objective(as_inputs(X, bias), y, 3, bias=bias, l2=l2, reduction=reduction)
    newton = Newton(problem)
    white, move = np.random.default_rng(0).normal(size=(2, 3, 2 + bias))
    here = problem.at(white @ newton.basis.T)
    full = finite_differences(lambda w: newton.slope(problem.at(w @ newton.basis.T)), white)
    probabilities = newton.probabilities(here)
    assert_allclose(newton.hessian_times(probabilities)(move), np.tensordot(full, move), atol=1e-8)

    # The written-out Hessian moves all classes but the last, and then centres them.
    centring = (np.eye(3) - 1 / 3)[:2]
    held = np.einsum("ak,kilj,bl->aibj", centring, full, centring).reshape(newton.unknowns, -1)
    hessian = newton.hessian(probabilities)
    assert_allclose(hessian, held + RIDGE * np.eye(len(held)), atol=1e-8)


@pytest.mark.parametrize("l2", [0.0, 0.4])
def test_newton_solves_least_squares_in_one_step(l2):
    inputs = np.column_stack([X, np.ones(len(X))])
    normal = inputs.T @ inputs + len(X) * l2 / 2 * np.diag([1, 1, 0])
    expected = np.linalg.solve(normal, inputs.T @ np.eye(3)[y]).T
    assert_allclose(last_weights(Newton(objective(loss=squared_error, l2=l2)), 1), expected)


def test_conjugate_gradients_solve_closely_when_the_target_is_small():
    random = np.random.default_rng(0)
    root, target = random.normal(size=(20, 8)), 1e-20 * random.normal(size=8)
    solution = conjugate_gradients(lambda x: root.T @ root @ x, target, (root**2).sum(axis=0))
    assert_allclose(solution, np.linalg.solve(root.T @ root, target), rtol=1e-3)

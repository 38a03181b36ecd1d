"""Fitting large data on several threads changes nothing but the time."""

import threading
import warnings

import pytest
from numpy.testing import assert_array_equal
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_info, threadpool_limits

from softmax_core import SoftmaxRegression
from softmax_core.cores import on_all_cores
from softmax_core.model import as_inputs
from softmax_core.objective import Objective
from tests.core.oracles import random_problem

X, y = random_problem(0, samples=160_000)
has_blas_threads = any(library["user_api"] == "blas" for library in threadpool_info())


@pytest.mark.parametrize("optimizer", ["gd", "newton"])
def test_any_number_of_threads_gives_the_same_digits(optimizer):
    fits = []
    for threads in 1, 3:
        with threadpool_limits(threads):
            fits.append(SoftmaxRegression(optimizer, max_iter=3, tol=0).fit(X, y))
    assert_array_equal(fits[0].coef_, fits[1].coef_)
    assert fits[0].loss_curve_ == fits[1].loss_curve_


@pytest.mark.skipif(not has_blas_threads, reason="this NumPy's threads cannot be set")
@pytest.mark.parametrize("threads", [1, 2])
def test_the_callers_limit_holds_and_is_put_back(threads):
    objective = Objective(as_inputs(X, True), y, 3)
    with threadpool_limits(threads):
        before = threadpool_info()
        with on_all_cores(objective):
            workers = set(
                objective.map_blocks(lambda _: threading.current_thread(), objective.blocks)
            )
        assert threadpool_info() == before
    assert len(workers) == threads


def test_a_blow_up_on_another_thread_gives_our_warning_alone():
    with threadpool_limits(2), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        SoftmaxRegression("gd", learning_rate=1e250).fit(X * 1e99, y)
    assert [warning.category for warning in caught] == [ConvergenceWarning]


def test_fits_that_overlap_put_the_limit_back():
    first, second = (on_all_cores(Objective(as_inputs(X, True), y, 3)) for _ in range(2))
    with threadpool_limits(2):
        before = threadpool_info()
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
        assert threadpool_info() == before

"""Figures from the literature. Only the election data may be distributed with the project."""

from pathlib import Path

import numpy as np
import pytest

from softmax_core import SoftmaxRegression
from softmax_core.losses import squared_error
from softmax_core.model import as_inputs, predict
from softmax_core.newton import Newton
from softmax_core.objective import Objective
from softmax_core.training import descend

HERE = Path(__file__).resolve().parent
REFERENCE = HERE.parents[2] / "shared" / "data" / "reference"

needs_reference = pytest.mark.skipif(
    not REFERENCE.is_dir(), reason="the vowel and microchip data are not distributed"
)


def load(path):
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    return table[:, :-1], np.unique(table[:, -1], return_inverse=True)[1]


def vowels():
    return [load(REFERENCE / f"vowel_{part}.csv") for part in ("train", "test")]


def test_the_election_studys_log_likelihood_is_that_of_statsmodels():
    model = SoftmaxRegression(reduction="sum").fit(*load(HERE / "data" / "anes96.csv"))
    assert model.loss_curve_[-1] == pytest.approx(1461.922747312, abs=1e-6)


@needs_reference
def test_softmax_errs_on_the_vowels_as_in_the_elements_of_statistical_learning():
    train, test = vowels()
    model = SoftmaxRegression().fit(*train)
    assert [(model.predict(X) != y).sum() for X, y in (train, test)] == [118, 237]


@needs_reference
def test_least_squares_errs_on_the_vowels_as_in_the_elements_of_statistical_learning():
    train, test = [(as_inputs(X, bias=True), y) for X, y in vowels()]
    *_, end = descend(Newton(Objective(*train, 11, loss=squared_error)), [1.0])
    wrong = [(predict(end.weights @ inputs) != y).sum() for inputs, y in (train, test)]
    assert wrong == [252, 308]


@needs_reference
def test_the_microchips_of_andrew_ngs_course_are_83_percent_right():
    X, y = load(REFERENCE / "ex2data2.csv")
    assert (SoftmaxRegression(l2=2 / 118).fit(X, y).predict(X) == y).sum() == 98

import subprocess
import sys
from functools import partial

import numpy as np
import pytest

from softmax_core.datasets import Layout, Split, numbered
from softmax_core.runs import Recipe, Run, references
from softmax_core.runs.references import drain, largest_difference, optimum, scikit_learn_weights

pytestmark = pytest.mark.filterwarnings("error")


def one_step(layout, **model):
    return Run(layout.generate(), Recipe(steps=1, **model)).advance()


def optimum_of(run):
    return drain(optimum(run, partial(Run, run.data)))


def difference(run):
    return largest_difference(optimum_of(run)[0], scikit_learn_weights(run), run.objective.inputs)


@pytest.mark.parametrize("classes", [2, 3, 4])
@pytest.mark.parametrize(
    "model",
    [
        {},
        {"l2": 0.1, "reduction": "sum"},
        {"bias": False, "l2": 0.1, "degree": 2},
        {"degree": 2, "standardise": True},
    ],
    ids=str,
)
def test_the_optimum_is_scikit_learns(classes, model):
    run = one_step(Layout(classes=classes, spread=2), **model)
    assert difference(run) < 1e-6
    assert largest_difference(run.weights[0], scikit_learn_weights(run), run.objective.inputs) > 0.1


@pytest.mark.parametrize("stretch", [20, 1000])
@pytest.mark.parametrize("l2", [0, 0.01])
@pytest.mark.parametrize("bias", [True, False])
def test_scikit_learn_gets_there_on_powers_of_a_stretched_feature(stretch, l2, bias):
    assert difference(one_step(Layout(stretch=stretch), degree=3, l2=l2, bias=bias)) < 1e-6


def test_the_optimum_comes_with_its_mean_loss():
    run = one_step(Layout(stretch=20), degree=3, reduction="sum")
    assert optimum_of(run)[1] == pytest.approx(0.0885, abs=5e-5)


@pytest.mark.parametrize("second", [0.0, 5.0, "copy"])
@pytest.mark.parametrize("l2", [0, 0.01])
def test_a_feature_that_adds_nothing_does_not_stop_scikit_learn(second, l2):
    train = Layout(spread=2).generate().train
    x = train.X[:, 0]
    data = numbered(np.column_stack([x, x if second == "copy" else 0 * x + second]), train.y, 3)
    assert difference(Run(Split(data, data), Recipe(steps=1, l2=l2)).advance()) < 1e-6


def test_separable_blobs_have_no_optimum():
    run = one_step(Layout(spread=0.1))
    assert optimum_of(run) is None and scikit_learn_weights(run) == "no_optimum"


def test_scikit_learn_has_no_squared_error_and_no_empty_class():
    assert scikit_learn_weights(one_step(Layout(), loss="squared")) == "unsuited"
    train = Layout().generate().train
    two = train.rows(np.flatnonzero(train.y < 2))
    assert scikit_learn_weights(Run(Split(two, two), Recipe())) == "unsuited"


def test_scikit_learn_fits_a_classrooms_data_and_not_the_largest():
    assert difference(one_step(Layout(classes=12, points=300), degree=3, l2=0.01)) < 1e-6
    assert scikit_learn_weights(one_step(Layout(classes=12, points=8333))) == "too_large"


def test_a_fit_that_stopped_short_is_not_shown(monkeypatch):
    whole = references.logistic_regression

    def hasty(alpha, **options):
        return whole(alpha, **options | {"max_iter": 3})

    monkeypatch.setattr(references, "logistic_regression", hasty)
    assert scikit_learn_weights(one_step(Layout())) == "unconverged"


def test_the_diagnosis_and_the_references_load_numpy_alone():
    program = (
        "import sys, softmax_core.diagnosis, softmax_core.runs.references;"
        "print({'sklearn', 'scipy', 'pandas', 'asyncio', 'concurrent'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"

import html
import math
import traceback

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special
from sklearn.metrics import log_loss

from softmax_lab import check_gradient

from .gradients import mean, naive, softmax, summed, with_probabilities


def by_loops(W, X, Y, careful=True):
    G = [[0.0] * W.shape[1] for _ in W]
    for x, y in zip(X, Y, strict=True):
        scores = [sum(x * w) for w in W.T]
        exponentials = [math.exp(z - careful * max(scores)) for z in scores]
        for j, k in np.ndindex(W.shape):
            G[j][k] += x[j] * (exponentials[k] / sum(exponentials) - y[k]) / len(X)
    return G


def in_place(W, X, Y):
    Y -= softmax(X @ W)
    X /= -len(X)
    W[:] = X.T @ Y
    return W


def by_differences(W, X, Y):
    def loss(flat):
        return log_loss(Y.argmax(1), special.softmax(X @ flat.reshape(W.shape), axis=1))

    return optimize.approx_fprime(W.ravel(), loss, 1e-5).reshape(W.shape)


def by_logs(Z):
    return np.exp(Z - special.logsumexp(Z, axis=1, keepdims=True))


RIGHT = {
    "plain": mean,
    "loops": by_loops,
    "in place": in_place,
    "its own finite differences": by_differences,
    "single precision": lambda *arrays: mean(*(a.astype(np.float32) for a in arrays)),
    "pandas": lambda W, X, Y: pd.DataFrame(mean(W, X, Y)),
    "logs": with_probabilities(by_logs),
    "the largest of all scores": with_probabilities(lambda Z: softmax(Z, max_axis=None)),
    "an epsilon": with_probabilities(lambda Z: np.clip(softmax(Z), 1e-7, 1 - 1e-7)),
}
WRONG = {
    "sign": lambda W, X, Y: -mean(W, X, Y),
    "sum": summed,
    "sign sum": lambda W, X, Y: X.T @ (Y - softmax(X @ W)),
    "axis": with_probabilities(lambda Z: softmax(Z, 0, 0)),
    "axis #2": with_probabilities(lambda Z: softmax(Z, 1, 0)),
    "axis #3": with_probabilities(lambda Z: softmax(Z, 0, 1)),
    "axis #4": with_probabilities(special.softmax),
    "scores": with_probabilities(lambda Z: Z),
    "scores sum": lambda W, X, Y: X.T @ (X @ W - Y),
    "transposed": lambda W, X, Y: mean(W, X, Y).T,
    "transposed sign": lambda W, X, Y: -mean(W, X, Y).T,
    "overflow": naive,
    "overflow #2": lambda W, X, Y: by_loops(W, X, Y, careful=False),
    "factor": lambda W, X, Y: summed(W, X, Y) / Y.size,
    "factor #2": lambda W, X, Y: summed(W, X, Y) / (len(X) - 1),
    "unknown": lambda W, X, Y: mean(W, X, Y) + 0.01 * W,
    "unknown #2": lambda W, X, Y: np.zeros_like(W),
    "nothing": lambda W, X, Y: None,
    "no_matrix": lambda W, X, Y: (0.5, mean(W, X, Y)),
    "shape": lambda W, X, Y: mean(W, X, Y)[:-1],
    "not_finite": lambda W, X, Y: W * np.nan,
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_gradient_passes_however_it_is_written(name):
    check = check_gradient(RIGHT[name])
    assert check and check.ok is True and str(check).startswith("✓")


@pytest.mark.parametrize("name", WRONG)
def test_the_slip_is_named_in_both_languages(name):
    english, chinese = (check_gradient(WRONG[name], lang=lang) for lang in ("en", "zh"))
    assert not english and english.ok is False
    assert english.slips == chinese.slips == tuple(name.split(" #")[0].split())
    assert str(english) in html.unescape(english._repr_html_())
    assert "。" in str(chinese) and "。" not in str(english)


def test_the_summed_form_is_named_and_passes_when_asked_for():
    assert 'reduction="sum"' in str(check_gradient(summed))
    assert check_gradient(summed, reduction="sum").ok
    assert check_gradient(mean, reduction="sum").slips == ("mean",)


def test_where_it_cannot_tell_it_lists_the_entries_that_differ():
    def without_bias(W, X, Y):
        return np.vstack([mean(W, X, Y)[:-1], np.zeros(W.shape[1])])

    first, *entries = str(check_gradient(without_bias)).splitlines()
    assert "4 of 12 entries" in first
    assert sorted(line.split("yours 0.0000")[0].strip() for line in entries) == [
        f"[2, {k}]" for k in range(4)
    ]


def test_their_exception_comes_with_their_line_and_the_shapes():
    with pytest.raises(ValueError, match=r"X of shape \(7, 3\)") as caught:
        check_gradient(lambda W, X, Y: W @ X)
    assert "W @ X" in traceback.extract_tb(caught.tb)[-1].line


def test_bad_arguments_are_named():
    for options in {"reduction": "total"}, {"lang": "fr"}:
        with pytest.raises(ValueError, match=f"{next(iter(options))} must be one of"):
            check_gradient(mean, **options)
    with pytest.raises(ValueError, match="without calling it"):
        check_gradient(np.zeros((3, 3)))

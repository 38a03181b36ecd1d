"""`check_gradient`: hold a student's gradient against finite differences, and name the slip."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from softmax_core.model import Floats, as_inputs
from softmax_core.objective import Objective
from softmax_core.runs import Recipe
from softmax_lab.course.worked_examples import finite_differences
from softmax_lab.notebook.calling import Gradient, as_matrix, call, without_our_frames, words_in
from softmax_lab.text import Text
from softmax_lab.text.notation import number

# Samples, features and classes. No two sizes of a case are equal, so no axis can pass for another.
SIZES = (7, 2, 4), (11, 4, 2), (9, 4, 3)
TOLERANCE = 1e-3  # of the largest entry: room for single precision, and for an ε in a division
LARGE = 1000  # added to every score
MOST_LISTED = 5


class Case(NamedTuple):
    W: Floats
    X: Floats
    Y: Floats
    right: Floats


@dataclass(frozen=True, repr=False)
class Check:
    """It prints as its message, and `assert` takes it."""

    ok: bool
    message: str
    slips: tuple[str, ...] = ()  # the names of what is probably wrong

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return f"{'✓' if self.ok else '✗'} {self.message}"

    def _repr_html_(self) -> str:
        """Not every notebook wraps a long line of plain text."""
        return f'<pre style="white-space: pre-wrap">{escape(repr(self))}</pre>'


@without_our_frames
def check_gradient(gradient: Gradient, *, reduction: str = "mean", lang: str = "en") -> Check:
    """Compare gradient(W, X, Y) with finite differences of the mean loss, or of the summed one.

    W is inputs × classes, X is samples × inputs (the features, then a column of ones), and Y is
    samples × classes, one-hot. The result should have W's shape.
    """
    t, summed = words_in(lang), Recipe(reduction=reduction).reduction == "sum"
    cases = [_case(*sizes, reduction) for sizes in SIZES]

    def failed(*slips: str, **details: Any) -> Check:
        return Check(False, "\n".join(t(f"check.{slip}", **details) for slip in slips), slips)

    results, shape_slips = [], dict[str, None]()
    for W, X, Y, _ in cases:
        result = call(gradient, W, X, Y, t("check.small"), t)
        if (theirs := as_matrix(result)) is None:
            return failed("nothing" if result is None else "no_matrix", kind=type(result).__name__)
        if theirs.shape == W.T.shape:
            theirs, shape_slips["transposed"] = theirs.T, None
        if theirs.shape != W.shape:
            return failed("shape", got=theirs.shape, wanted=W.shape)
        if not np.isfinite(theirs).all():
            return failed("not_finite")
        results.append(theirs)

    if (found := _explanation(results, cases, summed)) is None:
        entries = _differences(results, cases, t)
        return failed(*shape_slips, "unknown", entries=entries)
    if slips := [*shape_slips, *found[0]]:
        return failed(*slips, factor=found[1], samples=len(cases[0].X))
    if not _bears_large_scores(gradient, cases[0], t):
        return failed("overflow", large=LARGE)
    return Check(True, t("check.right"))


def _case(samples: int, features: int, classes: int, reduction: str) -> Case:
    random = np.random.default_rng(samples)
    inputs = as_inputs(random.normal(size=(samples, features)), bias=True)
    labels = random.permutation(samples) % classes
    objective = Objective(inputs, labels, classes, reduction=reduction)
    weights = random.normal(0, 0.7, (classes, features + 1))
    slopes = finite_differences(lambda nudged: objective.at(nudged).loss, weights)
    return Case(weights.T, inputs.T, objective.targets.T, slopes.T)


def _agree(first: Floats, second: Floats) -> bool:
    return bool(np.abs(first - second).max() <= TOLERANCE * np.abs(second).max())


def _suspects(case: Case, summed: bool) -> Iterator[tuple[list[str], Floats]]:
    """The right gradient, and those that come of the usual ways to get P wrong."""
    W, X, Y, right = case
    scores, count = X @ W, 1 if summed else len(X)
    yield [], right
    yield ["scores"], X.T @ (scores - Y) / count
    for max_axis, sum_axis in product((1, 0, None), repeat=2):
        exponentials = np.exp(scores - scores.max(max_axis, keepdims=True))
        P = exponentials / exponentials.sum(sum_axis, keepdims=True)
        yield ["axis"], X.T @ (P - Y) / count


def _explanation(
    results: list[Floats], cases: list[Case], summed: bool
) -> tuple[list[str], float] | None:
    """The first suspect of which every result is a multiple, and the first case's factor."""
    samples = np.array([len(case.X) for case in cases])
    for suspects in zip(*(_suspects(case, summed) for case in cases), strict=True):
        pairs = [(theirs, one) for theirs, (_, one) in zip(results, suspects, strict=True)]
        factors = np.array([np.vdot(theirs, one) / np.vdot(one, one) for theirs, one in pairs])
        alike = (_agree(a, factor * b) for (a, b), factor in zip(pairs, factors, strict=True))
        if all(alike) and ((factors > 0).all() or (factors < 0).all()):
            slips, sizes = suspects[0][0] + ["sign"] * bool(factors[0] < 0), np.abs(factors)
            if np.allclose(sizes, 1 / samples if summed else samples, TOLERANCE):
                slips.append("mean" if summed else "sum")
            elif not np.allclose(sizes, 1, TOLERANCE):
                slips.append("factor")
            return slips, sizes[0]
    return None


def _differences(results: list[Floats], cases: list[Case], t: Text) -> str:
    """The entries that are furthest off, in the first case that fails."""
    pairs = [(theirs, case.right) for theirs, case in zip(results, cases, strict=True)]
    theirs, right = next(pair for pair in pairs if not _agree(*pair))
    gaps = np.abs(theirs - right)
    wrong = [at for at in np.ndindex(gaps.shape) if gaps[at] > TOLERANCE * np.abs(right).max()]
    lines = [t("check.count", wrong=len(wrong), all=gaps.size)]
    for at in sorted(wrong, key=lambda at: -gaps[at])[:MOST_LISTED]:
        got, wanted = number(theirs.item(at)), number(right.item(at))
        lines.append(t("check.entry", at=list(at), got=got, right=wanted))
    return "\n  ".join(lines)


def _bears_large_scores(gradient: Gradient, case: Case, t: Text) -> bool:
    W = case.W.copy()
    W[-1] += LARGE  # to every bias, which changes no probability
    try:
        with np.errstate(all="ignore"):
            theirs = as_matrix(call(gradient, W, case.X, case.Y, t("check.large"), t))
    except ArithmeticError:  # as math.exp raises
        return False
    return theirs is not None and theirs.shape == W.shape and _agree(theirs, case.right)

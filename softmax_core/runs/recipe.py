"""What a run is asked to do."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from softmax_core.datasets import Dataset
from softmax_core.features import Features, fit_features
from softmax_core.losses import LOSSES
from softmax_core.model import Floats
from softmax_core.objective import Objective
from softmax_core.training import OPTIMIZERS

NEWTON_STEPS = 100  # it needs about ten
# A step of Newton's method cannot pause. It is short with few weights, or some more on few samples.
NEWTON_FEW_WEIGHTS = 150
NEWTON_MOST_WEIGHTS = 1000
NEWTON_MOST_PRODUCTS = 1.5e6  # weights × samples


Rule = tuple[Callable[[Any], bool], str]  # a test, and what it asks for


def _one_of(*choices: object) -> Rule:
    return lambda value: value in choices, f"one of {list(choices)}"


def _integer(least: int) -> Rule:
    return lambda n: isinstance(n, Integral) and int(n) >= least, f"an integer, {least} or more"


def _is_size(value: Any) -> bool:
    return isinstance(value, Real) and 0 <= float(value) < math.inf


def _is_rate(value: Any) -> bool:
    return _is_size(value) and value > 0


def _are_changes(changes: Any) -> bool:
    return isinstance(changes, tuple | list) and all(
        np.shape(pair) == (2,) and _integer(0)[0](pair[0]) and _is_rate(pair[1]) for pair in changes
    )


def _are_weights(start: Any) -> bool:
    return isinstance(start, tuple) and all(isinstance(w, Real) and math.isfinite(w) for w in start)


RULES: dict[str, Rule] = {
    "lr": (_is_rate, "a finite number above 0"),
    "steps": _integer(0),
    "optimizer": _one_of(*OPTIMIZERS),
    "batch": _integer(1),
    "changes": (_are_changes, "pairs of a step and a rate above 0"),
    "bias": _one_of(True, False),
    "reduction": _one_of("mean", "sum"),
    "l2": (_is_size, "a finite number, 0 or more"),
    "standardise": _one_of(True, False),
    "degree": _integer(1),
    "loss": _one_of(*LOSSES),
    "seed": _integer(0),
    "start": (_are_weights, "a flat tuple of finite numbers"),
}


@dataclass(frozen=True)
class Recipe:
    """The model, and how it is trained."""

    lr: float = 0.1
    steps: int = 1000
    optimizer: str = "gd"
    batch: int = 10  # for "minibatch"
    changes: tuple[tuple[int, float], ...] = ()  # from this step on, this learning rate
    bias: bool = True
    reduction: str = "mean"
    l2: float = 0.0
    standardise: bool = False
    degree: int = 1
    loss: str = "softmax"
    seed: int = 0
    start: tuple[float, ...] = ()  # the weights at step 0, class by class; none means zeros

    def __post_init__(self) -> None:
        for name, (is_valid, wanted) in RULES.items():
            if not is_valid(value := getattr(self, name)):
                raise ValueError(f"{name} must be {wanted}, not {value!r}.")
            if isinstance(value, np.generic):  # as from np.logspace; it compares like an array
                vars(self)[name] = value.item()
        vars(self)["changes"] = tuple(map(tuple, self.changes))  # a list would not hash

    @property
    def most_steps(self) -> int:
        return min(self.steps, NEWTON_STEPS) if self.optimizer == "newton" else self.steps

    @property
    def batch_size(self) -> int | None:
        return (
            self.batch if self.optimizer == "minibatch" else OPTIMIZERS[self.optimizer].batch_size
        )

    def learning_rates(self) -> Floats:
        """Entry t is the rate that leads from step t to step t + 1."""
        rates = np.full(self.most_steps, float(self.lr))
        for step, rate in sorted(self.changes):
            rates[step:] = rate
        return rates

    def weight_count(self, data: Dataset) -> int:
        products = math.comb(len(data.feature_names) + self.degree, self.degree) - 1
        return data.classes * (products + self.bias)

    def suits_newton(self, train: Dataset) -> bool:
        """Whether this model is small enough for Newton's method to take turns with other work."""
        most = min(NEWTON_MOST_WEIGHTS, NEWTON_MOST_PRODUCTS / len(train.y))
        return self.weight_count(train) <= max(NEWTON_FEW_WEIGHTS, most)

    def features(self, train: Dataset) -> Features:
        pictures = train.picture_side > 0
        return fit_features(train.X, self.degree, self.standardise, self.bias, pictures)

    def objective(self, features: Features, data: Dataset) -> Objective:
        return Objective(
            features.inputs(data.X),
            data.y,
            data.classes,
            bias=self.bias,
            loss=LOSSES[self.loss],
            l2=self.l2,
            reduction=self.reduction,
        )

    def rate_at(self, step: int) -> float:
        """The rate that leads on from this step. The last rate holds past the end."""
        begun = [change for change in self.changes if change[0] <= min(step, self.most_steps - 1)]
        return float(max(begun)[1] if begun else self.lr)

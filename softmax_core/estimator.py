"""The core as a scikit-learn classifier."""

import math
import warnings
from itertools import repeat
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from softmax_core.model import Floats, Integers, as_inputs, predict, softmax
from softmax_core.newton import Newton
from softmax_core.objective import Objective, Position
from softmax_core.optimizers import GradientDescent
from softmax_core.training import OPTIMIZERS, blown_up, descend, make_optimizer

LARGEST_FEATURE = 1e100  # its square, summed over the samples, must stay finite


class SoftmaxRegression(ClassifierMixin, BaseEstimator):
    """Softmax (multinomial logistic) regression, from zero weights, in float64.

    Parameters
    ----------
    optimizer : "newton", "gd", "minibatch", "sgd", "momentum" or "adam"
    learning_rate : the step size α. Newton's method has no use for it.
    max_iter : the most steps to take. With batches, a step is one batch.
    tol : stop when no entry of the mean loss's gradient is larger; 0 runs every step.
        Newton's method measures the gradient on whitened features.
    l2 : λ, which adds (λ/2)‖W‖² to the mean loss and leaves the bias alone.
    fit_intercept : whether each class has a bias.
    reduction : "mean" or "sum" over the samples.
    batch_size : samples a step. None means 10 for "minibatch", 1 for "sgd" and all for
        "momentum" and "adam". "gd" and "newton" always use all.
    random_state : seeds the order of the batches.

    Attributes
    ----------
    coef_, intercept_ : one row of weights and one bias a class, in the order of `classes_`.
    loss_curve_ : the loss on all samples at step 0, 1, …, `n_iter_`. With batches: at step 0,
        after each pass over the data, and at the last step.
    """

    def __init__(
        self,
        optimizer: str = "newton",
        learning_rate: float = 0.1,
        max_iter: int = 1000,
        tol: float = 1e-8,
        l2: float = 0.0,
        fit_intercept: bool = True,
        reduction: str = "mean",
        batch_size: int | None = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.optimizer = optimizer
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.tol = tol
        self.l2 = l2
        self.fit_intercept = fit_intercept
        self.reduction = reduction
        self.batch_size = batch_size
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._check_parameters()
        features, labels = self._check_data(X, y)
        bias = bool(self.fit_intercept)
        objective = Objective(
            as_inputs(features, bias),
            labels,
            len(self.classes_),
            bias=bias,
            l2=self.l2,
            reduction=self.reduction,
        )
        size = OPTIMIZERS[self.optimizer].size(self.batch_size)
        steps_a_pass = math.ceil(len(labels) / size) if size else 1
        measured = range(0, self.max_iter + 1, steps_a_pass)
        rates = repeat(self.learning_rate, self.max_iter)
        self.loss_curve_ = []
        with np.errstate(over="ignore", invalid="ignore"):  # a blow-up gets our own warning
            optimizer = make_optimizer(self.optimizer, objective, size, self._seed())
            for step, here in enumerate(descend(optimizer, rates, self.tol, measured)):
                if step in measured:
                    self.loss_curve_.append(here.loss)
            if size and (self.tol or step not in measured):
                here = objective.at(here.weights)
            if step not in measured:
                self.loss_curve_.append(here.loss)

        self.n_iter_ = step
        self.coef_ = here.weights[:, : features.shape[1]]
        self.intercept_ = here.weights[:, -1] if bias else np.zeros(len(self.classes_))
        if trouble := self._trouble(optimizer, here):
            warnings.warn(trouble, ConvergenceWarning, stacklevel=2)
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """The scores, one column a class. With two classes, the second's lead over the first."""
        scores = self._scores(X)
        return scores[1] - scores[0] if len(scores) == 2 else scores.T

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        """Finite even where the probability rounds to 0."""
        scores = self._scores(X)
        shifted = scores - scores.max(axis=0)
        return (shifted - np.log(np.exp(shifted).sum(axis=0))).T

    def predict_proba(self, X: ArrayLike) -> Floats:
        return softmax(self._scores(X)).T

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        winners = predict(self._scores(X))
        return self.classes_[winners]

    def _scores(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        refuse_missing(X, "X", "values")
        features = validate_data(self, X, dtype=np.float64, reset=False)
        return self.coef_ @ features.T + self.intercept_[:, None]

    def _seed(self) -> int | None:
        if not OPTIMIZERS[self.optimizer].takes_batches:
            return None
        return check_random_state(self.random_state).randint(2**31)

    def _check_parameters(self) -> None:
        for name, choices in ("optimizer", list(OPTIMIZERS)), ("reduction", ["mean", "sum"]):
            if (value := getattr(self, name)) not in choices:
                raise ValueError(f"{name} must be one of {choices}, not {value!r}.")
        check_scalar(self.fit_intercept, "fit_intercept", (bool, np.bool_))
        check_scalar(self.max_iter, "max_iter", Integral, min_val=0)
        if self.batch_size is not None:
            check_scalar(self.batch_size, "batch_size", Integral, min_val=1)
        for name in "learning_rate", "tol", "l2":
            if not (isinstance(value := getattr(self, name), Real) and 0 <= float(value) < np.inf):
                raise ValueError(f"{name} must be a finite number, 0 or more, not {value!r}.")
        if self.learning_rate == 0:
            raise ValueError("learning_rate must be above 0.")

    def _check_data(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Integers]:
        refuse_missing(X, "X", "values")
        refuse_missing(y, "y", "labels")
        features, names = validate_data(self, X, y, dtype=np.float64)
        if names.dtype.kind not in "iub":  # whole numbers are always classes
            check_classification_targets(names)
        self.classes_, labels = number_classes(names)
        if len(self.classes_) < 2:
            raise ValueError(f"y has one class only ({self.classes_[0]}); at least two are needed.")
        if max(features.max(), -features.min()) > LARGEST_FEATURE:
            raise ValueError(f"X has values beyond ±{LARGEST_FEATURE:g}; rescale its features.")
        return features, labels

    def _trouble(self, optimizer: GradientDescent, end: Position) -> str | None:
        if isinstance(optimizer, Newton) and not optimizer.has_optimum(end):
            return (
                "There is no optimum: some classes are separable, so the weights would grow "
                "without end. Set l2 above 0 to get one."
            )
        if self.tol and optimizer.steepness(end) <= self.tol:
            return None
        stopped_early = self.n_iter_ < self.max_iter and not isinstance(optimizer, Newton)
        if stopped_early or blown_up(end.loss, optimizer.objective):
            return f"The loss diverged after step {self.n_iter_}. Lower learning_rate."
        if self.tol and self.n_iter_ == self.max_iter:
            return f"The gradient is still above tol after max_iter={self.max_iter} steps."
        return None


def refuse_missing(values: ArrayLike, name: str, what: str) -> None:
    """scikit-learn finds NaN among numbers. Among text it becomes "nan", and pd.NA a TypeError."""
    array = np.asarray(values)
    if array.ndim and array.dtype.kind in "OU" and pd.isna(np.asarray(values, object)).any():
        raise ValueError(f"{name} has missing {what} (None, NaN or NA); drop those rows.")


def number_classes(names: NDArray[Any]) -> tuple[NDArray[Any], Integers]:
    """The distinct names in order, and each sample's place among them."""
    if names.dtype.kind in "iu" and names.min() >= 0 and names.max() < len(names):
        present = np.bincount(names.astype(np.intp, copy=False)) > 0  # far quicker than sorting
        return np.flatnonzero(present).astype(names.dtype), (present.cumsum() - 1)[names]
    classes = np.unique(names)
    return classes, np.searchsorted(classes, names)

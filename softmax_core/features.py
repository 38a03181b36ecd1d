"""From the data's own units to what the model sees: standardise, then take powers."""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from softmax_core.model import Floats, Integers


@dataclass(frozen=True, eq=False)
class Features:
    """Input j is the product of ((x − centre) / scale) ** powers[j]. The bias has powers of 0."""

    centre: Floats
    scale: Floats
    powers: Integers

    def inputs(self, X: Floats) -> Floats:
        scaled = ((X - self.centre) / self.scale).T
        inputs = np.ones((len(self.powers), len(X)))
        for row, powers in zip(inputs, self.powers, strict=True):
            for feature in np.repeat(np.arange(len(scaled)), powers):
                row *= scaled[feature]
        return inputs


def fit_features(
    X: Floats, degree: int = 1, standardise: bool = False, bias: bool = True
) -> Features:
    """Fit on the training rows alone: the test rows must not leak into the model."""
    n = X.shape[1]
    centre, scale = np.zeros(n), np.ones(n)
    if standardise:
        varies = np.ptp(X, axis=0) > 0
        centre = np.where(varies, X.mean(axis=0), X[0])  # a mean of equal numbers may round
        scale = np.where(varies, X.std(axis=0), 1.0)
    powers = [
        np.bincount(factors, minlength=n)
        for order in range(1, degree + 1)
        for factors in combinations_with_replacement(range(n), order)
    ]
    return Features(centre, scale, np.array(powers + [np.zeros(n, int)] * bias))

"""From the data's own units to what the model sees: standardise, then take powers."""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from softmax_core.model import Floats

PICTURE_LENGTH = 8  # of a scaled picture, as a vector: one learning rate then suits any size


@dataclass(frozen=True, eq=False)
class Features:
    """Input j is the product of ((x − centre) / scale) ** powers[j].

    The features themselves come first, and the bias, whose powers are 0, comes last.
    """

    centre: Floats
    scale: Floats
    powers: NDArray[np.uint8]

    def inputs(self, X: Floats) -> Floats:
        n = len(self.centre)
        # Many features stay side by side in memory, where a batch finds them quickly.
        inputs = np.ones((len(self.powers), len(X)), order="F" if n > 16 else "C")
        np.subtract(X, self.centre, out=inputs[:n].T)
        inputs[:n] /= self.scale[:, None]
        for row, powers in zip(inputs[n:], self.powers[n:], strict=True):
            for feature in np.repeat(np.arange(n), powers):
                row *= inputs[feature]
        return inputs


def fit_features(
    X: Floats, degree: int = 1, standardise: bool = False, bias: bool = True, pictures: bool = False
) -> Features:
    """Fit on the training rows alone: the test rows must not leak into the model."""
    n = X.shape[1]
    centre, scale = np.zeros(n), np.ones(n)
    if standardise and pictures:
        # One power of two for all pixels, so that the weights can be seen as pictures too.
        length = np.linalg.norm(X) / np.sqrt(len(X)) or PICTURE_LENGTH
        scale *= 2 ** np.round(np.log2(length / PICTURE_LENGTH))
    elif standardise:
        varies = np.ptp(X, axis=0) > 0
        centre = np.where(varies, X.mean(axis=0), X[0])  # a mean of equal numbers may round
        scale = np.where(varies, X.std(axis=0), 1.0)
    products = [
        np.bincount(factors, minlength=n).astype(np.uint8)
        for order in range(2, degree + 1)
        for factors in combinations_with_replacement(range(n), order)
    ]
    powers = [np.eye(n, dtype=np.uint8), *products, np.zeros((int(bias), n), np.uint8)]
    return Features(centre, scale, np.vstack(powers))

"""Three features or more have no map. The player scores the samples, and sets them on a wheel."""

import numpy as np

from softmax_core.datasets import Dataset
from softmax_core.model import Floats, Integers
from softmax_core.runs import Run
from softmax_lab.scene.maps import MOST_DRAWN
from softmax_lab.scene.style import SYMBOLS, Scene, packed
from softmax_lab.text import Text
from softmax_lab.text.notation import exact

MOST_BYTES = 800_000  # of the training samples that are sent, and half as many of the test set
FEWEST_DRAWN = 200


def most_drawn(data: Dataset) -> int:
    some = data.X[: MOST_BYTES // data.X.shape[1]]
    size = data.X.shape[1] * (1 if data.picture_side and _are_bytes(some) else 8)
    return int(np.clip(MOST_BYTES // size, FEWEST_DRAWN, MOST_DRAWN))


def _are_bytes(X: Floats) -> bool:
    return np.array_equal(X, X.clip(0, 255).round())


def wheel_part(
    run: Run, rows: Integers, test_rows: Integers, feature_names: list[str], t: Text
) -> Scene:
    train, test = run.data
    X = np.vstack([train.X[rows], test.X[test_rows]])
    if train.picture_side:
        units = t("wheel.pixel_units", scale=exact(run.features.scale[0]))
    else:
        units = t("wheel.standard_units" if run.recipe.standardise else "wheel.raw_units")
    return {
        "samples": packed(X, "u1" if _are_bytes(X) else "f8"),
        "labels": packed(np.append(train.y[rows], test.y[test_rows]), "u1"),
        "symbols": SYMBOLS[: train.classes],
        "side": train.picture_side,
        "range": [float(X.min()), float(X.max())],
        "featureNames": [] if train.picture_side else feature_names,
        "units": units,
        "all": len(X) == len(train.y) + len(test.y),
    }

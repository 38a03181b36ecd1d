"""Tell the pixels of a square picture from a table that merely has as many columns."""

import math
import re
from collections.abc import Sequence

import numpy as np

PIXEL_NAME = re.compile(r"(pixel|px|像素)[\W_]?\d+([\W_]\d+)?|\d+x\d+", re.IGNORECASE)
SMALLEST_SIDE = 5
INSPECTED_ROWS = 500


def square_side(count: int) -> int:
    """The side of a picture of this many pixels, or 0 if there is none."""
    side = math.isqrt(count)
    return side if side >= SMALLEST_SIDE and side * side == count else 0


def picture_side(X: np.ndarray, names: Sequence[str]) -> int:
    """0, unless the columns are named as pixels, or vary together as neighbouring pixels do."""
    side = square_side(len(names))
    if not side or all(map(PIXEL_NAME.fullmatch, names)):
        return side
    sample = X[:: math.ceil(len(X) / INSPECTED_ROWS)]
    sample = sample - sample.mean(axis=0)
    # The pixel below is more alike than one half a row away. In a spectrum, it would be less.
    beside, below, afar = (
        np.mean((sample[:, lag:] - sample[:, :-lag]) ** 2) for lag in (1, side, side // 2)
    )
    return side if max(beside, below) < 0.8 * afar else 0

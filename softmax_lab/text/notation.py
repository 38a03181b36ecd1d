"""How numbers and weights are written, and which losses are shown."""

import math
import re

from softmax_core.model import Floats
from softmax_core.runs import Run

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
POWERS = ("", "", "²", "³")


def number(value: float, decimals: int = 4) -> str:
    """Fixed decimals where they are readable, else an exponent. A dash where there is no value."""
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    readable = value == 0 or 10 ** -(decimals - 1) <= abs(value) < 1e5
    text = f"{value + 0.0:.{decimals}f}" if readable else f"{value:.2e}"  # + 0.0 unsigns −0
    return re.sub(r"e([+-])0", r"e\1", text).replace("-", "−")


def percent(share: float) -> str:
    return "–" if math.isnan(share) else f"{share:.1%}"


def exact(value: float) -> str:
    """A setting, to its last digit: 0.00001 rather than 1e-05, and 3 rather than 3.0."""
    text = f"{value:.12f}".rstrip("0").rstrip(".")
    return text if float(text) == value else repr(float(value))


def term_names(run: Run) -> list[str]:
    """What each column of the weights multiplies: x₁, x₂, x₁², … and 1 for the bias."""
    letter = "u" if run.recipe.standardise else "x"
    return [
        "".join(
            f"{letter}{j + 1}".translate(SUBSCRIPTS) + POWERS[powers[j]]
            for j in powers.nonzero()[0]
        )
        or "1"
        for powers in run.features.powers
    ]


def shown_losses(run: Run) -> tuple[Floats, Floats]:
    """Train and test loss at the snapshots, on one scale: the test's has the same L2 term,
    and under the summed loss is scaled to the size of the training set."""
    test = (run.curves.test_loss + run.curves.penalty) * run.objective.scale
    return run.losses[run.steps], test

"""The core's functions that a slide may show, by name. They are the very ones that run."""

import inspect
import textwrap
from collections.abc import Callable
from functools import cache
from typing import Any

from softmax_core import losses, model, optimizers
from softmax_lab.course import worked_examples

FUNCTIONS: list[Callable[..., Any]] = [
    model.softmax,
    losses.squared_error,
    losses.cross_entropy,
    losses.loss_and_gradient,
    optimizers.GradientDescent.step,
    optimizers.shuffled_batches,
    worked_examples.finite_differences,
]
LISTINGS = {function.__name__: function for function in FUNCTIONS}


@cache
def listing(name: str) -> str:
    return textwrap.dedent(inspect.getsource(LISTINGS[name]))

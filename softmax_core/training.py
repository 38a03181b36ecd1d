"""The one training loop, which serves both the page and the classifier."""

import math
from collections.abc import Iterable, Iterator

from softmax_core.newton import Newton
from softmax_core.objective import Objective, Position
from softmax_core.optimizers import Adam, GradientDescent, Momentum, shuffled_batches

DIVERGED = 1e12  # a mean loss beyond this is not coming back

# Each optimiser's rule, and the size of its batches unless one is given (None: all samples).
OPTIMIZERS: dict[str, tuple[type[GradientDescent], int | None]] = {
    "gd": (GradientDescent, None),
    "minibatch": (GradientDescent, 10),
    "sgd": (GradientDescent, 1),
    "momentum": (Momentum, None),
    "adam": (Adam, None),
    "newton": (Newton, None),
}


def make_optimizer(
    name: str, objective: Objective, batch_size: int | None = None, seed: int | None = None
) -> GradientDescent:
    rule, usual_size = OPTIMIZERS[name]
    size = batch_size or usual_size
    if size is None or name in ("gd", "newton"):
        return rule(objective)
    return rule(objective, shuffled_batches(objective.samples, size, seed))


def descend(
    optimizer: GradientDescent, learning_rates: Iterable[float], tol: float = 0.0
) -> Iterator[Position]:
    """Yield step 0, then one step a learning rate, until the loss is level or has blown up."""
    here = optimizer.objective.start()
    yield here
    for learning_rate in learning_rates:
        if tol and optimizer.steepness(here) <= tol:
            return
        previous, here = here, optimizer.step(here, learning_rate)
        if here is previous or not math.isfinite(here.loss):
            return
        yield here
        if here.loss > DIVERGED * optimizer.objective.scale:
            return

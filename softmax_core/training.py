"""The one training loop, which serves both the page and the classifier."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from softmax_core.newton import Newton
from softmax_core.objective import Objective, Position
from softmax_core.optimizers import Adam, GradientDescent, Momentum, shuffled_batches

DIVERGED = 1e12  # a mean loss beyond this is not coming back


class Method(NamedTuple):
    rule: type[GradientDescent]
    batch_size: int | None = None  # unless one is given; None means all samples
    takes_batches: bool = True


OPTIMIZERS = {
    "gd": Method(GradientDescent, takes_batches=False),
    "minibatch": Method(GradientDescent, batch_size=10),
    "sgd": Method(GradientDescent, batch_size=1),
    "momentum": Method(Momentum),
    "adam": Method(Adam),
    "newton": Method(Newton, takes_batches=False),
}


def make_optimizer(
    name: str, objective: Objective, batch_size: int | None = None, seed: int | None = None
) -> GradientDescent:
    method = OPTIMIZERS[name]
    size = batch_size or method.batch_size
    if size is None or not method.takes_batches:
        return method.rule(objective)
    return method.rule(objective, shuffled_batches(objective.samples, size, seed))


def blown_up(loss: float, objective: Objective) -> bool:
    return loss > DIVERGED * objective.scale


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
        if blown_up(here.loss, optimizer.objective):
            return

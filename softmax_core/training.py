"""The one training loop, which serves both the page and the classifier."""

import math
from collections.abc import Container, Iterable, Iterator
from itertools import count
from typing import NamedTuple

from softmax_core.model import Floats
from softmax_core.newton import Newton
from softmax_core.objective import Objective, Position
from softmax_core.optimizers import Adam, GradientDescent, Momentum, shuffled_batches

DIVERGED = 1e12  # a mean loss beyond this is not coming back


class Method(NamedTuple):
    rule: type[GradientDescent]
    batch_size: int | None = None  # unless one is given; None means all samples
    takes_batches: bool = True

    def size(self, wanted: int | None) -> int | None:
        """The batch size that comes of asking for this one."""
        return (wanted or self.batch_size) if self.takes_batches else None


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
    if (size := method.size(batch_size)) is None:
        return method.rule(objective)
    return method.rule(objective, shuffled_batches(objective.samples, size, seed))


def blown_up(loss: float, objective: Objective) -> bool:
    return not loss <= DIVERGED * objective.scale  # NaN, too


def descend(
    optimizer: GradientDescent,
    learning_rates: Iterable[float],
    tol: float = 0.0,
    measured: Container[int] | None = None,
    start: Floats | None = None,
) -> Iterator[Position]:
    """Yield step 0, then one step a learning rate, until the loss is level or has blown up.

    The loss that is yielded is that of all samples. With batches this costs far more than the
    step, so it can be limited to the `measured` steps, and is then NaN at the others.
    """
    objective = optimizer.objective
    here = objective.at(objective.zeros() if start is None else start, optimizer.next_batch())
    rates = iter(learning_rates)
    for step in count():
        if here.batch is None:
            whole = here
        elif measured is None or step in measured or blown_up(here.loss, objective):
            whole = objective.at(here.weights)
        else:
            whole = None
        if step and whole and not math.isfinite(whole.loss):
            return
        yield here if here is whole else here._replace(loss=whole.loss if whole else math.nan)
        if whole and blown_up(whole.loss, objective):
            return
        if whole and tol and optimizer.steepness(whole) <= tol:
            return
        rate = next(rates, None)
        if rate is None or (there := optimizer.step(here, rate)) is here:
            return
        here = there

"""What a run is asked to do."""

from dataclasses import dataclass

import numpy as np

from softmax_core.datasets import Dataset
from softmax_core.features import Features
from softmax_core.losses import LOSSES
from softmax_core.model import Floats
from softmax_core.objective import Objective
from softmax_core.training import OPTIMIZERS

NEWTON_STEPS = 100  # it needs about ten


@dataclass(frozen=True)
class Recipe:
    """The model, and how it is trained."""

    lr: float = 0.1
    steps: int = 1000
    optimizer: str = "gd"
    batch: int = 10  # for "minibatch"
    changes: tuple[tuple[int, float], ...] = ()  # from this step on, this learning rate
    bias: bool = True
    reduction: str = "mean"
    l2: float = 0.0
    standardise: bool = False
    degree: int = 1
    loss: str = "softmax"
    seed: int = 0

    @property
    def most_steps(self) -> int:
        return min(self.steps, NEWTON_STEPS) if self.optimizer == "newton" else self.steps

    @property
    def batch_size(self) -> int | None:
        return (
            self.batch if self.optimizer == "minibatch" else OPTIMIZERS[self.optimizer].batch_size
        )

    def learning_rates(self) -> Floats:
        """Entry t is the rate that leads from step t to step t + 1."""
        rates = np.full(self.most_steps, float(self.lr))
        for step, rate in sorted(self.changes):
            rates[step:] = rate
        return rates

    def objective(self, features: Features, data: Dataset) -> Objective:
        return Objective(
            features.inputs(data.X),
            data.y,
            data.classes,
            bias=self.bias,
            loss=LOSSES[self.loss],
            l2=self.l2,
            reduction=self.reduction,
        )

    def rate_at(self, step: int) -> float:
        return self.learning_rates()[min(step, self.most_steps - 1)]

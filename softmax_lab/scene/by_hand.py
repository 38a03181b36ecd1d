"""Weights that the viewer has set: the core's own verdict on them."""

from collections.abc import Sequence

import numpy as np

from softmax_core.runs import Run
from softmax_core.runs.metrics import measure
from softmax_lab.scene.style import Scene


def can_be_held(run: Run) -> bool:
    """Whether each class's weights are an arrow on the map, and a bias."""
    return run.recipe.degree == 1 and run.data.train.X.shape[1] <= 2


def weighed(run: Run, hand: Sequence[float], per_sample: bool) -> Scene | None:
    """The figures that the readouts show. None if the weights are not of this run's model."""
    objective, zeros = run.objective, run.objective.zeros()
    if not can_be_held(run) or len(hand) != zeros.size:
        return None
    weights = np.reshape(hand, zeros.shape).astype(float)
    here, (_, curves) = objective.at(weights), measure(weights[None], objective, run.test_objective)
    scale = 1 if per_sample else objective.scale
    figures = {
        "loss": here.loss / objective.scale * scale,
        "test_loss": (curves.test_loss[0] + curves.penalty[0]) * scale,
        "accuracy": curves.train_accuracy[0],
        "test_accuracy": curves.test_accuracy[0],
    }
    return {
        "weights": list(hand),
        "gradient": here.gradient.ravel().tolist(),
        "figures": {name: float(value) for name, value in figures.items() if np.isfinite(value)},
    }

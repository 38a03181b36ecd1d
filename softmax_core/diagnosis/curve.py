"""Reading a run's loss curve: where it ends, and whether it oscillates."""

import numpy as np

from softmax_core.model import Floats
from softmax_core.runs import Run


def mean_losses(run: Run, since: int = 0, until: int | None = None) -> Floats:
    """The loss per sample from a step on. A large run with batches measures only some steps."""
    losses = run.losses[since:until]
    return losses[~np.isnan(losses)] / run.objective.scale


def level(run: Run) -> float:
    """Where the loss ends. The mean of the last tenth sees through noise and oscillation."""
    return float(mean_losses(run, since=-max(1, len(run.losses) // 10)).mean())


def highest_climb(losses: Floats) -> float:
    """The furthest that a loss gets above an earlier low."""
    return float((losses - np.minimum.accumulate(losses)).max(initial=0))


def is_noisy(run: Run) -> bool:
    """Whether each step sees only some of the samples."""
    return (run.recipe.batch_size or np.inf) < run.objective.samples


def often_rises(losses: Floats, by: float) -> bool:
    """Whether more than one step in ten raises the loss by this share of it."""
    rises = np.diff(losses) > by * losses[:-1] + 1e-6
    return bool(rises.sum() > 0.1 * len(rises))


def oscillates(run: Run, since: int = 0) -> bool:
    """Whether the loss often rises, or still leaps in the run's second half.

    A rough start is no oscillation, and nor is the jitter of batches. The run may be unfinished.
    """
    rise, leap = (0.25, 2.0) if is_noisy(run) else (0.001, 0.25)
    late = mean_losses(run, (since + run.recipe.most_steps) // 2)
    leaps = highest_climb(late) > leap * mean_losses(run, until=1).sum()
    return bool(run.diverged or leaps or often_rises(mean_losses(run, since), rise))

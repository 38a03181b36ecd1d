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


def oscillates(run: Run, since: int = 0, jitter: bool = False) -> bool:
    """Whether the loss rises at over one step in ten, or still leaps in the run's second half.

    A rough start is no oscillation. Nor is the jitter of batches, unless `jitter` asks for it.
    The run may be unfinished.
    """
    first = mean_losses(run, until=1).sum()
    rise, leap = (0.15 * first, 2 * first) if is_noisy(run) and not jitter else (1e-6, first / 4)
    losses, late = mean_losses(run, since), mean_losses(run, (since + run.recipe.most_steps) // 2)
    rises = np.diff(losses) > 0.001 * losses[:-1] + rise
    return bool(run.diverged or rises.sum() > 0.1 * len(rises) or highest_climb(late) > leap)

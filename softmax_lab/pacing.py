"""When to show which step. The player glides from each key frame to the next."""

import math

import numpy as np

from softmax_core.model import Floats, Integers
from softmax_core.runs import Run, snapshot_steps

SECONDS = 8.0
SAFE_RATE = 3  # pictures a second; faster flashing is unsafe for some viewers
ONE_BY_ONE = 20
GLIDES = 10


def flickers(run: Run) -> bool:
    """Whether the picture would flash if the run's steps were played at full speed."""
    if run.recipe.batch_size is None:
        return run.share_of_rises(by=0.001) > 0.1
    return run.share_of_rises(by=0.25) > 0.1  # batches always jitter a little


def clock(run: Run, steps: Integers, by: str) -> Floats:
    """The time of these steps, in steps or in passes."""
    return run.passes(steps) if by == "passes" else steps.astype(float)


def planned_clock(run: Run, by: str, computing: bool) -> Floats:
    """The time of each snapshot, with those still to come."""
    return clock(run, snapshot_steps(run.recipe.most_steps) if computing else run.steps, by)


def key_frames(stops: Floats, calm: bool) -> tuple[Floats, Floats]:
    """The stops to glide between, and the second at which each is reached."""
    if calm:
        # Most of the change is in the first steps, so time runs on a log scale.
        duration = SECONDS * min(1, math.log(len(stops)) / math.log(100))
        return stops, duration * np.log1p(stops) / (np.log1p(stops[-1]) or 1)
    frames = stops[: ONE_BY_ONE + 1]
    if len(stops) > len(frames):
        later = np.searchsorted(stops, np.geomspace(frames[-1], stops[-1], GLIDES + 1)[1:-1])
        # Land on the same side of the oscillation as the last step does, where it has two.
        later += (stops[later] - stops[-1]) % 2 == 1
        frames = np.union1d(frames, [*stops[np.minimum(later, len(stops) - 1)], stops[-1]])
    return frames, np.arange(len(frames)) / SAFE_RATE

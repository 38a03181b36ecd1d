"""When to show which step. The player glides from each key frame to the next."""

import math
from functools import reduce

import numpy as np

from softmax_core.diagnosis import oscillates
from softmax_core.model import Floats, Integers
from softmax_core.runs import Run
from softmax_lab.scene.experiment import Experiment
from softmax_lab.scene.style import Scene, packed

SECONDS = 8.0
SAFE_RATE = 3  # pictures a second; faster flashing is unsafe for some viewers
ONE_BY_ONE = 20
GLIDES = 10


def clock(run: Run, steps: Integers, by: str) -> Floats:
    """The time of these steps, in steps or in passes."""
    return run.passes(steps) if by == "passes" else steps.astype(float)


def computed(experiments: list[Experiment], by: str) -> float:
    """The time up to which every run is known."""
    ends = (clock(e.run, e.run.steps[-1:], by)[0] for e in experiments if e.computing)
    return float(min(ends, default=math.inf))


def pace(experiments: list[Experiment], by: str) -> Scene:
    """It covers the steps still to come too, so that the axes hold still."""
    planned = (
        clock(e.run, e.run.planned_steps if e.computing else e.run.steps, by) for e in experiments
    )
    stops = reduce(np.union1d, planned)
    calm = not any(oscillates(experiment.run) for experiment in experiments)
    ready = computed(experiments, by)
    return timeline(stops[stops <= ready], *key_frames(stops, calm), calm, ready < math.inf)


def timeline(
    stops: Floats, frames: Floats, seconds: Floats, calm: bool, computing: bool = False
) -> Scene:
    arrays = {"stops": packed(stops), "frames": packed(frames), "seconds": packed(seconds)}
    return {**arrays, "calm": calm, "computing": computing}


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

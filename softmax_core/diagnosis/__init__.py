"""What happened in a run, and what to do about it.

The verdict rests on trial runs, and a server has other visitors to attend to meanwhile. So the
work comes as a generator that yields between short pieces. Inside, each `await` marks where it
may pause; there is no event loop.
"""

from softmax_core.datasets import Split
from softmax_core.diagnosis.case import Case, Diagnosis
from softmax_core.diagnosis.checks import BUDGET, MOST_STEPS, verdict
from softmax_core.diagnosis.curve import oscillates
from softmax_core.diagnosis.trials import Trials
from softmax_core.diagnosis.tuning import ROUND_RATES, race
from softmax_core.runs import Run
from softmax_core.runs.references import Start, Work, drain

__all__ = [
    "BUDGET",
    "MOST_STEPS",
    "ROUND_RATES",
    "Diagnosis",
    "diagnose",
    "diagnosing",
    "oscillates",
    "racing_rates",
]


def diagnose(run: Run, trial: Start, with_all_columns: Split | None = None) -> Diagnosis:
    """The verdict on a finished run. `trial(recipe)` gives that recipe's run on the same data.

    `with_all_columns` holds the same samples, in the same order, with more features.
    """
    return drain(diagnosing(run, trial, with_all_columns))


def diagnosing(run: Run, start: Start, with_all_columns: Split | None = None) -> Work[Diagnosis]:
    """The same in short pieces. The runs that `start` gives may be unfinished, and shared."""
    return (yield from verdict(Case(run, start, with_all_columns)).__await__())


def racing_rates(run: Run, start: Start) -> Work[tuple[float, float, float]]:
    """A rate that crawls, a good one, and one that throws the loss about, if any does."""
    return (yield from race(Trials(run.data, start), run.recipe).__await__())

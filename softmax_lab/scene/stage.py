"""From a Request to its Scene, in slices: the one way from a click to a picture.

A Scene is plain data, whose shape player/js/types.d.ts spells out. The first slice has all its
parts, and each later one those that have changed. The work yields None every few milliseconds,
so that a host can let other work run, or drop this.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from time import perf_counter

from softmax_core.diagnosis import diagnosing, racing_rates
from softmax_core.runs.references import Work
from softmax_lab.scene import pacing, references
from softmax_lab.scene.by_hand import weighed
from softmax_lab.scene.experiment import Experiment, Shelf
from softmax_lab.scene.figures import figure_parts
from softmax_lab.scene.landscape import surveying
from softmax_lab.scene.panels import panel_part
from softmax_lab.scene.request import Entry, Request
from softmax_lab.scene.runs import chart_parts, history_parts
from softmax_lab.scene.slide import slide_part
from softmax_lab.scene.style import COLOURS, Scene
from softmax_lab.scene.words import diagnosed, words_part
from softmax_lab.text import Text

FIRST_STEPS = 0.003  # seconds of training that playback starts on
PATIENCE = 0.25  # seconds that the first slice waits for the step at which it is to start
EVERY = 0.5  # seconds between slices


class Stage:
    """One viewer's runs. It holds them, so that another view of them trains nothing again."""

    def __init__(self, shelf: Shelf | None = None) -> None:
        self._shelf = shelf or Shelf()
        self._entries: tuple[Entry, ...] = ()
        self._experiments: list[Experiment] = []

    def take_up(self, request: Request) -> list[Experiment]:
        if request.entries != self._entries:
            experiments = [Experiment(entry, self._shelf) for entry in request.entries]
            for experiment in experiments:
                experiment.begin(FIRST_STEPS / len(experiments))
            self._entries, self._experiments = request.entries, experiments
        return self._experiments

    def slices(self, request: Request) -> Iterator[Scene | None]:
        experiments = self.take_up(request)
        still = _still_parts(request, experiments)
        sent: Scene = {}

        def news() -> Scene:
            scene = still | _growing_parts(request, experiments)
            changed = {key: part for key, part in scene.items() if sent.get(key, ...) != part}
            sent.update(changed)
            return changed

        due = perf_counter() + PATIENCE
        for _ in _work(request, experiments):
            if perf_counter() > due or (not sent and _can_start(request, experiments)):
                yield news()
                due = perf_counter() + EVERY
            else:
                yield None
        yield news()

    def whole(self, request: Request) -> Work[Scene]:
        """All the slices in one, for a host that can wait."""
        experiments = self.take_up(request)
        yield from _work(request, experiments)
        return _still_parts(request, experiments) | _growing_parts(request, experiments)

    def race(self, request: Request) -> Iterator[Scene | None]:
        """Find three rates for the run of the controls. The player sends them back as an event."""
        (experiment,) = (one for one in self.take_up(request) if one.settings == request.settings)
        yield from experiment.studying("rates", racing_rates)
        rates = experiment.findings["rates"]
        yield {"event": {"type": "race", "cue": request.cue.id, "rates": rates}}

    def weigh(self, index: int, hand: list[float]) -> Iterator[Scene]:
        for experiment in self._experiments[index : index + 1]:
            yield {"weighed": weighed(experiment.run, hand, len(self._experiments) > 1)}


def in_turns(*works: Iterator[None]) -> Iterator[None]:
    waiting = deque(works)
    while waiting:
        with suppress(StopIteration):
            next(work := waiting.popleft())
            waiting.append(work)
            yield


def _work(request: Request, experiments: list[Experiment]) -> Iterator[None]:
    if any(experiment.computing for experiment in experiments):
        yield  # the first picture goes ahead of all else
    yield from in_turns(
        *(experiment.training() for experiment in experiments),
        *(references.finding(experiment, request.view) for experiment in experiments),
    )
    if request.view.panel == "landscape" and experiments:
        focused = experiments[request.focus]
        focused.landscape = focused.landscape or (yield from surveying(experiments, request.focus))
    if (index := diagnosed(request)) is not None and not experiments[index].stopped:
        study = partial(diagnosing, with_all_columns=experiments[index].data.with_all_columns)
        yield from experiments[index].studying("diagnosis", study)


def _can_start(request: Request, experiments: list[Experiment]) -> bool:
    start = float("inf") if request.cue.action == "end" else request.cue.start or 0
    return pacing.computed(experiments, request.view.by) >= start


def _still_parts(request: Request, experiments: list[Experiment]) -> Scene:
    t, figure = Text(request.view.lang), request.slide.figure if request.slide else ""
    return {
        "cue": request.cue._asdict(),
        "drawing": request.drawing,
        "by": request.view.by,
        "arrows": request.view.panel == "weights" or figure == "worked",
        "presenting": request.view.present,
        "decimals": 2 if request.view.present else 4,
        "colours": COLOURS,
        "text": t.section("player") | t.section("measure"),
        **chart_parts(experiments, request),
        **figure_parts(request),
    }


def _growing_parts(request: Request, experiments: list[Experiment]) -> Scene:
    return {
        **history_parts(experiments, request),
        "references": [references.drawn(e, request.view, len(experiments)) for e in experiments],
        "panel": panel_part(experiments, request),
        "slide": slide_part(experiments, request),
        "words": words_part(experiments, request),
    }

"""A run as far as it has come, with what has been found out about it."""

from collections.abc import Callable, Hashable, Iterator, MutableMapping
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from softmax_core.runs import Recipe, Run
from softmax_core.runs.references import Start, Work
from softmax_lab.data.sources import Data
from softmax_lab.scene.request import Entry
from softmax_lab.scene.style import Scene

Study = Callable[[Run, Start], Work[Any]]

TURN = 0.01  # seconds of training before other work gets a turn


class Shelf:
    """Runs by their data and recipe, so that none is computed twice.

    A run is there for as long as anyone shows it, and after that for as long as `kept` keeps it.
    """

    def __init__(self, kept: MutableMapping[Hashable, Run] | None = None) -> None:
        self._runs = WeakValueDictionary[Hashable, Run]()
        self._findings = WeakKeyDictionary[Run, dict[str, Any]]()
        self._kept = kept

    def run(self, data: Data, recipe: Recipe) -> Run:
        run = self._runs.get((data.key, recipe)) or Run(data.split, recipe)
        return self._runs.setdefault((data.key, recipe), run)

    def findings(self, run: Run) -> dict[str, Any]:
        return self._findings.setdefault(run, {})

    def keep(self, data: Data, run: Run) -> None:
        if self._kept is not None and run.finished and not data.private:
            with suppress(ValueError):  # it is larger than the whole cache
                self._kept[data.key, run.recipe] = run


class Experiment:
    def __init__(self, entry: Entry, shelf: Shelf) -> None:
        self.settings, self.data, self._stop, self._snapshots, given, self.title = entry
        self._shelf = shelf
        self._run = given or shelf.run(self.data, entry.recipe)
        self.findings = shelf.findings(self._run)
        self.landscape: Scene | None = None  # it depends on the runs beside this one

    @property
    def stopped(self) -> bool:
        if self._stop is None or self._run.last_step < self._stop:
            return False
        return not (self._run.finished and self._run.last_step == self._stop)

    @property
    def computing(self) -> bool:
        return not (self._run.finished or self.stopped)

    @property
    def run(self) -> Run:
        """Another visitor may be taking a stopped run further, so that is a copy."""
        run = self._run.until(self._stop) if self._stop is not None and self.stopped else self._run
        return run.thinned(self._snapshots) if self._snapshots and not self.computing else run

    def begin(self, seconds: float) -> None:
        if self._run.can_advance:
            self._run.advance(seconds)

    def training(self) -> Iterator[None]:
        while self.computing:
            self._run.advance(TURN)
            yield
        self._shelf.keep(self.data, self._run)

    def studying(self, name: str, study: Study) -> Iterator[None]:
        """Make `findings[name]`. The trial runs that it needs are shared like any others."""
        if name in self.findings:
            return
        trials: list[Run] = []

        def start(recipe: Recipe) -> Run:
            trials.append(self._shelf.run(self.data, recipe))
            return trials[-1]

        self.findings[name] = yield from study(self._run, start)
        for trial in trials:
            self._shelf.keep(self.data, trial)

"""`watch`: train in a notebook's cell, and show the player there."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from softmax_core.datasets import Split
from softmax_core.runs import Recipe, Run
from softmax_core.runs.references import drain
from softmax_lab.data.sources import Data
from softmax_lab.exports.page import html_page, settings_in_words
from softmax_lab.notebook.arrays import Names, split_of
from softmax_lab.notebook.calling import Gradient, without_our_frames, words_in
from softmax_lab.notebook.frame import framed
from softmax_lab.notebook.own_runs import OwnGradient, Replay, checked, shape_of_weights
from softmax_lab.scene.request import Entry, Request
from softmax_lab.scene.stage import Stage
from softmax_lab.scene.style import COLOURS
from softmax_lab.settings import LETTERS, Settings, View
from softmax_lab.text import Text
from softmax_lab.text.notation import number

FIELDS = [field.name for field in fields(Recipe)]
TRAINING = {"lr", "steps", "optimizer", "batch", "changes", "seed", "start"}  # the rest: the model
CHECK = "check_gradient"
PANELS = "slice", "landscape", "errors"  # the others need a host that answers
LARGEST_OUTPUT = 1_900_000  # characters that a player adds to a saved notebook
WEIGHTS_SHOWN = 120_000, 40_000, 0  # tried in turn, until the output is no larger


@dataclass(frozen=True, repr=False)
class Watched:
    """As a cell's last value, it shows the player."""

    request: Request
    _stage: Stage = field(default_factory=Stage)

    @property
    def runs(self) -> list[Run]:
        """The student's own comes first."""
        return [entry.run for entry in self.request.entries if entry.run]

    @property
    def run(self) -> Run:
        return self.runs[0]

    def save(self, path: str | Path) -> None:
        """Write one file that plays offline, with every snapshot."""
        Path(path).write_bytes(self._page(self.request))

    def _page(self, request: Request) -> bytes:
        scene, t = drain(self._stage.whole(request)), Text(request.view.lang)
        found = self._stage.take_up(request)[request.focus].findings.get("diagnosis")
        if found and scene["words"].get("remedy"):  # there is no button, so say what to type
            changes = ", ".join(f"{key}={value!r}" for key, value in found.remedy.items())
            scene["words"]["hint"] = t("watch.remedy", changes=changes)
        unsaid = {"data", *(TRAINING if isinstance(self.runs[-1], Replay) else ())}
        unsaid |= set() if self.run.recipe.standardise else {"standardise"}
        return html_page(scene, request, settings_in_words(request, unsaid))

    def _repr_html_(self) -> str:
        for weights in WEIGHTS_SHOWN:
            frame = framed(self._page(self.request.lighter(weights)), Text(self.request.view.lang))
            if len(frame) <= LARGEST_OUTPUT:
                break
        return frame

    def __repr__(self) -> str:
        return _course_of(self.run, Text(self.request.view.lang))


@without_our_frames
def watch(
    X: Any,
    y: Any = None,
    *,
    test: tuple[Any, Any] | None = None,
    gradient: Gradient | None = None,
    history: Iterable[Any] | None = None,
    class_names: Names = None,
    feature_names: Names = None,
    panel: str | None = None,
    lang: str = "en",
    **recipe: Any,
) -> Watched:
    """Train softmax regression on X (samples × features) and y (labels), and play the run.

    test        (X_test, y_test)
    gradient    your function of (W, X, Y), which then races ours. W is inputs × classes, X is
                samples × inputs (the features, then a column of ones), Y is samples × classes
    history     a list of your W, one a step. With lr or the like, our loop races it
    panel       "slice", "landscape" or "errors"
    lang        "en" or "zh"
    **recipe    lr, steps, optimizer, batch, l2, standardise, degree, reduction, …

    In place of X and y, give a Run, or a list of up to four.
    """
    t = words_in(lang)
    if unknown := sorted(recipe.keys() - FIELDS):
        raise ValueError(t("watch.unknown", name=unknown[0], known=", ".join(FIELDS)))
    if panel not in (None, *PANELS):
        raise ValueError(t("watch.panel", panels=list(PANELS), panel=panel))
    if y is None:
        options = test, gradient, history, class_names, feature_names
        runs = _given(X, alone=not recipe and all(one is None for one in options), t=t)
    else:
        data = split_of(X, y, test, class_names, feature_names, t)
        runs = _made(data, recipe, gradient, history, t)
    if panel == "slice" and runs[0].data.train.is_wide:
        raise ValueError(t("watch.narrow_only", what='panel="slice"'))
    _train(runs, t)
    return Watched(_request(runs, View(lang=lang, panel=panel, focus=LETTERS[0]), t))


def _given(given: Any, alone: bool, t: Text) -> list[Run]:
    runs = list(given) if isinstance(given, list | tuple) else [given]
    if not runs or not all(isinstance(run, Run) for run in runs):
        raise ValueError(t("watch.no_labels"))
    if len(runs) > len(LETTERS) or not alone:
        raise ValueError(t("watch.runs", most=len(LETTERS)))
    for run in runs:
        _check_showable(run.data, run.recipe, t)
    return runs


def _check_showable(data: Split, recipe: Recipe, t: Text) -> None:
    if data.train.classes > len(COLOURS):
        raise ValueError(t("watch.classes", count=data.train.classes, most=len(COLOURS)))
    if recipe.degree > (1 if data.train.is_wide else 3):
        raise ValueError(t("watch.degree", degree=recipe.degree))


def _made(
    data: Split, chosen: dict[str, Any], gradient: Gradient | None, history: Any, t: Text
) -> list[Run]:
    start = chosen.get("start", ())
    recipe = Recipe(**{key: value for key, value in chosen.items() if key != "start"})
    _check_showable(data, recipe, t)
    if not (isinstance(start, tuple) and np.ndim(start) == 1):  # Recipe's is flat, and theirs a W
        start = tuple(checked(start, shape_of_weights(data, recipe), "start", t).ravel().tolist())
    recipe = replace(recipe, start=start)
    if history is None:
        own = [] if gradient is None else [OwnGradient(data, recipe, gradient, t)]
        return [*own, Run(data, recipe)]
    if gradient is not None:
        raise ValueError(t("watch.both"))
    replay = Replay(data, recipe, history, t)
    if not chosen.keys() & TRAINING:
        return [replay]
    alike = {key: getattr(replay.recipe, key) for key in {"steps", "start"} - chosen.keys()}
    return [replay, Run(data, replace(recipe, **alike))]


def _train(runs: list[Run], t: Text) -> None:
    total = sum(run.recipe.most_steps for run in runs)
    shape = "{desc} {percentage:3.0f}% |{bar:20}| {elapsed} + {remaining}"
    # Notebooks show stderr as an alarm.
    bar = tqdm(None, t("watch.training"), total, False, sys.stdout, delay=1, bar_format=shape)
    with bar:
        for run in runs:
            while run.can_advance:
                done = len(run.losses)
                bar.update(min(len(run.advance(0.1).losses) - done, total - bar.n))


def _request(runs: list[Run], view: View, t: Text) -> Request:
    entries, theirs = list[Entry](), isinstance(runs[0], OwnGradient | Replay)
    named = theirs and [type(run) for run in runs[1:]] == [Run]
    for letter, run in zip(LETTERS, runs, strict=False):
        if not len(run.steps):
            raise ValueError(t("watch.no_steps"))
        settings = Settings("upload", **vars(run.recipe))
        data = Data(id(run.data), run.data, np.arange(run.objective.samples))
        title = f"{letter} · {t('watch.ours' if entries else 'watch.yours')}" if named else ""
        stop = None if run.finished else run.last_step
        entries.append(Entry(settings, data, stop, run=run, title=title))
    return Request(tuple(entries), view, remark=_remark(runs, t))


def _remark(runs: list[Run], t: Text) -> str:
    """The diagnosis judges our own finished runs. Of any other, this is what we can say."""
    first, last = runs[0], runs[-1]
    if isinstance(first, OwnGradient):
        step = first.differs_at
        return t("watch.agrees") if step is None else t("watch.differs", step=step, by=CHECK)
    if isinstance(first, Replay) and len(runs) == 2 and first.data is last.data:
        steps, mine, ours = np.intersect1d(first.steps, last.steps, return_indices=True)
        gap = np.abs(first.weights[mine[-1]] - last.weights[ours[-1]]).max()
        return t("watch.gap", step=steps[-1], gap=number(gap))
    return _course_of(first, t) if isinstance(first, Replay) or not first.finished else ""


def _course_of(run: Run, t: Text) -> str:
    first, loss = run.losses[[0, -1]] / run.objective.scale
    return t("diagnosis.neutral", first=first, loss=loss, step=run.last_step)

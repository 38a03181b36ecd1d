"""Making an export is work like a Scene's: it waits for its runs, and yields its message."""

import base64
import copy
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from softmax_core.datasets import Split
from softmax_core.runs import Run
from softmax_lab.exports.notebook import notebook
from softmax_lab.exports.numbers import data_csv, history_csv, weights_csv
from softmax_lab.exports.page import html_page, settings_in_words
from softmax_lab.scene.names import namer
from softmax_lab.scene.request import Request
from softmax_lab.scene.stage import Stage
from softmax_lab.scene.style import Scene
from softmax_lab.text import Text


def file_message(name: str, content: bytes) -> Scene:
    return {"file": {"name": name, "base64": base64.b64encode(content).decode()}}


def recording(stage: Stage, request: Request) -> Iterator[Scene | None]:
    answered = replace(request, view=replace(request.view, stage="answer"), drawing=False)
    scene = yield from stage.whole(answered)
    yield file_message("softmax-run.html", html_page(scene, request, settings_in_words(request)))


def file_of_run(stage: Stage, request: Request, kind: str) -> Iterator[Scene | None]:
    experiment, t = stage.take_up(request)[request.focus], Text(request.view.lang)
    yield from experiment.training()
    name = namer(experiment.settings, t)
    run, label = _renamed(experiment.run, name), name(experiment.data.label_name)
    files: dict[str, tuple[str, Callable[[Run, Text], bytes]]] = {
        "data": ("softmax-data.csv", partial(data_csv, label_name=label or t("csv.class"))),
        "history": ("softmax-loss.csv", history_csv),
        "weights": ("softmax-weights.csv", weights_csv),
        "notebook": ("softmax-run.ipynb", notebook),
    }
    file_name, make = files[kind]
    yield file_message(file_name, make(run, t))


def _renamed(run: Run, name: Callable[[str], str]) -> Run:
    """The run with its classes and features named as the page names them."""
    train, renamed = run.data.train, copy.copy(run)
    classes, features = tuple(map(name, train.class_names)), tuple(map(name, train.feature_names))
    parts = (replace(part, class_names=classes, feature_names=features) for part in run.data)
    renamed.data = Split(*parts)
    return renamed

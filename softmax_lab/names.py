"""What classes, columns and the runs of a race are called on the page."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

from softmax_core.datasets import LAYOUTS
from softmax_lab.experiment import Experiment
from softmax_lab.notation import exact
from softmax_lab.settings import CHOICES, LETTERS, Settings
from softmax_lab.text import Text


def namer(settings: Settings, t: Text) -> Callable[[str], str]:
    """Built-in tables speak the page's language; a user's own names stay as they are."""
    return str if settings.data == "upload" else t.name


def class_names(experiment: Experiment, t: Text) -> list[str]:
    return list(map(namer(experiment.settings, t), experiment.run.data.train.class_names))


def lettered(text: str, index: int, runs: int) -> str:
    """In a race, say which run a text is about."""
    return f"{LETTERS[index]} · {text}" if runs > 1 else text


def run_titles(runs: list[Settings], t: Text) -> list[str]:
    """Name each run by the settings in which the runs differ."""
    values = [
        {f.name: getattr(run, f.name) for f in fields(run)} | vars(run.recipe) for run in runs
    ]
    differing = [key for key in values[0] if len({run[key] for run in values}) > 1]
    if len(differing) > 1 and "steps" in differing:
        differing.remove("steps")  # the caption under each map has them
    return [
        " · ".join([letter, *(_describe(key, run, t) for key in differing if _applies(key, run))])
        for letter, run in zip(LETTERS, values, strict=False)
    ]


def _applies(key: str, run: dict[str, Any]) -> bool:
    if key in ("classes", "points", "spread", "imbalance", "stretch", "noise"):
        return run["data"] in LAYOUTS
    if key == "batch":
        return run["optimizer"] == "minibatch"
    return run[key] not in ("", None, ())


def _describe(key: str, run: dict[str, Any], t: Text) -> str:
    value = run[key]
    if key in CHOICES:
        return t(f"{key}.{value}")
    if isinstance(value, bool):
        return t("title.on" if value else "title.off", name=t(f"control.{key}"))
    if isinstance(value, tuple):
        return t(f"title.{key}", count=len(value))
    name = {"lr": "α", "l2": "λ"}.get(key) or t(f"control.{key}")
    return f"{name} = {value if isinstance(value, str) else exact(value)}"

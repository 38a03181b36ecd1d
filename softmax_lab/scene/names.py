"""What classes, columns and the runs of a race are called on the page."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import takewhile
from typing import Any

from softmax_core.datasets import LAYOUTS, Dataset
from softmax_lab.settings import ALL, FIELDS, LETTERS, Settings
from softmax_lab.settings.kinds import Choice
from softmax_lab.text import Text
from softmax_lab.text.notation import exact

LONGEST = 16  # characters of a name in a legend or a table


def namer(settings: Settings, t: Text) -> Callable[[str], str]:
    """Built-in tables speak the page's language; a user's own names stay as they are."""
    return str if settings.data == "upload" else t.name


def class_names(settings: Settings, data: Dataset, t: Text) -> list[str]:
    return list(map(namer(settings, t), data.class_names))


def shortened(names: list[str]) -> list[str]:
    """Each keeps its beginning, and the place where it parts from the name most like it."""

    def cut(name: str) -> str:
        if len(name) <= LONGEST:
            return name
        place = bisect_left(in_order, name)
        neighbours = (one for one in in_order[max(place - 1, 0) : place + 2] if one != name)
        if (shared := max((_shared(name, one) for one in neighbours), default=0)) >= LONGEST - 1:
            name = f"{name[:4]}…{name[min(shared - 3, len(name) - LONGEST + 5) :]}"
        return name if len(name) <= LONGEST else f"{name[: LONGEST - 1]}…"

    in_order = sorted(set(names))
    short = list(map(cut, names))
    return short if len(set(short)) == len(short) else [f"{k}. {n}" for k, n in enumerate(short, 1)]


def _shared(first: str, second: str) -> int:
    """How many characters the two begin alike."""
    return sum(takewhile(bool, (a == b for a, b in zip(first, second, strict=False))))


def lettered(text: str, index: int, runs: int) -> str:
    """In a race, say which run a text is about."""
    return f"{LETTERS[index]} · {text}" if runs > 1 else text


def run_titles(runs: list[Settings], t: Text) -> list[str]:
    """Name each run by the settings in which the runs differ."""
    values = [vars(run) | vars(run.recipe) for run in runs]
    differing = [key for key in vars(Settings()) if len({run[key] for run in values}) > 1]
    if len(differing) > 1 and "steps" in differing:
        differing.remove("steps")  # the caption under each map has them
    return [
        " · ".join([letter, *(described(k, run[k], t) for k in differing if _applies(k, run))])
        for letter, run in zip(LETTERS, values, strict=False)
    ]


def _applies(key: str, run: dict[str, Any]) -> bool:
    if key in ("classes", "points", "spread", "imbalance", "stretch", "noise"):
        return run["data"] in LAYOUTS
    if key in ("x1", "x2") and run["features"]:
        return False
    if key == "batch":
        return run["optimizer"] == "minibatch"
    if key in ("lr", "changes") and run["optimizer"] == "newton":
        return False
    return key != "file" and run[key] not in ("", None, ())


def described(key: str, value: Any, t: Text) -> str:
    if isinstance(FIELDS[key], Choice):
        return t(f"{key}.{value}")
    if key == "features":
        if value != ALL and len(value) <= 3:
            return t("title.separator").join(value)
        return t("title.all_columns") if value == ALL else t("title.features", count=len(value))
    if isinstance(value, bool):
        return t("title.on" if value else "title.off", name=t(f"control.{key}"))
    if key == "start":
        return t("title.start" if value else "title.zeros")
    if isinstance(value, tuple):
        return t(f"title.{key}", count=len(value))
    if key == "steps":
        return t("title.steps", count=value)
    name = {"lr": "α", "l2": "λ"}.get(key) or t(f"control.{key}")
    return f"{name} = {value if isinstance(value, str) else exact(value)}"

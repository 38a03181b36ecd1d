"""Settings and View as a URL's query, and back. Links in slides must keep working for ever."""

import math
from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from softmax_lab.course.lessons import LESSONS
from softmax_lab.notation import exact
from softmax_lab.settings import (
    CHOICES,
    MOST_CHANGES,
    MOST_EDITS,
    MOST_PINS,
    MOST_POINTS,
    RANGES,
    Added,
    Removed,
    Settings,
    View,
)

Query = dict[str, str]

SWITCHES = {f.name: f.default for f in fields(Settings) + fields(View) if "bool" in str(f.type)}
SWITCH_WORDS = {"1": True, "true": True, "0": False, "false": False, "auto": None}
PINS = [f"pin{number + 1}" for number in range(MOST_PINS)]
LARGEST_COORDINATE = 1e30


class Link(NamedTuple):
    settings: Settings
    view: View
    bad_keys: list[str]


def starting_settings(view: View) -> Settings:
    """A link holds only what differs from these."""
    return LESSONS[view.lesson].settings if view.page == "lessons" else Settings()


def read_link(query: Query) -> Link:
    """A bad value is replaced by its default, and its key is reported."""
    bad_keys: list[str] = []
    implied = "lessons" if "lesson" in query else "derivation" if "chapter" in query else None
    view = _read(View(page=implied or View.page), query, bad_keys)
    settings = _read_settings(starting_settings(view), query, bad_keys)
    pins = []
    for key in (key for key in PINS if key in query):
        bad_in_pin: list[str] = []
        pin_query = dict(parse_qsl(query[key], keep_blank_values=True))
        pins.append(_read_settings(settings, pin_query, bad_in_pin))
        bad_keys += [f"{key}.{name}" for name in bad_in_pin]
    return Link(settings, replace(view, pins=tuple(dict.fromkeys(pins))), bad_keys)


def write_link(settings: Settings, view: View) -> Query:
    query = _write(replace(view, page=View.page, chapter=1, lesson=1, pins=()), View())
    if view.page != "playground":  # the chapter or lesson implies its page
        key = "lesson" if view.page == "lessons" else "chapter"
        query = {key: str(getattr(view, key))} | query
    query |= _write(settings, starting_settings(view))
    for key, pin in zip(PINS, view.pins, strict=False):
        query[key] = urlencode(_write(pin, settings)) or f"lr={exact(pin.lr)}"
    return query


def _read(start: Any, query: Query, bad_keys: list[str]) -> Any:
    values = {}
    for key in (f.name for f in fields(start) if f.name in query and f.name != "pins"):
        try:
            values[key] = _parse(key, query[key])
        except ValueError:
            bad_keys.append(key)
    return replace(start, **values)


def _read_settings(start: Settings, query: Query, bad_keys: list[str]) -> Settings:
    settings: Settings = _read(start, query, bad_keys)
    if settings.points * settings.classes > MOST_POINTS:
        bad_keys.append("points")
        return replace(settings, points=Settings.points)
    return settings


def _write(value: Any, start: Any) -> Query:
    names = (f.name for f in fields(value) if getattr(value, f.name) != getattr(start, f.name))
    return {name: _spell(getattr(value, name)) for name in names}


def _spell(value: Any) -> str:
    """Lists are joined by ~ and their items' parts by _, which a URL need not escape."""
    match value:
        case None:
            return "auto"
        case bool():
            return str(int(value))
        case float():
            return exact(value)
        case Added(x1, x2, label):
            return f"{exact(x1)}_{exact(x2)}_{label + 1}"
        case Removed(point):
            return str(point)
        case (int() as step, rate):
            return f"{step}_{exact(rate)}"
        case tuple():
            return "~".join(map(_spell, value))
    return str(value)


def _parse(key: str, text: str) -> Any:
    if key == "edits":
        return _items(text, _edit, MOST_EDITS)
    if key == "changes":
        return _items(text, _change, MOST_CHANGES)
    if key == "refs":
        return tuple(dict.fromkeys(_items(text, lambda item: _choice(key, item), 3)))
    if key in RANGES:
        return _within(text, *RANGES[key])
    if key in CHOICES:
        return _choice(key, text)
    if key in SWITCHES:
        word = text.lower()
        if word not in SWITCH_WORDS or (word == "auto" and SWITCHES[key] is not None):
            raise ValueError(text)
        return SWITCH_WORDS[word]
    return text


def _choice(key: str, text: str) -> str:
    if text not in CHOICES[key]:
        raise ValueError(text)
    return text


def _within(text: str, low: float, high: float) -> Any:
    """A number in this range, and a whole one if the range's ends are."""
    value = float(text)
    whole = isinstance(low, int)
    if not low <= value <= high or (whole and value != math.floor(value)):
        raise ValueError(text)
    return int(value) if whole else value


def _items(text: str, parse: Callable[[str], Any], most: int) -> tuple[Any, ...]:
    items = text.split("~") if text else []
    if len(items) > most:
        raise ValueError(text)
    return tuple(map(parse, items))


def _edit(text: str) -> Added | Removed:
    if "_" not in text:
        return Removed(_within(text, -MOST_EDITS, MOST_POINTS))
    *place, label = text.split("_")
    x1, x2 = (_within(part, -LARGEST_COORDINATE, LARGEST_COORDINATE) for part in place)
    return Added(x1, x2, _within(label, 1, RANGES["classes"][1]) - 1)


def _change(text: str) -> tuple[int, float]:
    step, rate = text.split("_")
    return _within(step, 0, RANGES["steps"][1]), _within(rate, *RANGES["lr"])

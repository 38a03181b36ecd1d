"""A frozen value's fields as the keys of a URL's query, and back."""

from dataclasses import replace
from typing import Any, TypeVar
from urllib.parse import parse_qsl

from softmax_lab.settings import FIELDS, LETTERS, MOST_POINTS, Settings
from softmax_lab.settings.kinds import Switch

Query = dict[str, str]
T = TypeVar("T")

PINS = [f"pin{number + 1}" for number in range(len(LETTERS))]
AUTO = {key for key, kind in FIELDS.items() if kind == Switch(auto=True)}  # None is "auto"


def query_of(text: str) -> Query:
    return dict(parse_qsl(text, keep_blank_values=True))


def read_values(start: T, query: Query, bad_keys: list[str]) -> T:
    """A bad value leaves that of `start`, and its key is reported."""
    values: Any = start
    for key in (key for key in vars(start) if key in query and key in FIELDS):
        default = getattr(type(start), key)
        try:
            emptied = not query[key] and default in (None, ()) and key not in AUTO
            values = replace(values, **{key: default if emptied else FIELDS[key].read(query[key])})
        except ValueError:
            bad_keys.append(key)
    if isinstance(values, Settings) and values.points * values.classes > MOST_POINTS:
        bad_keys.append("points")
        values = values.without("points")
    return values


def read_pins(settings: Settings, query: Query, bad_keys: list[str]) -> tuple[Settings, ...]:
    pins = []
    for key in (key for key in PINS if key in query):
        bad_in_pin: list[str] = []
        pins.append(read_values(settings, query_of(query[key]), bad_in_pin))
        bad_keys += [f"{key}.{name}" for name in bad_in_pin]
    return tuple(dict.fromkeys(pins))


def write_values(values: T, start: T) -> Query:
    """Only those that differ from `start`."""
    changed = (item for item in vars(values).items() if item[1] != getattr(start, item[0]))
    return {
        key: "" if value in (None, ()) and key not in AUTO else FIELDS[key].write(value)
        for key, value in changed
        if key in FIELDS
    }

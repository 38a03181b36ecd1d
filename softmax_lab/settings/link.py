"""Settings and View as a URL's query, and back. Links in slides must keep working for ever."""

from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from softmax_lab.course.lessons import LESSONS
from softmax_lab.settings import FIELDS, LETTERS, MOST_POINTS, Settings, View

Query = dict[str, str]

PINS = [f"pin{number + 1}" for number in range(len(LETTERS))]
PLACES = {"lessons": "lesson", "derivation": "chapter"}  # either key implies its page


class Link(NamedTuple):
    settings: Settings
    view: View
    bad_keys: list[str]


def starting_settings(view: View) -> Settings:
    """A link holds only what differs from these."""
    return LESSONS[view.lesson].settings if view.page == "lessons" else Settings()


def read_link(text: str) -> Link:
    """A bad value is replaced by its default, and its key is reported."""
    query, bad_keys = _query(text), list[str]()
    view = _read(View(page=_implied_page(query)), query, bad_keys)
    settings = _read_settings(starting_settings(view), query, bad_keys)
    pins = []
    for key in (key for key in PINS if key in query):
        bad_in_pin: list[str] = []
        pins.append(_read_settings(settings, _query(query[key]), bad_in_pin))
        bad_keys += [f"{key}.{name}" for name in bad_in_pin]
    pins, refs = list(dict.fromkeys(pins)), dict.fromkeys(view.refs)
    return Link(settings, replace(view, pins=tuple(pins), refs=tuple(refs)), bad_keys)


def write_link(settings: Settings, view: View) -> str:
    query = {key: str(getattr(view, key)) for page, key in PLACES.items() if page == view.page}
    query |= _write(replace(view, page=View.page), View())
    if view.page != _implied_page(query):
        query["page"] = view.page
    query |= _write(settings, starting_settings(view))
    for key, pin in zip(PINS, view.pins, strict=False):
        query[key] = urlencode(_write(pin, settings) or {"lr": FIELDS["lr"].write(pin.lr)})
    return urlencode(query)


def _query(text: str) -> Query:
    return dict(parse_qsl(text, keep_blank_values=True))


def _implied_page(query: Query) -> str:
    return next((page for page, key in PLACES.items() if key in query), View.page)


def _read(start: Any, query: Query, bad_keys: list[str]) -> Any:
    values = {}
    for key in (key for key in vars(start) if key in query and key in FIELDS):
        try:
            values[key] = FIELDS[key].read(query[key])
        except ValueError:
            bad_keys.append(key)
    return replace(start, **values)


def _read_settings(start: Settings, query: Query, bad_keys: list[str]) -> Settings:
    settings: Settings = _read(start, query, bad_keys)
    if settings.points * settings.classes > MOST_POINTS:
        bad_keys.append("points")
        return settings.without("points")
    return settings


def _write(values: Any, start: Any) -> Query:
    changed = (item for item in vars(values).items() if item[1] != getattr(start, item[0]))
    return {key: FIELDS[key].write(value) for key, value in changed if key in FIELDS}

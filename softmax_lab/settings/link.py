"""Settings and View as a URL's query, and back. Links in slides must keep working for ever."""

from dataclasses import replace
from typing import NamedTuple
from urllib.parse import urlencode

from softmax_lab.course.reading import served_course
from softmax_lab.course.slides import Course, Slide
from softmax_lab.settings import FIELDS, Settings, View
from softmax_lab.settings.kinds import Number
from softmax_lab.settings.query import PINS, Query, query_of, read_pins, read_values, write_values

# Version 1 had a page of chapters and one of lessons: their keys, and the slides that they became.
NUMBERED = {
    "lessons": ("lesson", [
        "regress", "scores", "one-step", "bias", "rates", "summed", "stochastic", "separable",
        "rings", "standardise", "best-rule",
    ]),
    "derivation": ("chapter", ["line", "softmax", "likelihood", "gradient", "batches"]),
}  # fmt: skip


class Link(NamedTuple):
    settings: Settings
    view: View
    bad_keys: list[str]


def course_of(view: View, own: Course | None) -> Course:
    return own if own and view.own else served_course()


def slide_of(view: View, own: Course | None) -> Slide | None:
    return course_of(view, own).get(view.slide) if view.page == "course" else None


def read_link(text: str, own: Course | None = None) -> Link:
    """A bad value is replaced by its default, and its key is reported. `own` is the visitor's."""
    bad_keys: list[str] = []
    query = _without_numbers(query_of(text), bad_keys)
    place = read_values(View(page="course" if "slide" in query else View.page), query, [])
    if place.own and not own:
        bad_keys.append("own")
        query |= {"own": "0"}
    settings, view = Settings(), View()
    if slide := slide_of(place, own):
        bad_keys += ["slide"] * (place.slide not in ("", slide.name))
        settings, view, query = slide.settings, slide.view, query | {"slide": slide.name}
    view = read_values(replace(view, page=place.page), query, bad_keys)
    settings = read_values(settings, query, bad_keys)
    pins, refs = read_pins(settings, query, bad_keys), tuple(dict.fromkeys(view.refs))
    return Link(settings, replace(view, pins=pins, refs=refs), bad_keys)


def write_link(settings: Settings, view: View, own: Course | None = None) -> str:
    """It holds only what differs from the defaults, or from the slide's own link."""
    slide = slide_of(view, own)
    start = slide.view if slide else View()
    implied = "course" if view.slide else View.page
    query = write_values(view, replace(start, page=implied))
    query |= write_values(settings, slide.settings if slide else Settings())
    for key, pin in zip(PINS, view.pins, strict=False):
        query[key] = urlencode(write_values(pin, settings) or {"lr": FIELDS["lr"].write(pin.lr)})
    return urlencode(query)


def _without_numbers(query: Query, bad_keys: list[str]) -> Query:
    """A link of version 1, in today's keys."""
    implied = next((page for page, (key, _) in NUMBERED.items() if key in query), "")
    if (page := query.get("page", implied)) not in NUMBERED:
        return query
    key, names = NUMBERED[page]
    try:
        number = Number(1, len(names)).read(query.get(key, "1"))
    except ValueError:
        bad_keys.append(key)
        number = 1
    # Beside a chapter stood the playground's settings, and beside a lesson its view.
    others = {"panel", "by", "refs", *PINS, *(vars(Settings()) if key == "chapter" else ())}
    aside = urlencode({name: value for name, value in query.items() if name in others})
    kept = {name: value for name, value in query.items() if name not in others}
    return kept | {"page": "course", "slide": names[number - 1], "playground": aside}

"""A course file, read and checked. docs/courses.md describes the format."""

import re
import tomllib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from softmax_lab.course import measures
from softmax_lab.course.listings import LISTINGS
from softmax_lab.course.markup import marked_up, tree_of
from softmax_lab.course.slides import FIGURES, RUN_FIGURES, Course, Formula, Slide, Words
from softmax_lab.settings import CONTROLS, FIELDS, LETTERS, Settings, View
from softmax_lab.settings.query import PINS, query_of, read_pins, read_values
from softmax_lab.text import LANGUAGES, Text

VERSION = 1
MOST_BYTES = 200_000
MOST_SLIDES = 200
LONGEST_TEXT = 600  # characters, of one sentence or formula
MOST_ITEMS = {"formulas": 6, "choices": 5, "controls": 6, "code": 4, "race": len(LETTERS)}
WORDS = "title", "question", "answer", "moral"
KEYS = {"name", *WORDS, *MOST_ITEMS, "right", "link", "figure", "skipped"}
NOT_A_SLIDES = {"page", "slide", "stage", "shown", "own", "playground", "lang", "present"}

_served: list[Course] = []


class CourseError(ValueError):
    """A key of the catalogue's `course_error`, with its details, and where the mistake is."""

    def __init__(self, code: str, **details: Any) -> None:
        super().__init__(code)
        self.code, self.details, self.place = code, details, dict[str, Any]()

    def sentence(self, t: Text) -> str:
        reason = t(f"course_error.{self.code}", **self.details)
        return t("course_error.place", reason=reason, **self.place) if self.place else reason

    def __str__(self) -> str:
        return self.sentence(Text())


@cache
def built_in_course() -> Course:
    return read_course(Path(__file__).with_name("course.toml").read_bytes())


def serve(course: Course) -> None:
    """In place of ours, for as long as this process lives."""
    _served[:] = [course]


def served_course() -> Course:
    return _served[0] if _served else built_in_course()


def read_course(content: bytes) -> Course:
    if len(content) > MOST_BYTES:
        raise CourseError("too_large", limit=MOST_BYTES // 1000)
    try:
        source = content.decode("utf-8-sig")
        file = tomllib.loads(source)
    except (ValueError, RecursionError) as error:
        code = "not_utf8" if isinstance(error, UnicodeError) else "not_toml"
        raise CourseError(code, detail=error) from None
    if file.get("version") != VERSION:
        raise CourseError("version", version=VERSION)
    tables = file.get("slide")
    if not (isinstance(tables, list) and all(isinstance(one, dict) for one in tables)):
        tables = []
    if not 1 <= len(tables) <= MOST_SLIDES or file.keys() - {"version", "slide"}:
        raise CourseError("slides", most=MOST_SLIDES)
    slides: dict[str, Slide] = {}
    for number, table in enumerate(tables, 1):
        reader = _SlideReader(number, table)
        slide = reader.slide()
        with reader.at("name"):
            if slides.setdefault(slide.name, slide) is not slide:
                raise CourseError("repeated")
    return Course(tuple(slides.values()), source)


class _SlideReader:
    def __init__(self, number: int, table: dict[str, Any]) -> None:
        self.table, self.number = table, number
        self.name = str(table.get("name", table.get("use", f"slide-{number}")))[:60]

    @contextmanager
    def at(self, key: str) -> Iterator[None]:
        """Whatever goes wrong in the block is about this key of this slide."""
        try:
            yield
        except CourseError as error:
            error.place = {"number": self.number, "name": self.name, "key": key}
            raise

    def read(self, key: str, reader: Callable[[Any], Any], default: Any = None) -> Any:
        with self.at(key):
            return reader(self.table[key]) if key in self.table else default

    def several(self, key: str, reader: Callable[[Any], Any]) -> tuple[Any, ...]:
        def items(value: Any) -> tuple[Any, ...]:
            if not (isinstance(value, list) and len(value) <= MOST_ITEMS[key]):
                raise CourseError("list", most=MOST_ITEMS[key])
            return tuple(map(reader, value))

        return self.read(key, items, ())

    def slide(self) -> Slide:
        keys = {"use"} if "use" in self.table else KEYS
        for key in self.table.keys() - keys:
            with self.at(key):
                raise CourseError("unknown_key", keys=", ".join(sorted(keys)))
        if "use" in self.table:
            ours = {slide.name: slide for slide in built_in_course().slides}
            return replace(ours[self.read("use", _one_of(ours))], skipped=False)

        with self.at("title"):
            if not self.table.get("title"):
                raise CourseError("missing")
        figure = self.read("figure", _one_of(FIGURES), "")
        settings, view, variants = self.read("link", _link, (Settings(), View(), ()))
        variants = self.several("race", lambda text: _variant(settings, text)) or variants
        if figure:
            variants = (variants or ({},)) if figure in RUN_FIGURES else ()
        runs = 2 if figure == "batches" else len(variants)
        choices = self.several("choices", lambda value: _words(value, runs, early=True))
        with self.at("right"):
            right = _one_of(range(1, len(choices) + 1) or [0])(self.table.get("right", 0))
        return Slide(
            self.read("name", _name, self.name),
            **{
                key: self.read(key, lambda value: _words(value, runs, key in WORDS[:2]), {})  # noqa: B023
                for key in WORDS
            },
            formulas=self.several("formulas", lambda value: _formula(value, runs)),
            choices=choices,
            right=right,
            settings=settings,
            view=view,
            variants=variants,
            controls=tuple(dict.fromkeys(self.several("controls", _one_of(CONTROLS)))),
            figure=figure,
            code=self.several("code", _one_of(LISTINGS)),
            skipped=bool(self.read("skipped", _one_of([True, False]))),
        )


def _one_of(options: Collection[Any]) -> Callable[[Any], Any]:
    def check(value: Any) -> Any:
        if not any(type(value) is type(option) and value == option for option in options):
            raise CourseError("one_of", value=str(value)[:60], options=", ".join(map(str, options)))
        return value

    return check


def _text(value: Any, longest: int = LONGEST_TEXT) -> str:
    if not (isinstance(value, str) and len(value) <= longest):
        raise CourseError("text", longest=longest)
    return value


def _name(value: Any) -> str:
    if not re.fullmatch(r"[\w-]{1,60}", _text(value)):
        raise CourseError("name")
    return value


def _link(value: Any) -> tuple[Settings, View, tuple[dict[str, Any], ...]]:
    """A whole URL will do. Its pins become the slide's race."""
    query, bad_keys = query_of(_text(value, MOST_BYTES).rpartition("?")[2]), list[str]()
    query = {key: text for key, text in query.items() if key not in ("lang", "present")}
    bad_keys += (key for key in query if key not in (FIELDS.keys() - NOT_A_SLIDES) | {*PINS})
    settings, view = (read_values(start, query, bad_keys) for start in (Settings(), View()))
    assert isinstance(settings, Settings) and isinstance(view, View)
    runs = list(dict.fromkeys([*read_pins(settings, query, bad_keys), settings]))[: len(LETTERS)]
    _refuse(bad_keys, runs)
    own = vars(settings)
    variants = tuple({k: v for k, v in vars(run).items() if v != own[k]} for run in runs)
    return settings, view, variants


def _variant(settings: Settings, value: Any) -> dict[str, Any]:
    query = query_of(_text(value))
    bad_keys = [key for key in query if key not in vars(settings)]
    run = read_values(settings, query, bad_keys)
    _refuse(bad_keys, [run])
    return {key: vars(run)[key] for key in query}


def _refuse(bad_keys: list[str], runs: list[Settings]) -> None:
    if bad_keys:
        raise CourseError("link", keys=", ".join(dict.fromkeys(bad_keys))[:200])
    if any(run.data == "upload" for run in runs):
        raise CourseError("upload")


def _words(value: Any, runs: int, early: bool) -> Words:
    """`early` words are shown before the run, so they can quote nothing that it finds."""
    texts = value if isinstance(value, dict) else {"en": value}
    try:
        words = {_one_of(LANGUAGES)(lang): marked_up(_text(text)) for lang, text in texts.items()}
    except CourseError:
        raise
    except ValueError as error:
        raise CourseError("formula", detail=error) from None
    known = [*measures.GIVEN, *([] if early else measures.FOUND)] if runs else []
    for part in (part for markup in words.values() for part in markup if isinstance(part, dict)):
        name, index = measures.parted(part["measure"])
        if not (part["measure"] in measures.OF_THE_VIEW or (name in known and index < runs)):
            options = ", ".join([*known, *measures.OF_THE_VIEW])
            raise CourseError("measure", name=part["measure"], runs=runs, options=options)
    return words


def _formula(value: Any, runs: int) -> Formula:
    table = dict(value) if isinstance(value, dict) else {"tex": value}
    latex = _text(table.pop("tex", None))
    try:
        tree = tree_of(latex, "block")
    except ValueError as error:
        raise CourseError("formula", detail=error) from None
    return Formula(_words(table, runs, early=True), tree)

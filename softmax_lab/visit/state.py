"""Settings and View are the URL; the rest is what a link cannot or need not hold."""

import os
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from softmax_lab.course.slides import Course, Slide
from softmax_lab.data.sources import Refusal, load_data
from softmax_lab.scene.request import Cue, Request
from softmax_lab.settings import SHAPING, TABLE_CHOICES, Settings, View
from softmax_lab.settings.link import course_of, read_link, slide_of, write_link
from softmax_lab.text import Text

if TYPE_CHECKING:
    from softmax_lab.data.tables import Upload


class Pause(NamedTuple):
    clock: float
    steps: list[int]  # that each run shows


class Playback:
    """What we have asked of the player, and what it has told us."""

    def __init__(self) -> None:
        self.stops: dict[Hashable, int] = {}  # the runs that the user has stopped, and where
        self.start("auto")
        self.occasion: tuple[Hashable, Hashable] | None = (), ()  # the place and runs last cued

    def start(self, action: str, clock: float | None = 0) -> None:
        """This cue holds for whatever is shown next."""
        self.cue = Cue(os.urandom(16).hex(), action, clock)
        self.pause: Pause | None = None
        self.occasion = None


class Visit:
    CARRIED = "lang", "present", "own", "playground"  # fields of View that outlast a slide

    def __init__(self, query: str) -> None:
        self.playback = Playback()
        self._request = Request()
        self.upload: Upload | None = None
        self.tool: str | None = None  # for drawing
        self.pen = 0  # the class that is drawn
        self.own_course: Course | None = None
        self.open_link(query)

    @property
    def course(self) -> Course:
        return course_of(self.view, self.own_course)

    @property
    def slide(self) -> Slide | None:
        return slide_of(self.view, self.own_course)

    @property
    def t(self) -> Text:
        return Text(self.view.lang)

    @property
    def request(self) -> Request:
        """What is on screen."""
        return self._request

    def show(self, request: Request) -> None:
        self._request = request

    @property
    def is_wide(self) -> bool:
        """Whether the controls' data has too many features for a map."""
        with suppress(Refusal):
            return self.settings.is_table and load_data(self.settings, self.upload).split[0].is_wide
        return False

    def open_link(self, query: str) -> None:
        self.settings, self.view, self._bad_keys = read_link(query, self.own_course)
        self._opened: str | None = self.link

    @property
    def link(self) -> str:
        return write_link(self.settings, self.view, self.own_course)

    def new_link(self) -> str | None:
        """None while the URL that was opened still says it all."""
        if (link := self.link) == self._opened:
            return None
        self._opened = None
        return link

    @property
    def bad_keys(self) -> list[str]:
        return self._bad_keys if self._opened is not None else []

    def change(self, **changes: Any) -> None:
        before, self.settings = self.settings, self.settings.changed(**changes)
        if self.upload and before.data != self.settings.data:
            if before.data == "upload" and self.upload.suits(before):
                self.upload.choices = {name: getattr(before, name) for name in TABLE_CHOICES}
            elif self.settings.data == "upload":
                self.settings = replace(self.settings, **self.upload.choices)
        if before.data_only != self.settings.data_only:
            self.look(point=None)
        reshaped = {key for key in SHAPING if vars(before)[key] != vars(self.settings)[key]}
        if reshaped:
            self.look(hand=())
        if reshaped & {"data", "file", "x1", "x2"} or before.stretch != self.settings.stretch:
            self.look(line=())  # it was drawn in other units
        self.look(focus=self.slide and self.slide.view.focus)

    def look(self, **changes: Any) -> None:
        self.view = replace(self.view, **changes)

    def field(self, name: str) -> tuple[Any, Callable[[Any], None]]:
        """Its value, and how to set it."""
        if hasattr(Settings, name):
            return getattr(self.settings, name), lambda value: self.change(**{name: value})
        return getattr(self.view, name), lambda value: self.look(**{name: value})

    def train(self) -> None:
        """Play from the start, or take up the runs that were stopped."""
        self.playback.start("play", None if self.playback.stops else 0)
        self.playback.stops = {}
        self.look(hand=())

    def pin(self) -> None:
        self.look(pins=(*self.view.pins, self.settings))

    def unpin(self, pinned: Settings) -> None:
        self.look(pins=tuple(pin for pin in self.view.pins if pin != pinned), focus=None)

    def open_page(self, page: str, slide: str | None = None) -> None:
        """A slide has settings of its own, so the playground's wait in the link meanwhile."""
        view, self.tool = self.view, None
        if page == "course" and view.page != page:
            bare = replace(view, slide="", **{name: getattr(View, name) for name in self.CARRIED})
            self.look(playground=write_link(self.settings, bare))
        if page == "course":
            self.open_slide(view.slide if slide is None else slide)
        elif view.page != page:
            self.settings, before, _ = read_link(view.playground)
            self._carry_to(before, page=page, playground="", slide=view.slide)

    def open_slide(self, name: str) -> None:
        slide = self.course.get(name)
        self.settings = slide.settings
        self._carry_to(slide.view, page="course", slide=slide.name)

    def _carry_to(self, view: View, **changes: Any) -> None:
        self.view = replace(view, **{key: vars(self.view)[key] for key in self.CARRIED} | changes)

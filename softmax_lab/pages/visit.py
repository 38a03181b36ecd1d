"""One visitor's state, kept in step with the URL."""

import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import streamlit as st

from softmax_lab.experiment import Experiment
from softmax_lab.link import Query, read_link, starting_settings, write_link
from softmax_lab.settings import Settings, View
from softmax_lab.sources import Upload
from softmax_lab.text import Text


class Spot(NamedTuple):
    """A click on a map: on a row of that run's training set, or between the points."""

    run: int
    x: float
    y: float
    row: int | None


@dataclass
class Playback:
    """What we have asked of the player, and what it has told us."""

    id: str = ""  # of the latest cue
    action: str = "auto"
    start: float = 0
    requested: bool = False  # a control has given the next cue, so the new run needs none
    clock: float | None = None  # where it has paused; None while it plays
    started: bool = True

    def cue(self, action: str, start: float = 0) -> None:
        self.id = uuid.uuid4().hex
        self.action, self.start, self.requested = action, start, True
        self.clock = {"wait": start, "end": float("inf")}.get(action)
        self.started = action != "wait"


@dataclass
class Visit:
    settings: Settings = field(default_factory=Settings)
    view: View = field(default_factory=View)
    playground: tuple[Settings, View] | None = None  # put aside during a lesson
    bad_keys: list[str] = field(default_factory=list)
    upload: Upload | None = None
    refused: tuple[Upload, Exception] | None = None
    experiments: list[Experiment] = field(default_factory=list)  # those on screen
    playback: Playback = field(default_factory=Playback)
    spot: Spot | None = None
    supposed: int = 0  # the class of a spot that has none
    tool: str | None = None  # for drawing
    pen: int = 0  # the class that is drawn
    order: dict[str, str] | None = None  # a picture that the player is to make
    gif: bytes | None = None
    heard: dict[str, int] = field(default_factory=lambda: {"player": 0, "clicker": 0})
    # A browser that clicks twice in a row may not have the first click's URL yet, so the URL is
    # believed only when no control has spoken.
    control_spoke: bool = False
    _url: Query | None = None
    _link: Query = field(default_factory=dict)

    @property
    def t(self) -> Text:
        return Text(self.view.lang)

    @property
    def focus(self) -> int:
        """The run that the panels describe: the one last clicked, or else that of the controls."""
        if self.spot and self.spot.run < len(self.experiments):
            return self.spot.run
        shown = [experiment.settings for experiment in self.experiments]
        return shown.index(self.settings) if self.settings in shown else len(shown) - 1

    @property
    def computing(self) -> list[Experiment]:
        return [experiment for experiment in self.experiments if experiment.computing]

    def finish_quick_runs(self) -> None:
        for experiment in self.experiments:
            if experiment.quick:
                experiment.finish()

    def change(self, **changes: Any) -> None:
        self.settings = self.settings.changed(**changes)

    def look(self, **changes: Any) -> None:
        self.view = replace(self.view, **changes)

    def open_page(self, page: str, **changes: Any) -> None:
        """A lesson has settings of its own; the playground's come back after it."""
        was_lesson = self.view.page == "lessons"
        if page == "lessons" and not was_lesson:
            self.playground = self.settings, self.view
        if was_lesson and page != "lessons":
            self.settings, before = self.playground or (Settings(), View())
            self.look(pins=before.pins, refs=before.refs, by=before.by, panel=before.panel)
        self.look(**{"page": page, "stage": View.stage, **changes})
        if page == "lessons":
            self.look(pins=(), refs=(), by=View.by, panel=None)
            self.settings = starting_settings(self.view)
        self.tool = self.spot = None
        self.experiments = []

    def follow_url(self) -> None:
        url = st.query_params.to_dict()
        if self._url is None or (url != self._url and not self.control_spoke):
            self.settings, self.view, self.bad_keys = read_link(url)
            self._url, self._link = url, self.link
        elif self.link != self._link:
            self.bad_keys = []
            self._url = self._link = self.link
            st.query_params.from_dict(self._link)
        self.control_spoke = False

    @property
    def link(self) -> Query:
        return write_link(self.settings, self.view)

    def unheard(self, sender: str, events: list[dict[str, Any]] | None) -> Iterator[dict[str, Any]]:
        """The browser repeats its events until we say that we have heard them."""
        self.control_spoke = True
        for event in events or []:
            if event["serial"] > self.heard[sender]:
                self.heard[sender] = event["serial"]
                yield event


def current_visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state.visit = Visit()
    return st.session_state.visit

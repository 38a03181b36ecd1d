"""What the page and its player tell us. Events name things by what stays true."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from softmax_lab.exports.files import file_message
from softmax_lab.exports.gif import looping_gif
from softmax_lab.scene.runs import data_key
from softmax_lab.settings import FIELDS, LETTERS, Settings, Spot
from softmax_lab.settings.link import read_link
from softmax_lab.ui import courses, uploads
from softmax_lab.ui.components import page_events
from softmax_lab.ui.pages.course import turn
from softmax_lab.ui.panels.drawing import apply_tool
from softmax_lab.ui.session import Pause, Session

Event = dict[str, Any]


def hear(session: Session) -> None:
    for event in page_events():
        if event["serial"] > session.heard:
            session.heard = event["serial"]
            # One with an old cue speaks of runs that have gone.
            if event.get("cue", session.playback.cue.id) == session.playback.cue.id:
                HANDLERS[event["type"]](session, event)


def _opened(session: Session, event: Event) -> None:
    """Back, Forward, or a page that has connected again."""
    secrets = event["secrets"]
    session.upload = session.upload or uploads.take_back(secrets.get("upload", ""))
    if not session.own_course and (course := courses.take_back(secrets.get("course", ""))):
        session.own_course, session.course_secret = course, secrets["course"]
    session.open_link(event["query"])


def _played(session: Session, event: Event) -> None:
    view, playing = session.view, event["type"] == "play"
    session.playback.pause = None if playing else Pause(event["clock"], event["steps"])
    if view.page == "course" and view.stage != "answer" and (playing or event["atEnd"]):
        session.look(stage="play" if playing else "answer", shown=0)
        session.playback.occasion = None  # the player is there already


def _stopped(session: Session, event: Event) -> None:
    runs = (entry.settings for entry in session.request.entries)
    session.playback.stops = dict(zip(runs, event["steps"], strict=False))


def _clicked(session: Session, event: Event) -> None:
    run, view = event["run"], session.view
    shown = [data_key(entry.settings) for entry in session.request.entries]
    if shown[run : run + 1] != [event["dataKey"]] or (session.slide and view.panel != "point"):
        return  # a slide has no way to close a panel again
    spot = Spot(float(event["x"]), float(event["y"]), event["label"])
    if session.tool:
        apply_tool(session, spot, event["point"])
        return
    if len(shown) > 1:
        session.look(focus=LETTERS[run], hand=view.hand if run == session.request.focus else ())
    # A panel that works with the map stays open, and in a race any panel does.
    staying = view.panel in ("slice", "weights", "landscape", "pad") or len(shown) > 1
    if not staying or view.panel in (None, "point"):
        session.look(panel="point", point=spot if event["point"] is None else event["point"])


def _looked(session: Session, event: Event) -> None:
    """The viewer has let go of the line, the weights or the pen."""
    for name in {"line", "hand", "sketch"} & event.keys():
        with suppress(ValueError):  # out of range, so a link could not hold it
            session.look(**{name: _checked(name, event[name])})


def _checked(name: str, value: Any) -> Any:
    return FIELDS[name].read(FIELDS[name].write(value))


def _remedied(session: Session, event: Event) -> None:
    _replace_run(session, event["run"], lambda _: read_link(event["link"]).settings)


def _started(session: Session, event: Event) -> None:
    with suppress(ValueError):
        start = _checked("start", event["weights"])
        _replace_run(session, event["run"], lambda old: replace(old, start=start, changes=()))
        session.playback.start("play")


def _replace_run(session: Session, index: int, change: Callable[[Settings], Settings]) -> None:
    """Be it pinned, or that of the controls."""
    for entry in session.request.entries[index : index + 1]:
        old, new = entry.settings, change(entry.settings)
        pins = (new if pin == old else pin for pin in session.view.pins)
        session.look(pins=tuple(dict.fromkeys(pins)), hand=())
        if session.slide:
            session.look(stage="play", shown=0)
        if session.settings == old:
            session.settings = new


def _raced(session: Session, event: Event) -> None:
    pins = [replace(session.settings, lr=float(rate), changes=()) for rate in event["rates"]]
    session.settings = pins[1]
    session.look(pins=tuple(dict.fromkeys(pins)), focus=None, hand=())


def _filmed(session: Session, event: Event) -> None:
    gif = looping_gif(event["frames"], event["seconds"])
    session.channel.tell(file_message("softmax-run.gif", gif))


HANDLERS: dict[str, Callable[[Session, Event], None]] = {
    "open": _opened,
    "turn": lambda session, event: turn(session, event["by"]),
    "play": _played,
    "pause": _played,
    "stop": _stopped,
    "click": _clicked,
    "remedy": _remedied,
    "start": _started,
    "look": _looked,
    "race": _raced,
    "film": _filmed,
}

"""What the page and its player tell us. Events name things by what stays true."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from softmax_lab.scene.runs import data_key
from softmax_lab.settings import FIELDS, LETTERS, MOST_EDITS, Settings, Spot
from softmax_lab.settings.link import read_link
from softmax_lab.visit.state import Pause, Visit
from softmax_lab.visit.turning import turn

Event = dict[str, Any]


def is_current(visit: Visit, event: Event) -> bool:
    """An event with an old cue speaks of runs that have gone."""
    return event.get("cue", visit.playback.cue.id) == visit.playback.cue.id


def handle(visit: Visit, event: Event) -> None:
    HANDLERS[event["type"]](visit, event)


def _apply_tool(visit: Visit, spot: Spot, point: int | None) -> None:
    edits = visit.settings.edits
    if len(edits) >= MOST_EDITS:
        return
    if visit.tool == "add":
        set_edits(visit, (*edits, spot._replace(label=visit.pen)))
    elif point not in (None, *edits) and len(visit.request.entries[0].data.point_ids) > 1:
        assert point is not None
        set_edits(visit, (*edits, point))


def set_edits(visit: Visit, edits: tuple[Spot | int, ...]) -> None:
    visit.change(edits=edits)
    visit.playback.start("end")  # show at once what the change does


def _played(visit: Visit, event: Event) -> None:
    view, playing = visit.view, event["type"] == "play"
    visit.playback.pause = None if playing else Pause(event["clock"], event["steps"])
    if view.page == "course" and view.stage != "answer" and (playing or event["atEnd"]):
        visit.look(stage="play" if playing else "answer", shown=0)
        visit.playback.occasion = None  # the player is there already


def _stopped(visit: Visit, event: Event) -> None:
    runs = (entry.settings for entry in visit.request.entries)
    visit.playback.stops = dict(zip(runs, event["steps"], strict=False))


def _clicked(visit: Visit, event: Event) -> None:
    run, view = event["run"], visit.view
    shown = [data_key(entry.settings) for entry in visit.request.entries]
    if shown[run : run + 1] != [event["dataKey"]] or (visit.slide and view.panel != "point"):
        return  # a slide has no way to close a panel again
    spot = Spot(float(event["x"]), float(event["y"]), event["label"])
    if visit.tool:
        _apply_tool(visit, spot, event["point"])
        return
    if len(shown) > 1:
        visit.look(focus=LETTERS[run], hand=view.hand if run == visit.request.focus else ())
    # A panel that works with the map stays open, and in a race any panel does.
    staying = view.panel in ("slice", "weights", "landscape", "pad") or len(shown) > 1
    if not staying or view.panel in (None, "point"):
        visit.look(panel="point", point=spot if event["point"] is None else event["point"])


def _looked(visit: Visit, event: Event) -> None:
    """The viewer has let go of the line, the weights or the pen."""
    for name in {"line", "hand", "sketch"} & event.keys():
        with suppress(ValueError):  # out of range, so a link could not hold it
            visit.look(**{name: _checked(name, event[name])})


def _checked(name: str, value: Any) -> Any:
    return FIELDS[name].read(FIELDS[name].write(value))


def _remedied(visit: Visit, event: Event) -> None:
    _replace_run(visit, event["run"], lambda _: read_link(event["link"]).settings)


def _started(visit: Visit, event: Event) -> None:
    with suppress(ValueError):
        start = _checked("start", event["weights"])
        _replace_run(visit, event["run"], lambda old: replace(old, start=start, changes=()))
        visit.playback.start("play")


def _replace_run(visit: Visit, index: int, change: Callable[[Settings], Settings]) -> None:
    """Be it pinned, or that of the controls."""
    for entry in visit.request.entries[index : index + 1]:
        old, new = entry.settings, change(entry.settings)
        pins = (new if pin == old else pin for pin in visit.view.pins)
        visit.look(pins=tuple(dict.fromkeys(pins)), hand=())
        if visit.slide:
            visit.look(stage="play", shown=0)
        if visit.settings == old:
            visit.settings = new


def _raced(visit: Visit, event: Event) -> None:
    pins = [replace(visit.settings, lr=float(rate), changes=()) for rate in event["rates"]]
    visit.settings = pins[1]
    visit.look(pins=tuple(dict.fromkeys(pins)), focus=None, hand=())


HANDLERS: dict[str, Callable[[Visit, Event], None]] = {
    "turn": lambda visit, event: turn(visit, event["by"]),
    "play": _played,
    "pause": _played,
    "stop": _stopped,
    "click": _clicked,
    "remedy": _remedied,
    "start": _started,
    "look": _looked,
    "race": _raced,
}

"""What the player tells the page: that it plays or has paused, a click, or a finished film."""

from typing import Any

from softmax_lab.exports.gif import looping_gif
from softmax_lab.pages import drawing
from softmax_lab.pages.visit import Spot, Visit


def hear(visit: Visit, events: list[dict[str, Any]]) -> None:
    for event in visit.unheard("player", events):
        if event["type"] == "click" and visit.tool:
            drawing.apply_tool(visit, _spot(visit, event))
        elif event["cue"] == visit.playback.id:  # else it speaks of a run that has gone
            _follow(visit, event)


def _follow(visit: Visit, event: dict[str, Any]) -> None:
    view, playing = visit.view, event["type"] == "play"
    visit.playback.clock = None if playing else event["clock"]
    visit.playback.started |= playing or event["clock"] > 0
    if view.page == "lessons" and view.stage != "answer" and (playing or event["atEnd"]):
        visit.look(stage="play" if playing else "answer")
    if view.page == "playground" and event["type"] == "click":
        visit.spot = _spot(visit, event)
        # In a race, a click also picks the run that an open panel is about.
        if len(visit.experiments) == 1 or view.panel is None:
            visit.look(panel="point")


def _spot(visit: Visit, event: dict[str, Any]) -> Spot:
    """A click near a point is on that point, unless it is to add another."""
    spot = Spot(event["run"], event["x"], event["y"], None)
    row, gone = event["row"], spot.run >= len(visit.experiments)
    if row is None or gone or visit.tool == "add":
        return spot
    X = visit.experiments[spot.run].run.data.train.X
    if row >= len(X):  # the data has changed under the click
        return spot
    x, y = (*X[row].tolist(), spot.y)[:2]
    return Spot(spot.run, x, y, row)


def take_film(visit: Visit, film: dict[str, Any] | None) -> None:
    visit.control_spoke, visit.order = True, None
    if film:
        visit.gif = looping_gif(film["frames"], film["seconds"])

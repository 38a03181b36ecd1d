"""Puts runs on screen: prepares them, shows the player, and listens to it."""

import time
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from softmax_app.experiment import Experiment
from softmax_app.exports.gif import looping_gif
from softmax_app.pages import drawing
from softmax_app.pages.markup import reason, say
from softmax_app.pages.visit import Spot, Visit, current_visit
from softmax_app.pages.widgets import button
from softmax_app.player.component import listen_aside, send_whole, show_player
from softmax_app.scene import Scene, build_scene
from softmax_app.settings import Settings, View
from softmax_app.sources import Refusal
from softmax_core.tables import TableError

SCENE_EVERY = 0.5  # seconds, while a long run is computing


def prepare(visit: Visit, wanted: list[Settings], action: str) -> None:
    """Make these the runs on screen, cued with `action`. If they are refused, the old stay."""
    known = {e.settings: e for e in visit.experiments if e.upload in (None, visit.upload)}
    try:
        experiments = [known.get(one) or Experiment(one, visit.upload) for one in wanted]
    except (Refusal, TableError) as error:
        say(reason(error, visit.t), "notice")
        experiments = visit.experiments
    if experiments != visit.experiments:
        same_data = [e.settings.data_only for e in experiments] == [
            e.settings.data_only for e in visit.experiments
        ]
        if visit.spot and not same_data:
            visit.spot = None
        visit.experiments, visit.gif = experiments, None
        if not visit.playback.requested:
            visit.playback.cue(action)
    visit.playback.requested = False
    if visit.playback.action == "end":  # there is no beginning to show meanwhile
        _finish_quick_runs(visit)


def _finish_quick_runs(visit: Visit) -> None:
    for experiment in visit.experiments:
        if experiment.quick:
            experiment.finish()


def focus(visit: Visit) -> int:
    """The run that the panels describe: the one last clicked, or else that of the controls."""
    if visit.spot and visit.spot.run < len(visit.experiments):
        return visit.spot.run
    shown = [experiment.settings for experiment in visit.experiments]
    return shown.index(visit.settings) if visit.settings in shown else len(shown) - 1


def _scene(visit: Visit, view: View, measure: str, alone: bool) -> Scene:
    playback = visit.playback
    return build_scene(visit.experiments, view, measure, focus(visit)) | {
        "cue": {"id": playback.id, "action": playback.action, "from": playback.start},
        "inspecting": view.page == "playground" and view.panel in ("point", "weights", "errors"),
        "drawing": visit.tool is not None,
        "spot": visit.spot._asdict() if visit.spot and view.panel == "point" else None,
        "order": visit.order,
        "heard": visit.heard["player"],
        "alone": alone,
    }


def show_stage(visit: Visit, view: View, measure: str = "loss", alone: bool = False) -> None:
    """`alone`: nothing else on the page follows the player, so `serve_alone` can spare reruns."""
    if visit.experiments:
        scene = _scene(visit, view, measure, alone)
        with st.container(key="player"):
            show_player(scene, partial(_hear, visit), partial(_film, visit))


def serve_alone(visit: Visit) -> None:
    """Send the rest of a quick run, and hear of pauses, without going through the whole page."""

    def overhear(events: list[dict[str, Any]]) -> None:
        spoke = visit.control_spoke
        _hear(visit, events)
        visit.control_spoke = spoke  # a pause leaves the URL as it is

    with st.container(key="offstage"):
        listen_aside(overhear)
        waiting = [experiment for experiment in visit.experiments if experiment.computing]
        if waiting and all(experiment.quick for experiment in waiting):
            _finish_quick_runs(visit)
            send_whole(_scene(visit, visit.view, "loss", alone=True))


def _hear(visit: Visit, events: list[dict[str, Any]]) -> None:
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


def _film(visit: Visit, film: dict[str, Any] | None) -> None:
    visit.control_spoke, visit.order = True, None
    if film:
        visit.gif = looping_gif(film["frames"], film["seconds"])


def train(visit: Visit) -> None:
    """Play from the start, and take up any run that was stopped."""
    for experiment in visit.experiments:
        experiment.stopped = False
    visit.playback.cue("play")


def _stop(visit: Visit) -> None:
    for experiment in visit.experiments:
        experiment.stopped = not experiment.run.finished


def compute_on(visit: Visit) -> None:
    """While a long run is computing: show progress, compute for a moment, and start over.

    Call it last. Any click, or the tab closing, ends this script and the computing with it.
    """
    waiting = [experiment for experiment in visit.experiments if experiment.computing]
    if not waiting:
        return
    if all(experiment.quick for experiment in waiting):
        _finish_quick_runs(visit)
        st.rerun()
    done = sum(experiment.run.last_step for experiment in visit.experiments)
    total = sum(experiment.run.recipe.most_steps for experiment in visit.experiments)
    st.progress(done / total, visit.t("run.computing", done=done, total=total))
    button(visit, "run.stop", lambda: _stop(visit), icon=":material/stop:")
    deadline = time.monotonic() + SCENE_EVERY
    while waiting and time.monotonic() < deadline:
        current_visit()  # Streamlit can end a script only where it is called
        for experiment in waiting:
            experiment.advance()
        waiting = [experiment for experiment in waiting if experiment.computing]
    st.rerun()


def show_diagnosis(visit: Visit, index: int, with_remedy: bool = True) -> None:
    """One sentence on how the run went, and a button that applies the remedy."""
    t, experiment = visit.t, visit.experiments[index]
    letter = f"{'ABCD'[index]} · " if len(visit.experiments) > 1 else ""
    if experiment.stopped:
        say(letter + t("run.stopped", step=experiment.run.last_step), "verdict")
        return
    found = experiment.diagnosis
    say(letter + t(f"diagnosis.{found.kind}", **found.figures), "verdict")
    if found.remedy and with_remedy:
        label = t(f"remedy.{found.kind}", **found.remedy)
        button(
            visit, "remedy", lambda: _apply(visit, experiment.settings, found.remedy), label=label
        )


def _apply(visit: Visit, settings: Settings, remedy: dict[str, Any]) -> None:
    visit.settings = replace(settings, **remedy)

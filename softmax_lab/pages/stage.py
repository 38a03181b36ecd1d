"""Puts runs on screen: prepares them, and hands their scene to the player."""

from functools import partial
from typing import Any

import streamlit as st

from softmax_core.tables import TableError
from softmax_lab.experiment import Experiment
from softmax_lab.pages.hearing import hear, take_film
from softmax_lab.pages.markup import reason, say
from softmax_lab.pages.visit import Visit
from softmax_lab.player.component import listen_aside, send_whole, show_player
from softmax_lab.scene import Scene, build_scene
from softmax_lab.settings import Settings, View
from softmax_lab.sources import Refusal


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
        visit.finish_quick_runs()


def _scene(visit: Visit, view: View, measure: str, alone: bool) -> Scene:
    playback = visit.playback
    return build_scene(visit.experiments, view, measure, visit.focus) | {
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
            show_player(scene, partial(hear, visit), partial(take_film, visit))


def serve_alone(visit: Visit) -> None:
    """Send the rest of a quick run, and hear of pauses, without going through the whole page."""

    def overhear(events: list[dict[str, Any]]) -> None:
        spoke = visit.control_spoke
        hear(visit, events)
        visit.control_spoke = spoke  # a pause leaves the URL as it is

    with st.container(key="offstage"):
        listen_aside(overhear)
        if visit.computing and all(experiment.quick for experiment in visit.computing):
            visit.finish_quick_runs()
            send_whole(_scene(visit, visit.view, "loss", alone=True))

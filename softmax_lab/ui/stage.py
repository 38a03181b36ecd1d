"""Puts runs on screen: asks for their Scene, and makes room for the player."""

from collections.abc import Hashable

import streamlit as st

from softmax_core.tables import TableError
from softmax_lab.data.sources import Refusal, load_data
from softmax_lab.scene.request import Request, admitted
from softmax_lab.settings import Settings
from softmax_lab.ui.components import place_player
from softmax_lab.ui.markup import reason, say
from softmax_lab.ui.session import Session


def request_scene(
    session: Session, wanted: list[Settings], action: str, place: Hashable = (), again: str = ""
) -> None:
    """Say why any of these runs is refused. The player is cued with `action` if they or the
    `place` are new, or with `again`, where that is given, if only the runs are."""
    playback, view = session.playback, session.view
    known = {entry.settings.data_only: entry.data for entry in session.request.entries}
    entries, refusals = [], []
    for settings in wanted:
        try:
            data = None if settings.data == "upload" else known.get(settings.data_only)
            entry, refusal = admitted(settings, data or load_data(settings, session.upload))
        except (Refusal, TableError) as error:
            refusals.append(reason(error, session.t))
        else:
            entries.append(entry._replace(stop=playback.stops.get(settings)))
            refusals += [reason(refusal, session.t)] if refusal else []

    runs = *((entry.settings, entry.data.key) for entry in entries), view.line_lr
    occasion = (view.page, view.by, place), runs
    if playback.occasion not in (None, occasion):
        playback.start(again if again and playback.occasion[0] == occasion[0] else action)
    playback.occasion = occasion
    playback.stops = {key: step for key, step in playback.stops.items() if key in wanted}
    drawing = session.tool is not None
    request = Request(tuple(entries), view, session.settings, playback.cue, drawing, session.slide)
    session.channel.show(request)
    for sentence in dict.fromkeys(refusals):
        say(sentence, "notice")


def show_player() -> None:
    with st.container(key="player"):
        place_player()

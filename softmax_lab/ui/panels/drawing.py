"""Adding and removing points on the map."""

from functools import partial

import streamlit as st

from softmax_lab.scene.names import class_names
from softmax_lab.settings import MOST_EDITS, Spot
from softmax_lab.ui.markup import say
from softmax_lab.ui.session import Session
from softmax_lab.ui.widgets import button, menu, segments


def show_drawing_tools(session: Session) -> None:
    t, edits = session.t, session.settings.edits
    labels = {tool: t(f"draw.{tool}") for tool in ("add", "remove")}
    segments(session, "tool", session.tool, labels, partial(setattr, session, "tool"))
    for entry in (one for one in session.request.entries if one.settings == session.settings):
        names = class_names(entry.settings, entry.data.split.train, t)
        session.pen = min(session.pen, len(names) - 1)
        choose = partial(setattr, session, "pen")
        menu(session, "pen", session.pen, range(len(names)), choose, names.__getitem__)
    with st.container(horizontal=True):
        undo = lambda: _set_edits(session, session.settings.edits[:-1])  # noqa: E731
        button(session, "draw.undo", undo, disabled=not edits)
        button(session, "draw.clear", partial(_set_edits, session, ()), disabled=not edits)
    full = len(edits) >= MOST_EDITS
    say(t("draw.full", most=MOST_EDITS) if full else t("draw.hint"), "hint")


def apply_tool(session: Session, spot: Spot, point: int | None) -> None:
    edits = session.settings.edits
    if len(edits) >= MOST_EDITS:
        return
    if session.tool == "add":
        _set_edits(session, (*edits, spot._replace(label=session.pen)))
    elif point not in (None, *edits) and len(session.request.entries[0].data.point_ids) > 1:
        assert point is not None
        _set_edits(session, (*edits, point))


def _set_edits(session: Session, edits: tuple[Spot | int, ...]) -> None:
    session.change(edits=edits)
    session.playback.start("end")  # show at once what the change does

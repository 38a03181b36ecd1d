"""Adding and removing points on the map."""

from functools import partial

import streamlit as st

from softmax_lab.scene.names import class_names
from softmax_lab.settings import MOST_EDITS
from softmax_lab.ui.markup import say
from softmax_lab.ui.session import Session
from softmax_lab.ui.widgets import button, menu, segments
from softmax_lab.visit.events import set_edits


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
        undo = lambda: set_edits(session, session.settings.edits[:-1])  # noqa: E731
        button(session, "draw.undo", undo, disabled=not edits)
        button(session, "draw.clear", partial(set_edits, session, ()), disabled=not edits)
    full = len(edits) >= MOST_EDITS
    say(t("draw.full", most=MOST_EDITS) if full else t("draw.hint"), "hint")

"""Adding and removing points on the map."""

from functools import partial

import streamlit as st

from softmax_lab.names import class_names
from softmax_lab.pages.markup import say
from softmax_lab.pages.visit import Spot, Visit
from softmax_lab.pages.widgets import button, menu, segments
from softmax_lab.settings import MOST_EDITS, Added, Removed


def show_drawing_tools(visit: Visit) -> None:
    t, edits = visit.t, visit.settings.edits
    labels = {tool: t(f"draw.{tool}") for tool in ("add", "remove")}
    segments(visit, "tool", visit.tool, labels, partial(setattr, visit, "tool"))
    if visit.experiments:
        names = class_names(visit.experiments[-1], t)
        visit.pen = min(visit.pen, len(names) - 1)
        choose = partial(setattr, visit, "pen")
        menu(visit, "pen", visit.pen, range(len(names)), choose, names.__getitem__)
    with st.container(horizontal=True):
        for key, kept in ("draw.undo", edits[:-1]), ("draw.clear", ()):
            button(visit, key, partial(_set_edits, visit, kept), disabled=not edits)
    full = len(edits) >= MOST_EDITS
    say(t("draw.full", most=MOST_EDITS) if full else t("draw.hint"), "hint")


def apply_tool(visit: Visit, spot: Spot) -> None:
    edits = visit.settings.edits
    if len(edits) >= MOST_EDITS or not visit.experiments:
        return
    point_ids = visit.experiments[-1].data.point_ids
    if visit.tool == "add":
        _set_edits(visit, (*edits, Added(float(spot.x), float(spot.y), visit.pen)))
    elif spot.row is not None and len(point_ids) > 1:
        _set_edits(visit, (*edits, Removed(int(point_ids[spot.row]))))


def _set_edits(visit: Visit, edits: tuple[Added | Removed, ...]) -> None:
    visit.change(edits=edits)
    visit.playback.cue("end")  # show at once what the change does

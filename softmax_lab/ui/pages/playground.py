"""The main page: controls on the left, the run in the middle, and a word on how it went."""

import streamlit as st

from softmax_lab.scene.panels import panels_for
from softmax_lab.ui.panels.compare import show_compare
from softmax_lab.ui.panels.export_panel import show_export_menu
from softmax_lab.ui.panels.own_course import show_slide_maker
from softmax_lab.ui.panels.own_data import show_preview, show_refused_file
from softmax_lab.ui.panels.sidebar import show_sidebar
from softmax_lab.ui.session import Session
from softmax_lab.ui.stage import request_scene, show_player
from softmax_lab.ui.widgets import is_unfolded, segments, switch


def show_playground(session: Session) -> None:
    t, view = session.t, session.view
    if view.present or not is_unfolded("draw") or session.is_wide:
        session.tool = None

    with st.container(key="notices"):
        request_scene(session)
        show_refused_file(session)

    names = [*panels_for(session.request), *["table"] * session.settings.is_table, "compare"]
    panels = {name: t(f"panel.{name}") for name in names}
    panel = view.panel if view.panel in panels else None
    with st.container(key="stage", horizontal=True):
        show_player()
        if panel == "table":
            with st.container(key="panel"):
                show_preview(session)
    if not view.present or view.panel:
        with st.container(horizontal=True, vertical_alignment="center"):
            segments(
                session, "panel", panel, panels, lambda name: session.look(panel=name, hand=())
            )
            st.space("stretch")
            switch(session, "test")
            if not view.present and session.settings.data != "upload":
                show_slide_maker(session)
            show_export_menu(session)
    with st.container(key="drawer"):
        if panel == "compare":
            show_compare(session)
    if not view.present:
        with st.sidebar:
            show_sidebar(session)

"""The course: one slide at a time, which the player draws, with its controls and its code."""

from functools import partial

import streamlit as st

from softmax_lab.course.listings import listing
from softmax_lab.course.slides import Slide
from softmax_lab.ui.markup import say
from softmax_lab.ui.panels.export_panel import show_export_menu
from softmax_lab.ui.panels.own_course import show_course_file
from softmax_lab.ui.session import Session
from softmax_lab.ui.stage import request_scene, show_player
from softmax_lab.ui.widgets import button, control, folded, menu
from softmax_lab.visit.controls import open_controls
from softmax_lab.visit.turning import destination, onward, open_in_playground, slide_titles, turn


def show_course(session: Session) -> None:
    slide, view = session.slide, session.view
    assert slide
    with st.container(key="notices"):
        request_scene(session)
    with st.container(key="stage", horizontal=True):
        show_player()
    if names := open_controls(session):
        with st.container(key="controls", horizontal=True, vertical_alignment="center"):
            for name in names:
                control(session, name)
    if not view.present:
        with st.sidebar:
            _show_sidebar(session, slide)


def show_code(session: Session) -> None:
    for name in session.slide.code if session.slide else ():
        code, words = st.columns([5, 2], vertical_alignment="center")
        code.code(listing(name), wrap_lines=True)
        with words:
            say(session.t(f"listing.{name}"), "listing")


def show_slide_list(session: Session) -> None:
    titles = slide_titles(session)
    menu(session, "slide", session.view.slide, titles, session.open_slide, titles.__getitem__)


def show_turning(session: Session) -> None:
    """Buttons that do what a clicker does, but for playing, which is the player's own button."""
    button(session, "turn.back", partial(turn, session, -1), disabled=not destination(session, -1))
    key, action = onward(session)
    look = {"label": session.t(key), "type": "primary" if key == "turn.next" else "secondary"}
    button(session, "turn.next", action, disabled=not destination(session, 1), **look)


def _show_sidebar(session: Session, slide: Slide) -> None:
    show_slide_list(session)
    say(session.t("course.ask" if slide.question else "course.turn"), "hint")
    if session.settings != slide.settings:
        button(session, "course.reset", partial(setattr, session, "settings", slide.settings))
    if slide.variants:
        button(session, "course.open", partial(open_in_playground, session, slide))
    show_export_menu(session)
    folded(session, "course", show_course_file)

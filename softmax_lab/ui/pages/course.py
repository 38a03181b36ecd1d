"""The course: one slide at a time, which the player draws, with its controls and its code."""

from dataclasses import replace
from functools import partial

import streamlit as st

from softmax_lab.course.listings import listing
from softmax_lab.course.slides import Slide, plain_text
from softmax_lab.settings import View
from softmax_lab.ui.markup import say
from softmax_lab.ui.panels.export_panel import show_export_menu
from softmax_lab.ui.panels.own_course import show_course_file
from softmax_lab.ui.session import Session
from softmax_lab.ui.stage import request_scene, show_player
from softmax_lab.ui.widgets import button, control, folded, menu

ACTIONS = {"question": "wait", "play": "play", "answer": "end"}


def destination(session: Session, by: int) -> tuple[Slide, int] | None:
    """The slide and the beat that the clicker leads to. Going back, it skips the playing, which
    would only lead on again."""
    slide = session.slide
    if not slide:
        return None
    place = slide.place_of(session.view) + by
    if by < 0 <= place and slide.beats[place].stage == "play":
        place -= 1
    if 0 <= place < len(slide.beats):
        return slide, place
    neighbour = session.course.neighbour(slide, by)
    return (neighbour, 0 if by > 0 else len(neighbour.beats) - 1) if neighbour else None


def turn(session: Session, by: int) -> None:
    if found := destination(session, by):
        slide, place = found
        if slide is not session.slide:
            session.open_slide(slide.name)
        session.look(**slide.beats[place]._asdict())
        if slide.beats[place].stage == "play":
            session.look(hand=())  # or they would hold the run still


def show_course(session: Session) -> None:
    slide, view = session.slide, session.view
    assert slide
    with st.container(key="notices"):
        runs, again = slide.runs(session.settings, view), "play" * (view.stage == "answer")
        request_scene(session, runs, ACTIONS[view.stage], (slide.name, view.stage), again)
    with st.container(key="stage", horizontal=True):
        show_player()
    if slide.controls and not (view.present and len(runs) > 1):  # a race needs the room
        with st.container(key="controls", horizontal=True, vertical_alignment="center"):
            for name in slide.controls:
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
    titles = {
        slide.name: f"{number}. {plain_text(slide.title, session.view.lang)}"
        for number, slide in enumerate(session.course.slides, 1)
    }
    menu(session, "slide", session.view.slide, titles, session.open_slide, titles.__getitem__)


def show_turning(session: Session) -> None:
    """Buttons that do what a clicker does, but for playing, which is the player's own button."""
    button(session, "turn.back", partial(turn, session, -1), disabled=not destination(session, -1))
    found = destination(session, 1)
    if found and found[0] is session.slide and found[0].beats[found[1]].stage != "question":
        answer = partial(session.look, stage="answer", shown=0)
        button(session, "turn.next", answer, label=session.t("turn.answer"))
    else:
        button(session, "turn.next", partial(turn, session, 1), disabled=not found, type="primary")


def _show_sidebar(session: Session, slide: Slide) -> None:
    show_slide_list(session)
    say(session.t("course.ask" if slide.question else "course.turn"), "hint")
    if session.settings != slide.settings:
        button(session, "course.reset", partial(setattr, session, "settings", slide.settings))
    if slide.variants:
        button(session, "course.open", partial(_open_in_playground, session, slide))
    show_export_menu(session)
    folded(session, "course", show_course_file)


def _open_in_playground(session: Session, slide: Slide) -> None:
    view, runs = session.view, slide.runs(session.settings, session.view)
    pins = tuple(runs) if len(runs) > 1 else ()
    panel = view.panel or ("compare" if pins or view.refs else None)
    session.settings = runs[-1]
    session.view = replace(view, page=View.page, stage=View.stage, shown=0, playground="")
    session.look(pins=pins, panel=panel)

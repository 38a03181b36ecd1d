"""A lesson: a question for the class, then the run, then what to notice."""

from functools import partial

import streamlit as st

from softmax_lab.course.lessons import LESSONS, Lesson
from softmax_lab.settings import options
from softmax_lab.ui.markup import say
from softmax_lab.ui.pages.derivation import show_scores
from softmax_lab.ui.pages.worked_step import show_worked_step
from softmax_lab.ui.panels.export_panel import show_export_menu
from softmax_lab.ui.session import Session
from softmax_lab.ui.stage import request_scene, show_player
from softmax_lab.ui.widgets import button, control, menu

STAGES = options("stage")
ACTIONS = {"question": "wait", "play": "play", "answer": "end"}


def turn_lesson(session: Session, by: int) -> None:
    """Question → play → answer → the next lesson's question, or back the same way."""
    view = session.view
    lesson, place = divmod(view.lesson * len(STAGES) + STAGES.index(view.stage) + by, len(STAGES))
    if lesson not in LESSONS:
        return
    if lesson != view.lesson:
        session.open_page("lessons", lesson=lesson)
    session.look(stage=STAGES[place])


def show_lesson(session: Session) -> None:
    t, settings, number, now = session.t, session.settings, session.view.lesson, session.view.stage
    lesson = LESSONS[number]
    with st.container(key="notices"):
        again = "play" if now == "answer" else ""  # a control has moved
        request_scene(session, lesson.runs(settings), ACTIONS[now], (number, now), again)
        say(t(f"lesson.{number}.question", **lesson.givens(settings, session.view)), "question")

    with st.container(key="stage", horizontal=True):
        if lesson.variants:
            show_player()
        else:
            show_scores(session, hidden=now == "question")
        if lesson.staged(settings, session.view).panel == "worked":
            with st.container(key="panel"):
                if now != "question":
                    show_worked_step(t, settings)
                if now == "answer":
                    button(session, "lessons.sequel", partial(_open_sequel, session, lesson))
    if not session.view.present:
        with st.sidebar:
            _show_sidebar(session, lesson)


def _open_sequel(session: Session, lesson: Lesson) -> None:
    session.settings = lesson.sequel or lesson.settings
    session.playback.start("wait")


def _show_sidebar(session: Session, lesson: Lesson) -> None:
    menu(
        session,
        "lesson",
        session.view.lesson,
        LESSONS,
        lambda number: session.open_page("lessons", lesson=number),
        lambda number: f"{number}. {session.t(f'lesson.{number}.title')}",
    )
    for name in lesson.controls:
        control(session, name)
    if session.settings != lesson.settings:
        button(session, "lessons.reset", partial(setattr, session, "settings", lesson.settings))
    button(session, "lessons.open", partial(_open_in_playground, session, lesson), width="stretch")
    show_export_menu(session)


def _open_in_playground(session: Session, lesson: Lesson) -> None:
    view = lesson.staged(session.settings, session.view)
    runs = lesson.runs(session.settings) or [session.settings]
    pins = tuple(runs) if len(runs) > 1 else ()
    panel = "compare" if pins or view.refs else "weights" if lesson.sequel else None
    looks = {"pins": pins, "refs": view.refs, "by": view.by, "panel": panel}
    session.open_page("playground", focus=None, point=None, line=(), hand=(), **looks)
    session.settings = runs[-1]

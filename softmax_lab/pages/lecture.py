"""A lesson: a question for the class, then the run, then what to notice."""

from dataclasses import replace
from functools import partial

import streamlit as st

from softmax_lab.course.lessons import LESSONS, Lesson, score_figures
from softmax_lab.exports.page import Words
from softmax_lab.pages import stage
from softmax_lab.pages.derivation import show_scores
from softmax_lab.pages.markup import say
from softmax_lab.pages.panels import show_panel
from softmax_lab.pages.progress import compute_on
from softmax_lab.pages.take_away import show_exports
from softmax_lab.pages.verdict import show_verdict
from softmax_lab.pages.visit import Visit
from softmax_lab.pages.widgets import button, control, folded, menu
from softmax_lab.pages.worked import show_worked_step
from softmax_lab.settings import CHOICES, View

STAGES = CHOICES["stage"]
ACTIONS = {"question": "wait", "play": "play", "answer": "end"}


def turn_lesson(visit: Visit, by: int) -> None:
    """Question → play → answer → the next lesson's question, or back the same way."""
    view = visit.view
    lesson, place = divmod(view.lesson * len(STAGES) + STAGES.index(view.stage) + by, len(STAGES))
    if lesson not in LESSONS:
        return
    if lesson != view.lesson:
        visit.open_page("lessons", lesson=lesson)
    visit.look(stage=STAGES[place])
    visit.playback.cue(ACTIONS[STAGES[place]])


def show_lesson(visit: Visit) -> None:
    t, number, now = visit.t, visit.view.lesson, visit.view.stage
    lesson = LESSONS[number]
    view = replace(visit.view, **lesson.view)
    in_sequel = lesson.sequel is not None and visit.settings.data != lesson.settings.data
    worked = lesson.sequel is not None and not in_sequel

    with st.container(key="notices"):
        replay = now == "answer" and visit.experiments  # a control has moved
        stage.prepare(visit, lesson.runs(visit.settings), "play" if replay else ACTIONS[now])
        question = t(f"lesson.{number}.question", **lesson.givens(visit.settings, view))
        say(question, "question")

    with st.container(key="stage", horizontal=True):
        if not lesson.variants:
            show_scores(visit, hidden=now == "question")
        stage.show_stage(visit, view, lesson.measure)
        if lesson.sequel and visit.experiments:
            with st.container(key="panel"):
                if in_sequel:
                    show_panel(visit, "weights", view.by)
                elif now != "question":
                    show_worked_step(t, visit.experiments[0].finish())

    finished = all(experiment.run.finished for experiment in visit.experiments)
    answer = _answer(visit, lesson) if finished else ""
    verdict = st.container(key="answer", horizontal=True, vertical_alignment="center")
    if not view.present:
        with st.sidebar:
            words = Words(t(f"lesson.{number}.title"), question, answer)
            _show_sidebar(visit, lesson, view, words)

    with verdict:
        compute_on(visit)
        if now != "answer":
            say(t(f"lessons.{now}_hint"), "hint")
            return
        with st.container(gap=None):
            say(answer, "answer")
            if answer and visit.experiments and not worked:
                show_verdict(visit, lesson.diagnosed, with_remedy=False)
        if worked:
            button(visit, "lessons.sequel", partial(_open_sequel, visit, lesson))


def _answer(visit: Visit, lesson: Lesson) -> str:
    """With other settings than the lesson's, the figures stand but its moral may not."""
    t, key = visit.t, f"lesson.{visit.view.lesson}"
    runs = [experiment.run for experiment in visit.experiments]
    if [e.settings for e in visit.experiments] != lesson.runs(visit.settings):
        return ""  # they were refused
    figures = lesson.words(visit.settings, runs) if runs else score_figures(visit.view)
    own_settings = visit.settings in (lesson.settings, lesson.sequel)
    moral = t(f"{key}.moral") if own_settings else t("lessons.changed")
    return t("lessons.joined", figures=t(f"{key}.answer", **figures), moral=moral)


def _open_sequel(visit: Visit, lesson: Lesson) -> None:
    visit.settings = lesson.sequel or lesson.settings
    visit.playback.cue("wait")


def _show_sidebar(visit: Visit, lesson: Lesson, view: View, words: Words) -> None:
    t = visit.t
    menu(
        visit,
        "lesson",
        view.lesson,
        LESSONS,
        lambda number: visit.open_page("lessons", lesson=number),
        lambda number: f"{number}. {t(f'lesson.{number}.title')}",
    )
    for name in lesson.controls:
        control(visit, name)
    if visit.settings != lesson.settings:
        button(visit, "lessons.reset", partial(setattr, visit, "settings", lesson.settings))
    button(
        visit, "lessons.open", partial(_open_in_playground, visit, lesson, view), width="stretch"
    )
    if visit.experiments:
        folded(visit, "export", lambda visit: show_exports(visit, view, words, lesson.measure))


def _open_in_playground(visit: Visit, lesson: Lesson, view: View) -> None:
    runs = lesson.runs(visit.settings) or [visit.settings]
    pins = tuple(runs) if len(runs) > 1 else ()
    panel = "compare" if pins or view.refs else "weights" if lesson.sequel else None
    visit.open_page("playground", pins=pins, refs=view.refs, by=view.by, panel=panel)
    visit.settings = runs[-1]

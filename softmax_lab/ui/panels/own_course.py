"""A teacher's own course: opening its file, and adding the playground's run to it as a slide."""

from dataclasses import replace
from functools import partial

import streamlit as st

from softmax_lab.course.reading import LONGEST_TEXT, CourseError, read_course
from softmax_lab.course.writing import with_slide
from softmax_lab.exports.files import file_message
from softmax_lab.settings import View
from softmax_lab.settings.link import write_link
from softmax_lab.ui.markup import say
from softmax_lab.ui.session import Session
from softmax_lab.ui.widgets import button, file_input, holding

WORDS = "title", "question", "answer"


def show_course_file(session: Session) -> None:
    file_input(session.t("course.file"), ["toml"], partial(_open, session), max_upload_size=1)
    _show_outcome(session)
    if session.own_course:
        held = holding("own", session.view.own, partial(_show_own, session))
        st.toggle(session.t("control.own"), session.view.own, **held)


def _open(session: Session, name: str, content: bytes) -> None:
    """A file with a mistake changes nothing."""
    try:
        session.adopt_course(read_course(content))
    except CourseError as error:
        session.course_error = error.with_traceback(None)
    else:
        _show_own(session, True)


def _show_own(session: Session, own: bool) -> None:
    session.look(own=own)
    session.open_page("course", slide="")


def show_slide_maker(session: Session) -> None:
    t = session.t
    maker = st.popover(t("course.add"), key="slide-maker", on_change="rerun")
    if not maker.open:
        return
    with maker:
        with st.container(horizontal=True):  # above the form, whose button then holds still
            _show_outcome(session)
            if session.own_course:
                button(session, "course.see", partial(_show_own, session, True))
        with st.form("slide-words", border=False):
            for name in WORDS:
                st.text_input(t(f"course.{name}"), key=f"slide-{name}", max_chars=LONGEST_TEXT)
            say(t("course.measures"), "hint")
            st.form_submit_button(t("course.collect"), on_click=partial(_add, session))


def _add(session: Session) -> None:
    words = {name: st.session_state[f"slide-{name}"].strip() for name in WORDS}
    if not any(words.values()) and session.own_course:  # the second click of a double one
        return
    view = replace(session.view, **{name: getattr(View, name) for name in session.CARRIED})
    view = replace(view, slide="", panel=None if view.panel in ("compare", "table") else view.panel)
    try:
        course = with_slide(session.own_course, write_link(session.settings, view), **words)
    except CourseError as error:
        session.course_error = error.with_traceback(None)
    else:
        session.adopt_course(course)
        st.session_state.update({f"slide-{name}": "" for name in WORDS})


def _show_outcome(session: Session) -> None:
    if session.course_error:
        say(session.course_error.sentence(session.t), "notice")
    if course := session.own_course:
        save = partial(session.channel.tell, file_message("course.toml", course.source.encode()))
        button(
            session, "course.save", save, label=session.t("course.save", count=len(course.slides))
        )

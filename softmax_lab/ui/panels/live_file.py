"""The form for a single file that trains. No visitor can start a download from here."""

from functools import partial

import streamlit as st

from softmax_lab.site import runtime
from softmax_lab.site.publishing import SNIPPET, single_file
from softmax_lab.site.single import taken_from
from softmax_lab.ui import room
from softmax_lab.ui.markup import say, show_to_copy
from softmax_lab.ui.session import Session
from softmax_lab.visit.controls import run_controls


def show_live_file_form(session: Session) -> None:
    close = partial(setattr, session, "making_file", False)
    st.dialog(session.t("export.live").rstrip("…"), width="medium", on_dismiss=close)(_form)()


def _form() -> None:
    session: Session = st.session_state.session  # a fragment's arguments would outlive the visitor
    t = session.t
    if not runtime.is_cached():
        say(t("live.needs_runtime"), "notice")
        return show_to_copy(room.fetching_command(), t)
    private = any(entry.data.private for entry in session.request.entries)
    offered = [name for name in run_controls(session) if not (private and name == "data")]
    usual = [
        n for n in (session.slide.controls if session.slide else ("lr", "steps")) if n in offered
    ]
    ticked = st.pills(
        t("live.controls"),
        offered,
        selection_mode="multi",
        default=usual,
        format_func=lambda name: t(f"control.{name}"),
    )
    if private:
        say(t("live.rows"), "notice")
    say(t("live.embed"), "hint")
    show_to_copy(SNIPPET, t)
    if st.button(t("live.save"), type="primary"):
        controls = tuple(name for name in offered if name in ticked)
        session.channel.start("live", single_file, *taken_from(session, controls))
        session.making_file = False
        st.rerun()

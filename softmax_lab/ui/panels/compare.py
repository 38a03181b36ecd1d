"""Pinned runs, the race of learning rates, and references to hold a run against."""

from functools import partial

import streamlit as st

from softmax_lab.scene.stage import Stage
from softmax_lab.settings import LETTERS, options
from softmax_lab.ui.markup import say
from softmax_lab.ui.session import Session
from softmax_lab.ui.widgets import button, segments


def show_compare(session: Session) -> None:
    t, view, settings = session.t, session.view, session.settings
    shown = [entry.settings for entry in session.request.entries]
    with st.container(horizontal=True, vertical_alignment="center"):
        no_room = len(view.pins) == len(LETTERS) or settings in view.pins
        button(session, "compare.pin", session.pin, icon=":material/keep:", disabled=no_room)
        race = partial(session.channel.start, "race", Stage.race, session.request)
        no_rate = settings.optimizer == "newton" or settings not in shown
        label = t("compare.race_instead" if view.pins else "compare.race")
        button(session, "compare.race", race, label=label, disabled=no_rate)
        for number, pinned in enumerate(view.pins):
            # A pin that cannot be shown has no letter on screen, but must still be removable.
            letter = LETTERS[shown.index(pinned)] if pinned in shown else t(f"data.{pinned.data}")
            unpin = partial(session.unpin, pinned)
            button(session, f"unpin.{number}", unpin, label=t("compare.unpin", letter=letter))
        labels = {by: t(f"by.{by}") for by in options("by")}
        segments(session, "by", view.by, labels, lambda by: session.look(by=by), required=True)
        labels = {key: t(f"refs.{key}") for key in options("refs")}
        choose = lambda refs: session.look(refs=tuple(refs))  # noqa: E731
        segments(session, "refs", list(view.refs), labels, choose, selection_mode="multi")
    if not (view.pins or view.refs):
        say(t("compare.hint"), "hint")

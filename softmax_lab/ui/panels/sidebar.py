"""The playground's controls. A newcomer sees the first few; the rest are folded away."""

import streamlit as st

from softmax_core.datasets import LAYOUTS
from softmax_lab.settings import MOST_CHANGES, bounds
from softmax_lab.text.notation import exact
from softmax_lab.ui.markup import say
from softmax_lab.ui.panels.drawing import show_drawing_tools
from softmax_lab.ui.panels.own_data import show_table_controls
from softmax_lab.ui.session import Session
from softmax_lab.ui.widgets import (
    button,
    choice,
    folded,
    holding,
    side_by_side,
    slider,
    switch,
)
from softmax_lab.visit.controls import stops_for


def show_sidebar(session: Session) -> None:
    settings = session.settings
    choice(session, "data")
    with st.container():
        if settings.data in LAYOUTS:
            side_by_side(session, "classes", "points")
            side_by_side(session, "spread", "seed")
        elif settings.is_table:
            show_table_controls(session)
    slider(session, "lr", disabled=settings.optimizer == "newton")
    if settings.changes and settings.optimizer != "newton":
        t = session.t
        changes = (t("carry.change", step=step, lr=exact(lr)) for step, lr in settings.changes)
        say(t("table.separator").join(changes), "notice")
        button(session, "carry.forget", lambda: session.change(changes=()))
    slider(session, "steps")
    if any(one.settings == settings and one.recipe.start for one in session.request.entries):
        say(session.t("weights.started"), "notice")
        button(session, "weights.from_zero", lambda: session.change(start=()))
    with st.container(horizontal=True, vertical_alignment="center"):
        icon = ":material/play_arrow:"
        button(
            session,
            "run.train",
            session.train,
            type="primary",
            icon=icon,
            width="stretch",
        )
        switch(session, "autoplay")
    folded(session, "model", _model)
    folded(session, "optimizer", _optimizer)
    if not session.is_wide:
        folded(session, "draw", show_drawing_tools)
    if settings.data in LAYOUTS:
        folded(session, "data", _harder_data)


def _harder_data(session: Session) -> None:
    for name in "imbalance", "stretch", "noise":
        slider(session, name)


def _model(session: Session) -> None:
    switch(session, "bias")
    switch(session, "standardise")
    if session.is_wide:
        slider(session, "l2")
    else:
        side_by_side(session, "degree", "l2")
    choice(session, "loss")
    choice(session, "reduction")


def _optimizer(session: Session) -> None:
    t, settings = session.t, session.settings
    choice(session, "optimizer")
    if settings.optimizer == "minibatch":
        slider(session, "batch")
    if settings.optimizer == "newton":
        say(t("carry.newton"), "hint")
    else:
        _carry_on(session)


def _carry_on(session: Session) -> None:
    """From the paused step, go on with another learning rate."""
    t, settings, pause = session.t, session.settings, session.playback.pause
    shown = [entry.settings for entry in session.request.entries]
    if pause is None or settings not in shown:
        say(t("carry.hint"), "hint")
        return
    step = pause.steps[shown.index(settings)]
    earlier = tuple(change for change in settings.changes if change[0] < step)
    rate = st.session_state.get("carried_rate", settings.lr)
    held = holding("carry", rate, lambda rate: st.session_state.update(carried_rate=rate))
    st.select_slider(
        t("carry.rate"), stops_for("lr", rate, settings), rate, format_func=exact, **held
    )

    def carry_on() -> None:
        steps = settings.steps if step < settings.steps else min(2 * step, bounds("steps").high)
        change = step, st.session_state.get("carried_rate", rate)
        session.change(changes=(*earlier, change), steps=steps)
        session.playback.start("play", pause.clock)

    label = t("carry.on", step=step)
    button(session, "carry.on", carry_on, label=label, disabled=len(earlier) >= MOST_CHANGES)

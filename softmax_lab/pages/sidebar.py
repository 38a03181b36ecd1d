"""The playground's controls. A newcomer sees the first few; the rest are folded away."""

import math

import streamlit as st

from softmax_core.datasets import LAYOUTS
from softmax_lab.notation import exact
from softmax_lab.pages.drawing import show_drawing_tools
from softmax_lab.pages.markup import say
from softmax_lab.pages.own_data import show_dropped_rows, show_table_controls
from softmax_lab.pages.progress import train
from softmax_lab.pages.visit import Visit
from softmax_lab.pages.widgets import (
    button,
    choice,
    folded,
    holding,
    side_by_side,
    slider,
    stops_for,
    switch,
)
from softmax_lab.settings import MOST_CHANGES, RANGES


def show_sidebar(visit: Visit) -> None:
    settings = visit.settings
    choice(visit, "data")
    with st.container():
        if settings.data in LAYOUTS:
            side_by_side(visit, "classes", "points")
            side_by_side(visit, "spread", "seed")
        elif settings.is_table:
            show_table_controls(visit)
            show_dropped_rows(visit)
    slider(visit, "lr", disabled=settings.optimizer == "newton")
    slider(visit, "steps")
    with st.container(horizontal=True, vertical_alignment="center"):
        icon = ":material/play_arrow:"
        button(visit, "run.train", lambda: train(visit), type="primary", icon=icon, width="stretch")
        switch(visit, "autoplay")
    folded(visit, "model", _model)
    folded(visit, "optimizer", _optimizer)
    folded(visit, "draw", show_drawing_tools)
    if settings.data in LAYOUTS:
        folded(visit, "data", _harder_data)


def _harder_data(visit: Visit) -> None:
    for name in "imbalance", "stretch", "noise":
        slider(visit, name)


def _model(visit: Visit) -> None:
    switch(visit, "bias")
    switch(visit, "standardise", visit.settings.recipe.standardise)
    side_by_side(visit, "degree", "l2")
    choice(visit, "loss")
    choice(visit, "reduction")


def _optimizer(visit: Visit) -> None:
    t, settings = visit.t, visit.settings
    choice(visit, "optimizer")
    if settings.optimizer == "minibatch":
        slider(visit, "batch")
    if settings.optimizer == "newton":
        say(t("carry.newton"), "hint")
        return
    _carry_on(visit)
    if settings.changes:
        changes = (t("carry.change", step=step, lr=exact(lr)) for step, lr in settings.changes)
        say(t("table.separator").join(changes), "hint")
        button(visit, "carry.forget", lambda: visit.change(changes=()))


def _carry_on(visit: Visit) -> None:
    """From the paused step, go on with another learning rate."""
    settings, clock = visit.settings, visit.playback.clock
    shown = [experiment for experiment in visit.experiments if experiment.settings == settings]
    if clock is None or not shown:
        say(visit.t("carry.hint"), "hint")
        return
    run = shown[0].run
    step = int(run.steps[shown[0].snapshot(clock, visit.view.by)])
    earlier = tuple(change for change in settings.changes if change[0] < step)
    rate = st.session_state.get("carried_rate", settings.lr)
    st.select_slider(
        visit.t("carry.rate"),
        stops_for("lr", rate),
        rate,
        format_func=exact,
        **holding(visit, "carry", rate, lambda rate: st.session_state.update(carried_rate=rate)),
    )

    def carry_on() -> None:
        steps = settings.steps if step < settings.steps else min(2 * step, RANGES["steps"][1])
        visit.change(
            changes=(*earlier, (step, st.session_state.get("carried_rate", rate))), steps=steps
        )
        visit.playback.cue("play", clock if math.isfinite(clock) else step)

    label = visit.t("carry.on", step=step)
    button(visit, "carry.on", carry_on, label=label, disabled=len(earlier) >= MOST_CHANGES)

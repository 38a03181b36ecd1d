"""Runs that are still computing: going on with them, stopping them, and taking them up again."""

import time

import streamlit as st

from softmax_lab.pages.visit import Visit
from softmax_lab.pages.widgets import button

SCENE_EVERY = 0.5  # seconds, while a long run is computing


def train(visit: Visit) -> None:
    """Play from the start, and take up any run that was stopped."""
    for experiment in visit.experiments:
        experiment.stopped = False
    visit.playback.cue("play")


def _stop(visit: Visit) -> None:
    for experiment in visit.experiments:
        experiment.stopped = not experiment.run.finished


def compute_on(visit: Visit) -> None:
    """While a long run is computing: show progress, compute for a moment, and start over.

    Call it last. Any click, or the tab closing, ends this script and the computing with it.
    """
    waiting = visit.computing
    if not waiting:
        return
    if all(experiment.quick for experiment in waiting):
        visit.finish_quick_runs()
        st.rerun()
    done = sum(experiment.run.last_step for experiment in visit.experiments)
    total = sum(experiment.run.recipe.most_steps for experiment in visit.experiments)
    st.progress(done / total, visit.t("run.computing", done=done, total=total))
    button(visit, "run.stop", lambda: _stop(visit), icon=":material/stop:")
    deadline = time.monotonic() + SCENE_EVERY
    while waiting and time.monotonic() < deadline:
        _let_streamlit_interrupt()
        for experiment in waiting:
            experiment.advance()
        waiting = [experiment for experiment in waiting if experiment.computing]
    st.rerun()


def _let_streamlit_interrupt() -> None:
    """Streamlit stops a script only when the script calls it. This call sends nothing."""
    st.session_state.get("visit")

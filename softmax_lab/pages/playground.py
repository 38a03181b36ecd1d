"""The main page: controls on the left, the run in the middle, and a word on how it went."""

import streamlit as st

from softmax_lab.exports.page import Words
from softmax_lab.pages import stage
from softmax_lab.pages.compare import runs_to_show, show_compare
from softmax_lab.pages.markup import say
from softmax_lab.pages.own_data import show_preview, show_refused_file
from softmax_lab.pages.panels import show_panel
from softmax_lab.pages.progress import compute_on
from softmax_lab.pages.sidebar import show_sidebar
from softmax_lab.pages.take_away import show_exports
from softmax_lab.pages.verdict import show_verdict
from softmax_lab.pages.visit import Visit
from softmax_lab.pages.widgets import segments
from softmax_lab.settings import CHOICES


def show_playground(visit: Visit) -> None:
    t, view = visit.t, visit.view
    panels = [name for name in CHOICES["panel"] if name != "table" or visit.settings.is_table]
    panel = view.panel if view.panel in panels else None
    if not st.session_state.get("fold-draw") or view.present:
        visit.tool = None

    with st.container(key="notices"):
        show_refused_file(visit)
        runs = runs_to_show(visit)
        stage.prepare(visit, runs, "auto" if view.autoplay else "wait")
        if visit.settings not in runs:
            say(t("compare.full"), "notice")

    # A panel, and "carry on" among the optimiser's controls, speak of the step that is shown.
    alone = visit.playback.started and not (panel or st.session_state.get("fold-optimizer"))
    with st.container(key="stage", horizontal=True):
        stage.show_stage(visit, view, alone=alone)
        if panel == "table":
            with st.container(key="panel"):
                show_preview(visit)
        elif panel in ("point", "weights", "errors") and visit.experiments:
            with st.container(key="panel"):
                show_panel(visit, panel, view.by)

    verdict = st.container(key="verdict", horizontal=True, vertical_alignment="center")
    if not view.present or panel:
        labels = {name: t(f"panel.{name}") for name in panels}
        segments(visit, "panel", panel, labels, lambda name: visit.look(panel=name))
    with st.container(key="drawer"):
        if panel == "compare":
            show_compare(visit)
        elif panel == "export" and visit.experiments:
            show_exports(visit, view, Words(t("app.name")))
    if not view.present:
        with st.sidebar:
            show_sidebar(visit)

    if alone:
        stage.serve_alone(visit)
    with verdict:
        compute_on(visit)
        if visit.experiments and visit.playback.started:
            show_verdict(visit, visit.focus)
        elif visit.experiments:
            say(t("run.waiting"), "verdict")

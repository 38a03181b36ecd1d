"""The export buttons. Each file is made only when its button is pressed."""

import copy
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from softmax_core.runs import Run
from softmax_core.datasets import Split
from softmax_lab.exports.notebook import notebook
from softmax_lab.exports.numbers import data_csv, fits_an_upload, history_csv, weights_csv
from softmax_lab.exports.page import Words, html_page
from softmax_lab.names import namer
from softmax_lab.pages.markup import say
from softmax_lab.pages.visit import Visit
from softmax_lab.pages.widgets import button, calling
from softmax_lab.scene import build_scene
from softmax_lab.settings import LETTERS, View


def show_exports(visit: Visit, view: View, words: Words, measure: str = "loss") -> None:
    t, experiments = visit.t, visit.experiments
    experiment = experiments[visit.focus]
    name, source = namer(experiment.settings, t), experiment.data.source
    run = _renamed(experiment.run, name)
    busy = any(one.computing for one in experiments)
    label = name(source.label_name) if source else t("point.class")

    def page() -> bytes:
        return html_page(build_scene(experiments, replace(view, panel=None), measure), words, t)

    def offer(key: str, file_name: str, make: bytes | Callable[[], bytes], **look: str) -> None:
        options = {"key": f"export-{key}", "on_click": "ignore", "disabled": busy, **look}
        st.download_button(t(f"export.{key}"), make, file_name, **options)  # type: ignore[arg-type]

    with st.container(horizontal=True, vertical_alignment="center"):
        offer("html", "softmax-run.html", page)
        for picture in "png", "svg":
            _offer_picture(visit, picture)
        if visit.gif:
            offer("save_gif", "softmax-run.gif", visit.gif, type="primary")
        else:
            button(visit, "export.gif", partial(_order, visit, "gif", ""), disabled=busy)
        offer("data", "softmax-data.csv", partial(data_csv, run, t, label))
        offer("history", "softmax-loss.csv", partial(history_csv, run, t))
        offer("weights", "softmax-weights.csv", partial(weights_csv, run, t))
        offer("notebook", "softmax-run.ipynb", partial(notebook, run, t))
    if not fits_an_upload(run):
        say(t("export.train_only"), "hint")
    if len(experiments) > 1:
        say(t("export.of_race", letter=LETTERS[visit.focus]), "hint")


def _renamed(run: Run, name: Callable[[str], str]) -> Run:
    """The run with its classes and features named as the page names them."""
    train, renamed = run.data.train, copy.copy(run)
    classes, features = tuple(map(name, train.class_names)), tuple(map(name, train.feature_names))
    parts = (replace(part, class_names=classes, feature_names=features) for part in run.data)
    renamed.data = Split(*parts)
    return renamed


def _offer_picture(visit: Visit, picture: str) -> None:
    t, runs = visit.t, len(visit.experiments)
    charts = {f"map{i}": f"{t('export.map')} {LETTERS[i] * (runs > 1)}" for i in range(runs)}
    charts["curves"] = t("export.curves")
    if runs == 1:
        charts["heatmaps"] = t("export.heatmaps")
    key = f"export-{picture}"
    chosen = calling(visit, lambda: _order(visit, picture, st.session_state[key]))
    st.menu_button(
        picture.upper(), list(charts), key=key, on_click=chosen, format_func=charts.__getitem__
    )


def _order(visit: Visit, picture: str, chart: str) -> None:
    visit.order = {"id": str(time.time_ns()), "format": picture, "chart": chart}

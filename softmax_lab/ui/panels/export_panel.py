"""The Export menu. A worker or the player makes each file, and the page then saves it."""

import streamlit as st

from softmax_lab.exports.files import file_of_run, recording
from softmax_lab.exports.numbers import fits_an_upload
from softmax_lab.scene.panels import panels_for
from softmax_lab.settings import LETTERS
from softmax_lab.ui.panels.live_file import show_live_file_form
from softmax_lab.ui.session import Session


def show_export_menu(session: Session) -> None:
    t, request = session.t, session.request
    runs = len(request.entries)
    if not runs:
        return
    wide = [entry.data.split.train.is_wide for entry in request.entries]
    names = [t("export.wheel" if is_wide else "export.map") for is_wide in wide]
    charts = {f"map{i}": f"{name} {LETTERS[i] * (runs > 1)}" for i, name in enumerate(names)}
    charts["curves"] = t("export.curves")
    if (panel := request.view.panel) in ("slice", "landscape") and panel in panels_for(request):
        charts[panel] = t(f"panel.{panel}")
    elif runs == 1 and panel not in panels_for(request):
        charts["heatmaps"] = t("panel.weights" if wide[0] else "export.heatmaps")
    labels = {kind: t(f"export.{kind}") for kind in ("html", "live", "gif")}
    for picture in "png", "svg":
        labels |= {f"{picture} {key}": f"{picture.upper()}: {name}" for key, name in charts.items()}
    whole = fits_an_upload(request.entries[request.focus].data.split)
    for kind in "data", "history", "weights", "notebook":
        label = t("export.train_only" if kind == "data" and not whole else f"export.{kind}")
        labels[kind] = f"{label} ({LETTERS[request.focus]})" if runs > 1 else label

    key = f"export-{hash(tuple(labels.values()))}"
    st.menu_button(
        t("panel.export"),
        list(labels),
        key=key,
        icon=":material/download:",
        format_func=labels.__getitem__,
        on_click=lambda: _export(session, *st.session_state[key].split()),
    )
    if session.making_file:
        show_live_file_form(session)


def _export(session: Session, kind: str, chart: str = "") -> None:
    if kind in ("png", "svg", "gif"):
        session.channel.tell({"order": {"format": kind, "chart": chart}})
    elif kind == "live":
        session.making_file = True
    elif kind == "html":
        session.channel.start(kind, recording, session.request)
    else:
        session.channel.start(kind, file_of_run, session.request, kind)

"""Tables: the upload, the choice of columns, and the preview."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from softmax_core.tables import TableError
from softmax_lab.names import namer
from softmax_lab.pages.markup import reason, say, show_table, strong
from softmax_lab.pages.visit import Visit
from softmax_lab.pages.widgets import button, calling, control, menu, switch
from softmax_lab.settings import NO_FEATURE, Settings
from softmax_lab.sources import Refusal, Table, Upload, load_data, table_for

FILE_TYPES = ["csv", "tsv", "txt", "data", "dat", "xlsx"]
PREVIEW_ROWS, PREVIEW_COLUMNS = 8, 30


def show_table_controls(visit: Visit) -> None:
    if visit.settings.data == "upload":
        received = calling(visit, _receive, visit)
        st.file_uploader(visit.t("table.upload"), FILE_TYPES, key="file", on_change=received)
    with suppress(Refusal, TableError):  # the notice above the charts says why
        table = table_for(visit.settings, visit.upload)
        if visit.settings.data == "upload":
            _show_file_options(visit, table)
        _show_columns(visit, table)
    control(visit, "seed")


def _show_file_options(visit: Visit, table: Table) -> None:
    found = table.frame.attrs
    if len(found["sheets"]) > 1:
        menu(visit, "sheet", found["sheet"], found["sheets"], lambda s: visit.change(sheet=s))
    switch(visit, "header", found["header"])


def _show_columns(visit: Visit, table: Table) -> None:
    t, columns = visit.t, list(table.frame.columns)
    try:
        features, label = table.columns(visit.settings)
    except TableError:  # no guess was possible, but the user may know better
        features, label = tuple(table.numeric[:1] or columns[:1]), columns[-1]
    chosen = dict(zip(("x1", "x2"), (*features, NO_FEATURE), strict=False), label=label)

    def choose(role: str, column: str) -> None:
        """Taking a column that is in use swaps the two."""
        swapped = {other: chosen[role] for other in chosen if chosen[other] == column}
        visit.change(**chosen | swapped | {role: column})

    def spell(column: str) -> str:
        return t("table.no_feature") if column == NO_FEATURE else namer(visit.settings, t)(column)

    options = {"x1": table.numeric, "x2": [*table.numeric, NO_FEATURE], "label": columns}
    for role, column in chosen.items():
        menu(visit, role, column, options[role], partial(choose, role), spell)


def _receive(visit: Visit) -> None:
    """A file that cannot be used changes nothing: the data in use stays."""
    visit.refused, file = None, st.session_state.file
    if file is None:
        return
    upload = Upload(file.name, file.getvalue())
    # The first file may be the one that a link is waiting for, with its columns and edits.
    attempts = (
        [_afresh(visit.settings)] if visit.upload else [visit.settings, _afresh(visit.settings)]
    )
    for settings in attempts:
        try:
            load_data(settings, upload)
        except (Refusal, TableError) as error:
            visit.refused = upload, error
        else:
            _adopt(visit, upload, settings)
            return


def _afresh(settings: Settings) -> Settings:
    return replace(settings, x1="", x2="", label="", sheet="", header=None, keep_na=False, edits=())


def _adopt(visit: Visit, upload: Upload, settings: Settings) -> None:
    if visit.upload:
        visit.look(pins=tuple(pin for pin in visit.view.pins if pin.data != "upload"))
    visit.upload, visit.settings, visit.refused = upload, settings, None
    visit.look(panel="table")


def show_refused_file(visit: Visit) -> None:
    if not visit.refused or visit.settings.data != "upload":
        return
    upload, error = visit.refused
    say(visit.t("table.refused", name=upload.name, reason=reason(error, visit.t)), "notice")
    if upload.readable:
        button(visit, "table.choose", lambda: _adopt(visit, upload, _afresh(visit.settings)))


def show_dropped_rows(visit: Visit) -> None:
    t, source = visit.t, visit.experiments[-1].data.source if visit.experiments else None
    if source is None:
        return
    name = namer(visit.settings, t)
    if source.dropped:
        gaps = (
            t("table.gap", count=n, column=name(column)) for column, n in source.missing.items()
        )
        why = t("table.separator").join(gaps)
        say(t("table.dropped", dropped=source.dropped, kept=len(source.y), why=why), "hint")
    if source.na_labels:
        switch(visit, "keep_na")


def show_preview(visit: Visit) -> None:
    t, settings = visit.t, visit.settings
    try:
        table = table_for(settings, visit.upload)
    except (Refusal, TableError):
        return
    used: list[str] = []
    with suppress(TableError):
        features, label = table.columns(settings)
        used = [name for name in dict.fromkeys((*features, label)) if name in table.frame]
    own = settings.data == "upload" and visit.upload
    rows, columns = table.frame.shape
    title = own.name if own else t(f"data.{settings.data}")
    say(t("table.size", name=title, rows=rows, columns=columns), "title")
    shown = list(dict.fromkeys([*used, *table.frame.columns]))[:PREVIEW_COLUMNS]
    head = table.frame.head(PREVIEW_ROWS)[shown].astype(object)
    spell = namer(settings, t)
    cells = (
        [strong(spell(str(value)), i < len(used)) for i, value in enumerate(row)]
        for row in head.where(head.notna(), "").to_numpy()
    )
    show_table([spell(name) for name in shown], cells, t("panel.table"))
    say(t("table.private" if own else f"credit.{settings.data}"), "hint")

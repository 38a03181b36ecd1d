"""Tables: the upload, the choice of columns, and the preview."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import streamlit as st

from softmax_core.tables import ENCODINGS, FILE_TYPES, TableError
from softmax_lab.data.sources import Refusal, load_data
from softmax_lab.data.tables import Table, Upload, table_for
from softmax_lab.scene.names import namer
from softmax_lab.settings import TABLE_CHOICES, Settings
from softmax_lab.ui import uploads
from softmax_lab.ui.markup import reason, say, show_table, strong
from softmax_lab.ui.panels.columns import MOST_NAMED, show_columns
from softmax_lab.ui.session import Session
from softmax_lab.ui.widgets import button, control, file_input, menu, switch

PREVIEW_ROWS, PREVIEW_COLUMNS = 8, 30


def show_table_controls(session: Session) -> None:
    if session.settings.data == "upload":
        _show_file(session)
    with suppress(Refusal, TableError):  # the notice above the charts says why
        table = table_for(session.settings, session.upload)
        show_columns(session, table)
        _show_unused_rows(session, table)
    control(session, "seed")


def _show_file(session: Session) -> None:
    t, upload, settings = session.t, session.upload, session.settings
    file_input(t("table.upload"), FILE_TYPES, partial(_receive, session))
    if not (upload and upload.suits(settings)):
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        say(upload.name, "file")
        button(session, "table.remove", partial(_remove, session), icon=":material/close:")
    found: dict[Any, Any] = {"encoding": settings.encoding, "sheets": [], "header": None}
    with suppress(TableError):
        found = upload.table(settings).frame.attrs
    if found["encoding"]:
        encode = lambda name: session.change(encoding=name)  # noqa: E731
        spell = lambda name: ENCODINGS.get(name) or name  # noqa: E731
        menu(session, "encoding", found["encoding"], ENCODINGS, encode, spell)
    if len(found["sheets"]) > 1:
        menu(session, "sheet", found["sheet"], found["sheets"], lambda s: session.change(sheet=s))
    switch(session, "header", found["header"])


def _receive(session: Session, name: str, content: bytes) -> None:
    """A file that cannot be used changes nothing: the data in use stays."""
    uploads.admit(upload := Upload(name, content))
    settings = session.settings
    attempts = [settings.without(*TABLE_CHOICES)]
    if not (session.upload and session.upload.suits(settings)):
        # A link is waiting for a file. Its columns may suit another one too, but not its edits.
        attempts.insert(
            0, settings if upload.suits(settings) else settings.without("file", "edits")
        )
    for attempt in attempts:
        try:
            load_data(attempt, upload)
        except (Refusal, TableError) as error:
            session.refused = upload, error.with_traceback(None)
        else:
            return _adopt(session, upload, attempt)


def _adopt(session: Session, upload: Upload, settings: Settings) -> None:
    _remove(session)
    session.upload, session.settings = upload, replace(settings, file=upload.fingerprint)
    session.look(panel="table")


def _remove(session: Session) -> None:
    """With the file go the settings and the pinned runs that were about it."""
    if upload := session.upload:
        uploads.forget(upload)
        others = (pin for pin in session.view.pins if pin.data != "upload" or not upload.suits(pin))
        session.look(pins=tuple(others), focus=None, point=None, line=(), hand=())
    session.upload = session.refused = None
    session.settings = session.settings.without(*TABLE_CHOICES, "changes")


def show_refused_file(session: Session) -> None:
    if not session.refused or session.settings.data != "upload":
        return
    upload, error = session.refused
    say(session.t("table.refused", name=upload.name, reason=reason(error, session.t)), "notice")
    if upload.tables:  # it has been read as a table, usable or not
        button(session, "table.choose", partial(_adopt_refused, session))


def _adopt_refused(session: Session) -> None:
    """The callback is not given the file, since Streamlit keeps it after the visitor has left."""
    if session.refused:
        _adopt(session, session.refused[0], session.settings.without(*TABLE_CHOICES))


def _show_unused_rows(session: Session, table: Table) -> None:
    t, name = session.t, namer(session.settings, session.t)
    if skipped := table.frame.attrs.get("skipped"):
        say(t("table.skipped", count=skipped), "hint")
    source = table.dataset(session.settings)
    if source.dropped:
        gaps = (
            t("table.gap", count=n, column=name(c))
            for c, n in islice(source.missing.items(), MOST_NAMED)
        )
        why = t("table.separator").join(gaps)
        say(t("table.dropped", dropped=source.dropped, kept=len(source.y), why=why), "hint")
    if source.set_name:
        say(t("table.own_split", column=source.set_name), "hint")
    if source.na_labels:
        switch(session, "keep_na")


def show_preview(session: Session) -> None:
    t, settings = session.t, session.settings
    try:
        table = table_for(settings, session.upload)
    except (Refusal, TableError):
        return
    used: list[str] = []
    with suppress(TableError):
        features, label = table.columns(settings)
        chosen = (*features, label) if len(features) < PREVIEW_COLUMNS else (label, *features)
        used = [name for name in dict.fromkeys(chosen) if name in table.frame]
    own = settings.data == "upload" and session.upload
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

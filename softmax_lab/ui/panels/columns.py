"""The choice of a table's columns: two for the map, all of them, or any."""

from contextlib import suppress
from functools import partial

import streamlit as st

from softmax_core.tables import TableError
from softmax_lab.data.sources import Refusal
from softmax_lab.data.tables import Table, table_for
from softmax_lab.scene.names import namer
from softmax_lab.settings import ALL, NO_FEATURE
from softmax_lab.ui.markup import say
from softmax_lab.ui.session import Session
from softmax_lab.ui.widgets import holding, menu

MOST_NAMED = 15  # columns in a sentence or a box


def show_columns(session: Session, table: Table) -> None:
    t, settings, columns = session.t, session.settings, list(table.frame.columns)
    try:
        features, label = table.columns(settings)
    except TableError:  # no guess was possible, but the user may know better
        features, label = tuple(table.offered[:1] or columns[:1]), settings.label or columns[-1]
    with suppress(Refusal, TableError):
        if side := table.splits(settings)[0].train.picture_side:
            say(t("table.pictures", side=side), "hint")
            others = list(table.frame.columns.difference(list(features), sort=False))
            if len(others) > 1:
                menu(session, "label", label, others, lambda name: session.change(label=name))
            return

    use_all = settings.features == ALL or (not settings.features and len(features) > 2)
    held = holding("all_columns", use_all, partial(_use_all, session, label))
    st.toggle(t("control.all_columns"), use_all, **held)
    if use_all or settings.features:
        _show_any(session, table, features, label, use_all)
    else:
        _show_two(session, table, features, label)
    if settings.features == ALL:
        _show_left_out(session, table.survey(label)[1])


def _use_all(session: Session, label: str, on: bool) -> None:
    """It looks the table up, since a callback outlives its visitor and must hold no file."""
    session.change(features=ALL if on else ())
    with suppress(Refusal, TableError):
        table = table_for(session.settings, session.upload)
        features, _ = table.columns(session.settings)
        if not on and (len(features) > 2 or label in features):
            x1, x2, *_ = *(name for name in table.offered if name != label), NO_FEATURE, NO_FEATURE
            session.change(x1=x1, x2=x2)


def _show_two(session: Session, table: Table, features: tuple[str, ...], label: str) -> None:
    t = session.t
    chosen = dict(zip(("x1", "x2"), (*features, NO_FEATURE), strict=False), label=label)

    def choose(role: str, column: str) -> None:
        """Taking a column that is in use swaps the two."""
        swapped = {other: chosen[role] for other in chosen if chosen[other] == column}
        session.change(**chosen | swapped | {role: column})

    def spell(column: str) -> str:
        return t("table.no_feature") if column == NO_FEATURE else namer(session.settings, t)(column)

    options = {
        "x1": table.offered,
        "x2": [*table.offered, NO_FEATURE],
        "label": list(table.frame.columns),
    }
    for role, column in chosen.items():
        menu(session, role, column, options[role], partial(choose, role), spell)


def _show_any(
    session: Session, table: Table, features: tuple[str, ...], label: str, use_all: bool
) -> None:
    t, spell = session.t, namer(session.settings, session.t)
    shown = [] if use_all and len(features) > MOST_NAMED else list(dict.fromkeys(features))
    listed = list(dict.fromkeys([*(name for name in table.offered if name != label), *shown]))

    def pick(names: list[str]) -> None:
        session.change(features=tuple(names) or ALL, label=label)

    def relabel(column: str) -> None:
        rest = () if use_all else tuple(name for name in features if name != column)
        session.change(features=rest or ALL, label=column)

    held = holding("features", shown, pick, map(spell, listed))
    st.multiselect(t("control.features"), listed, shown, spell, placeholder=t("table.pick"), **held)
    menu(session, "label", label, table.frame.columns, relabel, spell)


def _show_left_out(session: Session, left_out: dict[str, str]) -> None:
    t, spell, reasons = session.t, namer(session.settings, session.t), []
    for why in dict.fromkeys(left_out.values()):
        names = [f"“{spell(name)}”" for name in left_out if left_out[name] == why]
        columns = t("title.separator").join(names[:MOST_NAMED]) + "…" * (len(names) > MOST_NAMED)
        reasons.append(t(f"table.left_out_{why}", columns=columns))
    if reasons:
        say(t("table.left_out", why=t("table.separator").join(reasons)), "hint")

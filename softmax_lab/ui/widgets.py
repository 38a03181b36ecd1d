"""Streamlit's widgets, bound to a field of Settings or View."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from softmax_lab.settings import FIELDS, options
from softmax_lab.settings.kinds import Choice, Number
from softmax_lab.text.notation import exact
from softmax_lab.ui.session import Session
from softmax_lab.visit.controls import stops_for


def holding(
    name: str, value: Any, apply: Callable[[Any], object], labels: Iterable[str] = ()
) -> dict[str, Any]:
    """Arguments that make a widget show `value`, and pass what the user chooses to `apply`.

    A widget remembers its choice, by the label shown, and a browser may send that again at any
    time. So one that is out of date is not corrected but replaced, by one with a new key.
    """
    state, labels = st.session_state, tuple(labels)
    number, shown = state.get(f"widget {name}", (0, labels))
    if shown != labels or state.get(f"{name}-{number}", value) != value:
        number += 1
    state[f"widget {name}"], key = (number, labels), f"{name}-{number}"

    def heard() -> None:
        nonlocal value
        if state[key] != value:  # once a widget has gone, Streamlit takes its old value for news
            apply(value := state[key])

    return {"key": key, "on_change": heard}


def slider(session: Session, name: str, disabled: bool = False) -> None:
    value, apply = session.field(name)
    st.select_slider(
        session.t(f"control.{name}"),
        stops_for(name, value, session.settings),
        value,
        format_func=exact,
        disabled=disabled,
        **holding(name, value, apply),
    )


def switch(session: Session, name: str, value: bool | None = None) -> None:
    """`value` stands in for a field that leaves it to us."""
    chosen, apply = session.field(name)
    if name == "standardise":
        value = session.settings.recipe.standardise
    shown = bool(value if chosen is None else chosen)
    st.toggle(session.t(f"control.{name}"), shown, **holding(name, shown, apply))


def menu(
    session: Session,
    name: str,
    value: Any,
    offered: Iterable[Any],
    apply: Callable[[Any], object],
    spell: Callable[[Any], str] = str,
) -> None:
    """Its options are plain text, so users' names are safe here."""
    listed = list(dict.fromkeys([*offered, value]))
    label, held = session.t(f"control.{name}"), holding(name, value, apply, map(spell, listed))
    st.selectbox(label, listed, listed.index(value), spell, filter_mode=None, **held)


def choice(session: Session, name: str) -> None:
    value, apply = session.field(name)
    menu(session, name, value, options(name), apply, lambda option: session.t(f"{name}.{option}"))


def segments(
    session: Session,
    name: str,
    value: Any,
    labels: dict[Any, str],
    apply: Callable[[Any], object],
    **look: Any,
) -> None:
    st.segmented_control(
        session.t(f"control.{name}"),
        list(labels),
        default=value,
        format_func=labels.__getitem__,
        **{"label_visibility": "collapsed", **look},
        **holding(name, value, apply, labels.values()),
    )


def control(session: Session, name: str) -> None:
    """The usual widget for a field."""
    match FIELDS[name]:
        case Choice():
            choice(session, name)
        case Number(low, high, ()):
            value, apply = session.field(name)
            label, held = session.t(f"control.{name}"), holding(name, value, apply)
            st.number_input(label, low, high, value, **held)
        case Number():
            slider(session, name)
        case _:
            switch(session, name)


def side_by_side(session: Session, *names: str) -> None:
    for name, column in zip(names, st.columns(len(names)), strict=True):
        with column:
            control(session, name)


def button(session: Session, key: str, action: Callable[[], None], **look: Any) -> None:
    label = look.pop("label", None) or session.t(key)
    st.button(label, key=key.replace(".", "-"), on_click=action, **look)


def file_input(
    label: str, types: Sequence[str], receive: Callable[[str, bytes], None], **look: Any
) -> None:
    """An uploader that is emptied after each file, so that it never lists one that has gone."""
    key = f"file-{types[0]}-{st.session_state.setdefault('files', 0)}"

    def take() -> None:
        file, context = st.session_state[key], get_script_run_ctx()
        if context and hasattr(file, "name"):  # else it is one that we have taken already
            st.session_state.files += 1
            context.uploaded_file_mgr.remove_session_files(context.session_id)  # or it keeps a copy
            receive(file.name, file.getvalue())

    st.file_uploader(label, types, key=key, on_change=take, **look)


def folded(session: Session, name: str, contents: Callable[[Session], None]) -> None:
    """An expander whose contents cost nothing while it is closed."""
    expander = st.expander(session.t(f"fold.{name}"), key=f"fold-{name}", on_change="rerun")
    if expander.open:
        with expander:
            contents(session)


def is_unfolded(name: str) -> bool:
    return bool(st.session_state.get(f"fold-{name}"))

"""Streamlit's widgets, bound to a field of Settings or View."""

from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from softmax_lab.notation import exact
from softmax_lab.pages.visit import Visit
from softmax_lab.settings import CHOICES, MOST_POINTS, RANGES, Settings


def _decades(*multiples: float) -> list[float]:
    return [float(f"{m}e{power}") for power in range(-5, 6) for m in multiples]


def _tenths(low: int, high: int) -> list[float]:
    return [tenth / 10 for tenth in range(low, high + 1)]


STOPS: dict[str, list[float]] = {
    "classes": list(range(13)),
    "degree": [1, 2, 3],
    "batch": [1, 2, 5, 10, 20, 32, 50, 64, 100, 128, 256],
    "spread": [0.05, *_tenths(1, 16), 1.8, 2, 2.5, 3, 4, 5],
    "noise": [0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4],
    "l2": [0, *_decades(1, 3)],
    "line_lr": [0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.013, 0.015, 0.016, 0.017],
    **dict.fromkeys(["z1", "z2", "z3", "margin"], _tenths(-80, 80)[::5]),
}
ROUND_NUMBERS = _decades(1, 2, 3, 5)


def calling(visit: Visit, action: Callable[..., object], *args: Any, **kwargs: Any) -> Any:
    """A callback for a widget."""

    def callback() -> None:
        visit.control_spoke = True
        action(*args, **kwargs)

    return callback


def holding(visit: Visit, name: str, value: Any, apply: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments that make a widget show `value`, and pass what the user chooses to `apply`."""
    key = f"{name}-{visit.view.lang}"  # a widget remembers its choice by the label shown
    if st.session_state.get(key, value) != value:
        st.session_state[key] = value
    return {"key": key, "on_change": calling(visit, lambda: apply(st.session_state[key]))}


def _field(visit: Visit, name: str) -> tuple[Any, Callable[[Any], None]]:
    if hasattr(Settings, name):
        return getattr(visit.settings, name), lambda value: visit.change(**{name: value})
    return getattr(visit.view, name), lambda value: visit.look(**{name: value})


def stops_for(name: str, value: float, high: float | None = None) -> list[float]:
    """A link may hold any value in range, so the present value is always a stop."""
    low, limit = RANGES[name]
    high = high or limit
    kind = type(low)
    stops = {kind(stop) for stop in STOPS.get(name, ROUND_NUMBERS) if low <= stop <= high}
    return sorted(stops | {kind(value), kind(high)})


def slider(visit: Visit, name: str, disabled: bool = False) -> None:
    value, apply = _field(visit, name)
    high = MOST_POINTS // visit.settings.classes if name == "points" else None
    st.select_slider(
        visit.t(f"control.{name}"),
        stops_for(name, value, high),
        value,
        format_func=exact,
        disabled=disabled,
        **holding(visit, name, value, apply),
    )


def switch(visit: Visit, name: str, value: bool | None = None) -> None:
    """`value` stands in for a field that leaves it to us."""
    chosen, apply = _field(visit, name)
    shown = bool(value if chosen is None else chosen)
    st.toggle(visit.t(f"control.{name}"), shown, **holding(visit, name, shown, apply))


def menu(
    visit: Visit,
    name: str,
    value: Any,
    options: Iterable[Any],
    apply: Callable[[Any], object],
    spell: Callable[[Any], str] = str,
) -> None:
    """Its options are plain text, so users' names are safe here."""
    listed = list(dict.fromkeys([*options, value]))
    label, held = visit.t(f"control.{name}"), holding(visit, name, value, apply)
    st.selectbox(label, listed, listed.index(value), spell, filter_mode=None, **held)


def choice(visit: Visit, name: str) -> None:
    value, apply = _field(visit, name)
    menu(visit, name, value, CHOICES[name], apply, lambda option: visit.t(f"{name}.{option}"))


def segments(
    visit: Visit,
    name: str,
    value: Any,
    labels: dict[Any, str],
    apply: Callable[[Any], object],
    **options: Any,
) -> None:
    st.segmented_control(
        visit.t(f"control.{name}"),
        list(labels),
        default=value,
        format_func=labels.__getitem__,
        **{"label_visibility": "collapsed", **options},
        **holding(visit, name, value, apply),
    )


def control(visit: Visit, name: str) -> None:
    """The usual widget for a field."""
    if name in CHOICES:
        choice(visit, name)
    elif name == "seed":
        value, apply = _field(visit, name)
        low, high = map(int, RANGES[name])
        held = holding(visit, name, value, apply)
        st.number_input(visit.t("control.seed"), low, high, value, **held)
    elif name in RANGES:
        slider(visit, name)
    else:
        switch(visit, name)


def side_by_side(visit: Visit, *names: str) -> None:
    for name, column in zip(names, st.columns(len(names)), strict=True):
        with column:
            control(visit, name)


def button(visit: Visit, key: str, action: Callable[[], object], **options: Any) -> None:
    label = options.pop("label", None) or visit.t(key)
    st.button(label, key=key.replace(".", "-"), on_click=calling(visit, action), **options)


def folded(visit: Visit, name: str, contents: Callable[[Visit], None]) -> None:
    """An expander whose contents cost nothing while it is closed."""
    nothing = calling(visit, lambda: None)
    expander = st.expander(visit.t(f"fold.{name}"), key=f"fold-{name}", on_change=nothing)
    if expander.open:
        with expander:
            contents(visit)

"""Streamlit components. Each is a few lines that hand over to a module in js/."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from softmax_lab.player.assets import folder

LOADER = """
const folder = location.origin + location.pathname.replace(/\\/?$/, "/") + "{folder}/";
export default (component) => {{
  import(folder + "{module}").then((module) => module.{function}(component));
}};
"""


@cache
def _component(module: str, function: str) -> Callable[..., Any]:
    js = LOADER.format(folder=folder(), module=module, function=function)
    # plotly.js puts its styles in the page's head, where a shadow root would not see them.
    return st.components.v2.component(function, js=js, isolate_styles=False)


def _as_bytes(data: dict[str, Any]) -> bytes:
    """Streamlit would parse and sort JSON again on every rerun; bytes it only passes on."""
    return json.dumps(data, separators=(",", ":"), allow_nan=False).encode()


def _passing(key: str, name: str, listener: Callable[[Any], None]) -> Callable[[], None]:
    return lambda: listener(st.session_state[key][name])


def show_player(
    scene: dict[str, Any], on_events: Callable[[Any], None], on_film: Callable[[Any], None]
) -> None:
    _component("mount.js", "showPlayer")(
        key="lab",
        data=_as_bytes(scene),
        on_events_change=_passing("lab", "events", on_events),
        on_film_change=_passing("lab", "film", on_film),
    )


def send_whole(scene: dict[str, Any]) -> None:
    """Follow up a scene of a run's first steps; a page cannot show one component twice."""
    _component("mount.js", "takeWhole")(key="whole", data=_as_bytes(scene))


@st.fragment
def listen_aside(on_events: Callable[[Any], None]) -> None:
    """Events that come this way rerun only this fragment."""
    listener = _passing("aside", "events", on_events)
    _component("mount.js", "speakAside")(key="aside", on_events_change=listener)


def show_figure(figure: dict[str, Any], summary: str, **options: Any) -> None:
    """A plotly figure that changes in place, where st.plotly_chart would flash."""
    data = _as_bytes({**figure, "summary": summary, **options})
    _component("figure.js", "showFigure")(key="figure", data=data)


def tell_page(lang: str, on_turn: Callable[[Any], None], *, turns: bool, heard: int) -> None:
    """Declare the page's language, and whether PageDown and PageUp turn it."""
    _component("page.js", "tellPage")(
        key="clicker",
        data={"lang": lang, "turns": turns, "heard": heard},
        on_turns_change=_passing("clicker", "turns", on_turn),
    )

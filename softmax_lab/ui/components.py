"""The two Streamlit components. Each is a line that hands over to js/host.js."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from softmax_lab.ui.server import scripts_folder
from softmax_lab.ui.streamlit_markup import SELECTORS

LOADER = """
const base = location.origin + location.pathname.replace(/\\/?$/, "/");
export default (component) => {{
  import(base + "{folder}/host.js").then((host) => host.{function}(component, base, {selectors}));
}};
"""


@cache
def _component(function: str) -> Callable[..., Any]:
    js = LOADER.format(folder=scripts_folder(), function=function, selectors=json.dumps(SELECTORS))
    # plotly.js puts its styles in the page's head, where a shadow root would not see them.
    return st.components.v2.component(function, js=js, isolate_styles=False)


def place_player() -> None:
    _component("placePlayer")(key="lab")


def tell_page(**state: Any) -> None:
    """What the page's own script needs to know: `Page` in js/host.d.ts."""
    _component("tellPage")(key="page", data=state, on_events_change=lambda: None)


def page_events() -> list[dict[str, Any]]:
    """The page repeats its events until we say that we have heard them."""
    return st.session_state.get("page", {}).get("events") or []

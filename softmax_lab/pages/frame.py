"""What is around every page: the URL, the styles, and the bar along the top."""

from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from softmax_lab.pages.derivation import show_derivation, turn_chapter
from softmax_lab.pages.lecture import show_lesson, turn_lesson
from softmax_lab.pages.markup import say
from softmax_lab.pages.playground import show_playground
from softmax_lab.pages.share import show_share
from softmax_lab.pages.visit import Visit, current_visit
from softmax_lab.pages.widgets import button, calling, segments
from softmax_lab.player import assets
from softmax_lab.player.component import tell_page
from softmax_lab.settings import CHOICES, RANGES
from softmax_lab.text import LANGUAGES

HERE = Path(__file__).parent
PAGES = {"playground": show_playground, "derivation": show_derivation, "lessons": show_lesson}
TURNS = {"derivation": turn_chapter, "lessons": turn_lesson}
# On one line, because Streamlit goes through the lines on every rerun.
STYLE = " ".join((assets.STYLE + (HERE / "page.css").read_text(encoding="utf-8")).split())
ICON = (HERE / "icon.svg").read_text(encoding="utf-8")


def show_page() -> None:
    visit = current_visit()
    visit.follow_url()
    t, view = visit.t, visit.view
    st.set_page_config(t("app.name"), ICON, layout="wide", initial_sidebar_state=290)
    st.html(f"<style>{STYLE}</style>")

    with st.container(key="presenting" if view.present else "working", gap=None):
        turns, heard = view.page in TURNS, visit.heard["clicker"]
        tell_page(view.lang, partial(_hear_clicker, visit), turns=turns, heard=heard)
        with st.container(key="bar", horizontal=True, vertical_alignment="center"):
            _show_bar(visit)
        with st.container(key="heading"):
            if turns and not view.present:
                with st.container(horizontal=True, vertical_alignment="center"):
                    _show_heading(visit)
            if visit.bad_keys:
                say(t("notice.bad_link", keys=", ".join(visit.bad_keys)), "notice")
        PAGES[view.page](visit)


def _hear_clicker(visit: Visit, events: list[dict[str, Any]]) -> None:
    for event in visit.unheard("clicker", events):
        if visit.view.page in TURNS:
            TURNS[visit.view.page](visit, event["by"])


def _show_heading(visit: Visit) -> None:
    """A lesson's or chapter's title, and the buttons that do what a clicker does."""
    view, turn = visit.view, TURNS[visit.view.page]
    kind, number = ("lesson", view.lesson) if view.page == "lessons" else ("chapter", view.chapter)
    title = visit.t(f"{kind}.{number}.title")
    st.html(f'<h1 class="lab-heading">{number}. {title}</h1>')
    stages = CHOICES["stage"] if kind == "lesson" else (view.stage,)
    first, last = RANGES[kind]
    at_start, at_end = (
        (number, view.stage) == end for end in [(first, stages[0]), (last, stages[-1])]
    )
    button(visit, "turn.back", partial(turn, visit, -1), disabled=at_start)
    onward = visit.t(f"turn.from_{view.stage}") if kind == "lesson" else None
    button(
        visit, "turn.next", partial(turn, visit, 1), label=onward, type="primary", disabled=at_end
    )


def _show_bar(visit: Visit) -> None:
    t, view = visit.t, visit.view
    if not view.present:
        labels = {page: t(f"page.{page}") for page in PAGES}
        segments(visit, "page", view.page, labels, visit.open_page, required=True)
    if view.present and view.page in TURNS:
        _show_heading(visit)
    else:
        st.space("stretch")
    if not view.present:
        segments(visit, "lang", view.lang, LANGUAGES, lambda to: visit.look(lang=to), required=True)
    share = st.popover(
        t("share.button"),
        icon=":material/qr_code_2:",
        key="share",
        on_change=calling(visit, lambda: None),
    )
    if share.open:
        with share:
            show_share(visit)
    key, icon = ("present.leave", "close") if view.present else ("present.enter", "slideshow")
    button(visit, key, partial(visit.look, present=not view.present), icon=f":material/{icon}:")

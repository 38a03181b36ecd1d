"""What is around every page: the URL, the styles, and the bar along the top."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from softmax_lab.player import assets
from softmax_lab.text import LANGUAGES
from softmax_lab.ui.components import tell_page
from softmax_lab.ui.markup import say
from softmax_lab.ui.pages.course import show_code, show_course, show_slide_list, show_turning
from softmax_lab.ui.pages.playground import show_playground
from softmax_lab.ui.panels.share import show_share
from softmax_lab.ui.player_events import hear
from softmax_lab.ui.session import Session, current_session
from softmax_lab.ui.streamlit_markup import with_selectors
from softmax_lab.ui.widgets import button, is_unfolded, segments

HERE = Path(__file__).parent
PAGES = {"playground": show_playground, "course": show_course}
PAGE_STYLE = with_selectors((HERE / "page.css").read_text(encoding="utf-8"))
# On one line, because Streamlit goes through the lines on every rerun.
STYLE = " ".join((assets.STYLE + PAGE_STYLE).split())
ICON = (HERE / "icon.svg").read_text(encoding="utf-8")


def show_page() -> None:
    session = current_session()
    hear(session)  # after the controls' callbacks, so that Back has the last word
    t, view, link = session.t, session.view, session.new_link()
    st.set_page_config(t("app.name"), ICON, layout="wide", initial_sidebar_state=290)
    st.html(f"<style>{STYLE}</style>")

    with st.container(key="screen", gap=None):
        unseen = st.container(key="unseen")
        bar = st.container(key="bar", horizontal=True, vertical_alignment="center")
        with st.container(key="heading"):
            if session.bad_keys:
                say(t("notice.bad_link", keys=", ".join(session.bad_keys)), "notice")
        PAGES[view.page](session)  # first, so that a worker starts on the run meanwhile
        with bar:
            _show_bar(session)
        with unseen:
            # Styles look for this. A new container would lose the focus and the player's place.
            st.html(f'<i class="lab-{view.page} {"lab-presenting" * view.present}"></i>')
            secrets = {"upload": session.upload and session.upload.secret}
            tell_page(
                token=session.channel.token,
                awaited=session.channel.serial,
                heard=session.heard,
                link=link,
                secrets=secrets | {"course": session.course_secret},
                lang=view.lang,
                slide=view.slide if session.slide else None,
                # A slide, and "carry on" among the optimiser's controls, follow the playback.
                follows=view.stage != "answer" if session.slide else is_unfolded("optimizer"),
            )
    if not view.present:
        show_code(session)


def _show_bar(session: Session) -> None:
    t, view = session.t, session.view
    with st.container(horizontal=True, vertical_alignment="center"):
        if not view.present:
            labels = {page: t(f"page.{page}") for page in PAGES}
            segments(session, "page", view.page, labels, session.open_page, required=True)
        st.space("stretch")
        if not view.present:
            speak = lambda lang: session.look(lang=lang)  # noqa: E731
            segments(session, "lang", view.lang, LANGUAGES, speak, required=True)
        elif session.slide:
            _show_popover(session, "slides", "list", show_slide_list)
    with st.container(horizontal=True, width="content"):  # even empty, so that the focus stays
        if session.slide and not view.present:
            show_turning(session)
    _show_popover(session, "share", "qr_code_2", show_share)
    name, icon = ("leave", "close") if view.present else ("enter", "slideshow")
    flip, label = partial(session.look, present=not view.present), t(f"present.{name}")
    button(session, "present", flip, label=label, icon=f":material/{icon}:")


def _show_popover(session: Session, name: str, icon: str, show: Callable[[Session], None]) -> None:
    label = session.t(f"{name}.button")
    popover = st.popover(label, icon=f":material/{icon}:", key=name, on_change="rerun")
    if popover.open:
        with popover:
            show(session)

"""What is around every page: the URL, the styles, and the bar along the top."""

from functools import partial
from pathlib import Path

import streamlit as st

from softmax_lab.player import assets
from softmax_lab.settings import bounds
from softmax_lab.text import LANGUAGES
from softmax_lab.ui.components import tell_page
from softmax_lab.ui.markup import say
from softmax_lab.ui.pages.derivation import show_derivation
from softmax_lab.ui.pages.lessons import show_lesson
from softmax_lab.ui.pages.playground import show_playground
from softmax_lab.ui.panels.share import show_share
from softmax_lab.ui.player_events import TURNS, hear
from softmax_lab.ui.session import Session, current_session
from softmax_lab.ui.streamlit_markup import with_selectors
from softmax_lab.ui.widgets import button, is_unfolded, segments

HERE = Path(__file__).parent
PAGES = {"playground": show_playground, "derivation": show_derivation, "lessons": show_lesson}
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

    with st.container(key="presenting" if view.present else "working", gap=None):
        unseen = st.container(key="unseen")
        bar = st.container(key="bar", horizontal=True, vertical_alignment="center")
        heading = st.container(key="heading")
        PAGES[view.page](session)  # first, so that a worker starts on the run meanwhile
        with bar:
            _show_bar(session)
        with heading:
            if view.page in TURNS and not view.present:
                with st.container(horizontal=True, vertical_alignment="center"):
                    _show_heading(session)
            if session.bad_keys:
                say(t("notice.bad_link", keys=", ".join(session.bad_keys)), "notice")
        with unseen:
            tell_page(
                token=session.channel.token,
                awaited=session.channel.serial,
                heard=session.heard,
                link=link,
                upload=session.upload and session.upload.secret,
                lang=view.lang,
                turns=view.page in TURNS,
                # A lesson, and "carry on" among the optimiser's controls, follow the playback.
                follows=view.stage != "answer"
                if view.page == "lessons"
                else is_unfolded("optimizer"),
            )


def _show_heading(session: Session) -> None:
    """A lesson's or chapter's title, and the buttons that do what a clicker does."""
    t, view, turn = session.t, session.view, TURNS[session.view.page]
    kind, number = ("lesson", view.lesson) if view.page == "lessons" else ("chapter", view.chapter)
    title = t(f"{kind}.{number}.title")
    st.html(f'<h1 class="lab-heading">{number}. {title}</h1>')
    asking = kind == "lesson" and view.stage != "answer"
    at_start = number == bounds(kind).low and view.stage == "question"
    button(session, "turn.back", partial(turn, session, -1), disabled=at_start)
    if asking:  # playing is left to the player's own button
        button(session, "turn.next", partial(session.look, stage="answer"), label=t("turn.answer"))
    else:
        look = {"type": "primary", "disabled": number == bounds(kind).high}
        button(session, "turn.next", partial(turn, session, 1), label=t(f"turn.{kind}"), **look)


def _show_bar(session: Session) -> None:
    t, view = session.t, session.view
    if not view.present:
        labels = {page: t(f"page.{page}") for page in PAGES}
        segments(session, "page", view.page, labels, session.open_page, required=True)
    if view.present and view.page in TURNS:
        _show_heading(session)
    else:
        st.space("stretch")
    if not view.present:
        segments(
            session, "lang", view.lang, LANGUAGES, lambda to: session.look(lang=to), required=True
        )
    share = st.popover(
        t("share.button"), icon=":material/qr_code_2:", key="share", on_change="rerun"
    )
    if share.open:
        with share:
            show_share(session)
    key, icon = ("present.leave", "close") if view.present else ("present.enter", "slideshow")
    button(session, key, partial(session.look, present=not view.present), icon=f":material/{icon}:")

"""A QR code of the current link, so that the class can open the same run."""

from dataclasses import replace
from urllib.parse import urlsplit

import segno
import streamlit as st

from softmax_lab.settings.link import write_link
from softmax_lab.ui import room
from softmax_lab.ui.markup import say, show_to_copy
from softmax_lab.ui.session import Session


def show_share(session: Session) -> None:
    t, url = session.t, (st.context.url or "").rstrip("/") + "/"
    if session.settings.data == "upload" or (session.slide and session.view.own):
        say(t("share.needs_file"), "notice")
    if urlsplit(url).hostname in room.LOOPBACK:
        if not room.is_open():
            say(t("share.local_only"), "notice")
            show_to_copy(room.opening_command(), t)
        elif address := room.room_url():
            url = address
        else:
            say(t("share.use_address"), "notice")

    # The class gets the controls, and nothing of what the teacher has put aside.
    view = replace(session.view, present=False, playground="")
    query = write_link(session.settings, view, session.own_course)
    link = f"{url}?{query}" if query else url
    try:
        code = segno.make_qr(link).svg_data_uri(light="white", omitsize=True)
        st.html(f'<img class="lab-code" src="{code}" alt="{t("share.code")}">')
    except segno.DataOverflowError:
        say(t("share.too_long"), "hint")
    show_to_copy(link, t)

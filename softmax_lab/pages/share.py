"""A QR code of the current link, so that the class can open the same run."""

import socket
from contextlib import suppress
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from softmax_lab.link import write_link
from softmax_lab.pages.markup import say
from softmax_lab.pages.visit import Visit

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def show_share(visit: Visit) -> None:
    t, url = visit.t, urlsplit(st.context.url or "")
    listening = st.get_option("server.address")
    on_this_machine = url.hostname in LOOPBACK
    if on_this_machine and listening not in LOOPBACK and (address := _room_address()):
        url = url._replace(netloc=f"{address}:{url.port or 80}")
        on_this_machine = False
    query = write_link(visit.settings, visit.view)
    query.pop("present", None)  # the class gets the controls
    link = url._replace(path=url.path.rstrip("/") + "/", query=urlencode(query)).geturl()

    if visit.settings.data == "upload":
        say(t("share.needs_file"), "notice")
    if on_this_machine and listening in LOOPBACK:
        say(t("share.local_only"), "notice")
        st.code("streamlit run app.py --server.address 0.0.0.0", language=None, wrap_lines=True)
    elif on_this_machine:
        say(t("share.use_address"), "notice")
    try:
        code = segno.make_qr(link).svg_data_uri(light="white", omitsize=True)
        st.html(f'<img class="lab-code" src="{code}" alt="{t("share.code")}">')
    except segno.DataOverflowError:
        say(t("share.too_long"), "hint")
    st.code(link, language=None, wrap_lines=True)


def _room_address() -> str | None:
    """This machine's address on the room's network, if its name tells."""
    with suppress(OSError):
        addresses = socket.gethostbyname_ex(socket.gethostname())[2]
        return next((address for address in addresses if not address.startswith("127.")), None)
    return None

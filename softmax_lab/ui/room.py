"""Opening the app to a room: the command that does it, and the address that the room then uses."""

import os
import shlex
import socket
import subprocess
import sys

import streamlit as st

LOOPBACK = "localhost", "127.0.0.1", "::1"
EVERYWHERE = "0.0.0.0", "::", "", None


def opening_command() -> str:
    """The command that started this server, whichever it was, with the flag that opens it."""
    return _typed([*sys.orig_argv, "--server.address", "0.0.0.0"])


def fetching_command() -> str:
    """A room is not told where things are on this computer."""
    return _typed(["python" if is_open() else sys.executable, "-m", "softmax_lab", "fetch"])


def _typed(words: list[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def is_open() -> bool:
    return st.get_option("server.address") not in LOOPBACK


def room_url() -> str | None:
    """None if the app is not open to the room, or this computer has no route to anywhere."""
    address = st.get_option("server.address")
    if not is_open() or not (host := routed_address() if address in EVERYWHERE else address):
        return None
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    path = st.get_option("server.baseUrlPath").strip("/")
    host = f"[{host}]" if ":" in host else host
    return f"{scheme}://{host}:{st.get_option('server.port')}/{path and path + '/'}"


def routed_address() -> str | None:
    """Connecting a UDP socket sends nothing: it only asks the routing table for our end."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(("192.0.2.1", 9))  # an address set aside for documentation
            return probe.getsockname()[0]
    except OSError:
        return None

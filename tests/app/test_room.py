"""The room's address, and the command that opens the app to it. No test leaves loopback."""

import html
import os
import re
import shlex
import socket
import sys

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from benchmarks.harness import ROOT, serve
from softmax_lab.ui import room


class Probe:
    """A socket that has no way to send."""

    def __init__(self, family, kind):
        assert kind == socket.SOCK_DGRAM  # connecting any other kind sends a packet

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def connect(self, _):
        self.getsockname = lambda: ("192.168.1.20", 50000)


class Unplugged(Probe):
    def connect(self, _):
        raise OSError("Network is unreachable")


@pytest.mark.parametrize(
    ("network", "options", "url"),
    [
        (Probe, {"address": "0.0.0.0"}, "http://192.168.1.20:8501/"),
        (Probe, {"address": "::", "port": 80}, "http://192.168.1.20:80/"),
        (Probe, {"address": None, "baseUrlPath": "/a/b/"}, "http://192.168.1.20:8501/a/b/"),
        (Probe, {"address": "10.0.0.7", "sslCertFile": "a.pem"}, "https://10.0.0.7:8501/"),
        (Unplugged, {"address": "fd00::7"}, "http://[fd00::7]:8501/"),
        (Unplugged, {"address": "0.0.0.0"}, None),
        (Probe, {"address": "localhost"}, None),
        (Probe, {"address": "127.0.0.1"}, None),
    ],
)
def test_the_rooms_address(monkeypatch, network, options, url):
    options = {"port": 8501, "baseUrlPath": "", "sslCertFile": None, **options}
    monkeypatch.setattr(room.st, "get_option", lambda name: options[name.removeprefix("server.")])
    monkeypatch.setattr(socket, "socket", network)
    assert room.room_url() == url


@pytest.mark.skipif(os.name == "nt", reason="It needs a POSIX shell.")
@pytest.mark.parametrize("way", ["streamlit", "softmax-lab"])
def test_the_command_that_share_shows_starts_the_app(tmp_path, way):
    script = tmp_path / "a folder" / "softmax-lab"  # as pip writes it
    script.parent.mkdir()
    script.write_text(f"#!{sys.executable}\nfrom softmax_lab.cli import main\nmain()\n")
    script.chmod(0o755)
    first = [script] if way == "softmax-lab" else [sys.executable, "-m", way, "run", "app.py"]
    path = f"PYTHONPATH={ROOT}"
    with serve("env", path, *first, "--server.address", "localhost") as server:
        command = shown_command(server)
    assert shlex.split(command)[-2:] == ["--server.address", "0.0.0.0"]
    on_loopback = command.replace("0.0.0.0", "127.0.0.1")
    with serve("env", path, "sh", "-c", f'exec {on_loopback} "$@"', "sh") as server:
        assert shown_command(server).startswith(on_loopback)


def shown_command(server):
    url = f"ws://localhost:{server.port}/_stcore/stream"
    with connect(url, subprotocols=["streamlit"], proxy=None, max_size=None) as page:

        def rerun(message):
            message.rerun_script.context_info.url = server.url
            page.send(message.SerializeToString())
            while not (reply := ForwardMsg.FromString(page.recv(60))).HasField("script_finished"):
                yield reply.delta

        ids = [delta.add_block.popover.id for delta in rerun(BackMsg())]
        (share,) = (one for one in ids if one.endswith("-share"))
        opening = BackMsg()
        opening.rerun_script.widget_states.widgets.add(id=share, bool_value=True)
        shown = "".join(delta.new_element.html.body for delta in rerun(opening))
    return html.unescape(re.search("<code>(.*?)</code>", shown)[1])

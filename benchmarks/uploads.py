"""Whether uploads leave memory after their visitors: three waves of 20 files of 10 MB."""

import asyncio
import json
import sys
import time
from http.client import HTTPConnection
from typing import Any

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.harness import Server, serve
from benchmarks.report import row, table

WAVES, VISITORS, ROWS = 3, 20, 50_000
KEPT_SECONDS = 45
HURRIED = f"""
from softmax_lab import cli
from softmax_lab.ui import uploads
uploads._waiting = uploads.waiting_room({KEPT_SECONDS})
uploads.SWEEP_SECONDS = 1
cli.main()
"""
SOCKET: Any = {"max_size": None, "ping_interval": None, "proxy": None}


def csv_rows() -> bytes:
    """10 MB of measurements, with a class at the end of each row."""
    numbers = np.random.default_rng(0).uniform(1, 9, (ROWS, 22))
    rows = (",".join(f"{x:.6f}" for x in one) + f",{'abc'[int(one[0]) // 3]}" for one in numbers)
    return "\n".join(rows).encode()


async def rerun(page: ClientConnection, message: BackMsg) -> dict[str, Any]:
    """The last element of each kind that the page then shows, and its session."""
    message.rerun_script.query_string = "data=upload"
    await page.send(message.SerializeToString())
    found: dict[str, Any] = {}
    while not (reply := ForwardMsg.FromString(await page.recv(decode=False))).HasField(
        "script_finished"
    ):
        if kind := reply.delta.new_element.WhichOneof("type"):
            found[kind] = getattr(reply.delta.new_element, kind)
        if reply.HasField("new_session"):
            found["session"] = reply.new_session.initialize.session_id
    assert "exception" not in found, found["exception"].message
    return found


def put(server: Server, session: str, content: bytes) -> None:
    head = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="own.csv"\r\n\r\n'
    connection = HTTPConnection("localhost", server.port)
    connection.request("GET", "/_stcore/health")
    cookie = connection.getresponse()
    cookie.read()
    pair = cookie.headers["Set-Cookie"].split(";")[0]
    headers = {"Cookie": pair, "X-Xsrftoken": pair.split("=")[1]}
    headers["Content-Type"] = "multipart/form-data; boundary=cut"
    body = head + content + b"\r\n--cut--\r\n"
    connection.request("PUT", f"/_stcore/upload_file/{session}/own", body, headers)
    assert connection.getresponse().status == 204
    connection.close()


async def visit(server: Server, content: bytes) -> list[ClientConnection]:
    """Upload a file and wait for its run. The visit lasts until the sockets are closed."""
    url = f"ws://localhost:{server.port}"
    page = await connect(f"{url}/_stcore/stream", subprotocols=["streamlit"], **SOCKET)  # type: ignore[list-item]
    shown = await rerun(page, BackMsg())
    put(server, shown["session"], content)
    message = BackMsg()
    widget = message.rerun_script.widget_states.widgets.add(id=shown["file_uploader"].id)
    widget.file_uploader_state_value.uploaded_file_info.add(file_id="own", name="own.csv")
    told = json.loads((await rerun(page, message))["bidi_component"].json)
    assert told["upload"], "the file was refused"
    channel = await connect(f"{url}/lab/channel", **SOCKET)
    await channel.send(told["token"])
    assert "failed" not in json.loads(await channel.recv())
    return [page, channel]


def megabytes(server: Server) -> list[int]:
    main = psutil.Process(server.pid)
    workers = sum(one.memory_info().rss for one in main.children())
    return [round(size / 1e6) for size in (main.memory_info().rss, workers)]


async def waves(server: Server) -> None:
    rows = csv_rows()
    for socket in await visit(server, b"x,y,kind\n" + b"1,2,a\n3,4,b\n" * 20):  # loads libraries
        await socket.close()
    row("before", *megabytes(server))
    for wave in range(1, WAVES + 1):
        sockets = []
        for visitor in range(VISITORS):
            header = ",".join(f"x{wave}.{visitor}.{i}" for i in range(22)) + ",kind\n"
            sockets += await visit(server, header.encode() + rows)
        row(f"wave {wave} is there", *megabytes(server))
        for socket in sockets:
            socket.transport.abort()
        await asyncio.sleep(3)
        row(f"wave {wave} has left", *megabytes(server))


def main() -> None:
    table(f"{VISITORS} uploads of 10 MB a wave: resident MB", ["", "server", "workers"])
    with serve(sys.executable, "-c", HURRIED) as server:
        asyncio.run(waves(server))
        time.sleep(KEPT_SECONDS)
        row("the files have expired", *megabytes(server))
        assert "Traceback" not in server.log.read_text()

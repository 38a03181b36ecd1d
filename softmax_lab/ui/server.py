"""What the app adds to Streamlit's server: its scripts, the player's channel, and a warm start."""

import asyncio
import gc
import gzip
import hashlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from softmax_lab.course.reading import served_course
from softmax_lab.player import assets
from softmax_lab.ui import channel, room, scheduler, uploads
from softmax_lab.ui.streamlit_markup import LATE_MODULES

FONT = "math.woff2"


@cache
def scripts() -> dict[str, bytes]:
    return assets.scripts() | assets.modules_in(Path(__file__).parent / "js") | {FONT: assets.FONT}


@cache
def scripts_folder() -> str:
    """Where the scripts are served. It is named by their content, so browsers may keep them."""
    return "lab-files/" + hashlib.sha256(b"".join(scripts().values())).hexdigest()[:8]


@cache
def _compressed(name: str) -> bytes:
    return gzip.compress(scripts()[name], 6)


async def _script(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in scripts():
        return Response(status_code=404)
    kind = "font/woff2" if name == FONT else "text/javascript"
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(scripts()[name], headers=headers, media_type=kind)
    headers["Content-Encoding"] = "gzip"
    return Response(_compressed(name), headers=headers, media_type=kind)


ROUTES = [
    Route("/{base:path}lab-files/{version}/{name}", _script),
    WebSocketRoute("/{base:path}lab/channel", channel.connect),
]


def _serving_page(app: ASGIApp) -> ASGIApp:
    """Streamlit's page, mended for old Safaris, with hints of what the first picture needs."""
    static = Path(st.__file__).parent / "static"
    mending = Path(__file__).with_name("old_safari.js").read_text(encoding="utf-8")
    modules = [
        f"static/js/{path.name}"
        for name in LATE_MODULES
        for path in static.glob(f"static/js/{name}.*.js")
    ]
    ours = scripts().keys() - {assets.PLOTLY, FONT, "standalone.js"}
    modules += [f"{scripts_folder()}/{name}" for name in sorted(ours)]
    hints = "".join(f'<link rel="modulepreload" href="./{module}">' for module in modules)
    page = (static / "index.html").read_text(encoding="utf-8")
    page = page.replace("<script", f"<script>{mending}</script><script", 1)
    font = assets.font_face(f"./{scripts_folder()}/{FONT}")
    page = page.replace("</head>", f"{hints}<style>{font}</style></head>", 1)

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        home = f"/{st.get_option('server.baseUrlPath').strip('/')}/".replace("//", "/")
        if scope["type"] == "http" and scope["path"] == home:
            await HTMLResponse(page, headers={"Cache-Control": "no-cache"})(scope, receive, send)
        else:
            await app(scope, receive, send)

    return serve


MIDDLEWARE = [Middleware(_serving_page)]


async def _sweep_uploads() -> None:
    while True:
        await asyncio.sleep(uploads.SWEEP_SECONDS)
        uploads.sweep()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    MultiPartParser.spool_max_size = 0  # no limit; else an upload over 1 MB goes through the disk
    scheduler.running_workers()
    served_course()
    for name in scripts():
        _compressed(name)
    gc.freeze()  # the libraries stay for good, so the collector need not look at them again
    gc.set_threshold(2000)  # by default, a class would stall for it every few seconds
    if url := room.room_url():
        print(f"\n  The room opens: {url}", flush=True)
    sweeping = asyncio.create_task(_sweep_uploads())
    yield
    sweeping.cancel()

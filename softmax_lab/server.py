"""What the app adds to Streamlit's server: a route for its scripts, and a warm start."""

import gc
import gzip
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from threadpoolctl import threadpool_limits

from softmax_lab.experiment import Experiment
from softmax_lab.player.assets import PLOTLY, folder, scripts
from softmax_lab.settings import Settings

# Streamlit asks for these only once the page has come, and the first picture waits for them.
LATE_MODULES = "BidiComponent", "serialization", "recordbatch", "_arrayReduce", "Html", "purify"


@cache
def _compressed(name: str) -> bytes:
    return gzip.compress(scripts()[name], 6)


async def _script(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in scripts():
        return Response(status_code=404)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(scripts()[name], headers=headers, media_type="text/javascript")
    headers["Content-Encoding"] = "gzip"
    return Response(_compressed(name), headers=headers, media_type="text/javascript")


ROUTES = [Route("/{base:path}lab-scripts/{version}/{name}", _script)]


def _announcing_scripts(app: ASGIApp) -> ASGIApp:
    """Lets the browser fetch what the first picture needs while it is still starting Streamlit."""
    streamlits = Path(st.__file__).parent / "static" / "static" / "js"
    modules = [
        f"static/js/{path.name}"
        for name in LATE_MODULES
        for path in streamlits.glob(f"{name}.*.js")
    ]
    modules += [f"{folder()}/{name}" for name in scripts() if name not in (PLOTLY, "standalone.js")]
    hints = ", ".join(f"<{module}>; rel=modulepreload" for module in modules).encode()

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_hints(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (b"link", hints)]
            await send(message)

        is_page = scope["type"] == "http" and scope["path"].endswith("/")
        await app(scope, receive, send_with_hints if is_page else send)

    return serve


MIDDLEWARE = [Middleware(_announcing_scripts)]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    MultiPartParser.spool_max_size = 0  # no limit; else an upload over 1 MB goes through the disk
    with threadpool_limits(1):  # the matrices are small, and the other cores serve the class
        for name in scripts():
            _compressed(name)
        first = Experiment(Settings())
        first.finish()
        _ = first.diagnosis
        gc.freeze()  # the libraries stay for good, so the collector need not look at them again
        gc.set_threshold(2000)  # by default, a class would stall for it every few seconds
        yield

"""One HTML file that plays a Scene from disk: the same player, with everything inside it."""

import base64
import json
from collections.abc import Container, Mapping
from html import escape
from pathlib import Path
from string import Template

from softmax_core.datasets import LAYOUTS
from softmax_lab.course.slides import plain_text
from softmax_lab.player.assets import FONT, PLOTLY, STYLE, font_face, scripts
from softmax_lab.scene.names import described
from softmax_lab.scene.request import Cue, Request
from softmax_lab.scene.style import Scene
from softmax_lab.settings import TABLE_CHOICES, Settings
from softmax_lab.text import Text

TEMPLATE = Template((Path(__file__).parent / "page.html").read_text(encoding="utf-8"))


def _inline(data: object) -> str:
    return json.dumps(data).replace("<", "\\u003c")  # so that no name can close the script


def data_url(content: bytes, kind: str = "text/javascript") -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def page_of(request: Request, data: object, modules: Mapping[str, bytes], **parts: str) -> bytes:
    """`parts` fill the rest of page.html."""
    # Modules cannot be fetched from disk, so an import map supplies each as a data URL.
    imports = {
        f"lab/{name}": data_url(source.replace(b'from "./', b'from "lab/'))
        for name, source in modules.items()
        if name != PLOTLY
    }
    slide, t = request.slide, Text(request.view.lang)
    return TEMPLATE.substitute(
        {"font": font_face(data_url(FONT, "font/woff2")) if slide else "", "style": STYLE} | parts,
        lang=t.lang,
        title=escape(plain_text(slide.title, t.lang) if slide else t("app.name")),
        imports=_inline({"imports": imports}),
        data=_inline(data),
    ).encode()


def settings_in_words(request: Request, unsaid: Container[str] = ()) -> str:
    """Those that all the runs share. A race's maps name the rest."""
    runs, t = [vars(entry.settings) for entry in request.entries], Text(request.view.lang)
    always = {"data", "optimizer", "steps", *["lr"] * (runs[0]["optimizer"] != "newton")}
    always |= {"classes", "points", "spread", "seed"} if runs[0]["data"] in LAYOUTS else set()
    return " · ".join(
        described(key, value, t)
        for key, value in runs[0].items()
        if key not in unsaid
        and all(run[key] == value for run in runs)
        and (key in always or (value != getattr(Settings, key) and key not in TABLE_CHOICES))
    )


def html_page(scene: Scene, request: Request, caption: str) -> bytes:
    cue = Cue(action="wait" if request.slide and request.slide.question else "auto")
    return page_of(
        request,
        scene | {"cue": cue._asdict()},
        scripts(),
        body=f'<div id="player"></div><small>{escape(caption)}</small>',
        plotly=f"<script>{scripts()[PLOTLY].decode()}</script>",
        entry="standalone.js",
    )

"""One HTML file that plays a Scene from disk: the same player, with everything inside it."""

import base64
import json
from html import escape
from pathlib import Path
from string import Template

from softmax_lab.course.slides import plain_text
from softmax_lab.player.assets import FONT, PLOTLY, STYLE, font_face, scripts
from softmax_lab.scene.request import Cue, Request
from softmax_lab.scene.style import Scene
from softmax_lab.text import Text

TEMPLATE = Template((Path(__file__).parent / "page.html").read_text(encoding="utf-8"))


def _inline(data: object) -> str:
    return json.dumps(data).replace("<", "\\u003c")  # so that no name can close the script


def html_page(scene: Scene, request: Request) -> bytes:
    # Modules cannot be fetched from disk, so an import map supplies each as a data URL.
    modules = {
        f"lab/{name}": "data:text/javascript;base64,"
        + base64.b64encode(source.replace(b'from "./', b'from "lab/')).decode()
        for name, source in scripts().items()
        if name != PLOTLY
    }
    slide, t = request.slide, Text(request.view.lang)
    cue = Cue(action="wait" if slide and slide.question else "auto")
    return TEMPLATE.substitute(
        lang=t.lang,
        title=escape(plain_text(slide.title, t.lang) if slide else t("app.name")),
        font=font_face(f"data:font/woff2;base64,{base64.b64encode(FONT).decode()}")
        if slide
        else "",
        style=STYLE,
        plotly=scripts()[PLOTLY].decode(),
        imports=_inline({"imports": modules}),
        scene=_inline(scene | {"cue": cue._asdict()}),
    ).encode()

"""One HTML file that plays a Scene from disk: the same player, with everything inside it."""

import base64
import json
from html import escape
from pathlib import Path
from string import Template
from typing import NamedTuple

from softmax_lab.player.assets import PLOTLY, STYLE, scripts
from softmax_lab.scene import Scene
from softmax_lab.text import Text

TEMPLATE = Template((Path(__file__).parent / "page.html").read_text(encoding="utf-8"))


class Words(NamedTuple):
    title: str
    question: str = ""
    answer: str = ""


def _inline(data: object) -> str:
    return json.dumps(data).replace("<", "\\u003c")  # so that no name can close the script


def html_page(scene: Scene, words: Words, t: Text) -> bytes:
    # Modules cannot be fetched from disk, so an import map supplies each as a data URL.
    modules = {
        f"lab/{name}": "data:text/javascript;base64,"
        + base64.b64encode(source.replace(b'from "./', b'from "lab/')).decode()
        for name, source in scripts().items()
        if name != PLOTLY
    }
    cue = {"id": "start", "action": "wait" if words.question else "auto", "from": 0}
    summary = f"<summary>{t('lessons.answer')}</summary>"
    answer = f"<details>{summary}<p>{escape(words.answer)}</p></details>"
    return TEMPLATE.substitute(
        lang=t.lang,
        title=escape(words.title),
        question=escape(words.question),
        answer=answer if words.answer else "",
        style=STYLE,
        plotly=scripts()[PLOTLY].decode(),
        imports=_inline({"imports": modules}),
        scene=_inline(scene | {"cue": cue}),
    ).encode()

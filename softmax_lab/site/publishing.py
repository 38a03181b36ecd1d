"""A site, and a single file: the same page, with its files beside it or inside it."""

import hashlib
import json
import shutil
from collections.abc import Iterator, Mapping
from html import escape
from pathlib import Path
from typing import Any

from softmax_lab.course.reading import served_course
from softmax_lab.exports.files import file_message
from softmax_lab.exports.page import data_url, page_of
from softmax_lab.player import assets
from softmax_lab.scene.request import Request
from softmax_lab.scene.stage import Stage
from softmax_lab.scene.style import Scene
from softmax_lab.site import PublishError, packing, recordings
from softmax_lab.site.host import Baggage, Host

HERE = Path(__file__).parent
FILES = "lab-files"  # the one folder that publishing replaces
FILE_NAME = "softmax-lab.html"
SNIPPET = f'<iframe src="{FILE_NAME}" sandbox="allow-scripts" width="100%" height="640"></iframe>'
OPENING_WEIGHTS = 100_000  # in a single file's recording, which plays until its Python is ready
SHARED = 4000  # characters of a scene's part; a longer one gets a file, which recordings share


def _page(request: Request, files: Mapping[str, str], more: str = "", **data: Any) -> bytes:
    modules = assets.scripts() | assets.modules_in(HERE / "js")
    return page_of(
        request,
        {"files": files, "worker": data_url(modules.pop("worker.js")), **data},
        modules,
        body=(HERE / "body.html").read_text(encoding="utf-8") + more,
        style=assets.STYLE + (HERE / "site.css").read_text(encoding="utf-8"),
        font=assets.font_face(files["font"]),
        plotly="",
        entry="site.js",
    )


def check_folder(folder: Path) -> None:
    if (folder / "index.html").exists() and not (folder / FILES).is_dir():
        raise PublishError(f"{folder} has an index.html that is not ours. Choose another folder.")


def publish(folder: Path) -> None:
    check_folder(folder)
    contents: dict[str, bytes] = {}

    def put(content: bytes) -> str:
        """Named by their content, files are never stale in a browser's cache."""
        name = f"{FILES}/{hashlib.sha256(content).hexdigest()[:12]}.bin"
        contents[name] = content
        return name

    host, index, opening = Host(), {}, dict[str, Any]()
    links = recordings.recorded_links()
    for link in links:  # which grows
        recording = recordings.recording(host, link) | {"leads": recordings.leads(host)}
        links += sorted({*recording["leads"].values()} - {*links})
        opening = opening or recording
        texts = {key: json.dumps(part) for key, part in recording["scene"].items()}
        shared = {k: put(packing.packed(v.encode())) for k, v in texts.items() if len(v) > SHARED}
        own = {key: part for key, part in recording["scene"].items() if key not in shared}
        content = json.dumps(recording | {"scene": own, "shared": shared}).encode()
        index[recordings.key_of(link)] = put(packing.packed(content))
    index |= {other: index[key] for other, key in recordings.other_spellings().items()}
    baggage = Baggage(served_course(), packing.built_in_tables())
    files = {name: put(content) for name, content in packing.runtime_files(baggage)}
    files["font"] = put(assets.FONT)

    shutil.rmtree(folder / FILES, ignore_errors=True)
    (folder / FILES).mkdir(parents=True)
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    (folder / FILES / "NOTICES.txt").write_text(packing.notices(), encoding="utf-8")
    (folder / "index.html").write_bytes(_page(Request(), files, index=index, opening=opening))


def single_file(
    stage: Stage, request: Request, link: str, baggage: Baggage, page: dict[str, Any]
) -> Iterator[Scene | None]:
    """Work for the app's worker, like any other export."""
    scene = yield from stage.whole(request.lighter(OPENING_WEIGHTS))
    files = {"font": data_url(assets.FONT, "font/woff2") if request.slide else ""}
    for name, content in packing.runtime_files(baggage):
        files[name] = data_url(content, "application/gzip")
        yield None
    opening = {"page": page, "scene": scene}
    texts = f"To embed this page: {SNIPPET}\n\n{packing.notices()}"
    more = f"<template>{escape(texts, quote=False)}</template>"
    yield file_message(FILE_NAME, _page(request, files, more, link=link, opening=opening))

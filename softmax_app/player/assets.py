"""The files that the browser needs: our modules, and the plotly.js that plotly ships."""

import hashlib
from functools import cache
from importlib.resources import files
from pathlib import Path

HERE = Path(__file__).parent
PLOTLY = "plotly.min.js"
STYLE = (HERE / "player.css").read_text(encoding="utf-8")


@cache
def scripts() -> dict[str, bytes]:
    ours = {path.name: path.read_bytes() for path in sorted((HERE / "js").glob("*.js"))}
    return ours | {PLOTLY: (files("plotly") / "package_data" / PLOTLY).read_bytes()}


@cache
def folder() -> str:
    """Where the scripts are served. It is named by their content, so browsers may keep them."""
    return "lab-scripts/" + hashlib.sha256(b"".join(scripts().values())).hexdigest()[:12]

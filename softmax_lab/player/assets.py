"""The files that the browser needs: our modules, and the plotly.js that plotly ships."""

import hashlib
import re
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

HERE = Path(__file__).parent
PLOTLY = "plotly.min.js"
STYLE = (HERE / "player.css").read_text(encoding="utf-8")


@cache
def scripts() -> dict[str, bytes]:
    ours = {path.name: path.read_bytes() for path in sorted((HERE / "js").glob("*.js"))}
    return ours | {PLOTLY: _without_unused_charts(files("plotly") / "package_data" / PLOTLY)}


def _without_unused_charts(plotly: Traversable) -> bytes:
    """plotly.js spends most of its start on setting up maps, 3D and forty other kinds of chart.

    Scatter is built in, and bar and heatmap are among the first three that it registers.
    """
    registering = rb"(\.register\(\[(?:[\w$]+\(\),){3})[\w$(),]+\]"
    return re.sub(registering, rb"\1]", plotly.read_bytes())


@cache
def folder() -> str:
    """Where the scripts are served. It is named by their content, so browsers may keep them."""
    return "lab-scripts/" + hashlib.sha256(b"".join(scripts().values())).hexdigest()[:12]

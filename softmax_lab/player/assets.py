"""The files that the browser needs: our modules, and the plotly.js that plotly ships."""

import hashlib
import re
from functools import cache
from importlib.resources import files
from pathlib import Path

HERE = Path(__file__).parent
STYLE = "".join(path.read_text(encoding="utf-8") for path in sorted(HERE.glob("*.css")))
FONT = (HERE / "font" / "math.woff2").read_bytes()  # few computers have one for MathML
PLOTLY = "plotly.min.js"
TESTED_PLOTLY = "4b29097454a18212a93c807946f475714bbc18c54cada8ae062589156330013f"  # its SHA-256


def font_face(url: str) -> str:
    return f'@font-face {{ font-family: "Lab Math"; src: url("{url}"); }}'


def modules_in(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted(folder.glob("*.js"))}


@cache
def scripts() -> dict[str, bytes]:
    plotly = (files("plotly") / "package_data" / PLOTLY).read_bytes()
    return modules_in(HERE / "js") | {PLOTLY: without_unused_charts(plotly)}


def without_unused_charts(plotly: bytes) -> bytes:
    """Three quarters of plotly.js, and most of its start, go on maps, 3D and forty other charts.

    Scatter is built in, and bar and heatmap are among the first three that it registers. Their
    modules come before those of all the rest. That is known of the bundle that was tested; any
    other is served as it is.
    """
    if hashlib.sha256(plotly).hexdigest() != TESTED_PLOTLY:
        return plotly
    first_unused, entry = plotly.index(b"var vj=K("), plotly.index(b"var VSr=K(")
    three_kinds = rb"(\.register\(\[(?:[\w$]+\(\),){3})[\w$(),]+\]"
    return plotly[:first_unused] + re.sub(three_kinds, rb"\1]", plotly[entry:])

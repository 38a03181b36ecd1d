"""One colour and one marker shape a class, everywhere."""

import base64
import html
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Scene = dict[str, Any]  # or a part of one
Figure = dict[str, Any]  # plotly's, as a dict, which is far quicker to build than graph objects

# The first seven are Okabe and Ito's, which colour-blind viewers can tell apart.
COLOURS = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9",
    "#F0E442", "#7B3FE4", "#8C510A", "#8A8A8A", "#A6D854", "#B0174F",
)  # fmt: skip
SYMBOLS = (
    "circle", "square", "triangle-up", "diamond", "triangle-down", "cross",
    "star", "pentagon", "x", "hexagram", "triangle-left", "bowtie",
)  # fmt: skip
# Lines that stand for runs, not classes. Each shows on a light and on a dark background.
RUN_COLOURS = ("#8B5CF6", "#E5487F", "#12A5B8", "#A08A1E")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")


def plain(text: str) -> str:
    """plotly.js reads tags in names and titles; users' text must stay text."""
    return html.escape(text, quote=False)


def packed(values: ArrayLike, dtype: str = "f8") -> dict[str, str]:
    """An array as plotly.js takes it: half the size of a JSON list, and NaN survives."""
    data = np.ascontiguousarray(values, dtype=f"<{dtype}")
    return {"dtype": dtype, "bdata": base64.b64encode(data.tobytes()).decode()}


def axis(title: str, **options: Any) -> dict[str, Any]:
    return {"title": {"text": plain(title)}, **options}

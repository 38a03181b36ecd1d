"""No combination of controls gives a traceback, a NaN on screen or a run that never ends."""

import json
import random
import re
from urllib.parse import parse_qsl

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from softmax_lab.settings import Spot, View, options
from softmax_lab.settings.link import write_link

from .random_settings import random_settings
from .scenes import unpacked, whole_scene

PAGE = "from softmax_lab.ui.shell import show_page\nshow_page()"


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(80))
def test_the_page_shows_any_settings(seed):
    rng = random.Random(seed)
    view = View(
        lang=rng.choice(options("lang")),
        panel=rng.choice(options("panel")),
        point=rng.choice([Spot(1.5, -2.0, 11), 1, None]),
        refs=rng.choice([(), options("refs")]),
        by=rng.choice(options("by")),
        pins=tuple(random_settings(rng) for _ in range(rng.choice([0, 0, 1]))),
    )
    app = AppTest.from_string(PAGE, default_timeout=60)
    app.query_params.update(parse_qsl(write_link(random_settings(rng), view), True))
    app.run()
    assert not app.exception

    scene = whole_scene(app.session_state.session.request)
    assert scene["words"]["verdict"]
    html = " ".join(element.proto.body for element in app.get("html"))
    shown = re.sub(r"<style>.*?</style>|<[^>]*>", " ", html, flags=re.DOTALL)
    said = re.sub(r'"bdata": "[^"]*"', "", json.dumps(scene, allow_nan=False))
    assert not re.search(r"\b(nan|inf)\b", shown + said, re.IGNORECASE)
    for history in scene["histories"]:
        assert np.isfinite(unpacked(history["series"]["loss"])).all()
        assert np.isfinite(unpacked(history["weights"])).all()

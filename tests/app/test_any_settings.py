"""No combination of controls gives a traceback, a NaN on screen or a run that never ends."""

import json
import random
import re

import numpy as np
import plotly.graph_objects as go
import pytest
from streamlit.testing.v1 import AppTest

from softmax_lab.experiment import Experiment
from softmax_lab.link import write_link
from softmax_lab.pages.visit import Spot
from softmax_lab.scene import build_scene
from softmax_lab.settings import CHOICES, Settings, View

from .random_settings import random_settings

PAGE = "from softmax_lab.pages.frame import show_page\nshow_page()"


def shown_text(app):
    html = " ".join(element.proto.body for element in app.get("html"))
    return re.sub(r"<style>.*?</style>|<[^>]*>", " ", html, flags=re.DOTALL)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(80))
def test_the_page_shows_any_settings(seed):
    rng = random.Random(seed)
    view = View(
        lang=rng.choice(CHOICES["lang"]),
        panel=rng.choice(CHOICES["panel"]),
        refs=rng.choice([(), CHOICES["refs"]]),
        by=rng.choice(CHOICES["by"]),
        pins=tuple(random_settings(rng) for _ in range(rng.choice([0, 0, 1]))),
    )
    app = AppTest.from_string(PAGE, default_timeout=60)
    app.query_params.update(write_link(random_settings(rng), view))
    app.run()
    assert not app.exception

    visit = app.session_state.visit
    visit.playback.clock = rng.choice([0, 1, 1000])
    visit.spot = Spot(0, 1.5, -2.0, rng.choice([None, 0]))
    app.run()
    assert not app.exception
    assert "lab-verdict" in "".join(element.proto.body for element in app.get("html"))
    assert not re.search(r"\b(nan|inf)\b", shown_text(app), re.IGNORECASE)
    for experiment in visit.experiments:
        assert np.isfinite(experiment.run.losses).all()
        assert np.isfinite(experiment.run.weights).all()


@pytest.mark.parametrize("runs", [1, 3])
def test_figures_are_valid_plotly(runs):
    """They are built as dicts for speed, so plotly's own checks run here."""
    experiments = [Experiment(Settings(steps=5, seed=seed)) for seed in range(runs)]
    scene = json.loads(json.dumps(build_scene(experiments, View(panel="weights"))))
    figures = [scene["runs"][0]["map"], *scene["curves"].values(), scene["heatmaps"]]
    for figure in filter(None, figures):
        assert go.Figure(figure).data


def test_what_is_sent_stays_bounded_for_the_largest_runs():
    for settings in Settings(points=33_333, steps=100), Settings(points=2, steps=100_000):
        experiment = Experiment(settings)
        experiment.finish()
        assert len(json.dumps(build_scene([experiment], View()))) < 500_000

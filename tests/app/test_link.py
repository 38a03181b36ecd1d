import json
import random
from dataclasses import asdict, fields
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import pytest

from softmax_lab.experiment import Experiment
from softmax_lab.link import PINS, read_link, write_link
from softmax_lab.settings import Added, Removed, Settings, View

from .random_settings import random_settings

HERE = Path(__file__).parent
SAVED = json.loads((HERE / "saved_links.json").read_text(encoding="utf-8"))


def opened(query):
    return read_link(dict(parse_qsl(query, keep_blank_values=True)))


@pytest.mark.parametrize("saved", SAVED, ids=[saved["query"][:40] for saved in SAVED])
def test_a_saved_link_opens_the_run_that_it_did_when_it_was_saved(saved):
    """Only ever add to saved_links.json: links in slides must keep working."""
    settings, view, bad_keys = opened(saved["query"])
    assert bad_keys == []
    for key, value in saved.get("view", {}).items():
        assert json.loads(json.dumps(getattr(view, key))) == value
    losses = [Experiment(one).finish().losses[-1] for one in (settings, *view.pins)]
    assert losses == pytest.approx(saved["final_losses"], rel=1e-7)


@pytest.mark.parametrize("seed", range(100))
def test_any_settings_survive_the_url(seed):
    rng = random.Random(seed)
    settings, *pins = (random_settings(rng) for _ in range(rng.randint(1, 4)))
    view = View(lang="zh", pins=tuple(dict.fromkeys([*pins, settings])), refs=("best", "optimum"))
    assert opened(urlencode(write_link(settings, view))) == (settings, view, [])


def test_the_default_run_has_an_empty_link_and_a_lesson_a_short_one():
    assert write_link(Settings(), View()) == {}
    settings, view, _ = opened("lesson=5")
    assert (view.page, settings.spread) == ("lessons", 1.2)
    assert write_link(settings, view) == {"lesson": "5"}


@pytest.mark.parametrize(
    "query",
    [
        "classes=1", "classes=2.5", "classes=", "points=0", "points=40000", "spread=nan",
        "seed=-1", "lr=inf", "lr=1e-6", "steps=1e9", "lang=fr", "bias=maybe", "bias=auto",
        "edits=1_2", "edits=1_nan_1", "edits=1_1_13", "changes=5", "changes=5_0", "refs=x",
        "lesson=12", "data=<script>",
    ],
)  # fmt: skip
def test_a_bad_value_is_named_and_the_rest_of_the_link_holds(query):
    key = query.split("=")[0]
    settings, view, bad_keys = opened(f"{query}&noise=0.1")
    assert bad_keys == [key]
    assert settings.noise == 0.1
    assert (asdict(settings) | asdict(view))[key] == (asdict(Settings()) | asdict(View()))[key]


def test_a_change_drops_only_the_edits_that_it_makes_meaningless():
    drawn = Settings(edits=(Added(1.0, 2.0, 0), Removed(5), Removed(-1)))
    assert drawn.changed(spread=2.0, lr=1.0).edits == drawn.edits
    assert drawn.changed(seed=1).edits == (Added(1.0, 2.0, 0), Removed(-1))
    assert drawn.changed(data="iris").edits == ()
    assert Settings(points=50_000, classes=2).changed(classes=10).points == 10_000


def test_the_docs_list_every_key():
    docs = (HERE.parents[1] / "docs" / "links.md").read_text(encoding="utf-8")
    keys = {f.name for f in fields(Settings) + fields(View)} - {"pins"} | {PINS[0], PINS[-1]}
    assert {key for key in keys if f"`{key}`" not in docs} == set()

import json
import random
import re
from dataclasses import asdict
from pathlib import Path

import pytest

from softmax_lab.settings import FIELDS, Settings, Spot, View
from softmax_lab.settings.kinds import Choice, Number, Several
from softmax_lab.settings.link import read_link, write_link
from softmax_lab.settings.query import PINS, query_of
from softmax_lab.text import catalogue
from softmax_lab.ui.session import Session

from .random_settings import random_settings
from .scenes import run_of

HERE = Path(__file__).parent
SAVED = json.loads((HERE / "saved_links.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("saved", SAVED, ids=[saved["query"][:40] for saved in SAVED])
def test_a_saved_link_opens_the_run_that_it_did_when_it_was_saved(saved):
    """Only ever add to saved_links.json: links in slides must keep working."""
    settings, view, bad_keys = read_link(saved["query"])
    assert bad_keys == []
    for key, value in saved.get("view", {}).items():
        assert json.loads(json.dumps(getattr(view, key))) == value
    losses = [run_of(one).losses[-1] for one in (settings, *view.pins)]
    assert losses == pytest.approx(saved["final_losses"], rel=1e-7)


@pytest.mark.parametrize("seed", range(100))
def test_any_settings_survive_the_url(seed):
    rng = random.Random(seed)
    settings, *pins = (random_settings(rng) for _ in range(rng.randint(1, 4)))
    view = View(lang="zh", pins=tuple(dict.fromkeys([*pins, settings])), refs=("best", "optimum"))
    assert read_link(write_link(settings, view)) == (settings, view, [])


def test_the_default_run_has_an_empty_link_and_a_slide_a_short_one():
    assert write_link(Settings(), View()) == ""
    settings, view, _ = read_link("lesson=5")
    assert (view.page, settings.spread) == ("course", 1.2)
    assert write_link(settings, view) == "slide=rates"


@pytest.mark.parametrize(
    "query",
    [
        "classes=1", "classes=2.5", "classes=", "points=0", "points=40000", "spread=nan",
        "seed=-1", "lr=inf", "lr=1e-6", "steps=1e9", "lang=fr", "bias=maybe", "bias=auto",
        "edits=1_2", "edits=1_nan_1", "edits=1_1_13", "changes=5", "changes=5_0", "refs=x",
        "point=1_2", "focus=E", "data=<script>",
    ],
)  # fmt: skip
def test_a_bad_value_is_named_and_the_rest_of_the_link_holds(query):
    key = query.split("=")[0]
    settings, view, bad_keys = read_link(f"{query}&noise=0.1")
    assert bad_keys == [key]
    assert settings.noise == 0.1
    assert (asdict(settings) | asdict(view))[key] == (asdict(Settings()) | asdict(View()))[key]


def test_a_change_drops_only_the_edits_that_it_makes_meaningless():
    drawn = Settings(edits=(Spot(1.0, 2.0, 0), 5, -1))
    assert drawn.changed(spread=2.0, lr=1.0).edits == drawn.edits
    assert drawn.changed(seed=1).edits == (Spot(1.0, 2.0, 0), -1)
    assert drawn.changed(data="iris").edits == ()
    assert Settings(points=50_000, classes=2).changed(classes=10).points == 10_000


@pytest.mark.parametrize(
    ("change", "kept"),
    [({"lr": 0.2}, False), ({"seed": 1}, False), ({"data": "iris"}, False), ({"steps": 9}, True)],
)
def test_the_slider_or_other_data_ends_a_carried_rate(change, kept):
    assert bool(Settings(changes=((5, 1.0),)).changed(**change).changes) == kept


def test_the_link_keeps_the_playground_during_a_slide_and_the_slide_after_it():
    session = Session(start := "panel=compare&refs=best&classes=5&pin1=lr%3D0.3")
    session.open_page("course", slide="stochastic")
    assert session.settings == Settings() and session.view.pins == ()
    session = Session(session.link)  # a reload
    session.open_page("playground")
    assert query_of(session.link) == query_of(f"page=playground&slide=stochastic&{start}")
    session = Session(session.link)
    session.open_page("course")
    assert session.view.slide == "stochastic"


@pytest.mark.parametrize(
    ("query", "slide", "bad_keys"),
    [
        ("page=lessons", "regress", []), ("page=derivation&lesson=4", "line", []),
        ("chapter=4&classes=5", "gradient", []), ("lesson=12", "regress", ["lesson"]),
        ("slide=none", "line", ["slide"]),
    ],
)  # fmt: skip
def test_a_link_to_a_lesson_or_a_chapter_opens_a_slide(query, slide, bad_keys):
    link = read_link(query)
    assert (link.view.page, link.view.slide, link.bad_keys) == ("course", slide, bad_keys)


def documented():
    """Each key's row in the docs: its values and its default."""
    docs = (HERE.parents[1] / "docs" / "links.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (`.*?) \| (.*) \| (.*?) ?\|$", docs, re.MULTILINE)
    return {key: row[1:] for row in rows for key in re.findall("`(.*?)`", row[0])}


def test_the_docs_list_every_key_and_no_other():
    assert documented().keys() == {*FIELDS, PINS[0], PINS[-1], "lesson", "chapter"}


@pytest.mark.parametrize("key", FIELDS)
def test_the_docs_give_each_keys_range_and_default_and_its_choices_have_words(key):
    (values, default), kind = documented()[key], FIELDS[key]
    value = (vars(Settings()) | vars(View()))[key]
    if value not in ("", (), None):
        assert default.strip("`").replace("−", "-") == kind.write(value)
    kind = kind.item if isinstance(kind, Several) else kind
    if isinstance(kind, Number):
        ends = re.search(r"(\S+) to ([\d.]*\d)", values.replace("−", "-").replace(",", ""))
        assert tuple(map(float, ends.groups())) == (kind.low, kind.high)
    if isinstance(kind, Choice):
        assert re.findall(r"`(\w+)`", values)[: len(kind.options)] == list(kind.options)
        if key not in ("lang", "stage", "focus"):
            assert {f"{key}.{option}" for option in kind.options} <= catalogue("en").keys()

"""A seeded walk of real clicks. After each, the controls, the URL and the screen must agree.

For a long one: WALK_ACTIONS=2000 WALK_SEED=7 python -m pytest tests/browser/test_random_walk.py
"""

import os
import random
from contextlib import suppress
from functools import lru_cache

import numpy as np
import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout

from softmax_core.runs import Run
from softmax_core.tables import TableError
from softmax_lab.data.sources import Refusal, load_data
from softmax_lab.data.tables import Upload
from softmax_lab.scene.by_hand import can_be_held
from softmax_lab.scene.panels import PANELS
from softmax_lab.scene.request import admitted
from softmax_lab.settings import FIELDS
from softmax_lab.settings.link import read_link, slide_of
from softmax_lab.text import Text
from softmax_lab.text.notation import exact

from .test_own_data import table

ACTIONS = int(os.environ.get("WALK_ACTIONS", 60))
SEED = int(os.environ.get("WALK_SEED", 0))
FILES = [
    Upload("marks.csv", table()),
    Upload("more.csv", table("height;weight;team", ("red", "blue"), rows=50)),
    Upload("words.csv", b"a,b\nx,y\nz,w\nx,w\n"),
]
SIDEBAR = "[data-testid=stSidebar]"
SCREEN = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const lab = document.querySelector(".lab:not([hidden])");
    const sheet = document.querySelector(".lab-sheet")?.dataset;
    const inView = (chart) => {
        const box = chart.querySelector(".nsewdrag")?.getBoundingClientRect();
        const inside = ({ x, y, width }) =>
            x + width > box.left && x < box.right && y + width > box.top && y < box.bottom;
        const marks = [...chart.querySelectorAll(".point")];
        return "zoomed" in chart.dataset || marks.some((m) => inside(m.getBoundingClientRect()));
    };
    return {
        faults: all("[data-testid=stException], .lab-words .lab-notice").map((e) => e.textContent),
        slide: sheet && [sheet.slide, sheet.slide ? sheet.stage : null],
        lang: document.documentElement.lang,
        player: lab && { ...lab.dataset },
        inView: all(".lab:not([hidden]) .lab-map .lab-chart").map(inView),
        step: lab?.querySelector(".lab-step b").textContent,
        loss: lab?.querySelector(".lab-loss b").textContent,
        sliders: all(":is([data-testid=stSlider], .site-control) [type=range]")
            .map((e) => [e.ariaLabel, e.ariaValueText]),
        menus: all("input[role=combobox], .site-control select")
            .map((e) => [e.ariaLabel, e.selectedOptions?.[0].text ?? e.value]),
        chosen: all("button[aria-checked=true], button[aria-pressed=true]").map((e) => e.innerText),
        offered: all(":is([class*=st-key-panel-], [data-name=panel]) button")
            .map((e) => e.innerText),
        files: all(".lab-file").map((e) => e.textContent),
        drawing: Boolean(document.querySelector(".lab-drawing")),
    };
}"""


class Walker:
    def __init__(self, lab, seed):
        self.lab, self.page, self.dice = lab, lab.page, random.Random(seed)
        self.upload = None

    def one_of(self, selector):
        found = self.page.locator(f"{selector} >> visible=true")
        count = found.count()
        return found.nth(self.dice.randrange(count)) if count else None

    def click(self, selector):
        if control := self.one_of(selector):
            name = control.inner_text()
            control.click(timeout=2000, click_count=self.dice.choice([1, 1, 1, 1, 2]))
            return name

    def spot(self):
        if area := self.one_of(".lab-chart .nsewdrag, .lab-pad, .lab-matrix"):
            area.scroll_into_view_if_needed(timeout=2000)
            box = area.bounding_box()
            return [
                box[a] + self.dice.uniform(0.1, 0.8) * box[b]
                for a, b in (["x", "width"], ["y", "height"])
            ]

    def slide(self):
        if slider := self.one_of("[data-testid=stSlider] input:enabled"):
            slider.press(self.dice.choice(["ArrowLeft", "ArrowRight"]), timeout=2000)
            return slider.get_attribute("aria-label")

    def choose(self):
        if menu := self.one_of("input[role=combobox]"):
            menu.click(timeout=2000)
            self.page.wait_for_selector("[role=option]", timeout=1000)
            option = self.one_of("[role=option]")
            name = option.inner_text()
            option.click(timeout=2000)
            return name

    def switch(self):
        return self.click("[data-testid=stCheckbox] label")

    def fold(self):
        return self.click("summary")

    def sidebar_button(self):
        return self.click(f"{SIDEBAR} :is(.stButton, .stButtonGroup) button:enabled")

    def bar_button(self):
        return self.click(
            ":is(.st-key-bar, .st-key-heading) :is(.stButton, .stButtonGroup) button:enabled"
        )

    def panel(self):
        return self.click("[class*=st-key-panel-] button")

    def compare(self):
        return self.click(".st-key-drawer button:enabled") or self.click(
            "button:has-text('Compare')"
        )

    def player_button(self):
        return self.click(
            ":is(.lab-choices, .lab-words, .lab-buttons, .lab-options, .lab-panel) button:enabled"
        )

    def key(self):
        key = self.dice.choice(["PageDown", "PageUp", "Space", "ArrowRight", "Shift+ArrowLeft"])
        self.page.keyboard.press(key)
        return key

    def click_chart(self):
        if spot := self.spot():
            self.page.mouse.click(*spot, click_count=self.dice.choice([1, 1, 2]))
            self.page.wait_for_timeout(320)  # a click waits to see if it is a double one

    def drag_chart(self):
        if spot := self.spot():
            self.page.mouse.move(*spot)
            self.page.mouse.down()
            self.page.mouse.move(spot[0] + 50, spot[1] + 40, steps=3)
            self.page.mouse.up()

    def drag_handle(self):
        if handle := self.one_of(".lab-handle"):
            handle.hover(timeout=2000, force=True)
            self.page.mouse.down()
            self.page.mouse.move(*self.spot(), steps=3)
            self.page.mouse.up()

    def draw(self):
        if not self.click("[class*=st-key-tool-] button"):
            self.click(".st-key-fold-draw summary")
        self.lab.settle()
        self.click_chart()

    def send_file(self):
        if "slide" in self.lab.query or not self.page.locator("input[type=file]").count():
            return self.lab.open("data=upload", wait_for=".lab-say") and None
        file = self.dice.choice(FILES)
        self.lab.upload(file.name, file.content)
        self.page.wait_for_timeout(300)
        return file.name

    def export(self):
        if self.click("[class*=st-key-export-] button"):
            self.page.wait_for_selector("[role=menuitem]", timeout=1000)
            name = self.click("[role=menuitem]:not(:has-text('GIF'))")  # that takes seconds
            self.lab.settle()
            self.click("[role=dialog] :is(.stButton, .stButtonGroup) button")
            self.page.keyboard.press("Escape")
            return name

    def add_slide(self):
        if self.click(".st-key-slide-maker button"):
            self.page.locator(".st-key-slide-title input").fill("Mine", timeout=2000)
            self.click(".stFormSubmitButton button")
            self.lab.settle()
            self.page.keyboard.press("Escape")

    def back(self):
        if self.page.evaluate("navigation.canGoBack"):
            self.page.evaluate("history.back()")

    def reload(self):
        self.page.reload()
        self.page.wait_for_selector(".st-key-bar button")

    def start_afresh(self):
        self.lab.open(self.dice.choice(STARTS))

    def act(self):
        weights = WEIGHTS[type(self)]
        action = getattr(self, self.dice.choices(list(weights), list(weights.values()))[0])
        with suppress(PlaywrightTimeout):  # the control has gone, or is covered by an open menu
            return action.__name__, action()
        self.page.keyboard.press("Escape")
        return action.__name__, "timed out"

    def check(self):
        screen, (settings, view, _) = self.page.evaluate(SCREEN), read_link(self.lab.link)
        if "own" in self.lab.query:  # its slides are the walk's own, and not known here
            assert screen["faults"] == [] and all(screen["inView"])
            return
        t, values = Text(view.lang), vars(settings) | vars(view)
        assert screen["faults"] == [] and screen["lang"] == view.lang
        names = [name for name in FIELDS if name in t.section("control")]
        for label, shown in screen["sliders"]:
            meant = [exact(values[name]) for name in names if t(f"control.{name}") == label]
            assert shown in meant or not meant, label
        for name in "data", "optimizer", "loss", "reduction":
            expected = t(f"{name}.{values[name]}")
            assert dict(screen["menus"]).get(t(f"control.{name}"), expected) == expected
        if not view.present:
            assert t(f"page.{view.page}") in screen["chosen"]
        slide = slide_of(view, None)
        assert screen["slide"] in ([slide.name, view.stage] if slide else ["", None], None)
        if not slide or slide.variants:
            self.check_runs(screen, settings, view, t)

    def check_runs(self, screen, settings, view, t):
        if slide := slide_of(view, None):
            wanted = slide.runs(settings, view)
        else:
            pins = [] if screen["drawing"] else view.pins
            wanted = list(dict.fromkeys([*pins, settings]))[:4]
            open_panels = {
                name for name in (*PANELS, "compare") if t(f"panel.{name}") in screen["chosen"]
            }
            offered = {
                name for name in (*PANELS, "compare") if t(f"panel.{name}") in screen["offered"]
            }
            assert open_panels == {view.panel} & offered
        if any(one.data == "upload" for one in wanted):
            if not screen["files"]:  # whether we have the file that they need cannot be seen
                assert all(screen["inView"]) and len(screen["inView"]) <= len(wanted)
                return
            self.upload = next(file for file in FILES if [file.name] == screen["files"])
        runs = [run for one in wanted if (run := trained(one, self.upload))]
        assert screen["inView"] == [True] * len(runs)
        if runs and view.page == "playground":
            assert screen["player"]["panel"].replace("weight_pictures", "weights") == (
                "".join(open_panels - {"compare"})
            )
        if len(runs) == 1 and view.by == "steps":
            loss = float(screen["loss"].split(" / ")[0].replace("−", "-"))
            step = int(float(screen["player"]["clock"]))
            assert step < len(runs[0].losses)
            run, expected = runs[0], runs[0].losses[step]
            if (
                view.panel == "weights"
                and can_be_held(run)
                and len(view.hand) == run.weights[0].size
            ):
                expected = run.objective.at(np.reshape(view.hand, run.weights[0].shape)).loss
            assert loss == pytest.approx(expected, rel=0.01, abs=0.006 if view.present else 1e-4)


class SiteWalker(Walker):
    def slide(self):
        if slider := self.one_of(".site-control [type=range]"):
            slider.press(self.dice.choice(["ArrowLeft", "ArrowRight"]), timeout=2000)
            return slider.get_attribute("aria-label")

    def choose(self):
        if menu := self.one_of(".site-control select"):
            index = self.dice.randrange(menu.locator("option").count())
            return menu.select_option(index=index, timeout=2000)

    def site_button(self):
        return self.click(
            ":is(button.site-control, .site-control :is(button, [type=checkbox])):enabled"
        )

    def back(self):
        super().back()
        self.page.wait_for_timeout(300)  # it may lead to another document
        self.lab.ready()

    def reload(self):
        self.page.reload()
        self.page.keyboard.press("PageDown")  # before Python has started
        self.lab.ready()

    def start_afresh(self):
        self.lab.open(self.dice.choice(STARTS), wait_for="#bar").ready()


EVERYWHERE = {
    "slide": 10, "choose": 10, "fold": 6, "key": 5, "player_button": 6, "click_chart": 7,
    "drag_chart": 5, "drag_handle": 8, "back": 8, "reload": 2, "start_afresh": 3,
}  # fmt: skip
WEIGHTS = {
    Walker: EVERYWHERE | {
        "switch": 4, "panel": 10, "sidebar_button": 6, "bar_button": 8, "compare": 10, "draw": 5,
        "send_file": 4, "export": 4, "add_slide": 2,
    },
    SiteWalker: EVERYWHERE | {"site_button": 35},
}  # fmt: skip
STARTS = [
    "",
    "data=iris&pin1=data%3Dcorner",
    "lr=3&panel=weights",
    "data=penguins&panel=point",
    "data=digits&steps=50",
    "slide=rates",
    "slide=by-hand&present=1",
    "data=wine&features=all&panel=errors",
]


@lru_cache(32)
def trained(settings, upload):
    with suppress(Refusal, TableError), np.errstate(all="ignore"):
        entry, _ = admitted(settings, load_data(settings, upload))
        return Run(entry.data.split, entry.recipe).advance()


def test_a_random_walk_through_the_app(lab):
    walk(Walker(lab.open(), SEED))


def test_a_random_walk_through_the_published_site(new_lab, site):
    walk(SiteWalker(new_lab(site).open().ready(), SEED))


def walk(walker):
    lab, trail = walker.lab, []
    for _ in range(ACTIONS):
        trail.append((lab.link, *walker.act()))
        for patience in 0, 300, 1000, 3000, None:  # a fault is a disagreement that lasts
            try:
                lab.settle()
                walker.check()
                break
            except (AssertionError, PlaywrightTimeout) as fault:
                if patience is None:
                    steps = "\n".join(map(str, [*trail[-8:], lab.link]))
                    raise AssertionError(f"After {len(trail)} actions:\n{steps}") from fault
                lab.page.wait_for_timeout(patience)
    assert sum(result == "timed out" for *_, result in trail) < 0.15 * ACTIONS

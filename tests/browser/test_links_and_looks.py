"""The URL, the two languages, the themes, small screens, and keyboards."""

import os

import pytest
from playwright.sync_api import expect

from benchmarks.harness import ROOT, free_port, serve, streamlit

AXE = ROOT / ".ci" / "node_modules" / "axe-core" / "axe.min.js"


def test_controls_write_the_link_and_a_reload_gives_the_same_run(lab):
    lab.open("lr=0.1234&steps=77")
    expect(lab.slider("Learning rate α")).to_have_attribute("aria-valuetext", "0.1234")
    lab.nudge("Classes")
    lab.nudge("Spread")
    with lab.retraining():
        lab.page.get_by_role("spinbutton", name="Seed").fill("42")
        lab.page.keyboard.press("Enter")
    assert lab.query == {
        "classes": "4", "spread": "0.9", "seed": "42", "lr": "0.1234", "steps": "77"
    }  # fmt: skip
    lab.to_end()
    loss = lab.page.locator(".lab-loss b").inner_text()
    lab.page.reload()
    lab.to_end()
    expect(lab.page.locator(".lab-loss b")).to_have_text(loss)


def test_back_undoes_a_change(lab):
    lab.open("steps=50")
    lab.nudge("Iterations")
    with lab.retraining():
        lab.page.go_back()
    expect(lab.slider("Iterations")).to_have_attribute("aria-valuetext", "50")


def test_a_bad_value_gets_its_default_and_a_notice(lab):
    lab.open("classes=99&lr=fast&steps=20")
    expect(lab.page.locator(".lab-notice")).to_contain_text("classes, lr")
    expect(lab.page.locator(".lab-step b")).to_contain_text("of 20")


def test_switching_language_keeps_the_run_and_its_step(lab):
    lab.open("autoplay=0&lr=0.3").computed()
    lab.page.keyboard.press("Shift+ArrowRight")
    lab.button("中文").click()
    expect(lab.chart("curves")).to_contain_text("迭代步数")
    expect(lab.slider("学习率 α")).to_have_attribute("aria-valuetext", "0.3")
    assert (lab.clock, lab.query["lang"]) == (10, "zh")
    assert lab.page.evaluate("document.documentElement.lang") == "zh"


def test_the_charts_follow_the_theme(lab):
    def brightness():
        fill = lab.chart().locator(".xtick text").first.evaluate("text => text.style.fill")
        return int(fill[4:].split(",")[0])

    lab.open("autoplay=0").computed()
    assert brightness() < 100
    lab.page.emulate_media(color_scheme="dark")
    lab.page.wait_for_function(
        "document.querySelector('[data-chart=map0] .xtick text').style.fill.slice(4, 7) > 200"
    )


def test_on_a_phone_all_charts_fit_the_width(new_lab):
    lab = new_lab(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True).open()
    for name in "map0", "curves", "heatmaps":
        box = lab.chart(name).bounding_box()
        assert box["x"] >= 0 and 330 < box["x"] + box["width"] <= 390 and box["height"] > 150
    lab.page.touchscreen.tap(*lab.pixel(5, 0))
    expect(lab.page.get_by_text("There is no point at")).to_be_visible()


def test_reduced_motion_stops_autoplay(new_lab):
    lab = new_lab(reduced_motion="reduce").open()
    lab.page.wait_for_timeout(300)
    assert lab.player.get_attribute("data-playing") == "false"
    expect(lab.chart()).to_have_accessible_name(
        "Probability map with the points and borders: step 0 · loss 1.0986. "
        "The arrow keys move a crosshair, and Enter clicks."
    )
    lab.button("Train").click()
    lab.until("lab.clock > 0")


def test_the_map_works_by_keyboard_with_visible_focus(lab):
    lab.open("autoplay=0").computed()
    lab.page.get_by_role("combobox", name="Speed").focus()
    lab.page.keyboard.press("Tab")
    expect(lab.chart()).to_be_focused()
    expect(lab.chart()).to_have_css("outline-style", "solid")
    for key in "ArrowRight", "ArrowDown", "Enter":
        lab.page.keyboard.press(key)
    expect(lab.page.get_by_text("Point at step 0")).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_our_markup(new_lab, scheme):
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Needs `npm install` in .ci/")
    lab = new_lab(color_scheme=scheme, reduced_motion="reduce")
    for query in (
        "",
        "panel=weights",
        "panel=point&point=1",
        "panel=slice",
        "lesson=7&present=1&stage=answer",
        "slide=rates&stage=answer",
        "chapter=1",
    ):
        lab.open(query, wait_for=".lab .main-svg")
        lab.page.evaluate(AXE.read_text(encoding="utf-8"))
        found = lab.page.evaluate("axe.run('.lab-sheet, .lab-say, .st-key-bar .stButtonGroup')")
        assert found["passes"]
        serious = [v for v in found["violations"] if v["impact"] in ("serious", "critical")]
        assert [(v["id"], v["nodes"][0]["html"]) for v in serious] == []


def test_share_shows_a_code_and_how_to_open_the_app_to_the_room(lab):
    lab.open("lr=0.3&present=1")
    lab.button("Share").click()
    code = lab.page.get_by_alt_text("QR code of this page’s link")
    expect(code).to_be_visible()
    assert code.evaluate("image => image.naturalWidth") > 0
    expect(lab.page.get_by_text(f"{lab.url}?lr=0.3", exact=True)).to_be_visible()
    expect(lab.page.get_by_text("--server.address 0.0.0.0")).to_be_in_viewport(ratio=1)
    expect(code).to_be_in_viewport(ratio=1)


def test_after_a_restart_under_a_base_path_the_open_page_is_on_the_same_run(new_lab):
    port, command = free_port(), streamlit("app.py", "--server.baseUrlPath", "class/lab")
    with serve(*command, port=port) as first:
        lab = new_lab(f"{first.url}class/lab/").open("lr=0.3")
        lab.nudge("Classes")
        lab.settle()
    cue = lab.player.get_attribute("data-cue")
    with serve(*command, port=port):
        lab.until(f"lab.cue !== '{cue}'")
        lab.nudge("Iterations")
    assert lab.query == {"classes": "4", "lr": "0.3", "steps": "2000"}

"""State that must not outlive what it was about."""

import re

import pytest
from playwright.sync_api import expect

from .test_playing import run_of

LONG = "points=10000&steps=30000"


def ranges(lab, chart="map0"):
    lab.settle()
    plot = lab.chart(chart).locator(".lab-plot")
    return plot.evaluate("({ layout }) => [...layout.xaxis.range, ...layout.yaxis.range]")


def zoom(lab, chart="map0"):
    box = lab.chart(chart).locator(".nsewdrag").bounding_box()
    x, y = box["x"] + box["width"] / 3, box["y"] + box["height"] / 3
    lab.page.mouse.move(x, y)
    lab.page.mouse.down()
    lab.page.mouse.move(x + 90, y + 70, steps=4)
    lab.page.mouse.up()
    return x, y


def test_a_long_run_leaves_nothing_of_the_run_before_it(lab):
    lab.open("points=3000&seed=21&panel=errors").to_end()
    blobs = lab.page.locator(".lab-matrices").inner_text()
    lab.nudge("Iterations", "End")
    with lab.retraining():
        lab.choose("Data", "Rings")
    expect(lab.page.get_by_text("Computing:")).to_be_visible()
    assert lab.page.locator(".lab-matrices").inner_text() != blobs
    expect(lab.page.locator(".lab-verdict")).to_have_count(0)
    lab.button("Errors").click()
    expect(lab.page.locator(".lab-matrices")).to_have_count(0)
    expect(lab.page.get_by_text("Computing:")).to_be_visible()


def test_a_refusal_goes_once_it_is_obeyed(lab):
    lab.open("points=10000&steps=50000")
    expect(lab.page.locator(".lab-notice")).to_contain_text("limit is 33,333")
    lab.nudge("Iterations", "ArrowLeft")
    expect(lab.page.get_by_text("Computing:")).to_be_visible()
    expect(lab.page.locator(".lab-notice")).to_have_count(0)


def test_a_zoom_on_the_curves_outlasts_the_slices_of_a_long_run(lab):
    lab.open(f"{LONG}&seed=2").until("lab.clock > 1")
    whole = ranges(lab, "curves")
    zoom(lab, "curves")
    zoomed = ranges(lab, "curves")
    progress = lab.page.locator(".lab-progress span")
    for _ in range(2):
        expect(progress).not_to_have_text(progress.inner_text())
    assert ranges(lab, "curves") == zoomed != whole


def test_carrying_on_plays_from_the_paused_step_until_the_slider_moves(lab):
    lab.open("autoplay=0&points=1000&seed=4").computed()
    lab.unfold("Optimiser")
    lab.slider("Timeline").fill("9000")
    lab.slider("Next learning rate").press("ArrowRight")
    lab.settle()
    lab.player.evaluate(
        """lab => {
            const [old, all] = [lab.dataset.cue, { attributeFilter: ["data-clock"] }];
            const note = ({ cue, clock }) => cue !== old && clocks.push(Number(clock));
            window.clocks = [];
            new MutationObserver(() => note(lab.dataset)).observe(lab, all);
        }"""
    )
    lab.button("Carry on from step 500").click()
    lab.until("lab.clock == 1000")
    clocks = set(lab.page.evaluate("clocks"))
    # On a busy machine, a slice or two may come before step 500 has been computed.
    assert len({clock for clock in clocks if clock < 500}) <= 2 < len(clocks) - 10
    lab.unfold("Optimiser")
    expect(lab.page.get_by_text("α = 0.2 from step 500")).to_be_visible()
    lab.nudge("Learning rate α", "ArrowLeft")
    expect(lab.page.get_by_text("from step 500")).to_have_count(0)
    assert "changes" not in lab.query


def test_after_stop_the_step_holds_still_and_train_carries_on(lab, new_lab):
    lab.open(f"{LONG}&seed=3").until("lab.clock > 5")
    others = [new_lab().open(f"{LONG}&seed=3") for _ in range(2)]  # one shares its worker
    lab.page.bring_to_front()
    lab.button("Stop").click()
    verdict = lab.page.locator(".lab-verdict")
    step = re.search(r"Stopped at step ([\d,]+)\.", verdict.inner_text())[1]
    lab.button("中文").click()
    expect(verdict).to_contain_text(f"第 {step} 步")
    for other in others:
        other.page.close()
    lab.to_end()
    stopped = lab.clock
    with lab.retraining():
        lab.button("训练").click()
    assert lab.clock >= stopped == int(step.replace(",", ""))
    lab.until(f"lab.clock > {stopped}")


def test_back_in_the_instant_of_a_click_leaves_screen_and_url_agreeing(lab):
    lab.open()
    for delay in 0, 20, 60:
        lab.button("Compare").click()
        expect(lab.button("Pin this run")).to_be_visible()
        lab.settle()
        lab.button("Weights").evaluate(
            "(button, delay) => { button.click(); setTimeout(() => history.back(), delay) }", delay
        )
        lab.page.wait_for_timeout(500)
        lab.settle()
        panel = lab.query.get("panel")
        assert panel in (None, "compare")
        expect(lab.page.locator(".lab-panel")).to_have_count(0)
        expect(lab.button("Weights")).not_to_be_checked()
        expect(lab.button("Compare")).to_be_checked(checked=bool(panel))
        if panel:
            lab.page.go_back()
            expect(lab.button("Compare")).not_to_be_checked()


def test_back_to_a_slides_question_rewinds_its_run(lab):
    lab.open("lesson=4")
    for stage in "play", "answer":
        lab.page.keyboard.press("PageDown")
        lab.page.wait_for_url(f"**stage={stage}")
    lab.until("lab.clock == 1000")
    lab.page.evaluate("history.go(-2)")
    lab.until("lab.clock == 0 && lab.playing === 'false'")
    expect(lab.page.locator(".lab-answer")).to_have_count(0)


def test_the_slide_and_the_playground_both_outlast_a_reload(lab):
    lab.open("classes=5")
    lab.button("Course").click()
    lab.choose("Slide", "4. Why not regress on the labels?")
    for page, shown in ("Playground", "P(y=5)"), ("Course", "Why not regress on the labels?"):
        lab.settle()
        lab.page.reload()
        lab.button(page).click()
        expect(lab.page.get_by_text(shown).first).to_be_visible()


def test_a_late_message_does_not_work_the_controls_of_the_page_before(lab):
    """Every message to Streamlit repeats the values of all the widgets that were on screen."""
    lab.page.add_init_script("""const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (data) {
            if (typeof data !== "string") window.repeat ??= () => send.call(this, data);
            send.call(this, data);
        };""")
    lab.open("slide=regress&playground=classes%3D5").settle()
    lab.page.evaluate("window.repeat = null")
    lab.button("Playground").click()
    expect(lab.chart("heatmaps")).to_contain_text("P(y=5)")
    link = lab.link
    lab.page.evaluate("repeat()")
    lab.page.wait_for_timeout(1000)
    assert lab.link == link


def test_a_spots_class_follows_the_map_that_was_clicked(lab):
    lab.open("data=iris&pin1=data%3Dcorner")
    menu = lab.page.get_by_role("combobox", name="Suppose its class is")
    for chart, spot, name in ("map0", (5.5, 0), "2"), ("map1", (2, 2), "versicolor"):
        lab.settle()
        lab.page.mouse.click(*lab.pixel(*spot, chart))
        menu.select_option(name)
        lab.settle()
        assert lab.query["point"].endswith("_2") and menu.input_value() == name
    lab.unfold("Model")
    expect(lab.slider("Degree")).to_be_visible()
    lab.page.reload()
    expect(menu).to_have_value("versicolor")


def test_a_double_click_ends_a_zoom_at_the_present_datas_axes_and_is_no_click(lab):
    lab.open()
    with lab.retraining():
        lab.choose("Data", "Penguins")
    whole = ranges(lab)
    spot = zoom(lab)
    zoomed = ranges(lab)
    for _ in range(2):  # a panel opens and closes
        lab.button("Errors").click()
        assert ranges(lab) == zoomed != whole
    lab.page.mouse.dblclick(*spot)
    lab.page.wait_for_timeout(400)
    assert ranges(lab) == whole and lab.query == {"data": "penguins"}


@pytest.mark.parametrize("log", [True, False])
def test_a_double_click_on_the_curves_shows_the_whole_of_the_present_run(lab, log):
    lab.open()
    lab.nudge("Iterations")
    lab.to_end()
    if not log:
        lab.button("log x").click()
    whole = ranges(lab, "curves")
    spot = zoom(lab, "curves")
    assert ranges(lab, "curves") != whole
    lab.page.mouse.dblclick(*spot)
    assert ranges(lab, "curves") == whole


def test_a_double_click_on_a_remedy_applies_one(lab):
    lab.open("steps=10")
    expect(lab.page.locator(".lab-remedy")).to_contain_text("100 iterations")
    box = lab.page.locator(".lab-remedy").bounding_box()
    lab.page.mouse.move(box["x"] + box["width"] - 20, box["y"] + 10)
    for count in 1, 2:
        lab.page.mouse.down(click_count=count)
        lab.page.mouse.up(click_count=count)
        expect(lab.page.locator(".lab-remedy")).to_contain_text("1,000 iterations")
    lab.settle()
    assert lab.query == {"steps": "100"}


def test_in_a_race_a_remedy_replaces_the_run_that_it_is_about(lab):
    lab.open("lr=3&pin1=lr%3D3&pin2=lr%3D0.01&panel=compare")
    expect(lab.button("Replace pins with three rates")).to_be_visible()
    with lab.retraining():
        lab.page.locator(".lab-remedy").click()
    lab.settle()
    rate = run_of(lab).recipe.lr
    expect(lab.page.locator(".lab-caption b")).to_have_text([f"A · α = {rate:g}", "B · α = 0.01"])
    assert rate < 3


def test_after_a_slider_is_dragged_the_arrow_keys_step(lab):
    lab.open("autoplay=0").computed()
    box = lab.slider("Learning rate α").bounding_box()
    with lab.retraining():
        lab.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        lab.page.mouse.down()
        lab.page.mouse.move(box["x"] + 30, box["y"], steps=3)
        lab.page.mouse.up()
    lab.settle()
    rate = lab.query["lr"]
    lab.page.keyboard.press("ArrowRight")
    lab.until("lab.clock == 1")
    assert lab.query["lr"] == rate


def test_a_map_can_begin_while_the_pen_is_in_hand(lab):
    lab.open().unfold("Draw")
    lab.button("Add").click()
    lab.choose("Data", "Your own file")
    expect(lab.chart()).to_have_count(0)
    lab.choose("Data", "Blobs")
    expect(lab.chart().locator(".point").first).to_be_visible()

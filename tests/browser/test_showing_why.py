"""The landscape, the slice, the weights by hand, and Point's flow."""

import json
import re
from contextlib import contextmanager

import numpy as np
import pytest
from playwright.sync_api import expect

from softmax_lab.scene.style import RUN_COLOURS
from softmax_lab.text.notation import number

from ..app.test_showing_why import RACE, mean_loss
from .test_playing import colour_at, run_of
from .test_taking_away import from_disk


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@contextmanager
def dragging(lab, start, end, touch=False):
    if touch:
        devtools = lab.page.context.new_cdp_session(lab.page)
        for kind, (x, y) in (
            ("touchStart", start),
            ("touchMove", np.add(start, 9)),
            ("touchMove", end),
        ):
            points = [{"x": float(x), "y": float(y)}]
            devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        yield
        devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    else:
        lab.page.mouse.move(*start)
        lab.page.mouse.down()
        lab.page.mouse.move(*end, steps=4)
        yield
        lab.page.mouse.up()
    lab.settle()


def weights_in(lab, key):
    return np.array(lab.query[key].split("~"), float).reshape(3, 3)


def inked(lab, colour):
    """How many of the landscape's pixels have this colour."""
    return lab.chart("landscape").evaluate(
        """(root, colour) => {
            const canvas = root.querySelector("canvas");
            const { width, height } = canvas;
            const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
            const matches = (_, i) => i % 4 === 0 && colour.every((c, n) => data[i + n] === c);
            return data.filter(matches).length;
        }""",
        list(bytes.fromhex(colour[1:])),
    )


def test_the_landscapes_paths_grow_with_the_timeline_and_a_recording_has_them(
    lab, new_lab, tmp_path
):
    lab.open(f"{RACE}&panel=landscape&autoplay=0", wait_for="[data-chart=landscape] .main-svg")
    lab.computed().settle()
    start = inked(lab, RUN_COLOURS[1])
    lab.to_end()
    assert inked(lab, RUN_COLOURS[1]) > start + 200
    lab.page.mouse.move(*lab.pixel(6, 0, "landscape"))
    expect(lab.chart("landscape").locator(".lab-tip b")).to_have_text(re.compile(r"≈ 0\.4[67]"))
    saved = from_disk(lab, new_lab, tmp_path)
    expect(saved.chart("landscape")).to_contain_text("towards the optimum")


@pytest.mark.parametrize(
    "query", ["classes=5", "data=rings&degree=2", "data=line&loss=squared&lr=0.01"]
)
def test_the_slices_crossings_lie_on_the_maps_borders(lab, query):
    lab.open(f"{query}&panel=slice").to_end()
    with dragging(lab, lab.pixel(-1, -0.5), lab.pixel(3.3, 2.5)):
        pass
    line = [float(part) for part in lab.query["line"].split("_")]
    assert line == pytest.approx([-1, -0.5, 3.3, 2.5], abs=0.08)
    run = run_of(lab)
    spots = np.array(json.loads(lab.chart("slice").get_attribute("data-crossings")))
    scores = np.sort(run.weights[-1] @ run.features.inputs(spots), axis=0)
    assert (scores[-1] - scores[-2]).max() < 1e-6
    along = np.linspace(line[:2], line[2:], 5000)
    leaders = (run.weights[-1] @ run.features.inputs(along)).argmax(axis=0)
    assert len(spots) == np.count_nonzero(np.diff(leaders)) > 0
    expect(lab.chart("slice").locator(".y2title")).to_have_count(int("squared" not in query))


def test_the_lines_ends_move_by_keyboard_and_by_touch_and_back_undoes_it(new_lab):
    lab = new_lab(has_touch=True).open("panel=slice&line=0_0_4_4&autoplay=0")
    first, second = (lab.button(f"End {letter} of the line") for letter in "AB")
    first.press("ArrowRight")
    lab.settle()
    assert 0.1 < float(lab.query["line"].split("_")[0]) < 0.4 and lab.clock == 0
    with dragging(lab, middle(second), lab.pixel(5, 1), touch=True):
        pass
    assert [float(x) for x in lab.query["line"].split("_")[2:]] == pytest.approx([5, 1], abs=0.05)
    lab.page.go_back()
    lab.settle()
    assert middle(second) == pytest.approx(lab.pixel(4, 4), abs=2)


@pytest.mark.parametrize("touch", [False, True])
def test_map_and_loss_follow_a_dragged_arrow_and_training_starts_there(new_lab, touch):
    lab = new_lab(has_touch=touch).open("panel=weights")
    lab.to_end()
    run, loss, before = run_of(lab), lab.page.locator(".lab-loss b"), colour_at(lab, 5, 0)
    with dragging(lab, middle(lab.button("Weights of class 1")), lab.pixel(5.5, 1), touch):
        expect(loss).to_have_text(re.compile(r"^[1-9]"))
        assert colour_at(lab, 5, 0) != before
    weights = weights_in(lab, "hand")
    assert weights[0, 0] > 0 > weights[0, 1]
    assert weights[1:] == pytest.approx(run.weights[-1, 1:], rel=0.01)
    shown = number(mean_loss(run, weights))
    expect(loss).to_contain_text(shown)
    lab.page.reload()
    expect(loss).to_contain_text(shown)
    with lab.retraining():
        lab.button("Train from here").dblclick()
    assert (weights_in(lab, "start") == weights).all() and "hand" not in lab.query
    lab.until("lab.playing === 'true'")
    lab.page.keyboard.press("Space")
    lab.button("Restart").click()
    expect(loss).to_contain_text(shown)
    with lab.retraining():
        lab.button("Start from zero").click()
    assert lab.query == {"panel": "weights"}


def test_weights_can_be_typed_or_nudged_and_a_step_lets_go_of_them(lab):
    lab.open("panel=weights&autoplay=0").computed()
    field = lab.page.get_by_role("spinbutton", name="w₂ of class 2")
    field.press_sequentially(".25")
    field.fill("1.25")
    field.press("Enter")
    lab.slider("bias of class 3").press("End")
    lab.button("Weights of class 1").press("ArrowLeft")
    lab.settle()
    weights = weights_in(lab, "hand")
    assert weights[1, 1] == 1.25 and weights[2, 2] > 2 and weights[0, 0] < 0
    expect(lab.page.locator(".lab-loss b")).to_contain_text(number(mean_loss(run_of(lab), weights)))
    lab.button("One step forward (→)").click()
    expect(lab.page.get_by_text("Weights at step 1")).to_be_visible()
    lab.settle()
    assert "hand" not in lab.query


def test_a_recording_shows_the_hands_weights_read_only(lab, new_lab, tmp_path):
    lab.open("panel=weights&hand=1~0~0~0~1~0~0~0~2").settle()
    loss = lab.page.locator(".lab-loss b").inner_text()
    saved = from_disk(lab, new_lab, tmp_path)
    expect(saved.page.locator(".lab-loss b")).to_have_text(loss)
    expect(saved.page.get_by_role("spinbutton", name="w₂ of class 2")).to_be_disabled()
    expect(saved.page.locator(".lab-handle")).to_have_count(0)


def test_points_flow_shows_exp_as_it_is_and_shifts_only_where_it_would_overflow(lab):
    lab.open("panel=point&point=3&steps=300").to_end()
    run = run_of(lab)
    scores = run.weights[-1] @ run.objective.inputs[:, 3]
    P = np.exp(scores) / np.exp(scores).sum()
    shown = [text.replace("−", "-") for text in lab.page.locator(".lab-cell b").all_text_contents()]
    expected = [scores[0], np.exp(scores[0]), P[0], -np.log(P[0]), 1 - P[0]]
    assert [float(text) for text in shown[:5]] == pytest.approx(expected, abs=6e-3)
    bar = lab.page.locator(".lab-cell").nth(2)
    widths = [bar.locator(part).bounding_box()["width"] for part in (".lab-bar", ".lab-track")]
    assert widths[0] / widths[1] == pytest.approx(P[0], abs=0.01)
    expect(lab.page.get_by_text("too large for exp")).to_have_count(0)
    lab.open("panel=point&point=3&steps=3&lr=100&reduction=sum").to_end()
    expect(lab.page.get_by_text("too large for exp")).to_be_visible()
    expect(lab.page.locator(".lab-flow")).not_to_contain_text(re.compile("∞|NaN|Inf"))


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
def test_every_panel_moves_in_play_and_leaves_the_curve_in_view_and_the_map_in_proportion(
    new_lab, size
):
    lab = new_lab(viewport={"width": size[0], "height": size[1]}).open("point=3")
    for name in "Point", "Slice", "Weights", "Landscape", "Errors":
        lab.button(name).click()
        with lab.retraining():
            lab.button("Train").click()
        title = lab.page.locator(".lab-panel .lab-title")
        expect(title).to_contain_text(f"{name} at step")
        expect(title).not_to_have_text(title.inner_text())
        expect(lab.chart("curves").locator(".nsewdrag")).to_be_in_viewport(ratio=1)
        (x0, y0), (x1, y1) = lab.pixel(0, 0), lab.pixel(1, 1)
        assert x1 - x0 == pytest.approx(y0 - y1, rel=0.01) and x1 - x0 > 40


def test_the_first_view_names_the_model_and_can_show_the_test_points(lab):
    lab.open()
    expect(lab.page.locator(".lab-headline")).to_contain_text(
        re.compile(r"Softmax regression.*exp")
    )
    expect(lab.chart("curves").locator(".legend")).to_have_count(0)
    lab.toggle("Test points")
    expect(lab.chart().locator(".scatterlayer .point")).to_have_count(600)
    assert lab.query == {"test": "1"}
    lab.button("Present").click()
    lab.to_end()
    expect(lab.page.locator(".lab-loss b")).to_have_text("0.22 / 0.20")

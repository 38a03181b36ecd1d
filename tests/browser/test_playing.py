"""The player: its controls, and whether what it shows is what NumPy computed."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from softmax_core.model import predict, softmax
from softmax_lab.scene.style import COLOURS
from softmax_lab.settings.link import read_link
from softmax_lab.text.notation import number, percent, shown_losses

from ..app import scenes


def run_of(lab):
    return scenes.run_of(read_link(lab.link).settings)


def scores_at(run, x, y, snapshot=-1):
    return run.weights[snapshot] @ run.features.inputs(np.array([[x, y]]))


def colour_at(lab, x, y, chart="map0", pixel=None):
    return lab.chart(chart).evaluate(
        """(root, [x, y]) => {
            const box = root.getBoundingClientRect();
            const pen = root.querySelector("canvas").getContext("2d");
            return [...pen.getImageData(x - box.left, y - box.top, 1, 1).data].slice(0, 3);
        }""",
        pixel or lab.pixel(x, y),
    )


def test_the_default_run_plays_by_itself_to_the_end_and_fits_the_screen(lab):
    lab.open().until("lab.playing === 'true'")
    lab.until("lab.clock == 1000 && lab.playing === 'false'")
    run = run_of(lab)
    train, test = (number(losses[-1]) for losses in shown_losses(run))
    expect(lab.page.locator(".lab-loss b")).to_have_text(f"{train} / {test}")
    expect(lab.page.locator(".lab-accuracy b")).to_contain_text(
        percent(run.curves.train_accuracy[-1])
    )
    expect(lab.button("Export")).to_be_in_viewport(ratio=1)
    expect(lab.chart("heatmaps").locator(".colorbar")).to_have_count(3)
    assert lab.chart().get_attribute("data-cells") == "300"


def test_without_autoplay_a_change_waits_at_a_neutral_step_0_for_train(lab):
    lab.open("autoplay=0").computed()
    lab.nudge("Learning rate α")
    lab.page.wait_for_timeout(300)
    assert (lab.clock, lab.player.get_attribute("data-playing")) == (0, "false")
    expect(lab.page.locator(".lab-accuracy b")).to_have_text("– / –")
    expect(lab.page.locator(".lab-loss b")).to_contain_text(number(np.log(3)))
    expect(lab.page.locator(".lab-verdict")).to_contain_text("Ask the class")
    assert colour_at(lab, 0, 6) == colour_at(lab, 6, 0)
    lab.button("Train").click()
    lab.until("lab.clock > 1")


def test_buttons_keys_and_timeline_move_through_the_run(lab):
    lab.open("autoplay=0").computed()
    for action, step in [
        (lab.button("One step forward (→)").click, 1),
        (lambda: lab.page.keyboard.press("ArrowRight"), 2),
        (lambda: lab.page.keyboard.press("Shift+ArrowRight"), 12),
        (lambda: lab.page.keyboard.press("ArrowLeft"), 11),
        (lab.button("One step back (←)").click, 10),
        (lambda: lab.slider("Timeline").fill("5000"), 30),
        (lab.button("Restart").click, 0),
    ]:
        action()
        lab.until(f"lab.clock == {step}")
    lab.page.get_by_role("combobox", name="Speed").select_option("4")
    lab.page.keyboard.press("Space")
    lab.until("lab.playing === 'true' && lab.clock > 3")
    lab.page.keyboard.press("Space")
    lab.until("lab.playing === 'false'")
    assert lab.clock < 1000


def test_a_change_never_shows_a_blank_frame(lab):
    lab.open()
    lab.page.evaluate(
        """() => {
            window.alphas = [];
            const look = () => {
                const canvas = document.querySelector("[data-chart=map0] canvas");
                const points = document.querySelector("[data-chart=map0] .point");
                const pixel = canvas.getContext("2d").getImageData(200, 200, 1, 1).data;
                alphas.push(points ? pixel[3] : 0);
                requestAnimationFrame(look);
            };
            look();
        }"""
    )
    for name in "Learning rate α", "Spread", "Classes":
        lab.nudge(name)
    assert set(lab.page.evaluate("alphas")) == {255}


@pytest.mark.parametrize(
    "query", ["classes=5", "data=moons&degree=3&standardise=1", "lr=100&steps=30&reduction=sum"]
)
def test_hover_and_colours_are_numpys_probabilities(lab, query):
    lab.open(query).to_end()
    run = run_of(lab)
    for x, y in (0.3, 1.7), (2.6, 0.4), (4.4, 1.9):
        lab.page.mouse.move(*lab.pixel(x, y))
        place, *shown = lab.chart().locator(".lab-tip b").all_inner_texts()
        spot = [float(v) for v in re.findall(r"[-\d.e]+", place.replace("−", "-"))]
        assert spot == pytest.approx([x, y], abs=0.03)
        expected = softmax(scores_at(run, *spot))[:, 0]
        assert [float(p.replace("−", "-")) for p in shown] == pytest.approx(expected, abs=2e-3)

    palette = np.array([list(bytes.fromhex(colour[1:])) for colour in COLOURS])
    errors = []
    for x, y in np.random.default_rng(0).uniform((0, 0), (4.5, 2), (25, 2)):
        p = softmax(scores_at(run, x, y))[:, 0]
        tint = 0.05 + 0.4 * (p.max() - 1 / len(p)) / (1 - 1 / len(p))
        expected = 255 + (p @ palette[: len(p)] - 255) * tint
        errors.append(np.abs(colour_at(lab, x, y) - expected).max())
    assert np.quantile(errors, 0.7) < 4  # the rest may lie under a border or a ring


@pytest.mark.parametrize("query", ["classes=7", "data=rings&degree=2"])
def test_borders_are_where_the_two_best_scores_tie_and_wrong_points_are_numpys(lab, query):
    lab.open(query).to_end()
    run = run_of(lab)
    model = {"centre": [0, 0], "scale": [1, 1], "powers": run.features.powers.tolist()}
    points = [
        {"x": x, "y": y, "label": label}
        for (x, y), label in zip(run.data.train.X.tolist(), run.data.train.y.tolist(), strict=True)
    ]
    segments, wrong = lab.page.evaluate(
        """async ([model, weights, points]) => {
            const folder = document.querySelector("script[src*='plotly.min']").src;
            const load = (name) => import(new URL(name, folder));
            const [{ Scorer }, { borders }, { wrongPoints }] = await Promise.all(
                ["model.js", "borders.js", "marks.js"].map(load));
            const [scorer, run] = [new Scorer(model, weights), { points, testPoints: [] }];
            return [borders(scorer, { x: [-4, 8], y: [-4, 8] }), wrongPoints(run, scorer)];
        }""",
        [model, run.weights[-1].ravel().tolist(), points],
    )
    ends = np.reshape(segments, (-1, 2)) * (12, -12) + (-4, 8)
    scores = np.sort(run.weights[-1] @ run.features.inputs(ends), axis=0)
    assert len(ends) > 10
    assert (scores[-1] - scores[-2]).max() < (1e-9 if run.recipe.degree == 1 else 0.03)
    mistakes = predict(run.weights[-1] @ run.objective.inputs) != run.data.train.y
    assert wrong == [point for point, mistaken in zip(points, mistakes, strict=True) if mistaken]


def test_heatmaps_show_their_own_class_and_answer_to_hover(lab):
    lab.open().to_end()
    box = lab.chart("heatmaps").locator(".nsewdrag").nth(1).bounding_box()
    top_left = box["x"] + 8, box["y"] + 8  # deep in class 2
    assert colour_at(lab, 0, 0, "heatmaps", top_left) == pytest.approx([230, 159, 0], abs=3)
    lab.page.mouse.move(*top_left)
    expect(lab.chart("heatmaps").locator(".lab-tip div").nth(2)).to_have_text(
        re.compile(r"P\(y=2\)(0\.99|1\.00)")
    )


def test_curves_switch_measure_and_axes_and_give_a_steps_loss(lab):
    lab.open().to_end()
    curves, run = lab.chart("curves"), run_of(lab)
    lab.page.mouse.move(*lab.pixel(np.log1p(10), 0.5, "curves"))
    expect(curves.locator(".lab-tip b")).to_have_text(
        ["10", *(number(losses[10]) for losses in shown_losses(run))]
    )
    lab.button("log x").click()
    expect(curves.locator(".xtick text")).to_contain_text(["200", "400"])
    lab.button("log y").click()
    assert curves.locator(".lab-plot").evaluate("plot => plot.layout.yaxis.type") == "log"
    lab.page.get_by_role("combobox", name="What the curves show").select_option("accuracy")
    expect(curves.locator(".ytick text").last).to_have_text("100%")


def test_zoom_repaints_the_map_and_survives_a_new_learning_rate(lab):
    lab.open().to_end()
    before = colour_at(lab, 0.2, 2.2)
    lab.page.mouse.move(*lab.pixel(-0.5, 3))
    lab.page.mouse.down()
    lab.page.mouse.move(*lab.pixel(1.5, 1), steps=4)
    lab.page.mouse.up()
    span = "plot => plot.layout.xaxis.range[1] - plot.layout.xaxis.range[0]"
    lab.page.wait_for_function(
        f"({span})(document.querySelector('[data-chart=map0] .lab-plot')) < 3"
    )
    lab.page.wait_for_timeout(100)
    assert colour_at(lab, 0.2, 2.2) == pytest.approx(before, abs=6)
    assert "panel" not in lab.query  # a drag is no click
    lab.nudge("Learning rate α")
    assert lab.chart().locator(".lab-plot").evaluate(span) < 3


def test_a_long_run_plays_while_it_computes_and_can_be_stopped_or_replaced(lab):
    lab.open("points=10000&steps=30000")
    expect(lab.page.get_by_text("Computing:")).to_be_visible()
    expect(lab.page.get_by_text("sample of 3,000 of the 30,000 points")).to_be_visible()
    expect(lab.chart().locator(".scatterlayer .point")).to_have_count(3000)
    lab.until("lab.clock > 2")
    lab.button("Stop").click()
    expect(lab.page.locator(".lab-verdict")).to_contain_text("Stopped at step")
    lab.button("Train").click()
    expect(lab.page.get_by_text("Computing:")).to_be_visible()
    lab.nudge("Iterations", "Home")
    expect(lab.page.locator(".lab-step b")).to_have_text("1 of 1")
    expect(lab.page.get_by_text("Computing:")).to_have_count(0)


def test_a_blow_up_is_explained_and_its_remedy_helps(lab):
    lab.open("loss=squared&lr=5")
    expect(lab.page.locator(".lab-verdict")).to_contain_text("too large")
    assert lab.page.locator("option:disabled").all_inner_texts() == ["2×", "4×"]
    with lab.retraining():
        lab.page.locator(".lab-remedy").click()
    expect(lab.page.locator(".lab-verdict")).not_to_contain_text("too large")
    assert not run_of(lab).diverged


def test_a_run_past_the_budget_is_refused_and_says_what_to_lower(lab):
    lab.open("points=30000&steps=100000", wait_for=".lab-notice")
    expect(lab.page.locator(".lab-notice")).to_contain_text("limit is 11,111 iterations")

"""The folded controls and the panels."""

import re

import numpy as np
from playwright.sync_api import expect

from softmax_core.model import softmax
from softmax_core.runs.metrics import confusion
from softmax_lab.text.notation import number

from .test_playing import run_of


def column(lab, table, index):
    return lab.page.locator(".lab-table").nth(table).locator(f"td:nth-child({index})")


def marked(lab):
    """How many pixels are painted over the map's points."""
    return (
        lab.chart()
        .locator(".lab-cover")
        .evaluate(
            """canvas => canvas.hidden ? 0 : canvas.getContext("2d")
            .getImageData(0, 0, canvas.width, canvas.height).data.filter(Boolean).length"""
        )
    )


def test_a_click_on_a_point_shows_its_calculation_at_the_shown_step(lab):
    lab.open("autoplay=0&points=10").computed()
    lab.page.keyboard.press("Shift+ArrowRight")
    run = run_of(lab)
    lab.click_map(*run.data.train.X[3])
    expect(lab.page.get_by_text("Point at step 10")).to_be_visible()
    expect(lab.page.get_by_text("is of class 1")).to_be_visible()
    lab.unfold("Every digit, and its share of the gradient")
    probabilities = softmax(run.weights[10] @ run.objective.inputs[:, 3:4])[:, 0]
    expect(column(lab, 0, 4)).to_have_text([number(p) for p in probabilities])
    expect(column(lab, 1, 5).first).to_have_text(number((probabilities[0] - 1) / 30))
    lab.page.keyboard.press("ArrowRight")
    expect(lab.page.get_by_text("Point at step 11")).to_be_visible()


def test_the_weights_panel_moves_with_the_run_and_writes_out_the_update(lab):
    lab.open("optimizer=minibatch&standardise=1").until("lab.clock > 2")
    lab.button("Weights").click()
    expect(lab.page.get_by_text(re.compile(r"Weights at step \d\d"))).to_be_visible()
    lab.page.keyboard.press("Space")
    lab.until("lab.playing === 'false'")
    run, step = run_of(lab), int(lab.clock)
    lab.unfold("This step’s update, digit by digit")
    expect(column(lab, 1, 3)).to_have_text([number(w) for w in run.weights[step].ravel()])
    expect(column(lab, 1, 6)).to_have_text([f"= {number(w)}" for w in run.weights[step + 1].flat])
    slopes = (run.weights[step] - run.weights[step + 1]) / 0.1
    expect(column(lab, 1, 5)).to_have_text([number(slope) for slope in slopes.flat])
    expect(lab.page.get_by_text("standardised units")).to_be_visible()
    lab.page.get_by_role("combobox", name="What the curves show").select_option("weights")
    expect(lab.chart("curves").locator(".scatterlayer .trace")).to_have_count(9)


def test_the_errors_panel_counts_train_and_test(lab):
    lab.open("panel=errors&imbalance=5").to_end()
    run = run_of(lab)
    for table, objective in enumerate([run.objective, run.test_objective]):
        counts = confusion(run.weights[-1], objective)
        expect(column(lab, table, 2)).to_have_text([str(n) for n in counts[:, 0]])


def test_folded_controls_reach_the_link(lab):
    lab.open()
    expect(lab.slider("Degree")).to_have_count(0)
    for fold in "Harder data", "Optimiser", "Model":
        lab.unfold(fold)
    for name in "Degree", "L2 penalty λ", "Stretch of x₂", "Share of wrong labels":
        lab.nudge(name)
    for name in "Bias", "Standardise":
        with lab.retraining():
            lab.toggle(name)
    assert marked(lab) == 0
    for name, option in ("Over the samples", "Sum"), ("Data", "Moons"), ("Method", "Mini-batch"):
        with lab.retraining():
            lab.choose(name, option)
    assert marked(lab) > 0
    assert set(lab.query) == {
        "degree", "l2", "stretch", "noise", "bias", "standardise", "reduction", "data", "optimizer"
    }  # fmt: skip


def test_carrying_on_keeps_the_past_and_changes_the_future(lab):
    lab.open("autoplay=0").computed()
    plain = run_of(lab)
    lab.page.keyboard.press("Shift+ArrowRight")
    lab.unfold("Optimiser")
    lab.slider("Next learning rate").press("ArrowRight")
    with lab.retraining():
        lab.button("Carry on from step 10").click()
    assert lab.query["changes"] == "10_0.2"
    assert lab.clock >= 10
    changed = run_of(lab)
    assert np.array_equal(changed.losses[:11], plain.losses[:11])
    assert changed.losses[11] != plain.losses[11]


def test_pinned_runs_play_together_and_survive_a_reload(lab):
    lab.open("panel=compare")
    lab.button("Pin this run").click()
    expect(lab.button("Unpin A")).to_be_visible()
    lab.nudge("Learning rate α")
    titles = lab.page.locator(".lab-caption b")
    expect(titles).to_have_text(["A · α = 0.1", "B · α = 0.2"])
    lab.page.reload()
    expect(titles).to_have_text(["A · α = 0.1", "B · α = 0.2"])
    lab.button("By passes").click()
    expect(lab.page.locator(".lab-step small")).to_have_text("passes")
    lab.button("Unpin A").click()
    expect(lab.chart("heatmaps")).to_be_visible()


def test_one_click_races_three_learning_rates(lab):
    lab.open("panel=compare")
    lab.button("Race three rates").click()
    lab.until("lab.runs == 3")
    lab.to_end()
    captions = lab.page.locator(".lab-caption span").all_inner_texts()
    small, good, large = (float(caption.split()[4]) for caption in captions)
    assert good < min(small, large)


def test_references_are_drawn_and_scikit_learn_agrees_with_newton(lab):
    lab.open("panel=compare&optimizer=newton")
    for name in "optimum", "best rule", "scikit-learn":
        lab.button(name).click()
        expect(lab.chart().locator(".legend")).to_contain_text(name)
    sentence = lab.page.locator(".lab-words .lab-hint")
    expect(sentence).to_contain_text(f"mean loss is {number(run_of(lab).losses[-1])}")
    expect(sentence).to_contain_text("at most")
    gap = sentence.inner_text().split("at most ")[1].split(". ")[0]
    assert float(gap.replace("−", "-")) < 1e-6

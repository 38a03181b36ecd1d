"""The wheel, the weights as pictures and bars, mistakes as pictures, and the pad."""

import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from scipy.special import softmax

from benchmarks.tables import pictures_csv
from softmax_core.runs import Run
from softmax_lab.data.sources import load_data
from softmax_lab.data.tables import Upload
from softmax_lab.settings.link import read_link
from softmax_lab.text import Text
from softmax_lab.text.notation import number

from .test_playing import run_of
from .test_showing_why import dragging
from .test_taking_away import from_disk

OVAL = [(0.5 + 0.22 * np.sin(a), 0.5 - 0.36 * np.cos(a)) for a in np.linspace(0, 2 * np.pi, 16)]
STROKES = {
    0: OVAL,
    1: [(0.5, 0.15), (0.5, 0.85)],
    2: [(0.3, 0.28), (0.42, 0.15), (0.6, 0.2), (0.6, 0.42), (0.32, 0.82), (0.75, 0.82)],
    7: [(0.25, 0.2), (0.72, 0.2), (0.42, 0.85)],
}


def numbers(locator):
    texts = locator.all_text_contents()
    return [float(text.replace("−", "-").rstrip("%")) for text in texts]


def probabilities(run, X, snapshot=-1):
    return softmax(run.weights[snapshot] @ run.features.inputs(X), axis=0).T


def loneliest(P):
    """The sample with most room around it on the wheel, and where it must be."""
    angles = np.pi / 2 - 2 * np.pi * np.arange(P.shape[1]) / P.shape[1]
    places = P @ np.column_stack([np.cos(angles), np.sin(angles)])
    gaps = np.sort(np.linalg.norm(places[:, None] - places, axis=2), axis=1)[:, 1]
    return gaps.argmax(), places[gaps.argmax()]


@pytest.mark.parametrize(
    "query", ["data=digits", "data=iris&features=all", "data=wine&features=all"]
)
def test_a_sample_sits_and_reads_as_numpy_says_and_a_click_opens_it(lab, query):
    lab.open(f"{query}&autoplay=0").computed()
    lab.slider("Timeline").fill("5000")
    lab.until("lab.clock == 30")
    run = run_of(lab)
    P = probabilities(run, run.data.train.X, 30)
    row, place = loneliest(P)
    lab.settle()
    lab.page.mouse.move(*lab.pixel(*place))
    tip = lab.chart().locator(".lab-tip")
    shown = tip.locator("b").all_text_contents()[-P.shape[1] :]
    assert [float(text.replace("−", "-")) for text in shown] == pytest.approx(P[row], abs=6e-5)
    expect(tip.locator("canvas")).to_have_count(int("digits" in query))
    lab.click_map(*place)
    expect(lab.page.get_by_text("Point at step 30")).to_be_visible()
    assert lab.query["point"] == str(row)
    lab.unfold("Every digit, and its share of the gradient")
    scores = lab.page.locator(".lab-table").first.locator("td:nth-child(2)")
    expect(scores.first).not_to_be_empty()
    assert numbers(scores) == pytest.approx(
        run.weights[30] @ run.objective.inputs[:, row], abs=1e-4
    )
    expect(lab.page.locator(".lab-flow canvas")).to_have_count(21 * ("digits" in query))


@pytest.mark.parametrize("query", ["data=digits", "data=wine&features=all"])
def test_the_weights_under_the_pointer_are_numpys(lab, query):
    lab.open(f"{query}&steps=50").to_end()
    run, box, found = run_of(lab), lab.chart("heatmaps").bounding_box(), 0
    train = run.data.train
    for across, down in np.random.default_rng(0).uniform((0.3, 0.15), (0.9, 0.8), (12, 2)):
        lab.page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
        for line in lab.chart("heatmaps").locator(".lab-tip div").all():
            name, column = line.locator("span").text_content().split(" · ")
            if cell := re.fullmatch(r"row (\d), column (\d)", column):
                k, j = int(name), 8 * int(cell[1]) + int(cell[2]) - 9
            else:
                names = [Text().name(one) for one in train.feature_names]
                k, j = int(name) - 1, names.index(column)
            assert numbers(line.locator("b")) == pytest.approx([run.weights[-1, k, j]], abs=6e-5)
            found += 1
    assert found >= 6


def test_the_digits_pass_95_percent_and_hide_what_needs_a_map(lab):
    lab.open()
    lab.choose("Data", "Digits")
    expect(lab.button("Pad")).to_be_visible()
    lab.computed().to_end()
    assert float(lab.page.locator(".lab-accuracy b").inner_text().split(" / ")[1][:-1]) > 95
    lab.unfold("Model")
    expect(lab.slider("L2")).to_be_visible()
    for hidden in lab.button("Slice"), lab.slider("Degree"), lab.page.locator(".st-key-fold-draw"):
        expect(hidden).to_have_count(0)


def test_errors_shows_the_most_confident_mistakes_and_a_cells_samples(lab):
    lab.open("data=digits&steps=60&panel=errors").to_end()
    run, pictures = run_of(lab), lab.page.locator(".lab-pictures button:visible")
    X, y = (np.concatenate([getattr(part, name) for part in run.data]) for name in "Xy")
    P = probabilities(run, X)
    wrong = [i for i in np.argsort(-P.max(axis=1)) if P[i].argmax() != y[i]]
    expect(pictures).to_have_text([f"{y[i]}→{P[i].argmax()}" for i in wrong[:10]])
    ink = pictures.first.locator("canvas").evaluate(
        "canvas => canvas.getContext('2d').getImageData(0, 0, 8, 8).data.filter((_, i) => !(i % 4))"
    )
    assert np.corrcoef(ink, X[wrong[0]])[0, 1] < -0.999
    lab.page.locator(".lab-matrix").first.locator("tbody tr").nth(1).locator("td").nth(10).press(
        "Enter"
    )
    expect(pictures).to_have_text(["1→9"] * min(10, run.confusions[-1, 0, 1, 9]))
    pictures.first.click()
    expect(lab.page.get_by_text("This sample is of class 1.")).to_be_visible()


def test_the_pad_reads_drawn_digits_at_the_shown_step_and_the_link_keeps_one(lab):
    lab.open("data=digits&panel=pad").computed().to_end()
    run, odds, box = (
        run_of(lab),
        lab.page.locator(".lab-odds span"),
        lab.page.locator(".lab-pad").bounding_box(),
    )
    for digit, points in STROKES.items():
        lab.button("Clear").click()
        first, *rest = np.array(points) * box["width"] + (box["x"], box["y"])
        with dragging(lab, first, rest[0]):
            for point in rest[1:]:
                lab.page.mouse.move(*point)
            lab.page.wait_for_timeout(100)
            assert np.argmax(numbers(odds)) == digit
    pixels = np.array([lab.query["sketch"].split("~")], float)
    assert 200 < pixels.sum() < 450  # as much ink as the data's digits have
    lab.page.reload()
    lab.computed().slider("Timeline").fill("5000")
    lab.until("lab.clock == 30")
    lab.settle()
    assert numbers(odds) == pytest.approx(100 * probabilities(run, pixels, 30)[0], abs=0.06)


def test_on_a_phone_a_finger_draws_on_the_pad_and_all_fits_the_width(new_lab):
    lab = new_lab(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    lab.open("data=digits&steps=50&panel=pad").settle()
    pad = lab.page.locator(".lab-pad")
    pad.scroll_into_view_if_needed()
    box = pad.bounding_box()
    with dragging(lab, (box["x"] + 80, box["y"] + 20), (box["x"] + 80, box["y"] + 140), touch=True):
        pass
    assert "16" in lab.query["sketch"].split("~")
    for panel in "point&point=1", "errors", "weights":
        lab.open(f"data=digits&steps=5&panel={panel}").settle()
        assert (
            lab.page.locator(".lab-panel-body").evaluate("e => e.scrollWidth - e.clientWidth") <= 1
        )


def test_an_upload_of_pictures_plays_while_it_computes_and_ends_as_numpy_does(lab):
    content = pictures_csv(2000)
    lab.open("data=upload", wait_for=".lab-notice").upload("pictures.csv", content)
    expect(lab.page.get_by_text("a picture of 28 × 28 pixels")).to_be_visible()
    lab.button("Weights").click()
    expect(lab.page.get_by_text("Red pixels raise")).to_be_visible()
    lab.computed().to_end()
    settings = read_link(lab.link).settings
    run = Run(load_data(settings, Upload("pictures.csv", content)).split, settings.recipe).advance()
    expect(lab.page.locator(".lab-loss b")).to_contain_text(number(run.losses[-1]))
    box = lab.chart("heatmaps").bounding_box()
    lab.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 4)
    line = lab.chart("heatmaps").locator(".lab-tip div")
    k, row, column = map(int, re.findall(r"\d+", line.locator("span").text_content()))
    weight = run.weights[-1, k, 28 * (row - 1) + column - 1]  # so the slices were joined rightly
    assert numbers(line.locator("b")) == pytest.approx([weight], abs=6e-5) and weight


def test_a_wheel_races_a_map_and_all_columns_is_a_click_away(lab):
    lab.open("data=penguins&label=sex&x1=year&x2=bill_length_mm&panel=compare")
    lab.button("Pin this run").click()
    expect(lab.button("Unpin A")).to_be_visible()
    with lab.retraining():
        lab.toggle("Use all columns")
    expect(lab.page.locator(".lab-map")).to_have_class(["lab-map", "lab-map lab-wheel"])
    lab.open("data=penguins&label=sex&x1=year&x2=bill_length_mm")
    expect(lab.page.locator(".lab-remedy")).to_contain_text("all columns")
    lab.page.locator(".lab-remedy").click()
    expect(lab.page.locator(".lab-wheel")).to_be_visible()


def test_the_digits_can_be_taken_away(lab, new_lab, tmp_path):
    lab.open("data=digits&steps=20").to_end()
    for name in "PNG: Wheel", "PNG: Weights":
        assert len(Image.open(lab.export(name)).getcolors(10**6)) > 100
    assert Image.open(lab.export("GIF")).n_frames > 20
    assert len(lab.export("Data CSV").read_bytes().splitlines()) == 1 + 1797
    saved = from_disk(lab, new_lab, tmp_path)
    saved.slider("Timeline").fill("10000")
    expect(saved.page.locator(".lab-loss b")).to_have_text(
        lab.page.locator(".lab-loss b").inner_text()
    )

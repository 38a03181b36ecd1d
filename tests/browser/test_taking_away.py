"""Each export, through its button."""

import json
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence
from playwright.sync_api import expect

from softmax_lab.scene.style import RUN_COLOURS

from .test_playing import colour_at


def from_disk(lab, new_lab, tmp_path):
    file = shutil.copy(lab.export("Web page"), tmp_path / "run.html")
    return new_lab(file.as_uri(), offline=True).open()


def test_the_web_page_plays_scrubs_and_hovers_from_disk(lab, new_lab, tmp_path):
    lab.open("panel=export&classes=4").to_end()
    saved = from_disk(lab, new_lab, tmp_path)
    saved.until("lab.playing === 'true' && lab.clock > 1")
    saved.slider("Timeline").fill("10000")
    loss = lab.page.locator(".lab-loss b").inner_text()
    expect(saved.page.locator(".lab-loss b")).to_have_text(loss)
    saved.page.mouse.move(*saved.pixel(2, 2))
    expect(saved.chart().locator(".lab-tip")).to_contain_text("P(y=4)")


def test_a_slides_web_page_has_its_race_and_its_words(lab, new_lab, tmp_path):
    lab.open("lesson=9&lang=zh&stage=answer")
    answer = lab.page.locator(".lab-answer").inner_text()
    file = shutil.copy(lab.export("网页", "导出"), tmp_path / "lesson.html")
    saved = new_lab(file.as_uri(), offline=True).open()
    saved.until("lab.runs == 2 && lab.playing === 'false'")
    expect(saved.page.get_by_text(answer)).to_be_hidden()
    saved.slider("进度条").fill("10000")
    expect(saved.page.get_by_text(answer)).to_be_visible()


def test_the_camera_saves_what_is_shown(lab):
    lab.open().to_end()
    lab.chart().hover()
    picture = Image.open(lab.download(lab.chart().get_by_label("Save as PNG"))).convert("RGB")
    box = lab.chart().bounding_box()
    for spot in (-1, 6), (6, 6), (-1, -1):
        x, y = lab.pixel(*spot)
        saved = picture.getpixel((2 * (x - box["x"]), 2 * (y - box["y"])))
        assert saved == pytest.approx(colour_at(lab, *spot), abs=4)


@pytest.mark.parametrize("chart", ["Map", "Curves", "Heatmaps"])
def test_each_chart_saves_as_png_and_svg_at_the_shown_step(lab, chart):
    lab.open("panel=export&autoplay=0").computed()
    lab.page.keyboard.press("Shift+ArrowRight")
    picture = Image.open(lab.export(f"PNG: {chart}"))
    assert picture.format == "PNG" and len(picture.getcolors(10**6)) > 100
    drawing = ElementTree.parse(lab.export(f"SVG: {chart}"))
    assert "step 10 · loss" in "".join(drawing.getroot().itertext())


def test_the_gif_loops_through_the_run(lab):
    lab.open("panel=export")
    gif = Image.open(lab.export("GIF"))
    frames = [np.array(frame.convert("RGB"), float) for frame in ImageSequence.Iterator(gif)]
    assert gif.info["loop"] == 0 and len(frames) > 40
    colourfulness = [np.ptp(frame, axis=2).mean() for frame in frames]
    assert colourfulness[-1] > 2 * colourfulness[0]  # the points have colour from the start
    for colour in RUN_COLOURS[:2]:  # the two curves can be told apart
        assert (frames[-1] == list(bytes.fromhex(colour[1:]))).all(axis=2).sum() > 50


def test_numbers_and_notebook_download_and_the_data_uploads_again(lab):
    lab.open("panel=export&steps=20&data=penguins")
    history = lab.export("Loss CSV").read_text(encoding="utf-8-sig")
    assert len(history.splitlines()) == 1 + 21
    weights = lab.export("Weights CSV").read_text(encoding="utf-8-sig")
    assert len(weights.splitlines()) == 1 + 21 * 3
    assert json.loads(lab.export("Notebook").read_bytes())["nbformat"] == 4
    data = lab.export("Data CSV").read_bytes()
    lab.choose("Data", "Your own file")
    lab.upload("again.csv", data)
    expect(lab.page.get_by_text("again.csv: 342 rows")).to_be_visible()
    expect(lab.chart().locator(".legendtext")).to_contain_text(["Adelie", "Chinstrap", "Gentoo"])


def test_each_gif_is_of_what_is_shown_now(lab):
    lab.open("steps=2").to_end()
    first = lab.export("GIF").read_bytes()
    assert lab.export("GIF").read_bytes() == first
    lab.button("中文").click()
    expect(lab.chart("curves")).to_contain_text("迭代步数")
    assert lab.export("GIF 动图", "导出").read_bytes() != first


@pytest.mark.parametrize("chart", ["Map C", "Curves"])
def test_a_picture_of_a_race_has_all_its_numbers_and_its_key(lab, new_lab, tmp_path, chart):
    lab.open("data=penguins&lr=0.003&pin1=lr%3D0.3&pin2=degree%3D2").to_end()
    file = shutil.copy(lab.export(f"SVG: {chart}"), tmp_path / "race.svg")
    saved = new_lab(offline=True).page
    saved.goto(file.as_uri())
    caption = saved.locator(".annotation-text")
    expect(caption).to_contain_text("α = 0.003")
    expect(caption).to_contain_text("Gentoo" if chart == "Map C" else "α = 0.3")
    inner, outer = caption.bounding_box(), saved.locator("svg").first.bounding_box()
    assert inner["x"] >= 0 and inner["x"] + inner["width"] <= outer["width"]
    assert inner["y"] + inner["height"] <= outer["height"]


def test_a_recording_has_the_open_panel_and_the_diagnosis_but_no_remedy(lab, new_lab, tmp_path):
    lab.open("panel=errors").to_end()
    verdict = lab.page.locator(".lab-verdict").inner_text()
    saved = from_disk(lab, new_lab, tmp_path)
    saved.slider("Timeline").fill("10000")
    expect(saved.page.get_by_text("Train: 276 of 300 right")).to_be_visible()
    expect(saved.page.locator(".lab-verdict")).to_have_text(verdict)
    expect(saved.page.locator(".lab-remedy")).to_be_hidden()


def test_an_export_waits_for_a_run_that_is_still_computing(lab):
    lab.open("steps=60000&seed=41")
    assert len(lab.export("Loss CSV").read_bytes().splitlines()) == 1 + 60_001

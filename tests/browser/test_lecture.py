"""The derivation, the lessons, and presenting."""

import re

import pytest
from playwright.sync_api import expect

from softmax_lab.course.lessons import LESSONS
from softmax_lab.text import Text


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_page_down_alone_goes_through_every_lesson(lab, lang):
    t, page = Text(lang), lab.page
    lab.open(f"lesson=1&present=1&lang={lang}")
    for number, lesson in LESSONS.items():
        expect(page.locator("h1")).to_have_text(f"{number}. {t(f'lesson.{number}.title')}")
        expect(page.get_by_text(t("lessons.question_hint"))).to_be_visible()
        expect(page.locator(".lab-answer")).to_have_count(0)
        if lesson.variants:
            lab.until(f"lab.runs == {len(lesson.variants)} && lab.clock == 0")
        page.keyboard.press("PageDown")
        expect(page.get_by_text(t("lessons.play_hint"))).to_be_visible()
        if lesson.variants and lesson.settings.steps > 1:
            lab.until("lab.playing === 'true'")
        if lesson.settings.steps > 1:  # one step is over at once, and brings the answer
            page.keyboard.press("PageDown")
        expect(page.locator(".lab-answer")).to_contain_text(t(f"lesson.{number}.moral"))
        expect(page.locator(".lab-answer")).to_be_in_viewport(ratio=1)
        page.keyboard.press("PageDown")


def test_a_lesson_reveals_its_answer_at_the_end_and_a_reload_keeps_the_place(lab):
    lab.open("lesson=4")
    lab.page.get_by_role("combobox", name="Speed").select_option("4")
    expect(lab.page.get_by_role("button", name="Play")).to_have_count(1)
    lab.button("Play (Space)").click()
    expect(lab.page.locator(".lab-answer")).to_be_visible()
    expect(lab.page.locator(".lab-verdict")).to_contain_text("A · Without a bias")
    assert lab.query == {"lesson": "4", "stage": "answer"}
    lab.page.reload()
    lab.until("lab.clock == 1000")
    for _ in range(3):
        lab.page.keyboard.press("PageUp")
    expect(lab.page.locator(".lab-answer")).to_contain_text("from 3.2958 to 2.9128")
    lab.button("Now with real blobs").click()
    expect(lab.page.get_by_text("Weights at step 0")).to_be_visible()


def test_a_lesson_offers_few_controls_and_opens_in_the_playground(lab):
    lab.open("lesson=5&stage=answer")
    expect(lab.page.get_by_test_id("stSidebar").get_by_role("slider")).to_have_count(1)
    lab.nudge("Iterations")
    expect(lab.page.locator(".lab-answer")).to_contain_text("not the lesson’s own settings")
    lab.button("Open in the playground").click()
    expect(lab.button("Unpin C")).to_be_visible()
    assert (lab.query["steps"], lab.query["pin1"]) == ("500", "lr=0.003")


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080), (1024, 768)])
def test_presenting_fills_the_screen_with_large_type(new_lab, size):
    width, height = size
    lab = new_lab(viewport={"width": width, "height": height}).open()
    lab.button("Present").click()
    expect(lab.page.get_by_test_id("stSidebar")).to_be_hidden()
    expect(lab.page.get_by_test_id("stHeader")).to_be_hidden()
    expect(lab.page.locator(".lab-verdict")).to_be_in_viewport(ratio=1)
    box = lab.player.bounding_box()
    assert box["width"] > 0.95 * width and box["height"] > 0.78 * height
    lab.page.wait_for_function(
        f"parseFloat(document.querySelector('.xtick text').style.fontSize) > {width / 72}"
        if width > 1024
        else "parseFloat(document.querySelector('.xtick text').style.fontSize) > 16"
    )
    lab.button("Leave").click()
    expect(lab.slider("Classes")).to_be_visible()


def test_every_chapter_has_formulas_something_to_move_and_the_source(lab):
    page = lab.page
    lab.open("chapter=1", wait_for=".lab-frame")
    expect(page.locator(".lab-frame")).to_contain_text(re.compile(r"step [5-9]"))
    for control, shown, source in [
        ("Learning rate α", "step 1", "def squared_error"),
        ("Score z₁", "0.7980", "def softmax"),
        ("How far the true class’s score leads", "loss is 0.2014", "def cross_entropy"),
        ("Learning rate α", "from 3.2958 to 2.56", "errors @ inputs.T"),
        ("Batch size", "B · Mini-batch", "def shuffled_batches"),
    ]:
        expect(page.get_by_test_id("stCode")).to_contain_text(source)
        lab.slider(control).press("ArrowRight")
        expect(page.locator(".st-key-chapter")).to_contain_text(shown)
        expect(page.locator(".katex-display").first).to_be_visible()
        expect(page.locator(".katex-error")).to_have_count(0)
        overflow = "all => Math.max(...all.map(one => one.scrollWidth - one.clientWidth))"
        assert page.locator(".katex-display").evaluate_all(overflow) <= 2
        page.keyboard.press("PageDown")
    lab.button("Train with these formulas").click()
    expect(page.locator(".lab-verdict")).not_to_contain_text("too ")
    assert (lab.query["reduction"], lab.query["bias"]) == ("sum", "0")


def test_shifting_scores_changes_nothing_and_two_classes_give_the_sigmoid(lab):
    lab.open("chapter=2", wait_for=".lab-table")
    lab.toggle("Add 1000 to every score")
    expect(lab.page.locator(".lab-table td:nth-child(2)").first).to_have_text("1002.0000")
    expect(lab.page.locator(".bartext").first).to_have_text("1002.0")
    expect(lab.page.locator(".lab-table td:last-child")).to_have_text(
        ["0.7054", "0.2595", "0.0351"]
    )
    lab.toggle("Two classes only")
    expect(lab.page.locator(".x2title")).to_have_text("z₁ − z₂")


@pytest.mark.parametrize(
    ("query", "button"),
    [("lesson=1", "Back"), ("lesson=11&stage=answer", "Next lesson"), ("chapter=5", "Next")],
)
def test_there_is_no_turning_past_either_end(lab, query, button):
    expect(lab.open(query).button(button)).to_be_disabled()


def test_borders_are_drawn_over_a_crowd_of_points(lab):
    inked = """canvas => !canvas.hidden && canvas.getContext("2d")
        .getImageData(0, 0, canvas.width, canvas.height).data.some((value) => value > 200)"""
    for query, over in ("lesson=11&stage=answer", True), ("lesson=4&stage=answer", False):
        lab.open(query).until("lab.clock > 0")
        assert lab.chart().locator(".lab-cover").evaluate(inked) == over


def test_on_a_phone_the_scores_table_is_below_its_charts(new_lab):
    lab = new_lab(viewport={"width": 390, "height": 800}).open("chapter=2", wait_for=".bartext")
    chart, table = (
        lab.page.locator(one).bounding_box() for one in ("[data-chart=figure]", ".lab-table")
    )
    assert chart["y"] + chart["height"] <= table["y"]

"""The course, and presenting."""

import pytest
from playwright.sync_api import expect

from softmax_lab.course.reading import built_in_course
from softmax_lab.course.slides import plain_text

SLIDES = [slide for slide in built_in_course().slides if not slide.skipped]
PHONE = {"width": 390, "height": 800}
# Whatever is cut off, or lies outside the window.
OUTSIDE = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const parts = ".lab-sheet :is(h1, p, math, table, button, .lab-chart), .st-key-controls > *";
    const outside = all(parts).filter((one) => {
        const { left, top, right, bottom } = one.getBoundingClientRect();
        return left < 0 || top < 0 || right > innerWidth + 1 || bottom > innerHeight + 1;
    });
    const cut = all("html, .lab-steps, [data-testid=stMain]").filter(
        (one) => one.scrollHeight > one.clientHeight + 1 || one.scrollWidth > one.clientWidth + 1,
    );
    return [...outside, ...cut].map((one) => one.className || one.tagName);
}"""


def outside(page):
    """plotly follows a new layout a frame later, so only what stays outside counts."""
    for _ in range(20):
        if not (found := page.evaluate(OUTSIDE)):
            break
        page.wait_for_timeout(100)
    return found


def arrive(lab, slide, beat):
    """Wait for a beat, and return its stage: a short run may have ended by itself."""
    place = f".lab-sheet[data-slide={slide.name}]"
    if beat.stage == "question":
        place += f"[data-stage=question][data-shown='{slide.opening_formulas + beat.shown}']"
    else:
        place += f":is([data-stage={beat.stage}], [data-stage=answer])"
    return lab.page.wait_for_selector(place).get_attribute("data-stage")


def click_through(lab, lang):
    page = lab.page
    for slide in SLIDES:
        for beat in slide.beats:
            arrive(lab, slide, beat)
            if beat.stage == "play" and slide.settings.steps == 1:
                continue  # over at once
            if beat.stage == "play":
                lab.until("lab.playing === 'true'")
            else:
                expect(page.locator("h1")).to_have_text(plain_text(slide.title, lang))
                answered = beat.stage == "answer" and bool(slide.answer or slide.moral)
                expect(page.locator(".lab-answer")).to_have_count(int(answered))
                assert outside(page) == [], (slide.name, beat)
            if slide.moves:
                expect(page.locator(".lab-rates")).to_contain_text("α = ")
            page.keyboard.press("PageDown")
    for slide in reversed(SLIDES):
        for beat in (beat for beat in reversed(slide.beats) if beat.stage != "play"):
            assert arrive(lab, slide, beat) == beat.stage
            assert outside(page) == [], (slide.name, beat)
            page.keyboard.press("PageUp")
    assert lab.query["slide"] == SLIDES[0].name


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_clicker_alone_goes_through_the_course_and_back_with_all_on_screen(lab, lang):
    click_through(lab.open(f"page=course&present=1&lang={lang}", wait_for=".main-svg"), lang)


def test_a_slide_reveals_its_answer_at_the_end_and_a_reload_keeps_the_place(lab):
    lab.open("lesson=4")
    lab.page.get_by_role("combobox", name="Speed").select_option("4")
    lab.button("Play (Space)").click()
    expect(lab.page.locator(".lab-answer")).to_contain_text("Without a bias")
    assert lab.query == {"slide": "bias", "stage": "answer"}
    lab.page.reload()
    lab.until("lab.clock == 1000")
    lab.open("lesson=3")
    expect(lab.page.locator("h1")).to_have_text("What does one step do?")
    lab.button("Answer").click()
    expect(lab.page.locator(".lab-answer")).to_contain_text("from 3.2958 to 2.9128")


@pytest.mark.parametrize("query", ["slide=bias", "autoplay=0"])
def test_a_link_that_asks_first_opens_at_rest(lab, query):
    lab.open(query).settle()
    assert (lab.clock, lab.player.get_attribute("data-playing")) == (0, "false")


def test_a_choice_is_made_before_play_and_marked_after(lab):
    lab.open("slide=rates")
    choices = lab.page.locator(".lab-choices button")
    choices.last.click()
    expect(choices).to_have_text(["0.003", "0.3", "3"])
    assert lab.query == {"slide": "rates"}
    lab.page.keyboard.press("Space")
    expect(choices.first).to_be_disabled()
    lab.page.keyboard.press("PageDown")
    expect(choices).to_have_text(["0.003", "✓ 0.3", "✗ 3"])


def test_a_slide_offers_few_controls_and_opens_in_the_playground(lab):
    lab.open("lesson=5&stage=answer")
    expect(lab.page.get_by_test_id("stSlider")).to_have_count(1)
    lab.nudge("Iterations")
    expect(lab.page.locator(".lab-question")).to_contain_text("What if")
    lab.button("Open in the playground").click()
    lab.button("Compare").click()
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


def test_the_focus_outlasts_presenting_and_a_change_of_language(lab):
    lab.open("slide=bias")
    for press, then in ("Present", "Leave"), ("Leave", "Present"), ("中文", "中文"):
        lab.button(press).press("Enter")
        lab.settle()
        expect(lab.button(then)).to_be_focused()


def test_on_the_projector_the_buttons_hide_and_the_list_jumps_anywhere(lab):
    lab.open("slide=descent&present=1", wait_for=".main-svg")
    expect(lab.page.get_by_test_id("stCode")).to_have_count(0)
    expect(lab.page.locator(".lab-buttons")).to_have_css("opacity", "0")
    lab.page.mouse.move(600, 400)
    expect(lab.page.locator(".lab-buttons")).to_have_css("opacity", "1")
    for playing in "true", "false":
        lab.page.keyboard.press("Space")
        lab.until(f"lab.playing === '{playing}' && lab.clock > 0 && lab.clock < 60")
    lab.button("Slides").click()
    lab.choose("Slide", "7. Softmax")
    expect(lab.page.locator("h1")).to_have_text("Softmax")


def test_the_code_that_runs_is_below_a_slide_and_the_next_starts_at_the_top(lab):
    lab.open("slide=likeness&stage=answer&lang=zh", wait_for=".main-svg")
    code = lab.page.get_by_test_id("stCode")
    expect(code).to_contain_text("errors @ inputs.T")
    expect(lab.page.locator(".lab-listing")).to_contain_text("梯度")
    code.scroll_into_view_if_needed()
    expect(lab.page.locator("h1")).not_to_be_in_viewport()
    lab.page.keyboard.press("PageDown")
    expect(code).to_contain_text("def finite_differences")
    expect(lab.page.locator("h1")).to_be_in_viewport(ratio=1)
    assert (
        lab.page.evaluate("[...document.fonts].find((f) => /Lab Math/.test(f.family)).status")
        == "loaded"
    )


def test_shifting_scores_changes_nothing_and_two_classes_give_the_sigmoid(lab):
    lab.open("lesson=2&stage=answer", wait_for=".lab-table")
    lab.toggle("Add 1000 to every score")
    expect(lab.page.locator(".bartext").first).to_have_text("1002.0")
    expect(lab.page.locator(".lab-table td:last-child")).to_have_text(["0.705", "0.259", "0.035"])
    lab.slider("Temperature").press("ArrowRight")
    expect(lab.page.locator(".lab-table th").nth(1)).to_have_text("z / T")
    expect(lab.page.locator(".bartext").first).to_have_text("1002.0")
    lab.toggle("Two classes only")
    expect(lab.page.locator(".x2title")).to_have_text("z₁ − z₂")


@pytest.mark.parametrize(
    ("query", "button"), [("page=course", "Back"), ("slide=next-word&shown=1", "Next")]
)
def test_there_is_no_turning_past_either_end(lab, query, button):
    expect(lab.open(query, wait_for=".main-svg").button(button)).to_be_disabled()


def test_borders_are_drawn_over_a_crowd_of_points(lab):
    inked = """canvas => !canvas.hidden && canvas.getContext("2d")
        .getImageData(0, 0, canvas.width, canvas.height).data.some((value) => value > 200)"""
    for query, over in ("lesson=11&stage=answer", True), ("lesson=4&stage=answer", False):
        lab.open(query).until("lab.clock > 0")
        assert lab.chart().locator(".lab-cover").evaluate(inked) == over


def test_on_a_phone_the_answer_and_a_races_maps_are_in_view_and_no_column_is_cut(new_lab):
    lab = new_lab(viewport=PHONE).open("slide=bias&stage=answer")
    for part in lab.page.locator(".lab-answer"), lab.chart("map0"), lab.chart("map1"):
        expect(part).to_be_in_viewport(ratio=0.9)
    lab.open("slide=one-step&stage=answer", wait_for=".lab-table")
    edges = "all => all.map((one) => one.getBoundingClientRect().right)"
    assert max(lab.page.locator(".lab-steps table").evaluate_all(edges)) <= PHONE["width"]

"""A teacher's own slides."""

import sys
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.harness import serve
from softmax_lab.course.reading import read_course

FILE = Path(__file__).parents[1] / "app" / "course_version_1.toml"
MARKUP = "<img src=//example.invalid/a> ![b](//example.invalid/b) **c**"


def test_a_file_opens_for_its_visitor_alone_and_outlasts_a_mistake_and_a_reload(lab, new_lab):
    lab.open("slide=bias").unfold("Your own course")
    lab.upload("mine.toml", FILE.read_bytes())
    expect(lab.page.locator("h1")).to_have_text("Softmax")
    lab.choose("Slide", "2. Too fast?")
    lab.until("lab.runs == 2")
    lab.upload("mine.toml", b"version = 1\n[[slide]]\ntitle = 'T'\nlink = 'lr=fast'")
    expect(lab.page.locator(".lab-notice")).to_contain_text("Slide 1 (“slide-1”), key “link”")
    lab.page.reload()
    expect(lab.page.locator("h1")).to_have_text("Too fast?")
    expect(lab.page.locator(".lab-notice")).to_have_count(0)

    other = new_lab().open(lab.link, wait_for=".lab-notice")
    expect(other.page.locator("h1")).to_have_text("Linear regression")


def test_a_courses_words_stay_text(lab):
    words = "".join(f"{key} = '{MARKUP}'\n" for key in ("title", "question", "answer"))
    formula = rf"formulas = ['\text{{{MARKUP}}}']"
    lab.open("slide=bias").unfold("Your own course")
    lab.upload("mine.toml", f"version = 1\n[[slide]]\n{words}{formula}".encode())
    expect(lab.page.locator("h1")).to_have_text(MARKUP)
    lab.button("Next").click()
    expect(lab.page.locator("mtext")).to_be_visible()
    lab.button("Answer").click()
    expect(lab.page.locator(".lab-answer")).to_have_text(MARKUP)
    expect(lab.page.locator("img[src*=example], .lab-sheet strong")).to_have_count(0)


def test_the_playgrounds_race_becomes_a_slide_and_a_file(lab):
    lab.open("classes=4&steps=50&pin1=lr%3D0.01").button("Add as slide").click()
    lab.page.get_by_label("Title").fill("Four classes")
    lab.page.get_by_label("Answer, after it").fill("B ends at {loss_b}.")
    lab.button("Add to my course").dblclick()
    lab.settle()
    (slide,) = read_course(lab.download(lab.button("Download the course (1)")).read_bytes()).slides
    assert [run.lr for run in slide.runs(slide.settings, slide.view)] == [0.01, 0.1]
    lab.button("See my course").click()
    expect(lab.page.locator("h1")).to_have_text("Four classes")
    lab.button("Answer").click()
    expect(lab.page.locator(".lab-answer")).to_contain_text("B ends at 0.")
    lab.button("Playground").click()
    expect(lab.page.locator("h1")).to_be_hidden()
    assert (lab.query["classes"], lab.query["pin1"]) == ("4", "lr=0.01")


def test_the_command_serves_a_course(new_lab):
    command = sys.executable, "-c", "from softmax_lab.cli import main; main()"
    with serve(*command, "--course", str(FILE)) as server:
        lab = new_lab(server.url).open("slide=fast&stage=answer&lang=zh")
        expect(lab.page.locator("h1")).to_have_text("太快了吗？")
        expect(lab.page.locator(".lab-answer")).to_contain_text("Slow and steady.")
        lab.page.keyboard.press("PageDown")
        expect(lab.page.locator("h1")).to_have_text("Words only")
        lab.page.goto("about:blank")

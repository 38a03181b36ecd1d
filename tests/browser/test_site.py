"""Pages that train with no server."""

import base64
import shutil

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.harness import serve, serve_folder
from softmax_lab.settings import View
from softmax_lab.settings.link import read_link, write_link
from softmax_lab.site.publishing import FILE_NAME, SNIPPET
from softmax_lab.text.notation import number

from ..app.scenes import run_of
from ..app.test_link import SAVED
from .test_lecture import PHONE, click_through
from .test_own_data import table

# Keeps the latest of each part that Python has sent.
LISTEN = """window.sent = {};
const Plain = Worker;
window.Worker = function (...given) {
    const worker = new Plain(...given);
    worker.addEventListener("message", ({ data }) => Object.assign(sent, JSON.parse(data)));
    return worker;
};"""
# Python starts only once `release()` is called.
HOLD = """const post = Worker.prototype.postMessage;
const released = new Promise((resolve) => (window.release = resolve));
Worker.prototype.postMessage = function (...given) {
    released.then(() => post.apply(this, given));
};"""
GO = """(query) => {
    sent = {};
    history.pushState(null, "", `?${query}`);
    dispatchEvent(new Event("popstate"));
}"""


def ends_as_on_the_server(page, link):
    expect(page.locator(".lab-verdict")).to_be_visible()
    page.locator(".lab-transport input").fill("10000")
    loss = number(run_of(read_link(link).settings).losses[-1])
    expect(page.locator(".lab-loss b")).to_contain_text(f"{loss} /")


def test_every_saved_link_gives_its_loss_to_eight_digits(new_lab, site):
    lab = new_lab(site)
    lab.page.add_init_script(LISTEN)
    lab.open().ready()
    for saved in SAVED:
        settings, view, _ = read_link(saved["query"])
        # A slide's link is checked by the run that it describes.
        link = write_link(settings, View()) if view.slide else saved["query"]
        lab.page.evaluate(GO, link)
        lab.page.wait_for_function("sent.histories && !sent.pace.computing")
        packed = [one["series"]["loss"] for one in lab.page.evaluate("sent.histories")]
        *pins, own = (np.frombuffer(base64.b64decode(p["bdata"]), p["dtype"])[-1] for p in packed)
        assert [own, *pins] == pytest.approx(saved["final_losses"], rel=1e-8), link


@pytest.mark.parametrize(("lang", "python"), [("en", True), ("zh", False)])
def test_the_course_passes_by_clicker_with_python_and_before_it(new_lab, site, lang, python):
    lab = new_lab(site)
    if not python:
        lab.page.add_init_script(HOLD)
    lab.open("page=course&present=1" + "&lang=zh" * (lang == "zh"), wait_for=".main-svg")
    click_through(lab.ready() if python else lab, lang)


def test_the_opening_run_plays_at_once_and_a_change_waits_for_python(new_lab, site):
    lab = new_lab(site)
    lab.page.add_init_script(HOLD)
    lab.open().until("lab.playing === 'true' && lab.clock > 1")
    lab.slider("Classes").press("ArrowRight")
    lab.slider("Learning rate").press("ArrowRight")
    expect(lab.page.locator("#notices")).to_contain_text("Starting Python")
    expect(lab.page.locator("#waiting")).to_be_visible()
    lab.page.evaluate("release()")
    lab.ready().page.wait_for_url("**?classes=4&lr=0.2")
    expect(lab.page.locator("#waiting")).to_be_hidden()
    expect(lab.chart("heatmaps")).to_contain_text("P(y=4)")
    ends_as_on_the_server(lab.page, "classes=4&lr=0.2")
    lab.page.go_back()
    expect(lab.chart("heatmaps")).not_to_contain_text("P(y=4)")


def test_a_link_with_no_recording_shows_no_other_runs_controls_meanwhile(new_lab, site):
    lab = new_lab(site)
    lab.page.add_init_script(HOLD)
    lab.open("classes=5&lang=zh", wait_for="#notices p")
    expect(lab.page.locator("#notices")).to_contain_text("正在")
    expect(lab.page.locator(".site-control")).to_have_count(0)
    lab.page.evaluate("release()")
    expect(lab.ready().slider("类别")).to_have_attribute("aria-valuetext", "5")


def test_races_panels_remedies_and_stopping_work_with_no_server(new_lab, site):
    lab = new_lab(site).open().ready()
    lab.button("Compare").click()
    lab.button("Race three rates").dblclick()
    lab.until("lab.runs == 3")
    lab.button("Landscape").click()
    expect(lab.chart("landscape").locator(".main-svg").first).to_be_visible()
    lab.page.reload()
    lab.ready().until("lab.runs == 3")

    lab.open("lr=3&panel=weights&refs=sklearn").page.locator(".lab-remedy").click()
    lab.page.wait_for_url(lambda url: "lr=3" not in url)
    lab.button("Weights of class 1").press("ArrowUp")
    expect(lab.page.locator(".lab-step b")).to_have_text("by hand")
    expect(lab.page.locator(".lab-loss b")).not_to_contain_text("–")

    lab.open("points=3000&steps=100000").until("lab.clock > 1")
    lab.button("Stop").click()
    expect(lab.page.locator(".lab-words")).to_contain_text("Stopped at step")
    lab.page.get_by_role("combobox", name="Data").select_option("digits")
    expect(lab.page.locator(".lab-wheel, #notices .lab-notice").first).to_be_visible()


def test_a_link_to_an_upload_says_what_it_needs(new_lab, site):
    lab = new_lab(site).open("data=upload&x1=a&x2=b&label=c&lr=fast", wait_for="#notices").ready()
    expect(lab.page.locator("#notices")).to_contain_text("need the Softmax Lab app")
    expect(lab.page.locator("#notices")).to_contain_text("bad value for lr")


def test_without_webassembly_recordings_play_and_the_page_says_why(new_lab, site):
    lab = new_lab(site, viewport=PHONE)
    lab.page.add_init_script("delete window.WebAssembly")
    lab.open().until("lab.clock > 1")
    expect(lab.page.locator("#notices")).to_contain_text("no WebAssembly")
    expect(lab.slider("Classes")).to_be_disabled()
    lab.button("Course").click()
    lab.page.get_by_role("combobox", name="Slide").select_option("bias")
    lab.button("Answer").click()
    expect(lab.page.locator(".lab-answer")).to_contain_text("61.0%")
    assert lab.page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_damaged_runtime_is_told_and_the_recording_plays_on(new_lab, site):
    lab = new_lab(site)
    lab.page.add_init_script("""const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function (files) {
            post.call(this, { ...files, "pyodide.asm.wasm": files["lab.zip"] });
        };""")
    expect(lab.open().page.locator("#notices")).to_contain_text("could not start")
    lab.until("lab.clock > 1")


def open_form(lab):
    lab.button("Export").click()
    lab.page.get_by_role("menuitem", name="Web page that trains…").click()
    return lab.page.get_by_role("dialog")


def test_one_file_trains_from_disk_and_in_a_sandbox(lab, new_lab, site, tmp_path):
    form = open_form(lab.open("data=penguins&steps=100"))
    expect(form.locator("code")).to_have_text(SNIPPET)
    expect(form.locator(".lab-notice")).to_have_count(0)
    form.get_by_text("Iterations").click()
    lab.settle()
    file = shutil.copy(lab.download(lab.button("Save the page")), tmp_path / FILE_NAME)
    assert file.stat().st_size < 16e6 and "NumPy Developers" in file.read_text("utf-8")
    expect(form).to_be_hidden()

    saved = new_lab(file.as_uri(), offline=True).open().ready()
    expect(saved.page.locator("#below input")).to_have_count(1)
    saved.nudge("Learning rate")
    ends_as_on_the_server(saved.page, "data=penguins&steps=100&lr=0.2")

    (tmp_path / "index.html").write_text(SNIPPET)
    with serve_folder(tmp_path) as url:
        frame = new_lab(url).open(wait_for="iframe").page.frame_locator("iframe")
        frame.get_by_role("slider", name="Learning rate").press("ArrowLeft")
        frame.locator("html[data-ready]").wait_for(state="attached", timeout=90_000)
        frame.locator("body").evaluate("() => new Promise((done) => setTimeout(done, 1500))")
        ends_as_on_the_server(frame, "data=penguins&steps=100&lr=0.05")


def test_a_file_of_the_digits_is_small_and_gets_every_step_from_its_python(
    lab, new_lab, site, tmp_path
):
    open_form(lab.open("data=digits&panel=errors", wait_for=".lab-matrix"))
    file = shutil.copy(lab.download(lab.button("Save the page")), tmp_path / FILE_NAME)
    assert file.stat().st_size < 16e6
    saved = new_lab(file.as_uri(), offline=True)
    saved.page.add_init_script(LISTEN)
    saved.open(wait_for=".lab-matrix").ready().page.wait_for_function("sent.histories")
    saved.to_end()
    saved.page.keyboard.press("ArrowLeft")
    expect(saved.page.locator(".lab-step b")).to_have_text("999 of 1,000")


def test_a_file_of_an_upload_says_so_first_and_trains_on_it(lab, new_lab, site, tmp_path):
    lab.open("data=upload&steps=50", wait_for=".lab-notice").upload("marks.csv", table())
    lab.nudge("Learning rate")
    lab.to_end()
    loss = lab.page.locator(".lab-loss b").inner_text()
    lab.nudge("Learning rate", "ArrowLeft")
    expect(open_form(lab).locator(".lab-notice")).to_contain_text("will hold your data")
    file = shutil.copy(lab.download(lab.button("Save the page")), tmp_path / FILE_NAME)
    saved = new_lab(file.as_uri(), offline=True).open().ready()
    saved.nudge("Learning rate")
    saved.to_end()
    expect(saved.page.locator(".lab-loss b")).to_have_text(loss)


def test_a_slide_in_one_file_asks_plays_and_answers(lab, new_lab, site, tmp_path):
    open_form(lab.open("slide=edge&stage=answer"))
    file = shutil.copy(lab.download(lab.button("Save the page")), tmp_path / FILE_NAME)
    saved = new_lab(file.as_uri(), offline=True).open().ready()
    expect(saved.page.locator(".lab-answer")).to_have_count(0)
    saved.slider("Timeline").fill("10000")
    expect(saved.page.locator(".lab-answer")).to_contain_text("At α = 1,")
    saved.nudge("Learning rate", "ArrowLeft")
    expect(saved.page.locator(".lab-answer")).to_contain_text("At α = 0.5,")


def test_without_the_runtime_export_shows_the_command(new_lab, tmp_path, monkeypatch):
    monkeypatch.setenv("SOFTMAX_LAB_CACHE", str(tmp_path))
    with serve() as server:
        lab = new_lab(server.url).open()
        expect(open_form(lab).locator("code")).to_contain_text("-m softmax_lab fetch")
        expect(lab.button("Save the page")).to_have_count(0)
        lab.page.keyboard.press("Escape")
        recording = lab.export("Web page").read_text("utf-8")
        lab.page.goto("about:blank")
    assert "α = 0.1 · 1,000 iterations" in recording and not list(tmp_path.rglob("*"))

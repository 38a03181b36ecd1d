"""What keeps the page quick, and what it shows when it is not. Nothing here is timed."""

import re
from importlib.resources import files

import psutil
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.harness import serve
from softmax_lab.player.assets import PLOTLY, without_unused_charts
from softmax_lab.ui.streamlit_markup import LATE_MODULES, SELECTORS


def script_runs(lab):
    """A list that grows by "page" whenever the server starts a rerun."""
    runs = []

    def note(payload):
        message = ForwardMsg.FromString(payload)
        if message.HasField("new_session"):
            runs.append("page")

    lab.page.on(
        "websocket", lambda socket: "_stcore" in socket.url and socket.on("framereceived", note)
    )
    return runs


def test_a_new_run_costs_one_pass_over_the_page_and_a_pause_none(lab):
    runs = script_runs(lab)
    lab.open("lr=0.123").to_end()
    assert lab.clock == 1000
    assert runs == ["page"]
    lab.button("Errors").click()
    expect(lab.page.get_by_text("Errors at step 1,000")).to_be_visible()
    lab.settle()
    assert runs == ["page", "page"]


def test_a_pause_in_the_instant_that_a_panel_opens_reaches_it(lab):
    lab.open("steps=50000").page.wait_for_selector(".lab-verdict")
    lab.button("Restart").click()
    lab.until("lab.playing === 'true' && lab.clock > 1")
    lab.button("Errors").evaluate(
        "errors => { errors.click(); document.querySelector('.lab-play').click() }"
    )
    lab.until("lab.playing === 'false'")
    expect(lab.page.get_by_text(f"Errors at step {lab.clock:,.0f}")).to_be_visible()


def test_back_works_after_a_pause(lab):
    lab.open("steps=50")
    lab.nudge("Iterations")
    lab.to_end()
    with lab.retraining():
        lab.page.go_back()
    expect(lab.slider("Iterations")).to_have_attribute("aria-valuetext", "50")


def test_a_new_theme_does_not_bring_back_a_runs_first_steps(lab):
    lab.open("lr=0.124").to_end()
    lab.page.emulate_media(color_scheme="dark")
    lab.settle()
    assert lab.clock == 1000


def test_a_bar_grows_while_an_answer_is_awaited_and_then_goes(lab, server):
    lab.open().settle()
    bar, workers = lab.page.locator(".lab-waiting"), psutil.Process(server.pid).children()
    expect(bar).to_have_count(0)
    try:
        for worker in workers:
            worker.suspend()
        lab.slider("Iterations").press("ArrowLeft")
        lab.page.wait_for_function(
            "document.querySelector('.lab-waiting')?.getBoundingClientRect().width > 1000"
        )
    finally:
        for worker in workers:
            worker.resume()
    expect(bar).to_have_count(0)


def test_plotly_starts_only_the_first_few_kinds_of_chart(lab):
    kinds = lab.open().page.evaluate("Object.keys(Plotly.PlotSchema.get().traces)")
    assert kinds == ["scatter", "bar", "box", "heatmap"]


def test_any_other_bundle_of_plotly_is_served_as_it_is():
    bundle = (files("plotly") / "package_data" / PLOTLY).read_bytes()
    assert without_unused_charts(bundle) != bundle
    assert without_unused_charts(bundle + b";") == bundle + b";"


def test_streamlits_markup_has_all_that_we_select(lab):
    lab.page.add_init_script(
        f"""window.missing = new Set({list(SELECTORS.values())});
        const look = (one) => document.querySelector(one) && missing.delete(one);
        new MutationObserver(() => missing.forEach(look))
            .observe(document, {{ subtree: true, childList: true, attributes: true }});"""
    )
    with serve() as server:
        lab.url = server.url
        lab.open("slide=scores", wait_for=".bartext")
        lab.button("Share").click()
        lab.page.wait_for_selector(".lab-code")
        lab.page.keyboard.press("Escape")
        lab.page.get_by_test_id("stSidebar").hover()
        lab.page.get_by_test_id("stSidebarCollapseButton").click()
        lab.page.wait_for_selector(SELECTORS["sidebar-opener"])
    lab.page.wait_for_selector(SELECTORS["status"], state="attached")  # it says "Connecting"
    assert lab.page.evaluate("[...missing]") == []


def test_what_is_fetched_early_exists(lab, server):
    hints = re.findall(r'modulepreload" href="./(.*?)"', lab.page.request.get(server.url).text())
    assert all(f"/{name}." in " ".join(hints) for name in (*LATE_MODULES, "host"))
    for hint in hints:
        assert "javascript" in lab.page.request.get(server.url + hint).headers["content-type"]


def test_closing_the_tab_stops_its_work_and_killing_the_server_ends_its_workers(new_lab):
    pins = "&".join(f"pin{n}=seed%3D{n}" for n in range(1, 5))
    with serve() as server:
        lab = new_lab(server.url).open(
            f"classes=12&points=8333&degree=3&refs=optimum~sklearn&{pins}"
        )
        workers = psutil.Process(server.pid).children()

        def busy():
            return max(one.cpu_percent(0.3) for one in [psutil.Process(server.pid), *workers])

        assert any(busy() > 20 for _ in range(10))
        lab.page.close()
        assert any(busy() < 5 for _ in range(4))
    _, alive = psutil.wait_procs(workers, timeout=5)
    assert [worker for worker in alive if worker.status() != psutil.STATUS_ZOMBIE] == []


def test_a_failed_download_of_plotly_is_tried_again(new_lab):
    lab = new_lab(locale="en")
    lab.page.route("**/plotly.min.js", lambda route: route.abort(), times=1)
    with lab.page.expect_event("requestfailed"):
        lab.open("autoplay=0", wait_for=".lab[data-cue]")
    lab.button("Train").click()
    lab.until("lab.clock > 1")

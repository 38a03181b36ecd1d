"""What a visitor finds after a reload, a lost connection or a lost worker."""

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.harness import serve, streamlit

TABLE = b"length,width,kind\n" + b"1.5,2.1,a\n3.2,4.7,b\n2.4,0.3,c\n" * 10
SOCKETS = """
window.sockets = [];
window.WebSocket = class extends WebSocket {
    constructor(...given) { super(...given); sockets.push(this); }
};"""


def upload(lab):
    lab.open("data=upload", wait_for=".lab-notice").upload("own.csv", TABLE)
    expect_the_file(lab)
    lab.settle()


def expect_the_file(lab):
    expect(lab.chart().locator(".xtitle")).to_have_text("length")
    expect(lab.page.get_by_text("own.csv: 30 rows, 3 columns")).to_be_visible()


def expect_no_file(lab):
    lab.page.wait_for_selector(".lab-notice")
    lab.page.wait_for_timeout(1000)  # the page asks for its file once it has come
    lab.settle()
    expect(lab.page.get_by_text("Upload a CSV or Excel file")).to_be_visible()
    expect(lab.page.get_by_text("own.csv")).to_have_count(0)


def test_an_upload_survives_a_reload_but_not_its_removal_and_reaches_no_one_else(lab, new_lab):
    upload(lab)
    link = lab.link
    lab.page.reload()
    expect_the_file(lab)
    lab.page.goto("about:blank")
    expect_no_file(new_lab().open(link, wait_for=".lab-notice"))
    expect_the_file(lab.open(link))
    lab.button("Remove").click()
    expect_no_file(lab)
    expect_no_file(lab.open(link, wait_for=".lab-notice"))


@pytest.mark.parametrize(("patience", "sessions"), [(1, 2), (120, 1)])
def test_an_upload_survives_a_lost_connection_whether_or_not_its_session_does(
    new_lab, patience, sessions
):
    with serve(*streamlit("app.py", "--server.disconnectedSessionTTL", str(patience))) as server:
        lab, tokens = new_lab(server.url, offline=False), set()
        lab.page.add_init_script(SOCKETS)
        lab.page.on(
            "websocket",
            lambda one: (
                one.url.endswith("channel") and one.on("framesent", lambda t: tokens.add(t))
            ),
        )
        upload(lab)
        lab.page.context.set_offline(True)
        lab.page.evaluate("sockets.forEach(one => one.close())")
        lab.page.wait_for_timeout(3000)
        with lab.page.expect_websocket(lambda one: one.url.endswith("channel")):
            lab.page.context.set_offline(False)
        lab.settle()
        lab.nudge("Iterations")
        expect_the_file(lab)
        assert len(tokens) == sessions
        assert "Traceback" not in server.log.read_text()


def test_dead_workers_are_replaced_and_the_page_carries_on(lab, server):
    upload(lab)
    workers = psutil.Process(server.pid).children()
    with lab.page.expect_websocket():
        for worker in workers:
            worker.kill()
    lab.settle()
    lab.nudge("Iterations")
    lab.to_end()
    expect_the_file(lab)
    successors = psutil.Process(server.pid).children()
    assert len(successors) == 2 and not set(successors) & set(workers)


def test_copy_works_without_the_clipboard_that_only_https_has(new_lab):
    lab = new_lab(permissions=["clipboard-read"])
    lab.page.add_init_script(
        "window.clipboard = navigator.clipboard; delete Navigator.prototype.clipboard"
    )
    lab.open("classes=4").button("Share").click()
    assert lab.page.evaluate("navigator.clipboard") is None
    copy = lab.page.locator(".lab-copy button").last
    expect(lab.page.locator(".lab-copy code").last).to_contain_text("classes=4")
    copy.click()
    expect(copy).to_have_text("Copied")
    assert lab.page.evaluate("clipboard.readText()") == f"{lab.url}?classes=4"

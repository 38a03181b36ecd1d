"""The player in real JupyterLab, on loopback."""

import os
import subprocess
import sys
from importlib.util import find_spec

import pytest
from playwright.sync_api import expect

from benchmarks.jupyter import BLOBS, SIDE_BY_SIDE, Notebook, serve_notebooks
from examples.make import lab as lab_notebook

TALL = {"width": 1600, "height": 1500}
BROKEN = """def my_gradient(W, X, Y):
    return X @ (X @ W - Y)
watch(X, y, gradient=my_gradient)"""


@pytest.fixture(scope="module")
def jupyter(browser):
    if not find_spec("jupyterlab"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Needs jupyterlab: see .ci/run")
    with serve_notebooks() as jupyter:
        yield jupyter


@pytest.fixture
def ran(new_lab, jupyter):
    def run(*cells, **content):
        notebook = Notebook(new_lab(viewport=TALL).page, jupyter, *cells, **content)
        notebook.do("notebook:run-all-cells")
        return notebook

    return run


def state(player):
    return player.evaluate("({ ...document.querySelector('.lab').dataset })")


def plays(player):
    clock = state(player)["clock"]
    player.wait_for_function(f"document.querySelector('.lab').dataset.clock !== '{clock}'")


def test_two_players_play_side_by_side_and_keys_go_where_the_focus_is(ran):
    notebook = ran(BLOBS, SIDE_BY_SIDE, "")
    left, right = notebook.player(0), notebook.player(1)
    first, second = (player.frame_element().bounding_box() for player in (left, right))
    assert first["y"] == second["y"] and first["x"] + first["width"] <= second["x"] + 1
    for player in left, right:
        plays(player)
        player.get_by_role("slider", name="Timeline").fill("0")

    left.locator(".lab-headline").click()
    notebook.page.keyboard.press("Shift+ArrowRight")
    expect(left.locator(".lab-step b")).to_have_text("10 of 1,000")
    notebook.cells.last.locator(".cm-content").click()
    notebook.page.keyboard.type("a b")
    notebook.page.keyboard.press("ArrowRight")
    expect(notebook.cells.last.locator(".cm-content")).to_have_text("a b")
    assert [(state(p)["clock"], state(p)["playing"]) for p in (left, right)] == [
        ("10", "false"),
        ("0", "false"),
    ]


def test_clearing_a_cell_ends_its_player_and_no_other(ran):
    notebook = ran(f"{BLOBS}\nwatch(X, y)", "watch(X, y, lr=0.01)")
    first, second = notebook.player(0), notebook.player(1)
    notebook.cells.first.locator(".jp-InputPrompt").click()
    notebook.do("notebook:clear-cell-output")
    expect(notebook.page.locator(".jp-OutputArea iframe")).to_have_count(1)
    assert first.is_detached()
    second.get_by_role("slider", name="Timeline").fill("0")
    second.get_by_role("button", name="Play").click()
    plays(second)


def test_it_plays_in_the_saved_notebook_and_in_its_export_with_no_network(ran, new_lab, jupyter):
    notebook = ran(BLOBS, "watch(X, y)")
    notebook.player(0)
    with notebook.page.expect_response(
        lambda response: response.request.method == "PUT" and "/api/contents/" in response.url
    ):
        notebook.do("docmanager:save")
    notebook.open()
    plays(notebook.player(0))

    export = [sys.executable, "-m", "nbconvert", "--to", "html", "--template", "basic"]
    subprocess.run([*export, notebook.path], check=True, env=os.environ | jupyter.variables)
    page = (
        new_lab(notebook.path.with_suffix(".html").as_uri(), offline=True).open("", "iframe").page
    )
    expect(page.frames[1].locator(".lab-step b")).to_have_text("1,000 of 1,000")

    stranger = notebook.path.read_bytes().replace(b"watch(X, y)", b"watch(X, y)  # unsigned")
    untrusted = Notebook(new_lab(viewport=TALL).page, jupyter, content=stranger)
    expect(untrusted.cells.last).to_contain_text("trust the notebook")


def test_their_exception_shows_their_line_and_none_of_ours(ran):
    output = ran(BLOBS, BROKEN).cells.nth(1).locator(".jp-OutputArea")
    expect(output).to_contain_text("----> 2     return X @ (X @ W - Y)")
    expect(output).to_contain_text("called at step 0, with W of shape (3, 3)")
    expect(output).not_to_contain_text("softmax_core")


def test_the_solved_lab_ends_with_the_digits_playing(ran):
    notebook = ran(content=lab_notebook("zh", solved=True))
    expect(notebook.page.get_by_text("测试集准确率： 9")).to_be_visible()
    player = notebook.player(3)
    expect(player.locator(".lab-wheel")).to_be_visible()
    player.get_by_role("slider").fill("10000")
    expect(player.locator(".lab-step b")).to_have_text("1,000 / 1,000")

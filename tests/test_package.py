"""The wheel, and the direction of the imports."""

import os
import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent
COURSE = ROOT / "tests" / "app" / "course_version_1.toml"


def python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The wheel's files, away from the checkout."""
    folder = tmp_path_factory.mktemp("wheel")
    python("-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT)
    with zipfile.ZipFile(next(folder.glob("softmax_lab-*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


@pytest.fixture
def away(installed, tmp_path):
    """Runs Python in an empty folder, with the wheel on its path."""
    return lambda *arguments: python(
        *arguments, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(installed)}
    )


def test_the_wheels_command_starts_the_app_with_its_settings_and_a_course(installed, away):
    command = "softmax-lab = softmax_lab.cli:main"
    assert command in next(installed.glob("*/entry_points.txt")).read_text()
    report = """
import streamlit as st, streamlit.web.server.starlette.starlette_server as server
def report(runner):
    from softmax_lab.ui import server
    from softmax_core.datasets import classic_table
    options = "server.address", "server.port", "browser.gatherUsageStats"
    print(*map(st.get_option, options), len(classic_table("penguins")), server.__file__)
    from softmax_lab.course.reading import served_course
    print(len(served_course().slides), "slides")
server.UvicornRunner.run = report
from softmax_lab.cli import main
main()
"""
    printed = away("-c", report, "--course", COURSE, "--server.port", 8765)
    assert f"localhost 8765 False 344 {installed}" in printed
    assert str(len(tomllib.loads(COURSE.read_text("utf-8"))["slide"])) + " slides" in printed


def test_the_wheel_watches(away, tmp_path):
    away("-c", "from softmax_lab import watch; watch([1, 2, 3], list('aab')).save('run.html')")
    assert "lab/player.js" in (tmp_path / "run.html").read_text("utf-8")


def test_the_wheel_publishes_a_course(away, runtime, tmp_path):
    away("-m", "softmax_lab", "publish", "out", "--course", COURSE, "--runtime", runtime)
    index = (tmp_path / "out" / "index.html").read_text("utf-8")
    assert "slide=bias" not in index and "lab/site.js" in index
    assert all(
        (tmp_path / "out" / name).is_file() for name in re.findall(r"lab-files/.*?bin", index)
    )


def test_every_dependency_is_pinned_within_its_range():
    lines = (
        line.split("#")[0].strip() for line in (ROOT / "requirements.txt").read_text().splitlines()
    )
    pins = {
        pin.name: next(iter(pin.specifier)).version for pin in map(Requirement, filter(None, lines))
    }
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for dependency in map(Requirement, project["dependencies"]):
        assert pins[dependency.name] in dependency.specifier


def test_only_the_ui_imports_streamlit_and_nothing_else_imports_the_ui():
    importing = re.compile(r"^ *(import|from) (streamlit|softmax_lab\.ui)", re.MULTILINE)
    sources = [*ROOT.glob("softmax_core/**/*.py"), *ROOT.glob("softmax_lab/**/*.py")]
    users = [path for path in sources if importing.search(path.read_text(encoding="utf-8"))]
    assert {path.relative_to(ROOT).parts[:2] for path in users} == {("softmax_lab", "ui")}

"""The wheel, and the direction of the imports."""

import os
import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent


def python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def test_the_wheels_command_starts_the_app_with_its_settings_from_anywhere(tmp_path):
    python("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    with zipfile.ZipFile(next(tmp_path.glob("softmax_lab-*.whl"))) as wheel:
        wheel.extractall(site := tmp_path / "site")
    assert "softmax-lab = softmax_lab.cli:main" in next(site.glob("*/entry_points.txt")).read_text()
    report = """
import streamlit as st, streamlit.web.server.starlette.starlette_server as server
def report(runner):
    from softmax_lab.ui import server
    from softmax_core.datasets import classic_table
    options = "server.address", "server.port", "browser.gatherUsageStats"
    print(*map(st.get_option, options), len(classic_table("penguins")), server.__file__)
server.UvicornRunner.run = report
from softmax_lab.cli import main
main()
"""
    printed = python(
        "-c",
        report,
        "--server.port",
        8765,
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
    )
    assert f"localhost 8765 False 344 {site}" in printed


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

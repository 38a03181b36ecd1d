"""The core stands without the page, and its mathematics on NumPy alone."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import softmax_core

CORE = Path(softmax_core.__file__).parent
MATHEMATICS = ["model", "losses", "objective", "optimizers", "newton", "training", "features"]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module or "."


def packages(modules):
    return {module.split(".")[0] for module in modules} - sys.stdlib_module_names


def test_the_core_knows_nothing_of_the_page():
    used = packages(module for path in CORE.rglob("*.py") for module in imports(path))
    assert "numpy" in used
    assert not used & {"streamlit", "plotly", "softmax_lab"}


def test_generating_data_and_training_load_numpy_alone():
    program = """
import sys
before = set(sys.modules)
from softmax_core.datasets import LAYOUTS, Layout
from softmax_core.runs import Recipe, Run
for shape in LAYOUTS:
    Run(Layout(shape).generate(), Recipe(optimizer="newton")).advance()
print(*(name for name in sys.modules.keys() - before if hasattr(sys.modules[name], "__file__")))
"""
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=CORE.parent, text=True)
    assert packages(loaded.split()) == {"numpy", "softmax_core"}
    assert not {"concurrent.futures", "multiprocessing"} & set(loaded.split())


@pytest.mark.parametrize("name", MATHEMATICS)
def test_the_mathematics_needs_numpy_only(name):
    others = set(imports(CORE / f"{name}.py")) - {f"softmax_core.{name}" for name in MATHEMATICS}
    assert packages(others) <= {"numpy"}

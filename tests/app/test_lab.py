"""The lab in examples/."""

import nbformat
import pytest

from examples.make import HERE, lab
from softmax_lab.text import LANGUAGES


def code_of(notebook):
    document = nbformat.reads(notebook.decode(), 4)
    nbformat.validate(document)
    return [cell.source for cell in document.cells if cell.cell_type == "code"]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_notebooks_are_those_that_the_source_makes(lang):
    assert (HERE / f"lab-{lang}.ipynb").read_bytes().splitlines() == lab(lang, False).splitlines()


@pytest.mark.parametrize("lang", LANGUAGES)
def test_each_check_fails_until_its_function_is_filled_in(lang):
    blank, solved = (code_of(lab(lang, solved)) for solved in (False, True))
    scope, exercises = {}, []
    for index, (empty, full) in enumerate(zip(blank, solved, strict=True)):
        if empty != full:
            exercises.append(empty.split("(")[0])
            exec(empty, scope)
            with pytest.raises(AssertionError):
                exec(blank[index + 1], scope)
        exec(full, scope)
    assert exercises == ["def softmax", "def loss", "def gradient", "def train"]
    assert scope["accuracy"] > 0.95


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("sum(axis=1, keepdims=True)", "sum(axis=0, keepdims=True)", "add up to 1"),
        ("Z - Z.max(axis=1, keepdims=True)", "Z", "overflow"),
        ("np.log((Y * P).sum(axis=1)).mean()", "np.log((Y * P).sum(axis=1)).sum()", "log 3"),
        ("np.log((Y * P).sum(axis=1))", "np.log(P)", "true class"),
        ("- Y) / len(X)", "- Y)", "1/m"),
        ("W - lr *", "W + lr *", "subtract"),
    ],
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_the_usual_slips_are_caught(right, wrong, message):
    program = "\n".join(code_of(lab("en", solved=True)))
    assert program.count(right) == 1
    with pytest.raises(AssertionError, match=message):
        exec(program.replace(right, wrong), {})

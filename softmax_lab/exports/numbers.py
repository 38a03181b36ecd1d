"""A run's data, history and weights as CSV files that open right in Excel."""

import math
import re
from collections.abc import Iterable, Sequence

import numpy as np

from softmax_core.datasets import Dataset, Split
from softmax_core.model import Floats
from softmax_core.runs import Run
from softmax_core.tables.limits import MAX_ROWS
from softmax_lab.text import Text
from softmax_lab.text.notation import shown_losses, term_names

PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,10}")  # Excel shows these as they are written
CONVERTED_BY_EXCEL = re.compile(
    r"""
    [\W\d]                                                              # =1+1, 007, 1/2, 5%
    | (true|false)$
    | (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d      # MARCH1
    | [〇一二三四五六七八九十]+[年月时]
    """,
    re.IGNORECASE | re.VERBOSE,
)


def fits_an_upload(data: Split) -> bool:
    """If not, the test points are left out, so that the file can be uploaded again."""
    return sum(len(part.y) for part in data) <= MAX_ROWS


def data_csv(run: Run, t: Text, label_name: str) -> bytes:
    """One row a point, in the data's own units. The class is last, where an upload looks for it."""
    names = [*run.data.train.feature_names, label_name]
    if all(name.isdigit() for name in names):  # a header of bare numbers would be read as data
        names = [t("csv.column", position=name) for name in names]
    set_name = t("csv.set")
    while set_name in names:
        set_name += "_"

    classes = [_text(name) for name in run.data.train.class_names]
    rows: list[Sequence[str]] = []
    parts = run.data if fits_an_upload(run.data) else run.data[:1]
    for part, role in zip(parts, (t("csv.train"), t("csv.test")), strict=False):
        labels = [classes[k] for k in part.y.tolist()]
        rows += zip(_features(part), [role] * len(labels), labels, strict=True)
    return _csv([*names[:-1], set_name, names[-1]], rows)


def _features(data: Dataset) -> Iterable[str]:
    """Each row's cells, joined. With ".0" after each pixel, pictures would outgrow an upload."""
    lines = (",".join(map(repr, row.tolist())) for row in data.X)
    return (f"{line},".replace(".0,", ",")[:-1] for line in lines) if data.picture_side else lines


def history_csv(run: Run, t: Text) -> bytes:
    """One row a step. Only the training loss is known between the snapshots."""
    _, test_loss = shown_losses(run)
    measured = np.full((3, len(run.losses)), np.nan)
    measured[:, run.steps] = test_loss, run.curves.train_accuracy, run.curves.test_accuracy
    keys = "step", "train_loss", "test_loss", "train_accuracy", "test_accuracy"
    steps = map(str, range(len(run.losses)))
    rows = zip(steps, _numbers(run.losses), *map(_numbers, measured), strict=True)
    return _csv([t(f"csv.{key}") for key in keys], rows)


def weights_csv(run: Run, t: Text) -> bytes:
    """One row for each class at each snapshot. The header says which units the weights are in."""
    classes = [_text(name) for name in run.data.train.class_names]
    rows = (
        (str(step), name, *_numbers(row))
        for step, weights in zip(run.steps, run.weights, strict=True)
        for name, row in zip(classes, weights, strict=True)
    )
    return _csv([t("csv.step"), t("csv.class"), *_weight_headings(run, t)], rows)


def _weight_headings(run: Run, t: Text) -> list[str]:
    terms = term_names(run)
    headings = [t("csv.bias") if term == "1" else t("csv.weight", term=term) for term in terms]
    for j, name in enumerate(run.data.train.feature_names):  # the features precede their powers
        if run.recipe.standardise:
            centre, scale = run.features.centre[j], run.features.scale[j]
            formula = f"({name} {'+' if centre < 0 else '−'} {abs(centre)}) / {scale}"
            headings[j] = t("csv.weight_standardised", term=terms[j], formula=formula)
        else:
            headings[j] = t("csv.weight_raw", term=terms[j], name=name)
    return headings


def _numbers(values: Floats) -> list[str]:
    """Every digit, and an empty cell where there is no value."""
    return [repr(value) if math.isfinite(value) else "" for value in values.tolist()]


def _text(text: str) -> str:
    """A field that stays text. Quotes alone do not stop Excel converting it; a leading tab does."""
    if CONVERTED_BY_EXCEL.match(text) and not PLAIN_INTEGER.fullmatch(text):
        text = "\t" + text
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;\t\r\n]', text) else text


def _csv(header: Iterable[str], rows: Iterable[Sequence[str]]) -> bytes:
    lines = [",".join(map(_text, header)), *map(",".join, rows), ""]
    return "\r\n".join(lines).encode("utf-8-sig")  # Excel needs the BOM to expect UTF-8

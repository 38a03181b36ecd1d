"""The CSV files: exact, safe in Excel, and fit to be uploaded again."""

import codecs
import csv
import io
import re
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from softmax_core.datasets import THREE_POINTS, Layout, Split, stratified_split
from softmax_core.runs import Recipe, Run
from softmax_core.tables import dataset_from_table, guess_columns, read_table
from softmax_lab.data.sources import load_data
from softmax_lab.data.tables import Upload
from softmax_lab.exports.numbers import data_csv, history_csv, weights_csv
from softmax_lab.settings.link import read_link
from softmax_lab.text import LANGUAGES, Text

from .scenes import run_of

EN, ZH = Text("en"), Text("zh")
DATA = Layout(points=20).generate()

CONVERTED = ["=1+1", "+1", "-a", "@SUM(A1)", "＝1", "007", "1.50", "1e5", "1/2", "3-4", "5%", "$5"]
CONVERTED += ["12:30", "MARCH1", "Sep 2", "true", "1月2日", "一月二日", "1234567890123456789"]
LEFT_ALONE = [
    "setosa",
    "山鸢尾",
    "12",
    "-1",
    "class_0",
    "market",
    'say "a, b"',
    "a;b",
    "two\nlines",
]


def trained(data=DATA, steps=5, **recipe):
    return Run(data, Recipe(steps=steps, **recipe)).advance()


def named(classes=("1", "2", "3"), features=("x₁", "x₂")):
    names = {"class_names": classes, "feature_names": features}
    return Split(*(replace(part, X=part.X[:, : len(features)], **names) for part in DATA))


def rows_of(content):
    assert content.startswith(codecs.BOM_UTF8)
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def assert_reads_back(data, t, label_name):
    table = read_table(data_csv(trained(data, standardise=True), t, label_name), name="data.csv")
    features, label = guess_columns(table)
    assert (tuple(features), label) == (data.train.feature_names, label_name)
    back = dataset_from_table(table, features, label)
    assert_array_equal(back.X, np.vstack([part.X for part in data]))
    labels = [part.class_names[k] for part in data for k in part.y]
    assert [back.class_names[k] for k in back.y] == labels
    roles = [t("csv.train")] * len(data.train.y) + [t("csv.test")] * len(data.test.y)
    assert table.iloc[:, -2].tolist() == roles


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("label_name", ["class", "grade", "等级", "set", "=A1"])
@pytest.mark.parametrize(
    "data",
    [DATA, named(("猫", "狗", "鸟"), ("身长，厘米", "体重")), named(features=("length",))],
    ids=["blobs", "Chinese", "one feature"],
)
def test_the_data_can_be_uploaded_again(data, label_name, lang):
    assert_reads_back(data, Text(lang), label_name)


def test_data_without_a_test_set_can_be_uploaded_again():
    assert_reads_back(stratified_split(Layout(points=2).generate().train, seed=0), EN, "class")


def test_columns_known_by_position_get_a_header_that_reads_as_one():
    table = read_table(data_csv(trained(named(features=("8", "2"))), EN, "1"))
    assert guess_columns(table) == (["column 8", "column 2"], "column 1")


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("link", ["", "classes=12&points=9", "data=penguins&optimizer=minibatch"])
def test_the_data_comes_back_as_the_same_run(link, lang):
    settings = replace(read_link(link).settings, steps=30, standardise=True)
    run = run_of(settings)
    upload = Upload("data.csv", data_csv(run, Text(lang), "kind"))
    back = load_data(replace(settings, data="upload"), upload).split
    assert [len(part.y) for part in back] == [len(part.y) for part in run.data]
    assert_array_equal(Run(back, settings.recipe).advance().losses, run.losses)


@pytest.mark.parametrize("name", CONVERTED + LEFT_ALONE)
def test_users_text_stays_text(name):
    data = named((name, "b", "c"), (name, "width"))
    content = data_csv(trained(data), EN, "kind")
    header, first, *_ = rows_of(content)
    written = "\t" + name if name in CONVERTED else name
    assert header[0] == first[-1] == rows_of(weights_csv(trained(data), EN))[1][1] == written
    assert (f'"\t{name}"'.encode() in content) == (name in CONVERTED)
    assert_reads_back(data, EN, "kind")


def test_the_history_has_every_step_and_the_measures_of_every_snapshot():
    run = trained(steps=2500, l2=0.1, reduction="sum", lr=0.001)
    _, *rows = rows_of(history_csv(run, EN))
    assert [(int(row[0]), float(row[1])) for row in rows] == list(enumerate(run.losses))
    assert [int(row[0]) for row in rows if row[2]] == run.steps.tolist()
    assert rows[0][3:] == ["", ""]  # step 0 has no winning class
    test_loss = run.test_objective.at(run.weights[-1]).loss * len(DATA.train.y) / len(DATA.test.y)
    expected = [test_loss, run.curves.train_accuracy[-1], run.curves.test_accuracy[-1]]
    assert_allclose([float(cell) for cell in rows[-1][2:]], expected)


@pytest.mark.parametrize(
    "run",
    [
        trained(stratified_split(THREE_POINTS, seed=0)),
        trained(loss="squared", lr=100, degree=3),
        Run(DATA, Recipe()).advance(seconds=-1),
    ],
    ids=["no test set", "diverged", "stopped"],
)
def test_a_missing_value_is_an_empty_cell(run):
    _, *rows = rows_of(history_csv(run, EN))
    assert len(rows) == run.last_step + 1
    assert np.isfinite([float(cell) for row in rows for cell in row if cell]).all()


@pytest.mark.parametrize("bias", [True, False])
def test_the_weights_of_every_snapshot_are_exact(bias):
    run = trained(named(features=("length", "width")), degree=2, bias=bias)
    header, *rows = rows_of(weights_csv(run, EN))
    assert header[3:5] == ["weight of x₂ (width, in the data's own units)", "weight of x₁²"]
    assert header[-1] == ("bias" if bias else "weight of x₂²")
    assert [row[:2] for row in rows] == [[str(step), k] for step in range(6) for k in "123"]
    assert_array_equal(np.array(rows, float)[:, 2:].reshape(run.weights.shape), run.weights)


def test_the_header_gives_the_formula_of_standardised_features():
    data = Split(*(replace(part, X=part.X * [1, -1]) for part in DATA))
    run = trained(data, standardise=True)
    header = rows_of(weights_csv(run, EN))[0]
    for j, heading in enumerate(header[2:4]):
        sign, shift, scale = re.search(r"= \(x. ([+−]) (\S+)\) / (\S+)\)", heading).groups()
        moved = data.train.X[:, j] + float(shift) * (1 if sign == "+" else -1)
        assert_array_equal(moved / float(scale), run.objective.inputs[j])


def test_the_chinese_files_have_no_english():
    run = trained(standardise=True, degree=2)
    for content in data_csv(run, ZH, "类别"), history_csv(run, ZH), weights_csv(run, ZH):
        assert not re.search("[A-Za-z]{2}", content.decode())

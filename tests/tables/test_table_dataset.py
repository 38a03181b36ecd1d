"""Numbers, classes and dropped rows."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from softmax_core.tables import TableError, dataset_from_table, numeric_columns, read_table

REAL_FILES = Path(__file__).parents[3] / "shared" / "data" / "tables"


def table_of(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return read_table("\n".join(";".join(row) for row in rows).encode())


def with_labels(labels, **options):
    table = table_of(x=[f"{row}.5" for row in range(len(labels))], kind=labels)
    return dataset_from_table(table, ["x"], "kind", **options)


@pytest.mark.parametrize(
    ("cells", "beside", "numbers"),
    [
        (["1,5", "2", "-0,25"], "1", [1.5, 2, -0.25]),
        (["1,234.5", "2,000", "3"], "1", [1234.5, 2000, 3]),
        (["1.234,5", "2.000", "3"], "1", [1234.5, 2000, 3]),
        (["1\N{NO-BREAK SPACE}234,5", "2 000", "3"], "1", [1234.5, 2000, 3]),
        (["1,234", "2,500", "0,125"], "1", [1.234, 2.5, 0.125]),
        (["1,234", "2,500", "3"], "0,5", [1.234, 2.5, 3]),
        (["1,234", "2,500", "3"], "0.5", [1234, 2500, 3]),
        (["1.234", "2.500", "3"], "1", [1.234, 2.5, 3]),
        (["1.5", "2,5", "+3"], "1", [1.5, 2.5, 3]),
        (["\N{MINUS SIGN}1.5", "１２", "1E3"], "1", [-1.5, 12, 1000]),
        (["1.300", "850", "12.000"], "0,5", [1300, 850, 12000]),
        (["1.300", "850", "12.000"], "0.5", [1.3, 850, 12]),
        (["19%", "2.5 %", "-3%"], "1", [19, 2.5, -3]),
        (["$19,600", "-$850", "$-1,000"], "1", [19600, -850, -1000]),
        (["1.300 €", "2,50 €", "3 €"], "1", [1300, 2.5, 3]),
        (["1.5", "NA", "?"], "1", [1.5, np.nan, np.nan]),
    ],
)
def test_ways_of_writing_numbers(cells, beside, numbers):
    table = table_of(x=cells, other=[beside] * 3, kind="aba")
    assert table["x"].dtype.kind in "if"
    np.testing.assert_array_equal(table["x"], numbers)


@pytest.mark.parametrize(
    ("cells", "beside", "code", "value"),
    [
        (["3", "1,234", "2,500"], "1", "ambiguous_number", "1,234"),
        (["3", "1.234", "2.500"], "0,5", "ambiguous_number", "1.234"),
        (["2,5", "1.234", "3"], "1", "ambiguous_number", "1.234"),
        (["850", "1.300", "2.000"], "1", "ambiguous_number", "1.300"),
        (["3 €", "1.300 €", "2.000 €"], "1", "ambiguous_number", "1.300 €"),
        (["19%", "0.5", "3%"], "1", "mixed_units", "0.5"),
        (["1.5", "about 2", "3"], "1", "not_a_number", "about 2"),
        (["1.5", "1,23,4", "3"], "1", "not_a_number", "1,23,4"),
        (["1.5", "-Inf", "3"], "1", "infinite_number", "-inf"),
        (["1.5", "1e300", "3"], "1", "infinite_number", "1e+300"),
    ],
)
def test_a_doubtful_number_is_named_when_its_column_is_chosen(cells, beside, code, value):
    table = table_of(x=cells, other=[beside] * 3, kind="aba")
    assert "x" in numeric_columns(table)
    assert len(dataset_from_table(table, ["other"], "kind").y) == 3
    with pytest.raises(TableError) as caught:
        dataset_from_table(table, ["x"], "kind")
    assert caught.value.code == code
    assert caught.value.details == {"column": "x", "value": value, "row": 2}


def test_a_point_between_commas_is_a_decimal_point():
    assert read_table(b"x,kind\n1.361,a\n826,b\n")["x"].tolist() == [1.361, 826]


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["10", "9", "", "-1"], ("-1", "9", "10")),
        (["01", "02", "?", "01"], ("01", "02")),
        (["1.50", "10.00", "2.0"], ("1.50", "2.0", "10.00")),
        (["1", "1.0", "2"], ("1", "2")),
        (["1.1", "1.10", "1.1"], ("1.1", "1.10")),
        (["1", "None", "2", "", "1"], ("1", "2", "None")),
        ([" b", "a ", "None", "b"], ("None", "a", "b")),
        (["10%", "5%", "10%"], ("5%", "10%")),
        (["+", "-", "+"], ("+", "-")),
        (["TRUE", "FALSE"], ("FALSE", "TRUE")),
        (["café", "cafe\N{COMBINING ACUTE ACCENT}", "tea"], ("café", "tea")),
    ],
)
def test_classes_are_sorted_and_named_as_the_file_writes_them(labels, classes):
    assert with_labels(labels).class_names == classes


@pytest.mark.parametrize(
    "labels", [["EU", "NA", "", "AS"], ["1", "NA", "", "2", "1"], ["1", "NA", "2"]]
)
def test_na_is_missing_unless_it_is_kept(labels):
    usual, kept = with_labels(labels), with_labels(labels, keep_na=True)
    assert kept.class_names == (*usual.class_names, "NA")
    assert (usual.na_labels, kept.na_labels) == (1, 1)
    assert (usual.dropped, kept.dropped) == (labels.count("") + 1, labels.count(""))


def test_only_rows_that_lack_a_chosen_column_are_dropped():
    table = table_of(
        x=["1", "NA", "3", "4", "5"],
        y=["6", "?", "", "9", "10"],
        unused=["", "1", "2", "NA", "3"],
        kind="bcaab",
    )
    data = dataset_from_table(table, ["x", 2], 4)
    assert data.X.dtype == np.float64
    assert (data.X.tolist(), data.y.tolist()) == ([[1, 6], [4, 9], [5, 10]], [1, 0, 1])
    assert (data.class_names, data.feature_names) == (("a", "b"), ("x", "y"))
    assert (data.label_name, data.dropped, data.missing) == ("kind", 2, {"x": 1, "y": 2})


def test_spellings_survive_filtering_the_table():
    table = table_of(x=["1", "2", "3"], kind=["01", "02", "03"])
    assert table["kind"].tolist() == [1, 2, 3]
    assert dataset_from_table(table[table["x"] > 1], ["x"], "kind").class_names == ("02", "03")


@pytest.mark.parametrize("dtype", [float, "Int64", "category", object])
def test_an_ordinary_dataframe(dtype):
    table = pd.DataFrame({0: [1, 2, 3], "y": ["4", 5.5, " 6"], "kind": [2, None, 1]})
    table = table.astype({"kind": dtype}).set_axis([7, 7, 5])
    data = dataset_from_table(table, [1, "y"], "kind")
    assert (data.X.tolist(), data.y.tolist()) == ([[1, 4], [3, 6]], [1, 0])
    assert (data.class_names, data.feature_names) == (("1", "2"), ("0", "y"))


@pytest.mark.parametrize(
    ("labels", "code"),
    [
        (["a", "a", ""], "one_class"),
        (list("abcdefghijklm"), "too_many_classes"),
        (["male", "Male", "female"], "similar_classes"),
        (["", "NA"], "no_complete_rows"),
    ],
)
def test_unusable_labels(labels, code):
    with pytest.raises(TableError, match="kind") as caught:
        with_labels(labels)
    assert caught.value.code == code


@pytest.mark.parametrize(
    ("features", "code"),
    [
        (["z"], "unknown_column"),
        ([0], "unknown_column"),
        ([3], "unknown_column"),
        (["x", 1], "repeated_column"),
        (["kind"], "repeated_column"),
        ([], "no_features"),
    ],
)
def test_unusable_choices(features, code):
    with pytest.raises(TableError) as caught:
        dataset_from_table(table_of(x="12", kind="ab"), features, "kind")
    assert caught.value.code == code


@pytest.mark.skipif(not REAL_FILES.is_dir(), reason="the collection of real tables is absent")
def test_real_files():
    for expected in json.loads((REAL_FILES / "expected.json").read_text(encoding="utf-8")):
        table = read_table(REAL_FILES / expected["file"])
        data = dataset_from_table(table, expected["features"], expected["label"])
        assert Counter(data.class_names[k] for k in data.y) == expected["class_counts"]
        np.testing.assert_allclose(data.X.mean(axis=0), expected["feature_means"])

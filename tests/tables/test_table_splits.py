"""A file's own training and test rows."""

import numpy as np
import pytest

from softmax_core.datasets import stratified_split
from softmax_core.tables import dataset_from_table, guess_columns, read_table

X = np.random.default_rng(0).normal(size=(24, 2))
Y = np.arange(24) * 5 % 12


def table_of(marks, header="x₁,x₂,set,class", X=X):
    rows = zip(X.tolist(), marks, Y + 1, strict=True)
    lines = [header, *(f"{a!r},{b!r},{mark},{k}" for (a, b), mark, k in rows)]
    return read_table("\r\n".join(lines).encode("utf-8-sig"))


def guessed(table):
    return dataset_from_table(table, *guess_columns(table))


@pytest.mark.parametrize(
    ("header", "train", "test"),
    [
        ("x₁,x₂,set,class", "train", "test"),
        ("x₁,x₂,数据集,类别", "训练集", "测试集"),
        ("set,class size,set_,kind", "train", "test"),
        ("a,b,Usage,kind", "Training", "TESTING"),
        ("a,b,fold,kind", "train", "validation"),
    ],
)
@pytest.mark.parametrize("held_back", [0, 9])
def test_the_rows_come_back_exactly_as_they_were_split(header, train, test, held_back):
    end = 24 - held_back
    data = guessed(table_of([train] * end + [test] * held_back, header))
    assert [*data.feature_names, data.set_name, data.label_name] == header.split(",")
    assert data.class_names == tuple(str(k) for k in range(1, 13))
    for part, rows in zip(data.split(seed=3), (slice(end), slice(end, 24)), strict=True):
        assert (part.X.tolist(), part.y.tolist()) == (X[rows].tolist(), Y[rows].tolist())


def test_an_exported_feature_that_counts_up_is_no_row_number():
    table = table_of(["train"] * 24, X=np.column_stack([np.arange(24.0), X[:, 0]]))
    assert guess_columns(table) == (["x₁", "x₂"], "class")


def test_marks_follow_their_rows_past_gaps_and_unmarked_rows_train():
    table = read_table(b"part,x,k\ntest,1.5,a\ntrain,,b\n,3.5,b\ntrain,4.5,a\ntest,5.5,b\n")
    train, test = guessed(table).split(0)
    assert (train.X.tolist(), test.X.tolist()) == ([[3.5], [4.5]], [[1.5], [5.5]])


def test_the_set_is_never_guessed_but_may_be_chosen_as_the_label():
    table = table_of(["train", "test"] * 12, "a,b,label,k")[["a", "k", "b", "label"]]
    assert guess_columns(table) == (["a", "b"], "k")
    data = dataset_from_table(table, ["a"], "label")
    assert (data.class_names, data.set_name) == (("test", "train"), None)


@pytest.mark.parametrize("marks", [["train", "bus"], ["test", "test"]])
def test_other_words_leave_the_split_to_the_seed(marks):
    data = dataset_from_table(table_of(marks * 12).assign(k=Y % 2), [1, 2], "k")
    assert data.set_name is None
    np.testing.assert_array_equal(data.split(7).test.X, stratified_split(data, 7).test.X)
    assert len(data.split(7).test.y) == 6

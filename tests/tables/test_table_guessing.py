"""The first choice of label and features."""

import numpy as np
import pandas as pd
import pytest

from softmax_core.tables import TableError, guess_columns, numeric_columns

CLASSES = np.repeat([0, 1, 2], 20)
WORDS = np.array(["ant", "bee", "cat"])[CLASSES]
NOISE = np.random.default_rng(0).normal(size=(4, 60))


def guess(**columns):
    return guess_columns(pd.DataFrame(columns))


def test_the_features_tell_all_classes_apart_together():
    first, second = NOISE[0] + 9 * (CLASSES == 0), NOISE[1] + 5 * (CLASSES == 1)
    guessed = guess(noise=NOISE[2], first=first, twin=first + NOISE[3], second=second, kind=WORDS)
    assert guessed == (["first", "second"], "kind")


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("n", np.arange(60)),
        ("n", np.arange(60) ** 2),
        ("n", np.random.default_rng(0).permutation(60)),
        ("n", np.minimum(np.arange(60), 58)),
        ("n", np.arange(60) % 30),
        ("PassengerId", CLASSES * 1000 + np.arange(60) % 7),
        ("编号", CLASSES),
    ],
)
def test_an_id_is_never_chosen(name, values):
    assert guess(**{name: values}, x=NOISE[0], kind=WORDS) == (["x"], "kind")


def test_the_label_is_found_by_name_by_place_or_by_being_text():
    other = np.arange(60) % 2
    assert guess(x=NOISE[0], target=CLASSES, site=WORDS)[1] == "target"
    assert guess(a=CLASSES, b=other, x=NOISE[0])[1] == "a"
    assert guess(a=other, x=NOISE[0], b=CLASSES)[1] == "b"
    assert guess(x=NOISE[0], a=WORDS, b=other, z=NOISE[1])[1] == "a"


def test_a_usual_outcome_is_preferred_to_a_rating_or_a_place():
    assert guess(a=CLASSES, x=NOISE[0], rating=np.arange(60) * 7 % 10)[1] == "a"
    assert guess(x=NOISE[0], default=CLASSES, site=WORDS)[1] == "default"
    assert guess(site=WORDS, x=NOISE[0], cured=CLASSES % 2)[1] == "cured"


def test_mostly_empty_columns_are_passed_over():
    rare = np.arange(60) % 3 == 0
    lab, note = pd.Series(9 * CLASSES + NOISE[2]).where(rare), pd.Series(WORDS).where(rare)
    assert guess(x=NOISE[0], lab=lab, z=NOISE[1], kind=WORDS, note=note) == (["x", "z"], "kind")


def test_a_column_with_units_is_offered_so_that_choosing_it_names_them():
    table = pd.DataFrame({"x": [f"{x:.2f} mm" for x in NOISE[0]], "stars": CLASSES.astype(str)})
    assert numeric_columns(table.assign(stars=table["stars"] + " star")) == ["x"]


def test_constant_and_faulty_columns_are_passed_over_while_there_are_others():
    faulty = np.where(np.arange(60) == 5, np.inf, CLASSES + NOISE[1] / 9)
    assert guess(same=1.5, faulty=faulty, x=NOISE[0], z=NOISE[2], kind=WORDS)[0] == ["x", "z"]
    assert guess(faulty=faulty, x=NOISE[0], kind=WORDS)[0] == ["x", "faulty"]


def test_numeric_columns_leave_out_words_dates_and_empty_columns():
    dates = pd.date_range("2020", periods=3)
    table = pd.DataFrame({"x": [1, 2, 3], "t": ["1", "2", "x"], "w": "a", "d": dates, "e": np.nan})
    assert numeric_columns(table) == ["x", "t"]


@pytest.mark.parametrize(
    ("columns", "code"),
    [
        ({"a": WORDS, "b": WORDS}, "no_numeric_column"),
        ({"id": np.arange(60), "a": WORDS, "label": CLASSES}, "no_numeric_column"),
        ({"x": NOISE[0], "y": NOISE[1], "kind": "ant"}, "one_class"),
        ({"x": NOISE[0], "y": NOISE[1], "z": NOISE[2]}, "too_many_classes"),
        ({"x": NOISE[0], "y": NOISE[1], "label": np.nan}, "no_complete_rows"),
    ],
)
def test_a_table_with_nothing_to_learn(columns, code):
    with pytest.raises(TableError) as caught:
        guess(**columns)
    assert caught.value.code == code

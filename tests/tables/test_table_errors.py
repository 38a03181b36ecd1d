"""Limits, files that are no tables, and the messages in both languages."""

import pickle
import random
import tomllib
from pathlib import Path
from string import Formatter

import pytest

from softmax_core.tables import MESSAGES, TableError, dataset_from_table, guess_columns, read_table

CHINESE = Path(__file__).parents[2] / "softmax_lab" / "text" / "zh" / "tables.toml"


def refusal(source):
    with pytest.raises(TableError) as caught:
        read_table(source)
    return caught.value.code


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        (b"x,y,kind\n", "empty"),
        (b"x\n1.5\n2.5\n", "not_a_table"),
        (b"Dear class,\nplease bring your data.\nSee you on Monday\n", "not_a_table"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not_a_table"),
    ],
    ids=range(6),
)
def test_files_that_are_no_tables(content, code):
    assert refusal(content) == code


def test_paths(tmp_path):
    path = tmp_path / "数据.csv"
    assert refusal(path) == "cannot_open"
    path.write_text("x,kind\n1.5,a\n")
    assert read_table(str(path)).to_dict("list") == {"x": [1.5], "kind": ["a"]}


def test_the_limits_are_exact():
    longest = b"x,kind\n" + b"1.5,a\n" * 100_000
    assert read_table(longest + b",\n").shape == (100_000, 2)
    assert refusal(longest + b"2.5,b\n") == "too_many_rows"
    assert read_table(b",".join([b"a"] * 1000) + b"\n" + b"a," * 999 + b"1").shape[1] == 1000
    assert refusal(b"1.5," * 1000 + b"a") == "too_many_columns"
    assert refusal(bytes(50 * 2**20 + 1)) == "too_large"


def test_a_damaged_file_gives_a_data_set_or_a_table_error():
    rng = random.Random(0)
    trained = 0
    for _ in range(100):
        content = bytearray(b"x,y,kind\n" + b'1.5,2,a\n3.5,4,"b"\n' * 3)
        for _ in range(3):
            content[rng.randrange(len(content))] = rng.choice(b',;"\n\t\r .0#\0\xff')
        try:
            table = read_table(bytes(content))
            trained += len(dataset_from_table(table, *guess_columns(table)).class_names) >= 2
        except TableError as error:
            assert str(error) == MESSAGES[error.code].format(**error.details)
    assert 0 < trained < 100


def test_an_error_can_be_pickled():
    error = pickle.loads(pickle.dumps(TableError("too_many_rows", limit=1000)))
    assert (error.code, error.details) == ("too_many_rows", {"limit": 1000})


def test_chinese_has_every_message_with_the_same_placeholders():
    def placeholders(messages):
        return {
            code: {(field, spec) for _, field, spec, _ in Formatter().parse(text) if field}
            for code, text in messages.items()
        }

    chinese = tomllib.loads(CHINESE.read_text(encoding="utf-8"))["table_error"]
    assert placeholders(chinese) == placeholders(MESSAGES)

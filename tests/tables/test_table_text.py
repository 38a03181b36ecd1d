"""Text files: every way of writing one table gives that table, or a message."""

import numpy as np
import pytest

from softmax_core.tables import ENCODINGS, TableError, dataset_from_table, read_table

HEADER = ["length", "width", "kind"]
ROWS = [["5.1", "3.5", "a"], ["4.9", "-3", "b"], [".7", "12.25", "a"], ["6.3", "1e-2", "b"]]


def written(separator=",", rows=(HEADER, *ROWS), end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def read(text, **options):
    return read_table(text.encode(), **options)


def assert_holds_the_rows(table):
    last = table.shape[1]
    data = dataset_from_table(table, [last - 2, last - 1], last)
    np.testing.assert_array_equal(data.X, [[5.1, 3.5], [4.9, -3], [0.7, 12.25], [6.3, 0.01]])
    assert [data.class_names[k] for k in data.y] == ["a", "b", "a", "b"]
    assert data.dropped == 0


@pytest.mark.parametrize("separator", [",", ", ", ";", "\t", "\t\t", "|", " | ", " ", "    "])
@pytest.mark.parametrize("quote", ["", '"'])
@pytest.mark.parametrize("has_header", [True, False])
def test_separators(separator, quote, has_header):
    rows = [[quote + cell + quote for cell in row] for row in [HEADER] * has_header + ROWS]
    table = read(written(separator, rows))
    assert list(table.columns) == (HEADER if has_header else ["1", "2", "3"])
    assert table.attrs["header"] is has_header
    assert (table.attrs["sheets"], table.attrs["sheet"]) == ([], None)
    assert_holds_the_rows(table)


UNTIDY = {
    "windows line ends": written(end="\r\n"),
    "old mac line ends": written(end="\r"),
    "no last line end": written().rstrip(),
    "empty rows": written(end="\n\n,,\n  \n"),
    "titles": "Flowers, measured in May\n\n" + written(),
    "padded titles": "Flowers,,\nRows,4,\n,,\n" + written(),
    "group names": "size,size,class\n" + written(),
    "units": written(rows=[HEADER, ["cm", "cm", ""], *ROWS]),
    "excel's separator line": "sep=;\n" + written(";"),
    "a note below": written() + "\nSource: our garden\n",
    "a padded note below": written() + "Source: our garden,,\n",
    "a code fence": f"```csv\n{written()}```\n",
    "a separator after every row": written(end=",\n"),
    "a separator after the data only": "length,width,kind\n" + written(rows=ROWS, end=",\n"),
    "a separator after the header only": "length,width,kind,\n" + written(rows=ROWS),
    "tabs as padding": written("\t").replace("5.1\t", "5.1\t\t"),
    "decimal commas": written(";").replace(".", ","),
    "decimal commas and spaces": written(" ").replace(".", ","),
    "names in single quotes": written(rows=[[f"'{name}'" for name in HEADER], *ROWS]),
    "numpy's header": "# " + written(" "),
}


@pytest.mark.parametrize("text", UNTIDY.values(), ids=UNTIDY)
def test_untidy_files(text):
    table = read(text)
    assert list(table.columns) == HEADER
    assert_holds_the_rows(table)


SKIPPED = {
    "nothing": (written(end="\n\n,,\n"), 0),
    "titles and units": ("Flowers, in May\n\nRows,4,\n" + written(rows=[HEADER, "mm ", *ROWS]), 3),
    "orange's header": (written("\t", [HEADER, "ccd", ["m=1", "", "class"], *ROWS]), 2),
    "comments": ("# a\n" + written(rows=[HEADER, *ROWS[:2], ["# b", " c"], *ROWS[2:]]), 2),
    "a second block": (written(rows=[HEADER, *ROWS[:2], [], ["Evening"], HEADER, *ROWS[2:]]), 2),
    "a total": (written() + "17,12.76,Total\n", 1),
    "summaries and a note": (written() + "17,12.8,合计：\n4.2,3.2,Mean\n2,6,SD\nBy Ann, Bo\n", 4),
    "a note as wide as the table": (written(" ") + "Source: our garden\n", 1),
}


@pytest.mark.parametrize(("text", "skipped"), SKIPPED.values(), ids=SKIPPED)
def test_skipped_rows_are_counted(text, skipped):
    table = read(text)
    assert (list(table.columns), table.attrs["skipped"]) == (HEADER, skipped)
    assert_holds_the_rows(table)


@pytest.mark.parametrize("between", ["", "Evening\n", "Evening,,\n"])
def test_a_second_block_far_down(between):
    block = written(rows=[HEADER, *ROWS * 80])
    table = read(block + between + block)
    assert (len(table), table.attrs["skipped"]) == (640, 1 + bool(between))
    assert table["length"].sum() == pytest.approx(160 * 17)


def test_a_row_of_sums_needs_no_name():
    table = read("x,y,label\n" + "1.5,2,0\n2.5,3,1\n" * 3 + "12,15,3\n")
    assert (table["label"].tolist(), table.attrs["skipped"]) == ([0, 1] * 3, 1)


@pytest.mark.parametrize("last", ["Ann,7.5,Average", "Max,7.5,Good", ",,Good", "Ann,,Good"])
def test_a_last_row_that_only_resembles_a_summary_is_data(last):
    table = read("name,x,grade\nBo,1.5,Average\nCy,2.5,Good\nDi,3.5,Good\n" + last)
    assert (len(table), table.attrs["skipped"]) == (4, 0)


def test_a_comment_as_wide_as_the_table_is_no_header():
    table = read("# Lab three\n" + written(" ", ROWS))
    assert (list(table.columns), table.attrs["skipped"]) == (["1", "2", "3"], 1)
    assert_holds_the_rows(table)


def test_years_are_names_even_above_numbers_like_them():
    table = read("2023,2024,group\n" + "1856,1666,north\n2216,1580,south\n" * 3)
    assert (list(table.columns), len(table)) == (["2023", "2024", "group"], 6)


@pytest.mark.parametrize("separator", [" ", ",", "\t"])
def test_a_header_one_name_short_as_r_writes_it(separator):
    numbered = [[f'"{number}"', *row] for number, row in enumerate(ROWS, start=1)]
    table = read(written(separator, [HEADER, *numbered]))
    assert list(table.columns) == ["1", *HEADER]
    assert_holds_the_rows(table)


def test_padding_tabs_in_the_first_row_do_not_make_it_a_title():
    assert_holds_the_rows(read(written("\t", ROWS).replace("5.1\t", "5.1\t\t")))


def test_excels_separator_line_above_a_table_with_no_header():
    assert_holds_the_rows(read("sep=,\n" + written(rows=ROWS)))


def test_an_empty_cell_between_tabs_is_a_gap():
    table = read("x\ty\tkind\n1.5\t\ta\n\t2.5\tb\n3.5\t4.5\ta\n")
    np.testing.assert_array_equal(table[["x", "y"]], [[1.5, np.nan], [np.nan, 2.5], [3.5, 4.5]])


@pytest.mark.parametrize("names", [["0", "1", "2"], ["2020", "2025", "kind"]])
def test_numbers_as_column_names(names):
    assert list(read(written(rows=[names, *ROWS])).columns) == names


@pytest.mark.parametrize("first", ["1,2,rare", "?,?,a", "oops,3.5,a", "1.5,,"])
def test_an_odd_first_row_is_still_data(first):
    table = read(first + "\n" + "3,4,a\n5,6,b\n" * 3)
    assert (table.attrs["header"], len(table)) == (False, 7)


def test_a_column_may_share_its_name_with_a_class():
    assert list(read("x,y\n1.5,y\n2.5,n\n3.5,y\n").columns) == ["x", "y"]


def test_words_in_the_first_row_of_data_are_not_taken_for_names_or_units():
    table = read(written(rows=[HEADER, ["lost", "broken", "a"], *ROWS]))
    assert (list(table.columns), len(table)) == (HEADER, 5)


def test_the_header_guess_can_be_overruled():
    assert read(written(), header=False).iloc[0].tolist() == HEADER
    assert list(read(written(rows=ROWS), header=True).columns) == ROWS[0]


def test_names_are_made_unique():
    table = read("x,x,,3,x (2)\n1.5,2.5,3.5,4.5,a\n5.5,6.5,7.5,8.5,b\n")
    assert list(table.columns) == ["x", "x (3)", "3 (2)", "3", "x (2)"]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *[(code, ["密度", "größe", "好瓜"]) for code in ("utf-8", "utf-8-sig", "utf-16")],
        ("gbk", ["密度", "含糖率", "好瓜"]),
        ("cp1252", ["longueur", "größe", "espèce"]),
    ],
)
def test_encodings(encoding, names):
    table = read_table(written(rows=[names, *ROWS]).encode(encoding))
    assert list(table.columns) == names
    assert_holds_the_rows(table)


@pytest.mark.parametrize(
    ("encoding", "first", "classes"),
    [
        ("gb18030", "height", ["男", "女"]),
        ("gb18030", "height", ["猫", "狗"]),
        ("cp1252", "Größe", ["a", "b"]),
        ("utf-8", "height", ["Zoë Névô-Façàdî", "b"]),
        ("utf-16", "height", ["a", "b"]),
    ],
)
def test_an_encoding_is_found_from_a_few_letters(encoding, first, classes):
    rows = [[first, "weight", "kind"], *([f"{150 + i}", "60", classes[i % 2]] for i in range(30))]
    table = read_table(written(rows=rows).encode(encoding))
    assert (table.columns[0], table["kind"].tolist()) == (first, classes * 15)
    assert table.attrs["encoding"] == encoding


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_an_encoding_can_be_chosen(encoding):
    name = "ÄäЖж中文".encode(encoding, "ignore").decode(encoding)
    content = written(rows=[[name, *HEADER[1:]], *ROWS]).encode(encoding)
    table = read_table(content, encoding=encoding)
    assert (table.columns[0], table.attrs["encoding"]) == (name, encoding)
    assert_holds_the_rows(table)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "no such codec", "hex"])
def test_a_wrong_encoding_is_refused(encoding):
    with pytest.raises(TableError, match="Choose another encoding"):
        read_table("x,sex\n1.5,男\n2.5,女\n".encode("gbk"), encoding=encoding)


def test_names_that_look_like_markup_or_formulas_stay_as_they_are():
    text = '"\t=1+1",<b>x</b>,$x$\n1.5,2.5,"\t=1+1"\n3.5,4.5,**x**\n5.5,6.5,"\t=1+1"\n'
    data = dataset_from_table(read_table(text.encode("utf-8-sig")), [1, 2], 3)
    assert (*data.feature_names, data.label_name) == ("=1+1", "<b>x</b>", "$x$")
    assert data.class_names == ("**x**", "=1+1")


def test_quoted_cells_may_hold_separators_and_line_breaks():
    table = read('x,kind\n1.5,"a, b"\n2.5,"c\nd"\n3.5,"say ""e"""\n')
    assert table["kind"].tolist() == ["a, b", "c\nd", 'say "e"']


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        (written() + "1.5,a\n" + written(rows=ROWS), "ragged_row", 6),
        (written() + "1,5,2.5,a\n" + written(rows=ROWS), "ragged_row", 6),
        (written() + "a;1.5;2.5\n" + written(rows=ROWS), "ragged_row", 6),
        ("1.5,a\n" + written(rows=ROWS), "ragged_row", 1),
        ("x,y,kind\n" + "1,5,2,5,a\n3,5,4,5,b\n" * 2, "ragged_row", 1),
        ("x y kind\n" + "1.5 2.5 big one\n3.5 4.5 small one\n" * 2, "ragged_row", 1),
        (written(rows=[HEADER, *ROWS * 80]) + '1,2,"a\n' + written(rows=ROWS), "open_quote", 322),
        (written() + '1,2,"a\n' + written(rows=ROWS), "open_quote", 6),
    ],
    ids=range(8),
)
def test_broken_rows_are_pointed_out(text, code, line):
    with pytest.raises(TableError) as caught:
        read(text)
    assert (caught.value.code, caught.value.details["line"]) == (code, line)

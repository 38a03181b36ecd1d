"""Text files: every way of writing one table gives that table, or a message."""

import numpy as np
import pytest

from softmax_core.tables import TableError, dataset_from_table, read_table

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

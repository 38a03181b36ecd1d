"""Workbooks: sheets, kinds of cell, and files that unpack to too much."""

import io
import zipfile

import numpy as np
import openpyxl
import pytest

from softmax_core.tables import FILE_TYPES, TableError, dataset_from_table, limits, read_table

ROWS = [["x", "y", "kind"], [1.5, 2, 1], [3.25, 4, 2], [5.5, 6, 1]]


def workbook(stray_cell=None, merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    if stray_cell:
        sheet[stray_cell] = 1
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def with_parts(content, parts):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file, "w") as new:
        for name, data in ({name: old.read(name) for name in old.namelist()} | parts).items():
            new.writestr(name, data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def refusal(content, **options):
    with pytest.raises(TableError) as caught:
        read_table(content, **options)
    return caught.value.code


def test_the_sheet_with_data_is_read_unless_another_is_asked_for():
    content = workbook(notes=[["About"], ["Version", 2]], data=ROWS, more=ROWS[:3])
    table = read_table(content)
    assert (table.attrs["sheet"], table.attrs["sheets"]) == ("data", ["notes", "data", "more"])
    assert table.to_numpy().tolist() == ROWS[1:]
    assert len(read_table(content, sheet="more")) == 2
    assert refusal(content, sheet="absent") == "unknown_sheet"


def test_titles_notes_margins_and_empty_rows():
    rows = [["Survey"], [], ROWS[0], ROWS[1], [], *ROWS[2:], [], ["Source: our garden"]]
    table = read_table(workbook(data=[[None, *row] for row in rows]))
    assert [list(table.columns), *table.to_numpy().tolist()] == ROWS
    assert (table.attrs["skipped"], table.attrs["encoding"]) == (2, None)


def test_a_merged_class_names_each_of_its_rows():
    rows = [[], [None, "kind", "x"], *([None, kind, 1.5] for kind in ("oak", None, "ash", None))]
    table = read_table(workbook(data=rows, merged=["B3:B4"]))
    assert table["kind"].fillna("gap").tolist() == ["oak", "oak", "ash", "gap"]


@pytest.mark.parametrize("merged", [[], ["A1:E1", "A2:B2", "C2:D2", "E2:E3"]])
def test_a_header_of_two_rows(merged):
    header = [["Sepal", None, "Petal", None, "kind"], ["length", "width", "length", "area"]]
    rows = [[1.5, 2, 3, 4, "a"], [5.5, 6, 7, 8, "b"]] * 2
    table = read_table(workbook(data=[["Flowers"], *header, *rows], merged=merged))
    assert list(table.columns) == ["Sepal length", "width", "Petal length", "area", "kind"]
    assert (table.to_numpy().tolist(), table.attrs["skipped"]) == (rows, 1)


def test_an_old_workbook_is_let_in_and_told_how_to_be_saved():
    assert {"xls", "tab"} <= set(FILE_TYPES)
    with pytest.raises(TableError, match=r"Save it again as \.xlsx"):
        read_table(bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504), name="marks.xls")


def test_numbers_stored_as_text_errors_and_gaps():
    rows = [*ROWS, ["7.5", " 8 ", "2"], ["#DIV/0!", 1, 1], [1.5, 2, None]]
    data = dataset_from_table(read_table(workbook(data=rows)), ["x", "y"], "kind")
    np.testing.assert_array_equal(data.X, [[1.5, 2], [3.25, 4], [5.5, 6], [7.5, 8]])
    assert (data.class_names, data.missing) == (("1", "2"), {"x": 1, "kind": 1})


def test_broken_and_empty_workbooks():
    content = workbook(data=ROWS)
    assert refusal(content[:-100]) == "broken_workbook"
    assert refusal(with_parts(content, {"xl/workbook.xml": b"<workbook"})) == "broken_workbook"
    assert refusal(b"x,y\n1,2\n", name="TABLE.XLSX") == "broken_workbook"
    assert refusal(workbook(data=[])) == "empty"
    assert refusal(workbook(data=ROWS[:1])) == "empty"


def test_a_cell_in_the_far_corner_is_refused_before_the_sheet_is_opened():
    assert refusal(workbook(data=ROWS, stray_cell="XFD1048576")) == "workbook_too_large"


def test_too_many_columns():
    assert refusal(workbook(data=[range(1001)] * 2)) == "too_many_columns"


@pytest.mark.parametrize(
    "parts",
    [
        {"xl/worksheets/sheet1.xml": b" " * 2_000_000},
        {
            "xl/sharedStrings.xml": b"<sst><si><t>" + b"a" * 30_000 + b"</t></si></sst>",
            "xl/worksheets/sheet1.xml": b'<c t="s"><v>0</v></c>' * 100,
        },
    ],
    ids=["compressed", "one text in many cells"],
)
def test_a_small_workbook_that_unpacks_to_far_more(parts, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_MEGABYTES", 1)
    assert refusal(with_parts(workbook(data=ROWS), parts)) == "workbook_too_large"

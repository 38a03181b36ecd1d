"""Workbooks: sheets, kinds of cell, and files that unpack to too much."""

import io
import zipfile

import numpy as np
import openpyxl
import pytest

from softmax_core.tables import TableError, dataset_from_table, limits, read_table

ROWS = [["x", "y", "kind"], [1.5, 2, 1], [3.25, 4, 2], [5.5, 6, 1]]


def workbook(stray_cell=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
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

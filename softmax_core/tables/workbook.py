"""Cut one sheet of an .xlsx workbook into cells."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, pairwise

import pandas as pd
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from softmax_core.tables import limits
from softmax_core.tables.errors import TableError
from softmax_core.tables.header import Row, count_filled
from softmax_core.tables.numerals import has_number

# The first bytes of a zip archive, and of an old or encrypted Excel file.
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

# <c r="B7"> opens a cell with something in it; <c r="B7" s="1"/> is only formatting.
FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]+)([0-9]+)["'][^<>/]*>""")
SHARED_TEXT = re.compile(rb"""t="s"[^<>]*>\s*<(?:\w+:)?v>([0-9]+)""")


def read_workbook(content: bytes, sheet: str | None) -> tuple[pd.DataFrame, str, list[str]]:
    """The cells of the sheet that is asked for or else the likeliest, its name, and all names."""
    with _refuse_if_broken():
        _check_size(zipfile.ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = {s.name: s.visible for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet}
    visible = [name for name in sheets if sheets[name] == SheetVisibleEnum.Visible]
    if not visible:
        raise TableError("empty")
    if sheet is None:
        sheet = _likeliest_sheet(book, visible) if len(visible) > 1 else visible[0]
    if sheet not in sheets:
        raise TableError("unknown_sheet", sheet=sheet, sheets=", ".join(sheets))
    return pd.DataFrame(_rows(book, sheet), dtype="str"), sheet, list(sheets)


def _likeliest_sheet(book: CalamineWorkbook, sheets: list[str]) -> str:
    """The first sheet with ten rows of data, or else the one that comes closest."""
    data_rows = {}
    for sheet in sheets:
        top = islice(_rows(book, sheet), limits.SAMPLE_ROWS)
        data_rows[sheet] = sum(count_filled(row) > 1 and has_number(row) for row in top)
        if data_rows[sheet] >= 10:
            break
    return max(data_rows, key=data_rows.__getitem__)


def _rows(book: CalamineWorkbook, name: str) -> Iterator[Row]:
    with _refuse_if_broken():
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        values = sheet.to_python(skip_empty_area=False)
    # A cell that is merged downwards speaks for each of its rows, unless it is a long note.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        for above, below in pairwise(values[top : bottom + 1]):
            if left < len(below) and len(str(above[left])) <= 100:
                below[left] = above[left]
    return (row for cells in values if any(row := [_as_text(cell) for cell in cells]))


def _as_text(value: object) -> str:
    """A cell as Excel would write it in a CSV file, so that one reader serves both."""
    if isinstance(value, bool):
        return str(value).upper()
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()


@contextmanager
def _refuse_if_broken() -> Iterator[None]:
    try:
        yield
    except (TableError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in calamine's Rust code is not an Exception.
        raise TableError("broken_workbook") from error


def _check_size(archive: zipfile.ZipFile) -> None:
    """Measure the workbook first: if calamine runs out of memory, it ends the whole process."""
    if "xl/workbook.xml" not in archive.namelist():
        raise TableError("broken_workbook")
    room = limits.MAX_UNPACKED_MEGABYTES * limits.MEGABYTE
    if sum(part.file_size for part in archive.infolist()) > room:
        raise TableError("workbook_too_large")
    parts = {part.filename: archive.open(part).read(room) for part in archive.infolist()}
    # A text is stored once, but unpacked again for every cell that shows it.
    text_sizes = [len(text) for text in parts.get("xl/sharedStrings.xml", b"").split(b"</si>")]
    for xml in parts.values():
        _check_extent(xml)
        uses = (int(match[1]) for match in SHARED_TEXT.finditer(xml))
        if sum(text_sizes[index] for index in uses if index < len(text_sizes)) > room:
            raise TableError("workbook_too_large")


def _check_extent(xml: bytes) -> None:
    """Calamine fills the whole rectangle around a sheet's cells, however few they are."""
    letters, rows = set(), set()
    for match in FILLED_CELL.finditer(xml):
        letters.add(match[1])
        rows.add(match[2])
        if len(rows) > limits.MAX_ROWS + limits.SAMPLE_ROWS:  # Titles do not count as rows.
            limits.check_shape(rows=len(rows))
    limits.check_shape(columns=len(letters))
    if rows and max(map(int, rows)) * max(map(_column_number, letters)) > limits.MAX_SHEET_CELLS:
        raise TableError("workbook_too_large")


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26 and AA is 27."""
    return sum((c - ord("A") + 1) * 26**i for i, c in enumerate(reversed(letters.upper())))

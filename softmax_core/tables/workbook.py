"""Cut one sheet of an .xlsx workbook into cells."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

import pandas as pd
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from softmax_core.tables import limits
from softmax_core.tables.errors import TableError
from softmax_core.tables.layout import Row, count_filled, find_layout
from softmax_core.tables.numerals import is_number

# The first bytes of a zip archive, and of an old or encrypted Excel file.
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

# <c r="B7"> opens a cell with something in it; <c r="B7" s="1"/> is only formatting.
FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]+)([0-9]+)["'][^<>/]*>""")
SHARED_TEXT = re.compile(rb"""t="s"[^<>]*>\s*<(?:\w+:)?v>([0-9]+)""")


class Workbook:
    """A workbook in memory, known to be small enough to open."""

    def __init__(self, content: bytes) -> None:
        with _refuse_if_broken():
            _check_size(zipfile.ZipFile(io.BytesIO(content)))
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.sheets = [sheet.name for sheet in sheets]
        self._visible = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
        if not self._visible:
            raise TableError("empty")

    def likeliest_sheet(self) -> str:
        """The first sheet with ten rows of data, or else the one that comes closest."""
        data_rows = {}
        for sheet in self._visible if len(self._visible) > 1 else []:
            top = islice(self._rows(sheet), limits.SAMPLE_ROWS)
            data_rows[sheet] = sum(count_filled(r) > 1 and any(map(is_number, r)) for r in top)
            if data_rows[sheet] >= 10:
                return sheet
        return max(self._visible, key=lambda sheet: data_rows.get(sheet, 0))

    def read(self, sheet: str, header: bool | None) -> tuple[Row | None, pd.DataFrame]:
        """The header, if there is one, and the cells under it."""
        if sheet not in self.sheets:
            raise TableError("unknown_sheet", sheet=sheet, sheets=", ".join(self.sheets))
        rows = list(self._rows(sheet))
        if not rows:
            raise TableError("empty")
        layout = find_layout(rows[: limits.SAMPLE_ROWS], header)
        names = None if layout.header is None else rows[layout.header]
        return names, pd.DataFrame(rows[layout.first_data :], dtype="str")

    def _rows(self, sheet: str) -> Iterator[Row]:
        with _refuse_if_broken():
            values = self._book.get_sheet_by_name(sheet, load_merged_cells=False).to_python()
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
    number = 0
    for letter in letters.upper():
        number = 26 * number + letter - ord("A") + 1
    return number

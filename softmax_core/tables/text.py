"""Cut a text file into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from statistics import mode
from typing import NamedTuple

import pandas as pd
import pyarrow  # type: ignore[import-untyped]
import pyarrow.csv  # type: ignore[import-untyped]

from softmax_core.tables.errors import TableError
from softmax_core.tables.layout import Row, count_filled, find_layout
from softmax_core.tables.limits import MAX_LINES, MAX_ROWS, MEGABYTE, SAMPLE_ROWS, check_shape
from softmax_core.tables.numerals import is_number, mostly_numbers

SEPARATORS = "\t;|, "  # A tie goes to the earlier one, which is less likely to be in a value.


class Record(NamedTuple):
    """A row and the line on which it starts, counted from 1."""

    line: int
    cells: Row


def read_text(text: str, header: bool | None) -> tuple[Row | None, pd.DataFrame]:
    """The header, if there is one, and the cells under it."""
    if text.count("\n") > MAX_LINES:
        raise TableError("too_many_rows", limit=MAX_ROWS)
    separator = _find_separator(text)
    if separator == " ":
        text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
    try:
        return _split(text, separator, header)
    except TableError as error:
        if separator != "\t" or error.code != "ragged_row":
            raise
        # Rows of unequal length: the tabs may be padding that lines the columns up.
        lines = (re.sub("\t+", "\t", line.strip()) for line in text.split("\n"))
        try:
            return _split("\n".join(lines), separator, header)
        except TableError:
            raise error from None


def _find_separator(text: str) -> str:
    """The separator that sets the most digits free as numbers, or else splits most evenly."""
    top = text[:MEGABYTE].split("\n", SAMPLE_ROWS)[:SAMPLE_ROWS]
    # The lower lines are the least likely to be titles.
    lines = [line.strip()[:10_000] for line in top if line.strip(SEPARATORS)][-30:]
    if not lines:
        raise TableError("empty")

    def merit(separator: str) -> tuple[bool, float, int]:
        rows = [next(csv.reader([ln], delimiter=separator, skipinitialspace=True)) for ln in lines]
        width, rows_that_wide = Counter(map(len, reversed(rows))).most_common(1)[0]
        cells = [cell.strip() for row in rows for cell in row]
        numbers = "".join(cell for cell in cells if is_number(cell) and cell[-1] != ",")
        weight = 0.6 if separator == " " else 1  # Spaces also free the 1 in "class 1".
        return width > 1, weight * sum(map(str.isdigit, numbers)), rows_that_wide

    return max(SEPARATORS, key=merit)


def _split(text: str, separator: str, header: bool | None) -> tuple[Row | None, pd.DataFrame]:
    """Learn the table's width and layout from its top rows, then split all the others."""
    top = list(islice(_records(text[:MEGABYTE], separator), SAMPLE_ROWS))
    if not top:
        raise TableError("empty")
    check_shape(columns=max(count_filled(record.cells) for record in top))
    width = mode(len(record.cells) for record in top[len(top) // 2 :])
    rows = [record.cells for record in top if len(record.cells) == width]
    has_numbers = any(is_number(cell) for row in rows for cell in row)
    if width < 2 or not (has_numbers or (separator != " " and len(rows) > len(top) / 2)):
        raise TableError("not_a_table")

    top = [_align(record, rows[len(rows) // 2 :]) for record in top]
    fitting = [record for record in top if len(record.cells) == width]
    layout = find_layout([record.cells for record in fitting], header)
    if layout.first_data >= len(fitting):
        raise TableError("empty")
    start = fitting[layout.first_data if layout.header is None else layout.header]
    first_data = fitting[layout.first_data]

    for record in top:
        if record.line < first_data.line and len(record.cells) != width:
            is_above_header = layout.header is not None and record.line < start.line
            if not is_above_header and not _is_title(record, first_data, separator):
                raise _ragged(record, separator, width)

    body = text.split("\n", first_data.line - 1)[-1]
    cells = _split_quickly(body, separator, width)
    if cells is None:
        cells = _split_carefully(body, separator, width, first_data.line)
    return None if layout.header is None else start.cells, cells


def _records(text: str, separator: str, first_line: int = 1) -> Iterator[Record]:
    """The rows that hold something."""
    lines = io.StringIO(text)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line, start = first_line, 0
    try:
        for cells in reader:
            if first_line + reader.line_num > line + 1:
                # A cell runs over several lines. Is that meant, or was a quote left open?
                written = [text[start : lines.tell()]]
                next(csv.reader(written, reader.dialect, strict=True))
            if "".join(cells).strip():
                yield Record(line, [cell.strip() for cell in cells])
            line, start = first_line + reader.line_num, lines.tell()
    except csv.Error:
        raise TableError("open_quote" if '"' in text else "not_a_table", line=line) from None


def _align(record: Record, rows: list[Row]) -> Record:
    """Fit a header to the rows of data if it is only an empty name too long or too short."""
    cells, width = record.cells, len(rows[0])
    if cells[0] == "#" and len(cells) == width + 1:
        cells = cells[1:]  # NumPy writes "# x y label".
    if not any(cells[width:]):
        cells = cells[:width]
    if len(cells) == width - 1 and not any(map(is_number, cells)):
        row_names = {row[0] for row in rows if row[0].isdigit() or not is_number(row[0])}
        if not any(row[-1] for row in rows):
            cells = [*cells, ""]
        elif len(row_names) == len(rows):
            cells = ["", *cells]  # R gives its column of row names no name.
    return Record(record.line, cells)


def _is_title(record: Record, first_data: Record, separator: str) -> bool:
    """Whether a line may be skipped. A header or data with the wrong number of cells may not."""
    cells = record.cells
    if is_number(cells[0]) or mostly_numbers(cells):
        return False
    if record.line < first_data.line - 1 or cells[0].startswith("#"):
        return True
    if separator == " ":
        return len(cells) != len(first_data.cells) - 1
    return count_filled(cells) == 1


def _split_quickly(body: str, separator: str, width: int) -> pd.DataFrame | None:
    """Let Arrow split a regular table. None if it needs a closer look."""
    has_quotes = '"' in body
    if has_quotes and separator != " " and f'{separator} "' in body:
        return None  # Arrow takes a quote after a space for part of the value.
    names = [str(position) for position in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pyarrow.BufferReader(body.encode()),
            pyarrow.csv.ReadOptions(column_names=names),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=has_quotes),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pyarrow.large_string())),
        )
    except pyarrow.ArrowInvalid:
        return None
    if has_quotes and table.num_rows != body.count("\n") + 1:
        return None  # A quote that was left open may have swallowed some rows.
    cells: pd.DataFrame = table.to_pandas()
    return cells


def _split_carefully(body: str, separator: str, width: int, first_line: int) -> pd.DataFrame:
    """Split row by row, passing over comments and naming the first line that does not fit."""
    rows: list[Row] = []
    note = None  # A line of words may follow the table, but not interrupt it.
    for record in _records(body, separator, first_line):
        if len(record.cells) >= width and not any(record.cells[width:]):
            if note:
                raise _ragged(note, separator, width)
            rows.append(record.cells[:width])
            if len(rows) > MAX_ROWS:
                break
        elif record.cells[0].startswith("#"):
            continue
        elif len(record.cells) == 1 and not record.cells[0][0].isdigit():
            note = note or record
        else:
            raise _ragged(record, separator, width)
    return pd.DataFrame(rows, dtype="str")


def _ragged(record: Record, separator: str, width: int) -> TableError:
    text = separator.join(record.cells)
    found = len(record.cells)
    return TableError("ragged_row", line=record.line, text=text, found=found, expected=width)

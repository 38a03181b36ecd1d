"""Cut a text file into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from statistics import mode

import pandas as pd
import pyarrow  # type: ignore[import-untyped]
import pyarrow.csv  # type: ignore[import-untyped]

from softmax_core.tables.errors import TableError
from softmax_core.tables.header import Row, count_filled
from softmax_core.tables.limits import MAX_LINES, MAX_ROWS, MEGABYTE, SAMPLE_ROWS, check_shape
from softmax_core.tables.numerals import has_number, is_number, mostly_numbers

SEPARATORS = "\t;|, "  # A tie goes to the earlier one, which is less likely to be in a value.

Records = dict[int, Row]  # Rows by the line on which they start, counted from 1.


def read_text(text: str) -> tuple[pd.DataFrame, str]:
    """Every row's cells, and their separator. A title or a note is one cell."""
    if text.count("\n") > MAX_LINES:
        raise TableError("too_many_rows", limit=MAX_ROWS)
    separator = _find_separator(text)
    if separator == " ":
        text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
    try:
        return _split(text, separator), separator
    except TableError as error:
        if separator != "\t" or error.code != "ragged_row":
            raise
        # Rows of unequal length: the tabs may be padding that lines the columns up.
        lines = (re.sub("\t+", "\t", line.strip()) for line in text.split("\n"))
        try:
            return _split("\n".join(lines), separator), separator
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


def _split(text: str, separator: str) -> pd.DataFrame:
    """Learn the table's width from its top rows, then split all the others."""
    top = dict(islice(_records(text[:MEGABYTE], separator), SAMPLE_ROWS))
    if not top:
        raise TableError("empty")
    check_shape(columns=max(map(count_filled, top.values())))
    width = mode(map(len, list(top.values())[len(top) // 2 :]))
    rows = [row for row in top.values() if len(row) == width]
    is_regular = separator != " " and len(rows) > len(top) / 2
    if width < 2 or not (is_regular or any(map(has_number, rows))):
        raise TableError("not_a_table")

    last_line, _ = top.popitem()  # It may have been cut short.
    rest = _split_quickly(text.split("\n", last_line - 1)[-1], separator, width)
    if rest is None:
        top = dict(islice(_records(text, separator), MAX_ROWS + SAMPLE_ROWS + 1))
        check_shape(rows=len(top) - SAMPLE_ROWS)
    cells = pd.DataFrame(_fit(top, rows[len(rows) // 2 :], separator), dtype="str")
    return pd.concat([cells, rest], ignore_index=True)


def _records(text: str, separator: str) -> Iterator[tuple[int, Row]]:
    """The rows that hold something."""
    lines = io.StringIO(text)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line, start = 1, 0
    try:
        for cells in reader:
            if reader.line_num > line:
                # A cell runs over several lines. Is that meant, or was a quote left open?
                next(csv.reader([text[start : lines.tell()]], reader.dialect, strict=True))
            if "".join(cells).strip():
                yield line, [cell.strip() for cell in cells]
            line, start = reader.line_num + 1, lines.tell()
    except csv.Error:
        raise TableError("open_quote" if '"' in text else "not_a_table", line=line) from None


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
    return table.to_pandas().set_axis(range(width), axis=1)


def _fit(records: Records, sample: list[Row], separator: str) -> Iterator[Row]:
    """Give each row as many cells as the rows of `sample`, or name the line that cannot fit."""
    width, above_data = len(sample[0]), True
    for line, row in records.items():
        if above_data and not has_number(row):
            row = _align_header(row, sample)
        is_comment = separator == " " and row[0] == "#"
        if len(row) >= width and not any(row[width:]) and not is_comment:
            above_data = above_data and not has_number(row)
            yield row[:width]
        elif row[0].startswith("#") or not _is_broken(records, line, separator, width):
            yield [separator.join(row), *[""] * (width - 1)]
        else:
            text = separator.join(row)
            raise TableError("ragged_row", line=line, text=text, found=len(row), expected=width)


def _align_header(row: Row, sample: list[Row]) -> Row:
    """Fit a header to the rows of data if it is only an empty name too long or too short."""
    width = len(sample[0])
    if row[0] == "#" and len(row) == width + 1:
        return row[1:]  # NumPy writes "# x y label".
    if len(row) != width - 1 or row[0].startswith("#"):
        return row
    if not any(other[-1] for other in sample):
        return [*row, ""]
    row_names = {first for first, *_ in sample if first.isdigit() or not is_number(first)}
    return ["", *row] if len(row_names) == len(sample) else row  # R leaves its row names unnamed.


def _is_broken(records: Records, line: int, separator: str, width: int) -> bool:
    """Whether a line of the wrong length was meant as data or as the header, not as a remark."""
    row = records[line]
    neighbours = records.get(line - 1, []), records.get(line + 1, [])
    after_data, before_data = (len(other) >= width and has_number(other) for other in neighbours)
    if is_number(row[0]) or mostly_numbers(row):
        return True
    if count_filled(row) == 1:  # It may be a row with another separator.
        pieces = re.split("[\t;|,]", row[0])
        return after_data and len(pieces) >= width and has_number(pieces)
    could_be_header = separator != " " or len(row) == width - 1  # Any title has spaces.
    return (after_data and has_number(row)) or (before_data and could_be_header)

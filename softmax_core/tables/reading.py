"""From a file to a DataFrame with named, typed columns."""

import json
import re
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from softmax_core.tables.decoding import decode
from softmax_core.tables.errors import TableError
from softmax_core.tables.header import Row, column_names
from softmax_core.tables.labels import find_spellings
from softmax_core.tables.layout import find_data
from softmax_core.tables.limits import MAX_MEGABYTES, MEGABYTE, SAMPLE_ROWS, check_shape
from softmax_core.tables.numerals import BLANKS, GAPS, decimal_mark, is_number, parse_numbers
from softmax_core.tables.text import read_text
from softmax_core.tables.workbook import SIGNATURES, read_workbook

# An .xls file is let in only to be told how to save it.
FILE_TYPES = ("csv", "tsv", "tab", "txt", "data", "dat", "xlsx", "xls")


def read_table(
    source: str | Path | bytes,
    *,
    name: str = "",
    sheet: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a text table or an .xlsx workbook, from a path or from the bytes of the file `name`.

    A `sheet`, `header` or `encoding` of None is worked out, and the result's `attrs` say how.
    They also list the "sheets" and count the "skipped" rows. Raises TableError if it is unusable.
    """
    content = source if isinstance(source, bytes) else _read_file(Path(source))
    if not content:
        raise TableError("empty")
    if len(content) > MAX_MEGABYTES * MEGABYTE:
        raise TableError("too_large", limit=MAX_MEGABYTES)

    file_name = name if isinstance(source, bytes) else str(source)
    if content.startswith(SIGNATURES) or file_name.lower().endswith(".xlsx"):
        cells, sheet, sheets = read_workbook(content, sheet)
        encoding, usual_decimal = None, "."
    else:
        text, encoding = decode(content, encoding)
        cells, separator = read_text(text)
        sheets, sheet, usual_decimal = [], None, "." if separator == "," else ""

    # Trimming also removes the tab that guards "=1+1" from Excel.
    cells = pd.DataFrame({i: column.str.strip() for i, column in cells.items()}, copy=False)
    heading, cells, skipped = find_data(cells, header)
    table = _convert_numbers(_named_columns(heading, cells), usual_decimal)
    table.attrs.update(header=bool(heading), sheets=sheets, sheet=sheet)
    table.attrs.update(encoding=encoding, skipped=skipped)
    return table


def _read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_MEGABYTES * MEGABYTE + 1)  # One byte more shows it is too large.
    except OSError as error:
        raise TableError("cannot_open", name=str(path)) from error


def _named_columns(heading: list[Row], cells: pd.DataFrame) -> pd.DataFrame:
    """Drop the empty columns that have no name, and name the rest."""
    if cells.empty:
        raise TableError("empty")
    names = column_names(heading) if heading else [""] * cells.shape[1]
    kept = [i for i, name in enumerate(names) if name or (cells[i] != "").any()]
    check_shape(rows=len(cells), columns=len(kept))
    if len(kept) < 2:
        raise TableError("not_a_table")
    unique = _unique_names([names[i] for i in kept])
    return cells[kept].set_axis(unique, axis=1).reset_index(drop=True)


def _unique_names(header: Row) -> Row:
    """An unnamed column is called by its position, and a second "x" becomes "x (2)"."""
    written = [re.sub("^'(.+)'$", r"\1", name.strip()) for name in header]
    taken = set(written)
    names: Row = []
    for position, given in enumerate(written, start=1):
        name = stem = given or str(position)
        copy = 1
        while name in taken and (name != given or name in names):
            copy += 1
            name = f"{stem} ({copy})"
        taken.add(name)
        names.append(name)
    return names


def _convert_numbers(cells: pd.DataFrame, usual_decimal: str) -> pd.DataFrame:
    """Make numeric every column that can be. One that cannot is refused only if it is chosen."""
    top = cells.head(SAMPLE_ROWS).to_numpy()
    decimal = decimal_mark(set(top.flat), usual_decimal)
    columns: dict[str, pd.Series | np.ndarray] = {}
    spellings = {}
    for name, top_cells in zip(cells.columns, top.T, strict=True):
        column = cells[name]
        if all(cell in GAPS or is_number(cell) for cell in set(top_cells)):
            with suppress(TableError):
                numbers = parse_numbers(column, decimal)
                spelled = find_spellings(column, numbers, decimal)
                if spelled is not None and not np.isnan(numbers).all():
                    columns[name], spellings[name] = _integers_if_whole(numbers), spelled
                    continue
        columns[name] = column.mask(column.isin(BLANKS))
    table = pd.DataFrame(columns, copy=False)
    # As JSON, because pandas copies attrs at every step, and a string costs nothing to copy.
    table.attrs.update(decimal=decimal, spellings=json.dumps(spellings))
    return table


def _integers_if_whole(numbers: np.ndarray) -> np.ndarray:
    exact = (np.abs(numbers) < 2**53).all() and (numbers == numbers.round()).all()
    return numbers.astype(np.int64) if exact else numbers

"""From a file to a DataFrame with named, typed columns."""

import json
import re
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from softmax_core.tables.decoding import decode
from softmax_core.tables.errors import TableError
from softmax_core.tables.labels import find_spellings
from softmax_core.tables.layout import Row
from softmax_core.tables.limits import MAX_MEGABYTES, MEGABYTE, SAMPLE_ROWS, check_shape
from softmax_core.tables.numerals import (
    BLANKS,
    GAPS,
    decimal_mark,
    is_number,
    mostly_numbers,
    parse_numbers,
)
from softmax_core.tables.text import read_text
from softmax_core.tables.workbook import SIGNATURES, Workbook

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

    A `sheet` or `header` of None is worked out. The result's `attrs` say what was decided:
    "header", "sheet", and the workbook's "sheets". Raises TableError if the file is unusable.
    """
    content = source if isinstance(source, bytes) else _read_file(Path(source))
    if not content:
        raise TableError("empty")
    if len(content) > MAX_MEGABYTES * MEGABYTE:
        raise TableError("too_large", limit=MAX_MEGABYTES)

    file_name = name if isinstance(source, bytes) else str(source)
    if content.startswith(SIGNATURES) or file_name.lower().endswith(".xlsx"):
        workbook = Workbook(content)
        sheets, sheet = workbook.sheets, workbook.likeliest_sheet() if sheet is None else sheet
        names, cells = workbook.read(sheet, header)
        encoding = None
    else:
        sheets, sheet = [], None
        text, encoding = decode(content, encoding)
        names, cells = read_text(text, header)

    table = _convert_numbers(_without_footnotes(_tidy(names, cells)))
    table.attrs.update(header=names is not None, sheets=sheets, sheet=sheet)
    table.attrs.update(encoding=encoding, skipped=0)
    return table


def _read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_MEGABYTES * MEGABYTE + 1)  # One byte more shows it is too large.
    except OSError as error:
        raise TableError("cannot_open", name=str(path)) from error


def _tidy(names: Row | None, cells: pd.DataFrame) -> pd.DataFrame:
    """Trim the cells, drop empty rows and unnamed empty columns, and name the rest."""
    kept_names, columns = [], []
    filled_rows = np.zeros(len(cells), dtype=bool)
    for index, (_, column) in enumerate(cells.items()):
        name = names[index] if names else ""
        column = column.str.strip()  # This also removes the tab that guards "=1+1" from Excel.
        filled = (column != "").to_numpy()
        filled_rows |= filled
        if name or filled.any():
            kept_names.append(name)
            columns.append(column)
    check_shape(rows=int(filled_rows.sum()), columns=len(columns))
    if not filled_rows.any():
        raise TableError("empty")
    if len(columns) < 2:
        raise TableError("not_a_table")
    table = pd.DataFrame(dict(zip(_unique_names(kept_names), columns, strict=True)))
    return table if filled_rows.all() else table[filled_rows].reset_index(drop=True)


def _without_footnotes(cells: pd.DataFrame) -> pd.DataFrame:
    """Leave out last rows such as "Source: …", which would spoil a numeric first column."""
    if not mostly_numbers(cells.iloc[:SAMPLE_ROWS, 0]):
        return cells
    notes = 0
    for first, *others in reversed(cells.tail(20).to_numpy().tolist()):
        if any(others) or first in GAPS or is_number(first):
            break
        notes += 1
    return cells.head(len(cells) - notes)


def _unique_names(header: Row) -> Row:
    """An unnamed column is called by its position, and a second "x" becomes "x (2)"."""
    written = [re.sub("^'(.+)'$", r"\1", name) for name in header]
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


def _convert_numbers(cells: pd.DataFrame) -> pd.DataFrame:
    """Make numeric every column that can be. One that cannot is refused only if it is chosen."""
    top = cells.head(SAMPLE_ROWS).to_numpy()
    decimal = decimal_mark(set(top.flat))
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

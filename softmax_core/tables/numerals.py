"""Read numbers as people write them: 1234.5, 1,234.5, 1234,5, 1.234,5 or 1 234,5."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow  # type: ignore[import-untyped]
from pyarrow import compute

from softmax_core.tables.errors import TableError

# Cells that stand for no value, in any column.
BLANKS = frozenset(
    {"", "?", "N/A", "n/a", "NaN", "nan", "<NA>"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
)
# Among numbers these words mean no value too, but in a label column they may name a class.
GAPS = (
    BLANKS
    | {"NA", "na", "None", "none", "NULL", "null", "-", "--", "–", "—", "."}
    | {"missing", "Missing", "no data", "No data", "no_data", "No_data", "n.d."}
)


def _number_pattern(decimal: str, thousands: str) -> str:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands} '][0-9]{{3}})+)"
    digits = rf"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    return rf"[+\-]?(?:{digits}(?:[eE][+\-]?[0-9]+)?|[iI]nf(?:inity)?)"


WITH_POINT = re.compile(_number_pattern(decimal=".", thousands=","))
WITH_COMMA = re.compile(_number_pattern(decimal=",", thousands="."))


def is_number(cell: str) -> bool:
    """Whether a cell is a number in either notation."""
    cell = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-")
    return bool(WITH_POINT.fullmatch(cell) or WITH_COMMA.fullmatch(cell))


def mostly_numbers(cells: Iterable[str]) -> bool:
    """Whether cells are meant as numbers, even if a word has strayed in among them."""
    verdicts = [is_number(cell) for cell in cells if cell not in GAPS]
    return sum(verdicts) > len(verdicts) / 2


def decimal_mark(cells: Iterable[str]) -> str:
    """The decimal mark that these cells prove: "." or ",", or "" for neither or both."""
    readings = {(not WITH_POINT.fullmatch(cell), not WITH_COMMA.fullmatch(cell)) for cell in cells}
    point, comma = (False, True) in readings, (True, False) in readings
    return "" if point == comma else "." if point else ","


def parse_numbers(column: pd.Series, decimal: str = "") -> np.ndarray:
    """The numbers in a column of text, with NaN in the gaps. `decimal` is the file's mark."""
    # Nearly every column is plain digits and the file's own mark. Arrow converts those ten
    # times as fast as pandas does.
    cells = pyarrow.table({"cells": column})["cells"].combine_chunks()
    cells = compute.if_else(compute.is_in(cells, pyarrow.array(GAPS)), None, cells)
    try:
        return _to_floats(_swap_marks(cells) if decimal == "," else cells)
    except pyarrow.ArrowInvalid:
        return _weigh_notations(column.mask(column.isin(GAPS)), decimal)


def refuse_cells(code: str, column: pd.Series, faulty: np.ndarray) -> None:
    """Raise an error that points to the first faulty cell, if there is one."""
    if faulty.any():
        row = int(faulty.argmax())
        raise TableError(code, column=str(column.name), value=str(column.iloc[row]), row=row + 1)


def _weigh_notations(column: pd.Series, decimal: str) -> np.ndarray:
    """Read every cell both ways. Only 1,234 and 1.234 give two answers, and need evidence."""
    cells = column.str.normalize("NFKC").str.replace("\N{MINUS SIGN}", "-")
    as_point = _read_notation(cells, WITH_POINT, thousands=",")
    as_comma = _read_notation(cells, WITH_COMMA, thousands=".")
    fits_point, fits_comma = ~np.isnan(as_point), ~np.isnan(as_comma)
    refuse_cells("not_a_number", column, cells.notna().to_numpy() & ~fits_point & ~fits_comma)

    needs_point, needs_comma = cells[fits_point & ~fits_comma], cells[fits_comma & ~fits_point]
    doubtful = fits_point & fits_comma & (as_point != as_comma)
    has_point = cells.str.contains(".", regex=False).to_numpy(dtype=bool)
    if needs_comma.empty and (decimal == "." or not needs_point.empty):
        return as_point
    if needs_point.empty and (decimal == "," or not needs_comma.empty):
        # 1.234 is read as thousands only beside the likes of 1.234,5: next to a mere 2,5 it
        # could be a decimal that somebody else typed.
        if not needs_comma.str.contains(".", regex=False).any():
            refuse_cells("ambiguous_number", column, doubtful & has_point)
        return as_comma
    refuse_cells("ambiguous_number", column, doubtful & ~has_point)
    return np.where(fits_point, as_point, as_comma)


def _read_notation(cells: pd.Series, notation: re.Pattern[str], thousands: str) -> np.ndarray:
    fitting = cells.where(cells.str.fullmatch(notation.pattern))
    plain = fitting.str.replace(f"[{thousands} ']", "", regex=True).str.replace(",", ".")
    return _to_floats(pyarrow.array(plain))


def _swap_marks(cells: pyarrow.Array) -> pyarrow.Array:
    """Turn 1,5 into 1.5 (and 1.5 into no number), in one pass over the column's bytes."""
    gaps, offsets, text = cells.buffers()
    swapped = pyarrow.py_buffer(text.to_pybytes().translate(bytes.maketrans(b",.", b".,")))
    buffers = [gaps, offsets, swapped]
    return pyarrow.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)


def _to_floats(cells: pyarrow.Array) -> np.ndarray:
    return np.array(cells.cast(pyarrow.float64()))

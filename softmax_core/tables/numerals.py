"""Read numbers as people write them: 1234.5, 1,234.5, 1234,5, 1.234,5 or 1 234,5."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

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


def _number_pattern(decimal: str, thousands: str, currencies: str) -> str:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands} '][0-9]{{3}})+)"
    digits = rf"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    sign = rf"(?:[+\-]?(?:[{currencies}] ?)?|[{currencies}] ?-)"
    return rf"{sign}(?:{digits}(?:[eE][+\-]?[0-9]+)?|[iI]nf(?:inity)?)(?: ?[{UNITS}])?"


UNITS = "%$£¥€"  # The signs that a spreadsheet's formats add to a number.
WITH_POINT = re.compile(_number_pattern(decimal=".", thousands=",", currencies="$£¥€"))
WITH_COMMA = re.compile(_number_pattern(decimal=",", thousands=".", currencies="€"))


def is_number(cell: str) -> bool:
    """Whether a cell is a number in either notation."""
    cell = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-")
    return bool(WITH_POINT.fullmatch(cell) or WITH_COMMA.fullmatch(cell))


def has_number(cells: Iterable[str]) -> bool:
    return any(map(is_number, cells))


def mostly_numbers(cells: Iterable[str]) -> bool:
    """Whether cells are meant as numbers, even if a word has strayed in among them."""
    verdicts = [is_number(cell) for cell in cells if cell not in GAPS]
    return sum(verdicts) > len(verdicts) / 2


def decimal_mark(cells: set[str], usual: str) -> str:
    """The mark that these cells prove, "." or ",". Else `usual`, or "" if a comma casts doubt."""
    readings = {(not WITH_POINT.fullmatch(cell), not WITH_COMMA.fullmatch(cell)) for cell in cells}
    point, comma = (False, True) in readings, (True, False) in readings
    if point != comma:
        return "." if point else ","
    return "" if has_number(cell for cell in cells if "," in cell) else usual


def parse_numbers(column: pd.Series, decimal: str) -> np.ndarray:
    """The numbers in a column of text, with NaN in the gaps. `decimal` is the file's mark."""
    # Nearly every column is plain digits and the file's own mark. Arrow converts those ten
    # times as fast as pandas does.
    cells = pyarrow.table({"cells": column})["cells"].combine_chunks()
    cells = compute.if_else(compute.is_in(cells, pyarrow.array(GAPS)), None, cells)
    if decimal or not compute.any(compute.match_substring(cells, ".")).as_py():
        with suppress(pyarrow.ArrowInvalid):
            return _to_floats(_swap_marks(cells) if decimal == "," else cells)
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
    units = cells.str.replace(f"[^{UNITS}]+", "", regex=True)
    if units.nunique() > 1:  # Is 0.5 beside 19% a half, or half a per cent?
        refuse_cells("mixed_units", column, (units.notna() & (units != units.mode()[0])).to_numpy())

    needs_point, needs_comma = cells[fits_point & ~fits_comma], cells[fits_comma & ~fits_point]
    if needs_comma.empty and (decimal == "." or not needs_point.empty):
        return as_point
    doubtful = fits_point & fits_comma & (as_point != as_comma)
    has_point = cells.str.contains(".", regex=False).to_numpy(dtype=bool)
    # 1.300 may be in the thousands as money, or beside the likes of 850 or 1.234,5. Next to a
    # mere 2,5 it could be a decimal that somebody else typed.
    is_large = cells.str.fullmatch(r"-?[0-9]{2,3}|.*€.*|.*\..*[.,].*").any()
    if needs_point.empty and (decimal == "," or not needs_comma.empty):
        refuse_cells("ambiguous_number", column, doubtful & has_point & ~is_large)
        return as_comma
    refuse_cells("ambiguous_number", column, doubtful & (~has_point | is_large))
    return np.where(fits_point, as_point, as_comma)


def _read_notation(cells: pd.Series, notation: re.Pattern[str], thousands: str) -> np.ndarray:
    fitting = cells.where(cells.str.fullmatch(notation.pattern))
    plain = fitting.str.replace(f"[{thousands} '{UNITS}]", "", regex=True).str.replace(",", ".")
    return _to_floats(pyarrow.array(plain))


def _swap_marks(cells: pyarrow.Array) -> pyarrow.Array:
    """Turn 1,5 into 1.5 (and 1.5 into no number), in one pass over the column's bytes."""
    gaps, offsets, text = cells.buffers()
    swapped = pyarrow.py_buffer(text.to_pybytes().translate(bytes.maketrans(b",.", b".,")))
    buffers = [gaps, offsets, swapped]
    return pyarrow.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)


def _to_floats(cells: pyarrow.Array) -> np.ndarray:
    return np.array(cells.cast(pyarrow.float64()))

"""Tell a file's rows of data from its titles, headers, totals and notes."""

import math

import numpy as np
import pandas as pd

from softmax_core.tables.errors import TableError
from softmax_core.tables.header import Row, find_header, is_remark
from softmax_core.tables.limits import SAMPLE_ROWS
from softmax_core.tables.numerals import GAPS, decimal_mark, has_number, is_number, parse_numbers

SUMMARIES = {"total", "totals", "grand total", "sum", "summe", "gesamt", "合计", "总计", "总和"}
SUMMARIES |= {"mean", "average", "avg", "median", "mittelwert", "平均", "平均值", "平均分", "均值"}
# These are summaries only below one of the others: Max may be a pupil, and SD a state.
STATISTICS = {"min", "max", "sd", "std", "stdev", "count", "n", "最大值", "最小值", "标准差"}


def find_data(cells: pd.DataFrame, header: bool | None) -> tuple[list[Row], pd.DataFrame, int]:
    """The header's rows, the rows of data, and how many other rows hold something."""
    filled = (cells != "").to_numpy(dtype=bool).sum(axis=1)
    if not filled.any():
        raise TableError("empty")
    cells = cells[(filled > 0) & ~_lone_words(cells, filled == 1)]
    if cells.empty:
        raise TableError("not_a_table")
    top = cells.head(SAMPLE_ROWS).to_numpy().tolist()
    heading, start = find_header(top, header)
    cells = cells.iloc[start:]
    for row in top[:start]:  # A second block repeats the header.
        if (cells.iloc[:, 0] == row[0]).any():
            cells = cells[(cells != row).any(axis=1)]
    if any(map(has_number, top)):
        cells = _without_footer(cells, top)
    return heading, cells, int(np.count_nonzero(filled)) - len(heading) - len(cells)


def _lone_words(cells: pd.DataFrame, lone: np.ndarray) -> np.ndarray:
    """Titles, comments and notes: alone in their rows, and neither a number nor a class."""
    found = np.zeros(len(cells), dtype=bool)
    for _, column in cells.items() if lone.any() else ():
        if words := {c for c in column[lone].unique() if c not in GAPS and not is_number(c)}:
            classes = set(column[~lone & column.isin(words)].unique())
            found |= column.isin(words - classes).to_numpy()
    return found


def _without_footer(cells: pd.DataFrame, top: list[Row]) -> pd.DataFrame:
    """Leave out the last rows while they are notes, or are named as summaries, or hold sums."""
    bottom = cells.tail(20).to_numpy().tolist()
    rows, end = top + bottom, len(cells)
    for position, row in zip(reversed(range(len(cells))), reversed(bottom), strict=False):
        # A word that comes again in its column is a class.
        once = (c for i, c in enumerate(row) if all(r[i] != c or r == row for r in rows))
        words = {cell.lower().rstrip(":：") for cell in once}
        if words & SUMMARIES or is_remark(row, rows):
            end = position
        elif not words & STATISTICS:
            break
    return cells.head(end - 1 if _ends_in_sums(cells.head(end)) else end)


def _ends_in_sums(cells: pd.DataFrame) -> bool:
    if len(cells) <= 5:  # In so few rows it may be chance.
        return False
    numeric = [name for name, cell in cells.iloc[-1].items() if is_number(cell)]
    decimal = decimal_mark(set(cells.iloc[-1]), ".")
    columns = (parse_numbers(cells[name], decimal) for name in numeric)
    try:
        sums = (math.isclose(x[-1], np.nansum(x[:-1]), rel_tol=1e-3) for x in columns)
        return len(numeric) > 1 and all(sums)
    except TableError:
        return False

"""Find the header and the first row of data under any titles, notes and units."""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from softmax_core.tables.numerals import GAPS, is_number, mostly_numbers

Row = list[str]


@dataclass(frozen=True)
class Layout:
    """Positions among the rows that were looked at."""

    header: int | None
    first_data: int


def find_layout(rows: list[Row], header: bool | None) -> Layout:
    """Lay out a table's top rows, all of one length and none empty. `header` overrules us."""
    lower_half = rows[len(rows) // 2 :]
    numeric = [mostly_numbers(column) for column in zip(*lower_half, strict=True)]
    usual_cells = median_low(count_filled(row) for row in lower_half)
    is_full = [count_filled(row) >= usual_cells for row in rows]
    if not any(numeric):
        top = is_full.index(True)
        return Layout(None, top) if header is False else Layout(top, top + 1)

    worded = []  # The rows above the data that could be the header.
    for index, row in enumerate(rows):
        if _looks_like_header(row, rows[index + 1 :], numeric):
            worded.append(index)
        elif is_full[index]:
            break

    def merit(index: int) -> tuple[int, bool, int]:
        # A row of group names or of units repeats itself or has gaps; the header does neither.
        is_fresh = not _repeats_a_word(rows[index], rows[index + 1 :])
        return len(set(rows[index]) - GAPS), is_fresh, index

    if not any(_is_wide_enough(rows[index], usual_cells) for index in worded):
        top = next((index for index, row in enumerate(rows) if _has_data(row, numeric)), 0)
        return Layout(top, top + 1) if header else Layout(None, top)
    top = max(worded, key=merit)
    if header is False:
        return Layout(None, top)
    has_units = top + 1 in worded and _could_be_units(rows[top + 1], rows[top + 2 :])
    return Layout(top, top + 2 if has_units else top + 1)


def count_filled(row: Row) -> int:
    """How many cells of a row hold something."""
    return len(row) - row.count("")


def _is_wide_enough(row: Row, usual_cells: int) -> bool:
    """Whether a row names the columns, or is a title that fills only the first of them."""
    return count_filled(row) > usual_cells / 2 or (not row[0] and count_filled(row) > 1)


def _could_be_units(row: Row, below: list[Row]) -> bool:
    return not any(map(is_number, row)) and not _repeats_a_word(row, below)


def _has_data(row: Row, numeric: list[bool]) -> bool:
    measured = [cell for cell, is_numeric in zip(row, numeric, strict=True) if is_numeric]
    return any(map(is_number, measured)) or (count_filled(row) > 1 and GAPS.issuperset(measured))


def _looks_like_header(row: Row, below: list[Row], numeric: list[bool]) -> bool:
    """A header has words where the rows below it have numbers."""
    measured = {
        index: cell for index, cell in enumerate(row) if numeric[index] and cell not in GAPS
    }
    numbers = {index: cell for index, cell in measured.items() if is_number(cell)}
    words = len(measured) - len(numbers)
    if words > len(numbers):
        return True
    could_be_names = words == len(numbers) > 0 or _numbers_are_names(numbers, below)
    return could_be_names and not _repeats_a_word(row, below)


def _repeats_a_word(row: Row, below: list[Row]) -> bool:
    """Whether a row holds a word that comes again in its column, as a class does."""
    words = {index: cell for index, cell in enumerate(row) if cell and not is_number(cell)}
    return any(other[index] == word for other in below for index, word in words.items())


def _numbers_are_names(numbers: dict[int, str], below: list[Row]) -> bool:
    """Whether numbers count up like 0, 1, 2 or 2020, 2025 and look unlike those under them."""
    if not all(re.fullmatch("[0-9]{1,6}", cell) for cell in numbers.values()):
        return False
    steps = {int(right) - int(left) for left, right in pairwise(numbers.values())}
    if len(steps) != 1 or min(steps) < 1:
        return False
    unlike = 0
    for index, name in numbers.items():
        cells = [row[index] for row in below]
        alike = sum(cell.isdigit() and len(cell) == len(name) for cell in cells)
        unlike += alike < len(cells) / 5
    return unlike > len(numbers) / 2

"""Find the header and the first row of data among a table's top rows."""

import re
from itertools import pairwise
from statistics import median_low

from softmax_core.tables.numerals import GAPS, has_number, is_number, mostly_numbers

Row = list[str]


def find_header(rows: list[Row], header: bool | None) -> tuple[list[Row], int]:
    """The header's rows (none, one or two) and the data's position. `header` overrules us."""
    lower_half = rows[len(rows) // 2 :]
    numeric = [mostly_numbers(column) for column in zip(*lower_half, strict=True)]
    usual_cells = median_low(map(count_filled, lower_half))
    worded = []  # The rows above the data that could be the header.
    for start, row in enumerate(rows):
        is_full = count_filled(row) >= usual_cells
        if not any(numeric) and is_full:
            return ([], start) if header is False else ([row], start + 1)
        if _looks_like_header(row, rows, numeric):
            worded.append(start)
        elif is_full:
            break

    # A title fills only the first few cells.
    if not any(count_filled(rows[i]) > usual_cells / 2 or not rows[i][0] for i in worded):
        top = next((i for i, row in enumerate(rows) if _has_data(row, numeric)), 0)
        return ([rows[top]], top + 1) if header else ([], top)

    def merit(span: range) -> tuple[int, int, bool, int]:
        # Group names and units repeat themselves or have gaps; the header does neither.
        names = column_names([rows[i] for i in span])
        return len(set(names) - GAPS), -len(span), not repeats_a_word(names, rows), span.start

    spans = [range(i, i + 1) for i in worded] + [range(i, i + 2) for i in worded if i + 1 in worded]
    span = max(spans, key=merit)
    if header is False:
        return [], span.start
    data = (i for i in range(span.stop, len(rows)) if not is_remark(rows[i], rows))
    return [rows[i] for i in span], next(data, span.stop)


def column_names(header: list[Row]) -> Row:
    """A name that is missing or repeated is completed by its group's name in the row above."""
    names, group = [], ""
    for above, name in zip(header[0], header[-1], strict=True):
        group = above or group
        is_repeated = len(header) > 1 and name and header[-1].count(name) > 1
        names.append(f"{group} {name}" if is_repeated else name or above)
    return names


def count_filled(row: Row) -> int:
    """How many cells of a row hold something."""
    return len(row) - row.count("")


def is_remark(row: Row, rows: list[Row]) -> bool:
    """Whether a row holds words, as units and notes do, but neither a number nor a class."""
    return not (has_number(row) or GAPS.issuperset(row) or repeats_a_word(row, rows))


def repeats_a_word(row: Row, rows: list[Row]) -> bool:
    """Whether a word of a row comes again in its column, in a row that is not the same."""
    words = {i: cell for i, cell in enumerate(row) if cell not in GAPS and not is_number(cell)}
    return any(other[i] == word for other in rows if other != row for i, word in words.items())


def _has_data(row: Row, numeric: list[bool]) -> bool:
    measured = [cell for cell, is_numeric in zip(row, numeric, strict=True) if is_numeric]
    return has_number(measured) or GAPS.issuperset(measured)


def _looks_like_header(row: Row, rows: list[Row], numeric: list[bool]) -> bool:
    """A header has words where the other rows have numbers."""
    measured = {i: cell for i, cell in enumerate(row) if numeric[i] and cell not in GAPS}
    numbers = {i: cell for i, cell in measured.items() if is_number(cell)}
    words = len(measured) - len(numbers)
    if words > len(numbers):
        return True
    could_be_names = words == len(numbers) > 0 or _numbers_are_names(numbers, row, rows)
    return could_be_names and not repeats_a_word(row, rows)


def _numbers_are_names(numbers: dict[int, str], row: Row, rows: list[Row]) -> bool:
    """Whether numbers count up, and are years or look unlike those in their columns."""
    if not all(re.fullmatch("[0-9]{1,6}", cell) for cell in numbers.values()):
        return False
    steps = {int(right) - int(left) for left, right in pairwise(numbers.values())}
    if len(steps) != 1 or min(steps) < 1:
        return False
    if steps <= {1, 5, 10} and all(1900 <= int(cell) <= 2100 for cell in numbers.values()):
        return True
    others = [other for other in rows if other is not row]
    alike = (sum(r[i].isdigit() and len(r[i]) == len(numbers[i]) for r in others) for i in numbers)
    return sum(count < len(others) / 5 for count in alike) > len(numbers) / 2

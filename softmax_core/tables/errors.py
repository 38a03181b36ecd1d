"""Every way in which a table is refused. Each message names the cause and the fix."""

from functools import partial

MESSAGES = {
    # The file
    "cannot_open": "The file “{name}” cannot be opened. Check its path and permissions.",
    "empty": "The file or sheet has no rows of data.",
    "not_a_table": (
        "This is not a table. Use an .xlsx workbook, or a text file with two or more columns "
        "separated by commas, semicolons, tabs, pipes or spaces."
    ),
    "unknown_encoding": (
        "The file cannot be read as {encoding}. Choose another encoding, or save it as CSV UTF-8."
    ),
    "broken_workbook": (
        "The workbook is damaged, protected by a password, or in another format, such as .xls. "
        "Save it again as .xlsx or CSV."
    ),
    "unknown_sheet": "The workbook has no sheet “{sheet}”. Its sheets are: {sheets}.",
    # Its size
    "too_large": "The file is larger than {limit} MB. Keep fewer rows or columns.",
    "workbook_too_large": (
        "The workbook unpacks to far more than can be read. Copy only the table to a new "
        "workbook, or save it as CSV."
    ),
    "too_many_rows": "The table has more than {limit:,} rows. Keep a sample of them.",
    "too_many_columns": "The table has more than {limit:,} columns. Keep those that you need.",
    # Its rows
    "ragged_row": (
        "Line {line} (“{text}”) has {found} cells where the table has {expected}. Give every "
        "line the same number of cells, and put quotes around a value that holds the separator."
    ),
    "open_quote": "A quotation mark on line {line} is not closed properly. Close it or remove it.",
    # The features
    "unknown_column": "The table has no column “{column}”. Its columns are: {columns}.",
    "repeated_column": "Column “{column}” is chosen twice. Choose different columns.",
    "no_features": "Choose at least one feature.",
    "no_numeric_column": (
        "The table has no numeric column to use as a feature, apart from labels, ids and row "
        "numbers. Add a column of plain numbers, without units."
    ),
    "not_a_number": (
        "Column “{column}” holds “{value}” in data row {row}, which is not a number. "
        "Correct or empty that cell, or choose another column."
    ),
    "ambiguous_number": (
        "In column “{column}”, “{value}” (data row {row}) could be a decimal or a number in the "
        "thousands. Save the file with decimal points and no thousands separators."
    ),
    "mixed_units": (
        "In column “{column}”, “{value}” (data row {row}) differs from the other numbers in its "
        "per cent or currency sign. Write them all in one unit."
    ),
    "infinite_number": (
        "Column “{column}” holds “{value}” in data row {row}, which is infinite or too large to "
        "compute with. Correct or empty that cell, or choose another column."
    ),
    # The label
    "no_complete_rows": "No row has a value in all of {columns}. Choose other columns.",
    "one_class": (
        "The usable rows of column “{column}” have only one class, “{value}”. "
        "Choose a label with at least two."
    ),
    "too_many_classes": (
        "Column “{column}” has {count:,} different values, and a label may have at most {limit} "
        "classes. Choose another label, or merge some classes."
    ),
    "similar_classes": (
        "Column “{column}” holds both “{first}” and “{second}”. Spell them alike if they are one "
        "class, or rename one if they are two."
    ),
}

LONGEST_DETAIL = 120


class TableError(ValueError):
    """A table that cannot be used. `code` and `details` let a page say why in any language."""

    def __init__(self, code: str, **details: str | int) -> None:
        self.code = code
        self.details = {key: _shorten(detail) for key, detail in details.items()}
        super().__init__(MESSAGES[code].format(**self.details))

    def __reduce__(self) -> tuple[object, ...]:
        # Copying or pickling would otherwise pass the finished message back in as the code.
        return partial(TableError, self.code, **self.details), ()


def _shorten(detail: str | int) -> str | int:
    if isinstance(detail, str) and len(detail) > LONGEST_DETAIL:
        return detail[:LONGEST_DETAIL] + "…"
    return detail

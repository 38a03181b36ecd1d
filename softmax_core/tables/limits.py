"""How large a table may be."""

from softmax_core.tables.errors import TableError

MEGABYTE = 2**20
MAX_MEGABYTES = 50
MAX_ROWS = 100_000
MAX_COLUMNS = 1_000
MAX_CLASSES = 12

# Empty lines are not rows, and Excel may export every line of a sheet. More need no reading.
MAX_LINES = 2**20

# A workbook is compressed XML, so the size of the file says little about what is in it.
MAX_UNPACKED_MEGABYTES = 150
MAX_SHEET_CELLS = 10_000_000

# The separator, the header and the decimal mark are worked out from this many rows at the top.
SAMPLE_ROWS = 200


def check_shape(rows: int = 0, columns: int = 0) -> None:
    """Refuse a table that is too long or too wide."""
    if rows > MAX_ROWS:
        raise TableError("too_many_rows", limit=MAX_ROWS)
    if columns > MAX_COLUMNS:
        raise TableError("too_many_columns", limit=MAX_COLUMNS)

"""Turn the file that a teacher already has into a data set.

    bytes → cells of text → a DataFrame → a TableDataset

`text` and `workbook` cut a file into cells, `layout` and `header` find the data among them,
`numerals`, `labels` and `columns` say what the columns mean, `guessing` chooses some, and
`dataset` keeps the rows to train on.
"""

from softmax_core.datasets import TableDataset
from softmax_core.tables.dataset import dataset_from_table
from softmax_core.tables.decoding import ENCODINGS
from softmax_core.tables.errors import MESSAGES, TableError
from softmax_core.tables.guessing import (
    all_features,
    category_columns,
    guess_columns,
    numeric_columns,
)
from softmax_core.tables.reading import FILE_TYPES, read_table

__all__ = [
    "ENCODINGS",
    "FILE_TYPES",
    "MESSAGES",
    "TableDataset",
    "TableError",
    "all_features",
    "category_columns",
    "dataset_from_table",
    "guess_columns",
    "numeric_columns",
    "read_table",
]

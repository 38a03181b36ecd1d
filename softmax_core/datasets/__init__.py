"""Data to learn from: generated layouts, four classic tables, and the test split."""

from softmax_core.datasets.classics import CLASSICS, classic_table
from softmax_core.datasets.layouts import BLOB_LAYOUTS, LAYOUTS, THREE_POINTS, Layout, numbered
from softmax_core.datasets.samples import Dataset, Split, TableDataset, stratified_split

__all__ = [
    "BLOB_LAYOUTS",
    "CLASSICS",
    "LAYOUTS",
    "THREE_POINTS",
    "Dataset",
    "Layout",
    "Split",
    "TableDataset",
    "classic_table",
    "numbered",
    "stratified_split",
]

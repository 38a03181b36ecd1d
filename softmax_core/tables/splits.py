"""Find the column in which a file marks its rows for training or for testing."""

import numpy as np
import pandas as pd

from softmax_core.tables.limits import SAMPLE_ROWS

TRAIN = {"train", "training", "训练", "训练集"}
TEST = {"test", "testing", "测试", "测试集", "val", "valid", "validation", "验证", "验证集"}


def find_set_column(table: pd.DataFrame, label: str = "") -> tuple[str | None, np.ndarray]:
    """The first such column but the label, and which rows it holds back. Unmarked rows train."""
    for name, column in table.items():
        if column.dtype.kind in "biuf" or str(name) == label:
            continue
        if all(_marks(part) <= TRAIN | TEST for part in (column.head(SAMPLE_ROWS), column)):
            marks = column.astype("str").str.strip().str.lower()
            if marks.isin(TRAIN).any():
                return str(name), marks.isin(TEST).to_numpy()
    return None, np.ones(len(table), dtype=bool)  # No row is marked for training.


def _marks(column: pd.Series) -> set[str]:
    return {str(cell).strip().lower() for cell in column.dropna().unique()} - {"", "na"}

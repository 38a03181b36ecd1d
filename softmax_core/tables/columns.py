"""What one column gives as features: its numbers, or a 0/1 column for each of its few words."""

import re

import numpy as np
import pandas as pd

from softmax_core.tables.labels import Spellings, label_texts, sort_classes
from softmax_core.tables.limits import MAX_CLASSES, SAMPLE_ROWS
from softmax_core.tables.numerals import mostly_numbers, parse_numbers, refuse_cells

UNIT = re.compile(r"(?<=\d) ?[^\d\s]{1,4}$")
LARGEST_CELL = 1e150  # Standardising squares the values, and floats end near 1e308.


def is_numeric(column: pd.Series) -> bool:
    if column.dtype.kind in "biuf":
        return bool(column.notna().any())
    spread = column.dropna().iloc[:: max(column.count() // SAMPLE_ROWS, 1)]
    cells = [str(cell).strip() for cell in spread.tolist()]
    if len(set(cells)) > MAX_CLASSES:  # "39 mm" is meant as a number, but "2 star" as a class.
        cells = [UNIT.sub("", cell) for cell in cells]
    return mostly_numbers(cells)


def few_classes(column: pd.Series, spellings: Spellings) -> set[str]:
    """The classes that a column would give, or none if there would be too many."""
    # Some of the values may yet turn out to be gaps, or the same name with spaces around it.
    if any(len(part.unique()) > 3 * MAX_CLASSES for part in (column.head(SAMPLE_ROWS), column)):
        return set()
    classes = set(label_texts(column.drop_duplicates(), spellings).dropna()) - {"NA"}
    return classes if len(classes) <= MAX_CLASSES else set()


def categories(column: pd.Series) -> list[str]:
    """The values of a text column, if they are few and repeat. Else none."""
    if column.dtype.kind in "biuf" or is_numeric(column):
        return []
    values = few_classes(column, {})
    return sort_classes(list(values)) if 2 <= len(values) < column.count() else []


def as_features(name: str, column: pd.Series, decimal: str) -> dict[str, np.ndarray]:
    """By name, with NaN in the gaps. Of two words, one 0/1 column says it all."""
    if not (words := categories(column)):
        return {name: feature_values(column, decimal)}
    texts = label_texts(column, {})
    return {
        f"{name} = {word}": np.where(texts.isin(words), texts == word, np.nan)
        for word in (words[1:] if len(words) == 2 else words)
    }


def feature_values(column: pd.Series, decimal: str) -> np.ndarray:
    """A column as floats, with NaN in the gaps. Refuses words and infinities."""
    if column.dtype.kind in "biuf":
        values = column.to_numpy(dtype=float, na_value=np.nan)
    else:
        values = parse_numbers(column.astype("str").str.strip(), decimal)
    refuse_cells("infinite_number", column, np.abs(values) > LARGEST_CELL)
    return values

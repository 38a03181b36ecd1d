"""From a DataFrame and a choice of columns to the arrays that a model trains on."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from softmax_core.datasets import TableDataset
from softmax_core.datasets.pictures import picture_side
from softmax_core.tables.columns import as_features
from softmax_core.tables.errors import TableError
from softmax_core.tables.labels import find_lookalikes, label_texts, sort_classes, stored_spellings
from softmax_core.tables.limits import MAX_CLASSES, check_shape
from softmax_core.tables.splits import find_set_column


def dataset_from_table(
    table: pd.DataFrame,
    features: Sequence[str | int],
    label: str | int,
    *,
    keep_na: bool = False,
) -> TableDataset:
    """Keep the rows that have every chosen column, given by name or by position from 1.

    A text column with a few values becomes 0/1 columns.
    The label NA counts as missing, as in R, unless `keep_na` makes it a class.
    """
    chosen = _choose_columns(table, [features] if isinstance(features, str) else features, label)
    *feature_names, label_name = chosen
    decimal = table.attrs.get("decimal", "")
    encoded = [as_features(name, chosen[name], decimal) for name in feature_names]
    labels = label_texts(chosen[label_name], stored_spellings(table).get(label_name, {}))

    is_na = labels == "NA"
    unlabelled = labels.isna() | (is_na & (not keep_na))
    gaps = np.array([*(np.isnan(next(iter(one.values()))) for one in encoded), unlabelled])
    complete = np.flatnonzero(~gaps.any(axis=0))
    if len(complete) == 0:
        raise TableError("no_complete_rows", columns=", ".join(chosen))

    class_names = _class_names(labels.iloc[complete], label_name)
    set_name, held_back = find_set_column(table, label_name)
    has_split = not held_back[complete].all()
    names = tuple(name for one in encoded for name in one)
    check_shape(columns=len(names))
    X = np.array([values for one in encoded for values in one.values()]).T[complete]
    return TableDataset(
        X=X,
        y=pd.Index(class_names).get_indexer(pd.Index(labels.iloc[complete])),
        class_names=tuple(class_names),
        feature_names=names,
        picture_side=picture_side(X, names),
        label_name=label_name,
        dropped=len(table) - len(complete),
        missing={name: int(n) for name, n in zip(chosen, gaps.sum(axis=1), strict=True) if n},
        na_labels=int(is_na.sum()),
        table_rows=complete,
        set_name=set_name if has_split else None,
        held_back=held_back[complete] if has_split else None,
    )


def _choose_columns(
    table: pd.DataFrame, features: Sequence[str | int], label: str | int
) -> dict[str, pd.Series]:
    """The features and then the label, by name."""
    if len(features) == 0:
        raise TableError("no_features")
    names = [str(name) for name in table.columns]
    chosen = {}
    for column in [*features, label]:
        if column not in names and column not in range(1, len(names) + 1):
            raise TableError("unknown_column", column=str(column), columns=", ".join(names))
        index = names.index(column) if isinstance(column, str) else column - 1
        if names[index] in chosen:
            raise TableError("repeated_column", column=names[index])
        chosen[names[index]] = table.iloc[:, index]
    return chosen


def _class_names(labels: pd.Series, column: str) -> list[str]:
    names = labels.unique().tolist()
    if len(names) == 1:
        raise TableError("one_class", column=column, value=names[0])
    if len(names) > MAX_CLASSES:
        raise TableError("too_many_classes", column=column, count=len(names), limit=MAX_CLASSES)
    if pair := find_lookalikes(names):
        raise TableError("similar_classes", column=column, first=pair[0], second=pair[1])
    return sort_classes(names)

"""Guess which column is the label, and which features to train on."""

import re
from contextlib import suppress
from itertools import combinations

import numpy as np
import pandas as pd

from softmax_core.datasets.pictures import picture_side, square_side
from softmax_core.tables.columns import (
    as_features,
    categories,
    feature_values,
    few_classes,
    is_numeric,
)
from softmax_core.tables.dataset import dataset_from_table
from softmax_core.tables.errors import TableError
from softmax_core.tables.labels import Spellings, label_texts, stored_spellings
from softmax_core.tables.limits import MAX_CLASSES
from softmax_core.tables.numerals import GAPS
from softmax_core.tables.splits import find_set_column

LABEL_NAME = re.compile(
    r"(^|[\W_])(label|class|species|target|category|outcome|diagnosis|variety|survived)([\W_]|$)"
    r"|^(default|churn|admit|result)(e?d)?$|类别|标签|分类|种类|品种",
    re.IGNORECASE,
)
ID_NAME = re.compile(
    r"(?i:(^|[\W_])id([\W_]|$)|^(index|idx|no\.?|nr\.?|#|row[\W_]?(names?|num\w*|no|id)?)$"
    r"|^unnamed|^(sample|case|serial|record|code)[\W_].*(no\.?|number)$)"
    r"|[a-z](Id|ID)$|编号|序号|学号|[^\x00-\x7f]ID$"
)
EXPORTED_SET = re.compile("(set|数据集)_*")
SCORED_ROWS = 2_000
SHORTLIST = 15
FEW_VALUES = 5  # More are as likely a rating or a count as classes.


def numeric_columns(table: pd.DataFrame) -> list[str]:
    """The columns that can be offered as features.

    One with units or a stray word among its numbers is included, so that choosing it says so.
    """
    return [str(name) for name, column in table.items() if is_numeric(column)]


def category_columns(table: pd.DataFrame) -> list[str]:
    """The text columns that can be offered as features: those with a few values."""
    return [str(name) for name, column in table.items() if categories(column)]


def guess_columns(table: pd.DataFrame) -> tuple[list[str], str]:
    """Two features, or one if there is no other, and the label. Never an id or a row number.

    Pictures come with all their pixels, and the page's own Data CSV with all its features.
    """
    set_name, _ = find_set_column(table)
    columns = {str(name): column for name, column in table.items() if str(name) != set_name}
    if pictures := _guess_pictures(columns):
        return pictures
    spellings, numeric = stored_spellings(table), numeric_columns(table)
    if set_name and len(columns) > 1 and table.columns[-2] == set_name:
        # The page exports the features, the set, and the label.
        *features, label = columns
        fits = all(name in numeric and not ID_NAME.search(name) for name in features)
        is_ours = len(features) <= 2 or EXPORTED_SET.fullmatch(set_name)
        if is_ours and fits and few_classes(columns[label], {}):
            return features, label
    ids = {name for index, name in enumerate(columns) if _is_id(columns[name], index == 0)}
    measured = [name for name in numeric if name not in ids]
    if not measured or table.empty:
        raise TableError("no_numeric_column")

    label = _guess_label({name: columns[name] for name in columns if name not in ids}, spellings)
    candidates = [name for name in measured if name != label]
    if not candidates:
        raise TableError("no_numeric_column")

    labels = label_texts(columns[label], spellings.get(label, {}))
    rows = np.flatnonzero(labels.notna())
    rows = np.random.default_rng(0).permutation(rows)[:SCORED_ROWS]
    usable = {}
    for name in candidates:
        with suppress(TableError):
            usable[name] = feature_values(columns[name], table.attrs.get("decimal", ""))[rows]
    # Rather than make do with one feature, choose a faulty one, so that its fault gets named.
    faulty = [name for name in candidates if name not in usable]
    features = [*_best_pair(usable, pd.factorize(labels.iloc[rows])[0]), *faulty][:2]
    if not 2 <= labels[labels != "NA"].nunique() <= MAX_CLASSES:
        dataset_from_table(table, features, label, keep_na=True)  # It raises with the reason.
    return features, label


def all_features(table: pd.DataFrame, label: str) -> tuple[list[str], dict[str, str]]:
    """The columns worth training on, and why each other one but the label is left out.

    The reasons are "set", "id", "text", "faulty" and "gaps".
    """
    columns = {str(name): column for name, column in table.items()}
    if label not in columns:
        raise TableError("unknown_column", column=label, columns=", ".join(columns))
    set_name, _ = find_set_column(table, label)
    kept = label_texts(columns.pop(label), {}).notna().to_numpy()
    left_out, gaps = {}, {}
    for name, column in columns.items():
        if name == set_name:
            left_out[name] = "set"
        elif _is_id(column, name == str(table.columns[0])):
            left_out[name] = "id"
        else:
            try:
                values, *_ = as_features(name, column, table.attrs.get("decimal", "")).values()
                gaps[name] = np.isnan(values)
            except TableError:
                left_out[name] = "faulty" if is_numeric(column) else "text"
    half = kept.sum() / 2
    for name in sorted(gaps, key=lambda name: gaps[name].sum()):  # Gaps add up over the columns.
        if (kept & ~gaps[name]).sum() < half:
            left_out[name] = "gaps"
        else:
            kept = kept & ~gaps[name]
    return [name for name in columns if name not in left_out], left_out


def _guess_pictures(columns: dict[str, pd.Series]) -> tuple[list[str], str] | None:
    """The pixels and the label, which stands first or last. An id may come before both."""
    names = list(columns)
    if len(names) > 2 and square_side(len(names) - 2) and _is_id(columns[names[0]], True):
        names = names[1:]
    if not names or not square_side(len(names) - 1):
        return None
    ends = [name for name in (names[0], names[-1]) if len(few_classes(columns[name], {})) >= 2]
    if not ends:
        return None
    # A corner pixel may have few values too, but nearly always has the same one.
    label = min(ends, key=lambda name: columns[name].value_counts().max())
    pixels = [name for name in names if name != label]
    if any(columns[name].dtype.kind not in "biuf" for name in pixels):
        return None
    X = np.array([feature_values(columns[name], "") for name in pixels]).T
    X = X[~np.isnan(X).any(axis=1)]
    return (pixels, label) if len(X) and picture_side(X, pixels) else None


def _is_id(column: pd.Series, is_first: bool) -> bool:
    name = str(column.name)
    if LABEL_NAME.search(name):
        return False
    named_id = bool(ID_NAME.search(name))
    if column.dtype.kind not in "iuf":
        return named_id
    values = column.to_numpy(dtype=float, na_value=np.nan)
    values = values[np.isfinite(values)]
    if len(values) < 3 or (values != values.round()).any():
        return False
    steps = np.diff(values)
    distinct = len(np.unique(values))
    # A long count may slip here and there.
    if named_id or (steps == 1).mean() >= (0.8 if distinct > MAX_CLASSES else 1):
        return True
    # Rows may have been removed or shuffled since the first column numbered them.
    if not is_first or distinct < len(values):
        return False
    unnamed = name == "1"
    looks_counted = (steps > 0).all() or np.ptp(values) < (10 if unnamed else 1) * len(values)
    return bool(looks_counted) and len(values) > MAX_CLASSES


def _guess_label(columns: dict[str, pd.Series], spellings: dict[str, Spellings]) -> str:
    names = list(columns)
    first, last = names[0], names[-1]

    def merit(name: str) -> tuple[bool, ...]:
        column = columns[name]
        is_text = not is_numeric(column)
        is_named = bool(LABEL_NAME.search(name))
        classes = few_classes(column, spellings.get(name, {}))
        is_code = bool(classes) and all(re.fullmatch(r"[+-]?\d+(\.0+)?", c) for c in classes - GAPS)
        repeats = 2 <= len(classes) < len(column) < 2 * column.count()
        return (  # Each test only breaks the ties of those before it.
            is_named and (is_text or is_code) and len(classes) >= 2,
            repeats and (is_text or is_code),
            is_named,
            len(classes) >= 2 and (is_text or classes == {"0", "1"}) and name == last,
            name in (first, last),
            is_text,
            name.lower() == "y",
            0 < len(classes) <= FEW_VALUES,
            name == last,
        )

    return max(columns, key=merit)


def _best_pair(features: dict[str, np.ndarray], y: np.ndarray) -> list[str]:
    """The pair whose variance the classes explain most (Pillai's trace), in the table's order."""
    levels = {name: len(np.unique(x[~np.isnan(x)])) for name, x in features.items()}
    # A last resort: few values pile the points on top of each other, and many gaps lose them.
    names = [n for n, x in features.items() if levels[n] > FEW_VALUES and np.isnan(x).mean() < 0.5]
    if len(names) < 2:
        names = [name for name in features if levels[name] > 1] or list(features)[:1]
    if len(names) <= 2:
        return names

    X = np.column_stack([features[name] for name in names])
    X = np.nan_to_num(X - np.nanmean(X, axis=0))  # A gap, put at the mean, separates nothing.
    X /= np.abs(X).max(axis=0)
    X /= np.linalg.norm(X, axis=0)
    # One row for each class: its mean, weighted by the root of its size.
    centres = np.array([X[y == k].mean(axis=0) * np.sqrt(n) for k, n in enumerate(np.bincount(y))])

    def separation(pair: tuple[int, int]) -> float:
        points, means = X[:, pair], centres[:, pair]
        return float(np.trace(np.linalg.pinv(points.T @ points) @ means.T @ means))

    best_alone = np.argsort(-(centres**2).sum(axis=0), kind="stable")[:SHORTLIST]
    pair = max(combinations(sorted(best_alone.tolist()), 2), key=separation)
    return [names[index] for index in pair]

"""Labelled samples, and their split into a training set and a test set."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from softmax_core.model import Floats, Integers

TEST_SHARE = 0.25
SCORE_COST = 38  # a score's exp and sums take about as long as this many features


@dataclass(frozen=True, eq=False)
class Dataset:
    """X has one row a sample, in the data's own units; y has labels 0..c−1."""

    X: Floats
    y: Integers
    class_names: tuple[str, ...]
    feature_names: tuple[str, ...]
    picture_side: int = field(default=0, kw_only=True)  # if X holds square pictures, row by row

    def __post_init__(self) -> None:
        X, y = np.asarray(self.X), np.asarray(self.y)
        if X.ndim != 2 or X.shape[1] != len(self.feature_names):
            columns = len(self.feature_names)
            raise ValueError(f"X needs one column a feature name ({columns}), not shape {X.shape}.")
        if self.picture_side < 0 or self.picture_side**2 not in (0, X.shape[1]):
            raise ValueError(f"picture_side {self.picture_side} does not fit {X.shape[1]} pixels.")
        if X.dtype.kind not in "fiub" or not np.isfinite(X).all():
            raise ValueError("X must hold numbers only, without NaN or infinity.")
        if y.shape != (len(X),):
            raise ValueError(f"y needs one label a row of X ({len(X)}), not shape {y.shape}.")
        if len(y) and (y.dtype.kind not in "iub" or y.min() < 0 or y.max() >= self.classes):
            raise ValueError(f"y must hold integers 0 to {self.classes - 1}, one a class name.")
        vars(self).update(X=X.astype(float, copy=False), y=y.astype(np.intp, copy=False))

    @property
    def classes(self) -> int:
        return len(self.class_names)

    @property
    def score_count(self) -> int:
        """How many scores a step computes on these samples."""
        return len(self.y) * self.classes

    @property
    def is_wide(self) -> bool:
        """Whether there are more features than a map can show."""
        return len(self.feature_names) > 2

    @property
    def step_work(self) -> float:
        """What a step on all samples costs, where one score of two features costs 1."""
        features = max(2, len(self.feature_names))
        return self.score_count * (features + SCORE_COST) / (2 + SCORE_COST)

    def rows(self, chosen: Integers) -> "Dataset":
        return replace(self, X=self.X[chosen], y=self.y[chosen])


class Split(NamedTuple):
    train: Dataset
    test: Dataset


def stratified_split(data: Dataset, seed: int) -> Split:
    """Hold back a quarter of each class. A class of one or two rows only trains."""
    order = np.random.default_rng(seed).permutation(len(data.y))
    held_back = np.zeros(len(order), bool)
    for k in range(data.classes):
        members = order[data.y[order] == k]
        held_back[members[: round(TEST_SHARE * len(members))]] = True
    return Split(data.rows(np.flatnonzero(~held_back)), data.rows(np.flatnonzero(held_back)))


@dataclass(frozen=True, eq=False)
class TableDataset(Dataset):
    """A data set, with an account of the table's rows that it leaves out."""

    label_name: str
    dropped: int
    missing: dict[str, int]  # For each chosen column with gaps, the rows that lack it.
    na_labels: int  # Rows whose label is the text NA, whether they were kept or not.
    table_rows: np.ndarray  # Each sample's position in the table, from 0.
    set_name: str | None = None  # The column that marks rows as train or test, if there is one.
    held_back: np.ndarray | None = None  # Whether it marks each row as test.

    def rows(self, chosen: np.ndarray) -> "TableDataset":
        held_back = None if self.held_back is None else self.held_back[chosen]
        X, y, table_rows = self.X[chosen], self.y[chosen], self.table_rows[chosen]
        return replace(self, X=X, y=y, table_rows=table_rows, held_back=held_back)

    def split(self, seed: int) -> Split:
        """The file's own split, in the file's order, or else a random one."""
        if self.held_back is None:
            return stratified_split(self, seed)
        train, test = np.flatnonzero(~self.held_back), np.flatnonzero(self.held_back)
        return Split(self.rows(train), self.rows(test))

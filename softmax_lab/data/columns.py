"""Which of a table's columns a run uses, however the table is held."""

from abc import ABC, abstractmethod
from dataclasses import fields
from typing import Any

import numpy as np

from softmax_core.datasets import Dataset, Split, TableDataset
from softmax_lab.data.sources import Refusal
from softmax_lab.settings import ALL, NO_FEATURE, Settings

MOST_COMPARED = 500_000  # cells that a run of two features brings along for its diagnosis

Columns = tuple[tuple[str, ...], str]  # the features and the label


class Columned(ABC):
    rows: int
    width: int

    @abstractmethod
    def guess(self) -> Columns: ...

    @abstractmethod
    def survey(self, label: str) -> tuple[list[str], dict[str, str]]:
        """The features that "all" stands for, and why the other columns are left out."""

    @abstractmethod
    def _dataset(self, features: tuple[str, ...], label: str, keep_na: bool) -> TableDataset: ...

    def columns(self, settings: Settings) -> Columns:
        """Those chosen, or else a guess."""
        x1, x2, label = settings.x1, settings.x2, settings.label or self.guess()[1]
        if settings.features == ALL:
            return tuple(self.survey(label)[0]), label
        if settings.features:
            return tuple(settings.features), label
        if not (x1 and x2):
            likely, _ = self.guess()
            if len(likely) > 2 and not (x1 or x2):
                return tuple(name for name in likely if name != label), label
            first, second = (*likely, NO_FEATURE)[:2]
            x1, x2 = x1 or first, x2 or second
        return ((x1,) if x2 == NO_FEATURE else (x1, x2)), label

    def dataset(self, settings: Settings) -> TableDataset:
        return self._dataset(*self.columns(settings), settings.keep_na)

    def splits(self, settings: Settings) -> tuple[Split, Split | None]:
        """The data, and for one or two features the same samples with all columns."""
        return self._split(*self.columns(settings), settings.keep_na, settings.seed)

    def parts(self, settings: Settings) -> tuple[Split, Split | None, str]:
        """The splits, and the label's name."""
        return *self.splits(settings), self.columns(settings)[1]

    def _split(
        self, features: tuple[str, ...], label: str, keep_na: bool, seed: int
    ) -> tuple[Split, Split | None]:
        parts: Any = self._dataset(features, label, keep_na).split(seed)
        plain = Split(*map(_plain, parts))
        if plain.train.is_wide or self.rows * self.width > MOST_COMPARED:
            return plain, None
        try:
            whole = self._dataset(tuple(self.survey(label)[0]), label, keep_na)
        except (Refusal, ValueError):
            return plain, None
        if not whole.is_wide or whole.X.size > MOST_COMPARED:
            return plain, None
        # A sample that lacks one of the other columns stands at the mean: it can only lose.
        X = np.tile(whole.X.mean(axis=0), (self.rows, 1))
        X[whole.table_rows] = whole.X
        names, side = whole.feature_names, whole.picture_side
        widened = (
            Dataset(X[part.table_rows], part.y, part.class_names, names, picture_side=side)
            for part in parts
        )
        return plain, Split(*widened)


def _plain(data: Dataset) -> Dataset:
    """Without the account of its rows, which a run need not carry."""
    return Dataset(**{field.name: getattr(data, field.name) for field in fields(Dataset)})

"""Built-in and uploaded tables, and which of their columns are used."""

import hashlib
import secrets
import threading
from dataclasses import fields
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from cachetools import LRUCache, cachedmethod

from softmax_core.datasets import CLASSICS, Dataset, Split, classic_table
from softmax_core.tables import (
    TableDataset,
    TableError,
    all_features,
    category_columns,
    dataset_from_table,
    guess_columns,
    numeric_columns,
    read_table,
)
from softmax_lab.data.sources import Refusal
from softmax_lab.settings import ALL, NO_FEATURE, Settings

LARGEST_VALUE = 1e30  # its cube, squared, still fits a float
MOST_COMPARED = 500_000  # cells that a run of two features brings along for its diagnosis

Columns = tuple[tuple[str, ...], str]  # the features and the label


class Table:
    """A table, and what has been worked out about it so far."""

    def __init__(self, frame: pd.DataFrame, guess: Columns | None = None) -> None:
        self.frame, self._guess = frame, guess
        self._offered: list[str] = []
        self._surveys = LRUCache[Any, Any](4)
        self._datasets = LRUCache[Any, TableDataset](2)
        self._splits = LRUCache[Any, tuple[Split, Split | None]](4)
        self._lock = threading.Lock()  # visitors share the built-in tables

    @property
    def offered(self) -> list[str]:
        """The columns that can be features. In Python 3.11, cached_property would lock all out."""
        if not self._offered:
            usable = {*numeric_columns(self.frame), *category_columns(self.frame)}
            self._offered = [name for name in self.frame.columns if name in usable]
        return self._offered

    def guess(self) -> Columns:
        if not self._guess:
            features, label = guess_columns(self.frame)
            self._guess = tuple(features), label
        return self._guess

    @cachedmethod(lambda self: self._surveys, lock=lambda self: self._lock)
    def survey(self, label: str) -> tuple[list[str], dict[str, str]]:
        """The features that "all" stands for, and why the other columns are left out."""
        return all_features(self.frame, label)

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

    @cachedmethod(lambda self: self._datasets, lock=lambda self: self._lock)
    def _dataset(self, features: tuple[str, ...], label: str, keep_na: bool) -> TableDataset:
        data = dataset_from_table(self.frame, list(features), label, keep_na=keep_na)
        if (sizes := np.maximum(data.X.max(axis=0), -data.X.min(axis=0))).max() > LARGEST_VALUE:
            column = data.feature_names[sizes.argmax()]
            raise Refusal("notice.huge_values", column=column, limit=LARGEST_VALUE)
        return data

    @cachedmethod(lambda self: self._splits, lock=lambda self: self._lock)
    def _split(
        self, features: tuple[str, ...], label: str, keep_na: bool, seed: int
    ) -> tuple[Split, Split | None]:
        parts: Any = self._dataset(features, label, keep_na).split(seed)
        plain = Split(*map(_plain, parts))
        if plain.train.is_wide or self.frame.size > MOST_COMPARED:
            return plain, None
        try:
            whole = self._dataset(tuple(self.survey(label)[0]), label, keep_na)
        except (Refusal, TableError):
            return plain, None
        if not whole.is_wide or whole.X.size > MOST_COMPARED:
            return plain, None
        # A sample that lacks one of the other columns stands at the mean: it can only lose.
        X = np.tile(whole.X.mean(axis=0), (len(self.frame), 1))
        X[whole.table_rows] = whole.X
        names, side = whole.feature_names, whole.picture_side
        widened = (
            Dataset(X[part.table_rows], part.y, part.class_names, names, picture_side=side)
            for part in parts
        )
        return plain, Split(*widened)


def _plain(data: Dataset) -> Dataset:
    """A TableDataset would mean nothing where there is no pandas."""
    return Dataset(**{field.name: getattr(data, field.name) for field in fields(Dataset)})


class Upload:
    """A visitor's file. It is never in a shared cache or on disk."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name, self.content = name, content
        self.secret = secrets.token_urlsafe()  # only its visitor's tab knows this
        self.fingerprint = hashlib.sha256(content).hexdigest()[:8]  # links hold this
        self.choices: dict[str, Any] = {}  # its sheet, columns and edits, while other data shows
        self.tables = LRUCache[tuple[str, str, bool | None], Table](2)

    def table(self, settings: Settings) -> Table:
        encoding, sheet, header = key = settings.encoding, settings.sheet, settings.header
        if key not in self.tables:
            options: Any = {"sheet": sheet or None, "header": header, "encoding": encoding or None}
            self.tables[key] = Table(read_table(self.content, name=self.name, **options))
        return self.tables[key]

    def suits(self, settings: Settings) -> bool:
        return settings.file in ("", self.fingerprint)


@cache
def _classic(name: str) -> Table:
    return Table(classic_table(name), CLASSICS[name])


def table_for(settings: Settings, upload: Upload | None) -> Table:
    if settings.data != "upload":
        return _classic(settings.data)
    if not (upload and upload.suits(settings)):
        raise Refusal("notice.needs_file")
    return upload.table(settings)

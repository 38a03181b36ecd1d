"""Built-in and uploaded tables, as pandas reads them."""

import hashlib
import secrets
import threading
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from cachetools import LRUCache, cachedmethod

from softmax_core.datasets import CLASSICS, Split, classic_table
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
from softmax_lab.data.columns import Columned, Columns
from softmax_lab.data.sources import LARGEST_VALUE, Refusal
from softmax_lab.settings import Settings
from softmax_lab.text import Text


class Table(Columned):
    """A table, and what has been worked out about it so far."""

    def __init__(self, frame: pd.DataFrame, guess: Columns | None = None) -> None:
        self.frame, self._guess = frame, guess
        self.rows, self.width = frame.shape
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
        return all_features(self.frame, label)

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
        return super()._split(features, label, keep_na, seed)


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


class TableRefusal(Refusal):
    def __init__(self, error: TableError) -> None:
        super().__init__(f"table_error.{error.code}", **error.details)
        self._english = str(error)

    def sentence(self, t: Text) -> str:
        """The reader speaks English to Python users, and the page borrows its words."""
        return self._english if t.lang == "en" else super().sentence(t)


def parts_of(settings: Settings, upload: Upload | None) -> tuple[Split, Split | None, str]:
    try:
        return table_for(settings, upload).parts(settings)
    except TableError as error:
        raise TableRefusal(error) from None

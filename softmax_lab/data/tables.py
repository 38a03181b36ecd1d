"""Built-in and uploaded tables, and which of their columns are used."""

import hashlib
import secrets
import threading
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from cachetools import LRUCache, cachedmethod

from softmax_core.datasets import CLASSICS, classic_table
from softmax_core.tables import (
    TableDataset,
    dataset_from_table,
    guess_columns,
    numeric_columns,
    read_table,
)
from softmax_lab.data.sources import Refusal
from softmax_lab.settings import NO_FEATURE, Settings

LARGEST_VALUE = 1e30  # its cube, squared, still fits a float


class Table:
    """A table, and what has been worked out about it so far."""

    def __init__(self, frame: pd.DataFrame, guess: tuple[Any, str] | None = None) -> None:
        self.frame, self._guess = frame, guess
        self.numeric = numeric_columns(frame)
        self._datasets = LRUCache[Any, TableDataset](4)
        self._lock = threading.Lock()  # visitors share the built-in tables

    def columns(self, settings: Settings) -> tuple[tuple[str, ...], str]:
        """The features and the label: those chosen, or else a guess."""
        x1, x2, label = settings.x1, settings.x2, settings.label
        if not (x1 and x2 and label):
            features, likely_label = self._guess = self._guess or guess_columns(self.frame)
            first, second = (*features, NO_FEATURE)[:2]
            x1, x2, label = x1 or first, x2 or second, label or likely_label
        return ((x1,) if x2 == NO_FEATURE else (x1, x2)), label

    def dataset(self, settings: Settings) -> TableDataset:
        return self._dataset(*self.columns(settings), settings.keep_na)

    @cachedmethod(lambda self: self._datasets, lock=lambda self: self._lock)
    def _dataset(self, features: tuple[str, ...], label: str, keep_na: bool) -> TableDataset:
        data = dataset_from_table(self.frame, list(features), label, keep_na=keep_na)
        if (sizes := np.abs(data.X).max(axis=0)).max() > LARGEST_VALUE:
            column = data.feature_names[sizes.argmax()]
            raise Refusal("notice.huge_values", column=column, limit=LARGEST_VALUE)
        return data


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

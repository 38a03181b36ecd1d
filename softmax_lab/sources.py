"""From Settings to data: generated, built in or uploaded, with the user's edits applied."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from softmax_core.datasets import CLASSICS, THREE_POINTS, classic_table, stratified_split
from softmax_core.model import Integers
from softmax_core.datasets import Dataset, Split
from softmax_core.tables import (
    TableDataset,
    dataset_from_table,
    guess_columns,
    numeric_columns,
    read_table,
)
from softmax_lab.caching import Remembered
from softmax_lab.settings import NO_FEATURE, Added, Removed, Settings

LARGEST_VALUE = 1e30  # its cube, squared, still fits a float


class Refusal(Exception):
    """Why there is no run: a key of the catalogue, with the values that its text quotes."""

    def __init__(self, key: str, **details: Any) -> None:
        super().__init__(key)
        self.key, self.details = key, details


class Table:
    """A table, and what has been worked out about it so far."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame
        self.dataset = lru_cache(2)(
            lambda features, label, keep_na: dataset_from_table(
                frame, list(features), label, keep_na=keep_na
            )
        )

    @Remembered
    def numeric(self) -> list[str]:
        return numeric_columns(self.frame)

    @Remembered
    def guess(self) -> tuple[Any, str]:
        return guess_columns(self.frame)

    def columns(self, settings: Settings) -> tuple[tuple[str, ...], str]:
        """The features and the label: those chosen, or else a guess."""
        x1, x2, label = settings.x1, settings.x2, settings.label
        if not (x1 and x2 and label):
            features, likely_label = CLASSICS.get(settings.data) or self.guess
            first, second = (*features, NO_FEATURE)[:2]
            x1, x2, label = x1 or first, x2 or second, label or likely_label
        return ((x1,) if x2 == NO_FEATURE else (x1, x2)), label


class Upload:
    """A visitor's file. It lives in their session, never in a shared cache or on disk."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name = name
        self.table = lru_cache(2)(
            lambda sheet, header: Table(
                read_table(content, name=name, sheet=sheet or None, header=header)
            )
        )

    @property
    def readable(self) -> bool:
        """Whether it has been read as a table, usable or not."""
        return self.table.cache_info().currsize > 0


@lru_cache(len(CLASSICS))
def _classic(name: str) -> Table:
    return Table(classic_table(name))


def table_for(settings: Settings, upload: Upload | None) -> Table:
    if settings.data != "upload":
        return _classic(settings.data)
    if upload is None:
        raise Refusal("notice.needs_file")
    return upload.table(settings.sheet, settings.header)


class Data(NamedTuple):
    split: Split
    point_ids: Integers  # of the training rows, as Removed names them
    source: TableDataset | None  # for a table: its label's name, and the rows it dropped


def load_data(settings: Settings, upload: Upload | None = None) -> Data:
    source = None
    if settings.is_table:
        table = table_for(settings, upload)
        source = table.dataset(*table.columns(settings), settings.keep_na)
        if np.abs(source.X).max() > LARGEST_VALUE:
            column = source.feature_names[np.abs(source.X).max(axis=0).argmax()]
            raise Refusal("notice.huge_values", column=column, limit=LARGEST_VALUE)
        train, test = stratified_split(source, settings.seed)
    elif settings.data == "three":
        train, test = THREE_POINTS, THREE_POINTS.rows(np.arange(0))
    else:
        train, test = settings.layout.generate()
    train, point_ids = _edited(train, settings.edits)
    return Data(Split(train, test), point_ids, source)


def _edited(train: Dataset, edits: tuple[Added | Removed, ...]) -> tuple[Dataset, Integers]:
    added = np.array([edit for edit in edits if isinstance(edit, Added)]).reshape(-1, 3)
    X = np.vstack([train.X, added[:, : train.X.shape[1]]])
    y = np.append(train.y, added[:, 2].astype(np.intp))
    ids = np.append(np.arange(len(train.y)), -1 - np.arange(len(added)))
    removed = [edit.point for edit in edits if isinstance(edit, Removed)]
    kept = ~np.isin(ids, removed) & (y < train.classes)  # drawn points wait for their class
    if not kept.any():
        raise Refusal("notice.no_points")
    return replace(train, X=X[kept], y=y[kept]), ids[kept]

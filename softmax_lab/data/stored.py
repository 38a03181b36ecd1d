"""A table that has been read already, for a browser, which has no pandas."""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from softmax_core.datasets import TableDataset
from softmax_lab.data.columns import Columned, Columns
from softmax_lab.data.sources import Refusal


@dataclass
class StoredTable(Columned):
    rows: int
    width: int
    opening: Columns
    surveys: dict[str, list[str]]  # by label
    datasets: dict[Columns, TableDataset]  # other choices are joined from single features

    def guess(self) -> Columns:
        if not self.datasets:  # it stands for the upload that a link speaks of
            raise Refusal("site.app_only")
        return self.opening

    def survey(self, label: str) -> tuple[list[str], dict[str, str]]:
        return self.surveys.get(label, []), {}

    def _dataset(self, features: tuple[str, ...], label: str, keep_na: bool) -> TableDataset:
        if not self.datasets:
            raise Refusal("site.app_only")
        whole = (features, label) in self.datasets
        keys = [(features, label)] if whole else [((name,), label) for name in features]
        if not keys or len(keys) > len(self.datasets.keys() & keys):
            raise Refusal("site.unknown_columns", columns=", ".join([*features, label]))
        parts = [self.datasets[key] for key in keys]
        complete = reduce(np.intersect1d, (part.table_rows for part in parts))
        parts = [part.rows(np.flatnonzero(np.isin(part.table_rows, complete))) for part in parts]
        names = tuple(name for part in parts for name in part.feature_names)
        return replace(parts[0], X=np.hstack([part.X for part in parts]), feature_names=names)

"""The data of a run, with the user's edits applied."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from softmax_core.datasets import THREE_POINTS, Dataset, Split
from softmax_core.model import Integers
from softmax_lab.settings import Settings, Spot
from softmax_lab.text import Text

if TYPE_CHECKING:
    from softmax_lab.data.columns import Columned
    from softmax_lab.data.tables import Upload

LARGEST_VALUE = 1e30  # of a feature: its cube, squared, still fits a float
STORED: dict[str, "Columned"] = {}  # by `data`. A published page brings its tables along


class Refusal(Exception):
    """Why there is no run: a key of the catalogue, with the values that its text quotes."""

    def __init__(self, key: str, **details: Any) -> None:
        super().__init__(key)
        self.key, self.details = key, details

    def sentence(self, t: Text) -> str:
        return t(self.key, **self.details)


@dataclass(frozen=True)
class Data:
    key: Hashable  # equal only where the data is
    split: Split = field(compare=False)
    point_ids: Integers = field(compare=False)  # the training points' identities
    label_name: str = ""  # a table's
    private: bool = False  # an upload stays out of the caches that visitors share
    with_all_columns: Split | None = field(default=None, compare=False)  # the same samples


def load_data(settings: Settings, upload: "Upload | None" = None) -> Data:
    label_name, widened = "", None
    if settings.is_table:
        if settings.data in STORED:
            (train, test), widened, label_name = STORED[settings.data].parts(settings)
        else:
            from softmax_lab.data.tables import parts_of  # only reading a table needs pandas

            (train, test), widened, label_name = parts_of(settings, upload)
    elif settings.data == "three":
        train, test = THREE_POINTS, THREE_POINTS.rows(np.arange(0))
    else:
        train, test = settings.layout.generate()
    point_ids = np.arange(len(train.y))
    if settings.edits and not train.is_wide:
        train, point_ids = _edited(train, settings.edits)
        widened = None  # a drawn point has no other columns
    owner = upload.secret if upload and settings.data == "upload" else None
    key = settings.data_only, owner
    return Data(key, Split(train, test), point_ids, label_name, bool(owner), widened)


def _edited(train: Dataset, edits: tuple[Spot | int, ...]) -> tuple[Dataset, Integers]:
    added = np.array([edit for edit in edits if isinstance(edit, Spot)]).reshape(-1, 3)
    X = np.vstack([train.X, added[:, : train.X.shape[1]]])
    y = np.append(train.y, added[:, 2].astype(np.intp))
    ids = np.append(np.arange(len(train.y)), -1 - np.arange(len(added)))
    removed = [edit for edit in edits if not isinstance(edit, Spot)]
    kept = ~np.isin(ids, removed) & (y < train.classes)  # drawn points wait for their class
    if not kept.any():
        raise Refusal("notice.no_points")
    return replace(train, X=X[kept], y=y[kept]), ids[kept]

"""From whatever a student has, be it arrays, lists or pandas, to a training set and a test set."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from softmax_core.datasets import Dataset, Split
from softmax_core.datasets.pictures import picture_side
from softmax_core.model import Floats
from softmax_lab.data.sources import LARGEST_VALUE
from softmax_lab.scene.style import COLOURS
from softmax_lab.text import Text
from softmax_lab.text.notation import SUBSCRIPTS

Names = Sequence[Any] | None


def split_of(X: Any, y: Any, test: Any, class_names: Names, feature_names: Names, t: Text) -> Split:
    values, side = _features(X, "X", t)
    columns = _columns(X) if feature_names is None else feature_names
    numbered = [f"x{j + 1}".translate(SUBSCRIPTS) for j in range(values.shape[1])]
    features = tuple(map(str, numbered if columns is None else columns))
    if len(features) != values.shape[1]:
        raise ValueError(t("watch.feature_names", names=len(features), columns=values.shape[1]))
    side = side or picture_side(values, features)

    labels = _labels(y, "y", len(values), t)
    classes = _in_order(labels) if class_names is None else list(range(len(class_names)))
    if not 2 <= len(classes) <= len(COLOURS):
        raise ValueError(t("watch.classes", count=len(classes), most=len(COLOURS)))
    names = tuple(map(_name, classes if class_names is None else class_names))
    places = {label: k for k, label in enumerate(classes)}

    def dataset(values: Floats, labels: list[Any], name: str) -> Dataset:
        if strangers := [label for label in labels if label not in places]:
            raise ValueError(t("watch.stranger", name=name, label=strangers[0], classes=classes))
        numbers = np.array([places[label] for label in labels], np.intp)
        return Dataset(values, numbers, names, features, picture_side=side)

    train = dataset(values, labels, "y")
    if test is None:
        return Split(train, train.rows(np.arange(0)))
    if not (isinstance(test, tuple | list) and len(test) == 2):
        raise ValueError(t("watch.test_pair"))
    held_back, _ = _features(test[0], "X_test", t)
    named = [one for one in (_columns(X), _columns(test[0])) if one is not None]
    if held_back.shape[1] != len(features) or any(one != named[0] for one in named):
        raise ValueError(t("watch.test_columns"))
    return Split(train, dataset(held_back, _labels(test[1], "y_test", len(held_back), t), "y_test"))


def _columns(X: Any) -> list[Any] | None:
    """A DataFrame's names, or a Series' one."""
    if hasattr(X, "columns"):
        return list(X.columns)
    return None if getattr(X, "name", None) is None else [X.name]


def _features(X: Any, name: str, t: Text) -> tuple[Floats, int]:
    """One row a sample, and the side of the pictures if X is a stack of them."""
    try:
        cells = np.asarray(X)
    except ValueError:
        raise ValueError(t("watch.ragged", name=name)) from None
    side = cells.shape[1] if cells.ndim == 3 and cells.shape[1] == cells.shape[2] > 1 else 0
    if not cells.size or not (side or cells.ndim in (1, 2)):
        raise ValueError(t("watch.table", name=name, kind=type(X).__name__, shape=cells.shape))
    cells = cells.reshape(len(cells), -1)
    if (values := _as_numbers(cells)) is not None:
        return values, side
    column = next(j for j, one in enumerate(cells.T) if _as_numbers(one) is None)
    row = next(i for i, one in enumerate(cells[:, [column]]) if _as_numbers(one) is None)
    where = {"row": row, "column": (_columns(X) or range(column + 1))[column]}
    value = cells[row].tolist()[column]
    raise ValueError(t("watch.number", name=name, value=value, limit=LARGEST_VALUE, **where))


def _as_numbers(cells: Any) -> Floats | None:
    """None unless all are real numbers that can be trained on."""
    try:
        values = cells.astype(float) if cells.dtype.kind in "biufOU" else np.array(np.nan)
    except (TypeError, ValueError, OverflowError):
        return None
    return values if -LARGEST_VALUE <= values.min() <= values.max() <= LARGEST_VALUE else None


def _labels(y: Any, name: str, rows: int, t: Text) -> list[Any]:
    cells = np.asarray(y, object)  # or a NaN among text would become "nan"
    if cells.shape not in ((rows,), (rows, 1)):
        raise ValueError(t("watch.labels", name=name, rows=rows, shape=cells.shape))
    labels = [one.item() if isinstance(one, np.generic) else one for one in cells.ravel()]
    for row, label in enumerate(labels):
        # NaN is unlike itself, and pd.NA is unsure.
        if label is None or not isinstance(label, Hashable) or (label == label) is not True:
            raise ValueError(t("watch.no_label", name=name, row=row))
    return labels


def _in_order(labels: list[Any]) -> list[Any]:
    """As np.unique has them, which is how students number their classes."""
    try:
        return sorted(set(labels))
    except TypeError:
        return sorted(set(labels), key=repr)


def _name(label: Any) -> str:
    return str(int(label) if isinstance(label, float) and label.is_integer() else label)

"""Labelled samples, and their split into a training set and a test set."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from softmax_core.model import Floats, Integers


@dataclass(frozen=True, eq=False)
class Dataset:
    """X has one row a sample, in the data's own units; y has labels 0..c−1."""

    X: Floats
    y: Integers
    class_names: tuple[str, ...]
    feature_names: tuple[str, ...]

    @property
    def classes(self) -> int:
        return len(self.class_names)

    @property
    def score_count(self) -> int:
        """How many scores a step computes on these samples: the measure of its work."""
        return len(self.y) * self.classes

    def rows(self, chosen: Integers) -> "Dataset":
        return replace(self, X=self.X[chosen], y=self.y[chosen])


class Split(NamedTuple):
    train: Dataset
    test: Dataset

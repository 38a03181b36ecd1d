"""Data to learn from: generated layouts, three classic tables, and the test split."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_iris, load_wine, make_blobs, make_moons

from softmax_core.model import Floats, Integers
from softmax_core.samples import Dataset, Split

TEST_SHARE = 0.25


def stratified_split(data: Dataset, seed: int) -> Split:
    """Hold back a quarter of each class. A class of one or two rows only trains."""
    order = np.random.default_rng(seed).permutation(len(data.y))
    held_back = np.zeros(len(order), bool)
    for k in range(data.classes):
        members = order[data.y[order] == k]
        held_back[members[: round(TEST_SHARE * len(members))]] = True
    return Split(data.rows(np.flatnonzero(~held_back)), data.rows(np.flatnonzero(held_back)))


def numbered(X: Floats, y: Integers, classes: int) -> Dataset:
    return Dataset(X, y, tuple(str(k + 1) for k in range(classes)), ("x₁", "x₂"))


# Small enough to work through by hand.
THREE_POINTS = numbered(np.array([[1.0, 0.0], [0.0, 1.0], [-1.0, -1.0]]), np.arange(3), 3)

# Off centre, so that the borders have to travel; each new centre keeps its distance.
CORNER = np.array(
    [(1, 1), (1.5, 4), (4, 3.5), (4, 0.3), (4.2, 6.6), (6.8, 2.2), (0.8, 7.2), (7, 5.4),
     (7, -1), (-1.6, 2.8), (1.4, -2), (-1.8, 5.9)]
)  # fmt: skip

BLOB_LAYOUTS = ("corner", "circle", "line")
LAYOUTS = (*BLOB_LAYOUTS, "rings", "moons")


@dataclass(frozen=True)
class Layout:
    """A way to generate data. The same seed gives the same points at any spread."""

    shape: str = "corner"
    classes: int = 3
    points: int = 100  # of the largest class
    spread: float = 0.8
    seed: int = 0
    imbalance: float = 1.0  # the first class's size over the last's
    stretch: float = 1.0  # multiplies the second feature
    noise: float = 0.0  # the share of labels that are changed to another class

    def centres(self) -> Floats:
        k = np.arange(self.classes)
        if self.shape == "circle":
            angles = np.pi / 2 + 2 * np.pi * k / self.classes
            return 2 * np.column_stack([np.cos(angles), np.sin(angles)])
        if self.shape == "line":
            return np.outer(k - k.mean(), (3.0, 3.0))
        return CORNER[: self.classes]

    def sizes(self, largest: int) -> Integers:
        shares = self.imbalance ** -np.linspace(0, 1, self.classes)
        return np.maximum(1, np.round(largest * shares)).astype(np.intp)

    def generate(self) -> Split:
        test_points = min(max(self.points, 100), 1000)  # enough to judge by, and quick
        return Split(self._draw(self.points, self.seed), self._draw(test_points, self.seed + 10**6))

    def _draw(self, largest: int, seed: int) -> Dataset:
        sizes = self.sizes(largest)
        random = np.random.default_rng(seed)
        # Unit blobs, moved and scaled below: changing the spread draws nothing new.
        origins = np.zeros((self.classes, 2))
        jitter, y = make_blobs(sizes, centers=origins, shuffle=False, random_state=seed)
        if self.shape == "rings":
            angles = random.uniform(0, 2 * np.pi, len(y))
            radii = y + 1 + self.spread / 4 * jitter[:, 0]
            X = np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])
        elif self.shape == "moons":
            X = np.vstack([_moon(k, size) for k, size in enumerate(sizes)])
            X += self.spread / 2 * jitter
        else:
            X = self.centres()[y] + self.spread * jitter
        changed = random.permutation(len(y)) < round(self.noise * len(y))
        y = (y + changed * random.integers(1, self.classes, len(y))) % self.classes
        return numbered(X * (1, self.stretch), y, self.classes)

    def best_weights(self) -> Floats:
        """The rule with the fewest mistakes on blobs, as weights on (x₁, x₂, 1).

        It picks the class of highest density. For round Gaussians of one spread σ, the log
        density is (μ·x − ‖μ‖²/2) / σ² + log(share), up to a term that all classes share.
        Label noise, up to a half, blurs every class alike and leaves the rule as it is.
        """
        centres = self.centres()
        bias = np.log(self.sizes(self.points)) - (centres**2).sum(axis=1) / (2 * self.spread**2)
        return np.column_stack([centres / self.spread**2 / (1, self.stretch), bias])


def _moon(k: int, size: int) -> Floats:
    """Moons interlock in a chain: each pair lies to the right of the one before."""
    arcs, which = make_moons((size, size), shuffle=False)
    return 2 * (arcs[which == k % 2] + (k // 2 * 2.6, 0))


# Each table opens on a label and a pair of features that teach well.
CLASSICS = {
    "iris": (("petal length (cm)", "petal width (cm)"), "species"),
    "wine": (("alcohol", "flavanoids"), "cultivar"),
    "penguins": (("bill_length_mm", "bill_depth_mm"), "species"),
}


@cache
def classic_table(name: str) -> pd.DataFrame:
    if name == "penguins":
        return pd.read_csv(Path(__file__).parent / "data" / "penguins.csv")
    bunch = {"iris": load_iris, "wine": load_wine}[name](as_frame=True)
    return bunch.data.assign(**{CLASSICS[name][1]: bunch.target_names[bunch.target]})

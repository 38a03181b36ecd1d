"""Generated data: blobs, rings and moons in the plane."""

from dataclasses import dataclass

import numpy as np

from softmax_core.datasets.samples import Dataset, Split
from softmax_core.model import Floats, Integers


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
        y = np.repeat(np.arange(self.classes), sizes)
        random = np.random.default_rng(seed)
        # Unit blobs, moved and scaled below: changing the spread draws nothing new.
        jitter = np.random.RandomState(seed).normal(size=(len(y), 2))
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
    angles = np.linspace(0, np.pi, size)
    arc = np.column_stack([np.cos(angles), np.sin(angles)])
    if k % 2:
        arc = 1 - arc - (0, 0.5)
    return 2 * (arc + np.array([k // 2 * 2.6, 0]))

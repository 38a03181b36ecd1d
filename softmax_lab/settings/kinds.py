"""The kinds of setting. Each reads and writes its value in a link; a bad one is a ValueError.

Lists are joined by ~ and their items' parts by _, which a URL need not escape.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import unquote

from softmax_lab.text.notation import exact

ALL = "all"  # as features: every column that is worth training on


def decades(*multiples: float) -> list[float]:
    return [float(f"{m}e{power}") for power in range(-5, 6) for m in multiples]


class Kind:
    """Any text, such as a column's name."""

    def read(self, text: str) -> Any:
        return text

    def write(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True)
class Number(Kind):
    """A whole number if `low` is one. A slider stops at `stops`; with none, it is typed."""

    low: float
    high: float
    stops: Sequence[float] = tuple(decades(1, 2, 3, 5))

    def read(self, text: str) -> Any:
        value, kind = float(text), type(self.low)
        if not self.low <= value <= self.high or kind(value) != value:
            raise ValueError(text)
        return kind(value)

    def write(self, value: float) -> str:
        return exact(value)


class Choice(Kind):
    def __init__(self, *options: str) -> None:
        self.options = options

    def read(self, text: str) -> str:
        if text not in self.options:
            raise ValueError(text)
        return text


@dataclass(frozen=True)
class Switch(Kind):
    """With `auto`, None leaves the choice to us."""

    auto: bool = False

    def read(self, text: str) -> bool | None:
        words = ("1", "true", "0", "false", *["auto"] * self.auto)
        word = Choice(*words).read(text.lower())
        return None if word == "auto" else word in ("1", "true")

    def write(self, value: bool | None) -> str:
        return "auto" if value is None else str(int(value))


@dataclass(frozen=True)
class Several(Kind):
    item: Kind
    most: int

    def read(self, text: str) -> tuple[Any, ...]:
        items = text.split("~") if text else []
        if len(items) > self.most:
            raise ValueError(text)
        return tuple(map(self.item.read, items))

    def write(self, value: Sequence[Any]) -> str:
        return "~".join(map(self.item.write, value))


class Columns(Kind):
    """ALL, or names. Percent signs escape a name's own ~, and a column that is called "all"."""

    def read(self, text: str) -> str | tuple[str, ...]:
        if text == ALL:
            return ALL
        names = tuple(map(unquote, text.split("~"))) if text else ()
        if "" in names:
            raise ValueError(text)
        return names

    def write(self, value: str | Sequence[str]) -> str:
        if isinstance(value, str):
            return value
        text = "~".join(name.replace("%", "%25").replace("~", "%7E") for name in value)
        return "%61ll" if text == ALL else text


class Parts(Kind):
    def __init__(self, *parts: Kind) -> None:
        self.parts = parts

    def read(self, text: str) -> tuple[Any, ...]:
        return tuple(
            kind.read(part) for kind, part in zip(self.parts, text.split("_"), strict=True)
        )

    def write(self, value: Sequence[Any]) -> str:
        return "_".join(kind.write(part) for kind, part in zip(self.parts, value, strict=True))


class Spot(NamedTuple):
    """A place on the map, with a class."""

    x1: float
    x2: float
    label: int


@dataclass(frozen=True)
class Point(Kind):
    """A Spot, or a training point by its identity, which no edit changes: its row in the data
    as it came, or −1, −2, … for the points that were added, in their order."""

    identity: Number
    label: Number
    COORDINATE = Number(-1e30, 1e30)

    def read(self, text: str) -> Spot | int:
        if "_" not in text:
            return self.identity.read(text)
        x1, x2, label = Parts(self.COORDINATE, self.COORDINATE, self.label).read(text)
        return Spot(x1, x2, label - 1)

    def write(self, value: Spot | int) -> str:
        if isinstance(value, Spot):
            return f"{exact(value.x1)}_{exact(value.x2)}_{value.label + 1}"
        return str(value)

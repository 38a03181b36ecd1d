"""What the user has chosen: the Settings of a run, and the View of it. Together, the URL."""

from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

from softmax_core.datasets import CLASSICS, LAYOUTS, Layout
from softmax_core.diagnosis import MOST_STEPS
from softmax_core.losses import LOSSES
from softmax_core.runs import Recipe
from softmax_core.training import OPTIMIZERS
from softmax_core.tuning import ROUND_RATES

MOST_POINTS = 100_000
LETTERS = "ABCD"  # of the runs in a race
MOST_PINS = len(LETTERS)
MOST_EDITS = 250  # with more, the link outgrows what proxies accept
MOST_CHANGES = 20

RANGES: dict[str, tuple[float, float]] = {
    "classes": (2, 12),
    "points": (1, MOST_POINTS // 2),
    "spread": (0.05, 5.0),
    "seed": (0, 9999),
    "imbalance": (1.0, 20.0),
    "stretch": (1.0, 1000.0),
    "noise": (0.0, 0.4),
    "lr": (ROUND_RATES[0], ROUND_RATES[-1]),
    "steps": (1, MOST_STEPS),
    "batch": (1, 256),
    "l2": (0.0, 10.0),
    "degree": (1, 3),
    "chapter": (1, 5),
    "lesson": (1, 11),
    "line_lr": (0.0001, 0.02),
    "z1": (-5.0, 5.0),
    "z2": (-5.0, 5.0),
    "z3": (-5.0, 5.0),
    "temperature": (0.1, 10.0),
    "margin": (-8.0, 8.0),
    "hand_lr": (0.01, 10.0),
    "noisy_batch": (1, 100),
}
CHOICES: dict[str, tuple[str, ...]] = {
    "data": (*LAYOUTS, "three", *CLASSICS, "upload"),
    "optimizer": tuple(OPTIMIZERS),
    "reduction": ("mean", "sum"),
    "loss": tuple(LOSSES),
    "lang": ("en", "zh"),
    "page": ("playground", "derivation", "lessons"),
    "stage": ("question", "play", "answer"),
    "panel": ("point", "weights", "errors", "table", "compare", "export"),
    "by": ("steps", "passes"),
    "refs": ("optimum", "best", "sklearn"),
}
SHIFT = 1000.0  # what View.shift adds to every score
NO_FEATURE = "-"  # as x2: use one feature only


class Added(NamedTuple):
    x1: float
    x2: float
    label: int


class Removed(NamedTuple):
    point: int  # a row of the training set; −1, −2, … are the points added, in their order


@dataclass(frozen=True)
class Settings:
    """Everything that decides a run. Layout and Recipe explain the fields of the same name."""

    data: str = Layout.shape
    classes: int = Layout.classes
    points: int = Layout.points
    spread: float = Layout.spread
    seed: int = Layout.seed
    imbalance: float = Layout.imbalance
    stretch: float = Layout.stretch
    noise: float = Layout.noise
    # For tables. Empty or None means "work it out".
    x1: str = ""
    x2: str = ""
    label: str = ""
    sheet: str = ""
    header: bool | None = None
    keep_na: bool = False
    edits: tuple[Added | Removed, ...] = ()

    lr: float = Recipe.lr
    steps: int = Recipe.steps
    optimizer: str = Recipe.optimizer
    batch: int = Recipe.batch
    changes: tuple[tuple[int, float], ...] = ()
    bias: bool = Recipe.bias
    reduction: str = Recipe.reduction
    l2: float = Recipe.l2
    standardise: bool | None = None  # None: tables are, generated data is not
    degree: int = Recipe.degree
    loss: str = Recipe.loss

    @property
    def is_table(self) -> bool:
        return self.data in CLASSICS or self.data == "upload"

    @property
    def layout(self) -> Layout:
        return Layout(self.data, **{f.name: getattr(self, f.name) for f in fields(Layout)[1:]})

    @property
    def recipe(self) -> Recipe:
        values = {f.name: getattr(self, f.name) for f in fields(Recipe)}
        if self.standardise is None:
            values["standardise"] = self.is_table
        return Recipe(**values)

    @property
    def data_only(self) -> "Settings":
        """These settings without their training: equal wherever the data is equal."""
        training = (f.name for f in fields(Recipe) if f.name != "seed")
        return replace(self, **{name: getattr(Settings, name) for name in training})

    def changed(self, **changes: Any) -> "Settings":
        """A user's change, without whatever it has made meaningless."""
        touched = {name for name, value in changes.items() if getattr(self, name) != value}
        lapsed: dict[str, Any] = {}
        if touched & {"classes", "points", "seed", "imbalance", "keep_na", "data"}:
            kept = (edit for edit in self.edits if isinstance(edit, Added) or edit.point < 0)
            lapsed["edits"] = tuple(kept)  # the rows are other points now
        other_table = "data" in touched and not {self.data, changes["data"]} <= {*LAYOUTS, "three"}
        if other_table or touched & {"x1", "x2", "label", "sheet", "header"}:
            lapsed["edits"] = ()  # they were drawn in other units
        if other_table or touched & {"sheet", "header"}:
            lapsed |= {"x1": "", "x2": "", "label": "", "keep_na": False}
        if other_table:
            lapsed |= {"sheet": "", "header": None, "standardise": None}
        new = replace(self, **(lapsed | changes))
        return replace(new, points=min(new.points, MOST_POINTS // new.classes))


@dataclass(frozen=True)
class View:
    """What is on show, and how."""

    lang: str = "en"
    page: str = "playground"
    chapter: int = 1
    lesson: int = 1
    stage: str = "question"
    present: bool = False
    autoplay: bool = True
    panel: str | None = None
    pins: tuple[Settings, ...] = ()
    by: str = "steps"
    refs: tuple[str, ...] = ()
    # What there is to move in the derivation's chapters
    line_lr: float = 0.005
    z1: float = 2.0
    z2: float = 1.0
    z3: float = -1.0
    two_classes: bool = False
    temperature: float = 1.0
    shift: bool = False
    margin: float = 1.0
    hand_lr: float = 0.1
    noisy_batch: int = 1

    @property
    def scores(self) -> tuple[float, ...]:
        return (self.z1, self.z2) if self.two_classes else (self.z1, self.z2, self.z3)

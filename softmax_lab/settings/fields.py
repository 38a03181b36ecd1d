"""Every setting, declared once: its name is its link key, and its kind gives its control."""

from dataclasses import dataclass, fields, replace
from typing import Annotated, Any

from softmax_core.datasets import BLOB_LAYOUTS, CLASSICS, LAYOUTS, Layout
from softmax_core.diagnosis import MOST_STEPS, ROUND_RATES
from softmax_core.losses import LOSSES
from softmax_core.runs import Recipe
from softmax_core.training import OPTIMIZERS
from softmax_lab.settings.kinds import (
    Choice,
    Columns,
    Kind,
    Number,
    Parts,
    Point,
    Several,
    Spot,
    Switch,
    decades,
)

MOST_POINTS = 100_000
MOST_EDITS = 250  # with more, the link outgrows what proxies accept
MOST_CHANGES = 20
LARGEST_WEIGHT = 1e6  # of those that are set by hand
LETTERS = "ABCD"  # of the runs in a race
SHIFT = 1000.0  # what View.shift adds to every score
NO_FEATURE = "-"  # as x2: use one feature only

CLASSES = Number(2, 12, range(13))
RATE = Number(ROUND_RATES[0], ROUND_RATES[-1])
POINT = Point(Number(-MOST_EDITS, MOST_POINTS), Number(1, CLASSES.high))
WEIGHTS = Several(Number(-LARGEST_WEIGHT, LARGEST_WEIGHT), 3 * int(CLASSES.high))
LINE = Parts(*[Point.COORDINATE] * 4)
SPREADS = [0.05, *(tenth / 10 for tenth in range(1, 17)), 1.8, 2, 2.5, 3, 4, 5]
HALVES = [half / 2 for half in range(-16, 17)]
LINE_RATES = [0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.013, 0.015, 0.016, 0.017]
PANELS = "point", "slice", "weights", "landscape", "errors", "pad", "table", "compare", "export"
COLUMNS = "x1", "x2", "features", "label"
TABLE_CHOICES = "file", "encoding", "sheet", "header", *COLUMNS, "keep_na", "edits"
# Weights mean nothing once one of these has changed.
SHAPING = {"data", "classes", "file", *COLUMNS, "bias", "standardise", "degree"}


@dataclass(frozen=True)
class Settings:
    """Everything that decides a run. Layout and Recipe explain the fields of the same name."""

    data: Annotated[str, Choice(*LAYOUTS, "three", *CLASSICS, "upload")] = Layout.shape
    classes: Annotated[int, CLASSES] = Layout.classes
    points: Annotated[int, Number(1, MOST_POINTS // 2)] = Layout.points
    spread: Annotated[float, Number(0.05, 5.0, SPREADS)] = Layout.spread
    seed: Annotated[int, Number(0, 9999, ())] = Layout.seed
    imbalance: Annotated[float, Number(1.0, 20.0)] = Layout.imbalance
    stretch: Annotated[float, Number(1.0, 1000.0)] = Layout.stretch
    noise: Annotated[float, Number(0.0, 0.4, [0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3])] = Layout.noise
    # For tables. Empty or None means "work it out".
    file: Annotated[str, Kind()] = ""  # the fingerprint of the upload that the rest is about
    encoding: Annotated[str, Kind()] = ""
    sheet: Annotated[str, Kind()] = ""
    header: Annotated[bool | None, Switch(auto=True)] = None
    x1: Annotated[str, Kind()] = ""
    x2: Annotated[str, Kind()] = ""
    features: Annotated[str | tuple[str, ...], Columns()] = ()  # in place of x1 and x2
    label: Annotated[str, Kind()] = ""
    keep_na: Annotated[bool, Switch()] = False
    edits: Annotated[tuple[Spot | int, ...], Several(POINT, MOST_EDITS)] = ()  # added or removed

    lr: Annotated[float, RATE] = Recipe.lr
    steps: Annotated[int, Number(1, MOST_STEPS)] = Recipe.steps
    optimizer: Annotated[str, Choice(*OPTIMIZERS)] = Recipe.optimizer
    batch: Annotated[int, Number(1, 256, [1, 2, 5, 10, 20, 32, 50, 64, 100, 128])] = Recipe.batch
    changes: Annotated[
        tuple[tuple[int, float], ...], Several(Parts(Number(0, MOST_STEPS), RATE), MOST_CHANGES)
    ] = ()
    bias: Annotated[bool, Switch()] = Recipe.bias
    reduction: Annotated[str, Choice("mean", "sum")] = Recipe.reduction
    l2: Annotated[float, Number(0.0, 10.0, [0, *decades(1, 3)])] = Recipe.l2
    standardise: Annotated[bool | None, Switch(auto=True)] = None  # tables are, others are not
    degree: Annotated[int, Number(1, 3)] = Recipe.degree
    loss: Annotated[str, Choice(*LOSSES)] = Recipe.loss
    start: Annotated[tuple[float, ...], WEIGHTS] = ()

    @property
    def is_table(self) -> bool:
        return self.data in CLASSICS or self.data == "upload"

    @property
    def has_best_rule(self) -> bool:
        return self.data in BLOB_LAYOUTS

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
        return self.without(*(f.name for f in fields(Recipe) if f.name != "seed"))

    def without(self, *names: str) -> "Settings":
        return replace(self, **{name: getattr(Settings, name) for name in names})

    def changed(self, **changes: Any) -> "Settings":
        """A user's change, without whatever it has made meaningless."""
        touched = {name for name, value in changes.items() if getattr(self, name) != value}
        kept = self
        if touched & {"classes", "points", "seed", "imbalance", "keep_na", "data"}:
            drawn = (edit for edit in self.edits if isinstance(edit, Spot) or edit < 0)
            kept = replace(kept, edits=tuple(drawn))  # the rows are other points now
        if touched & {*COLUMNS, "file"}:
            kept = kept.without("edits")  # they were drawn in other units
        if touched & {"encoding", "sheet", "header"}:
            kept = kept.without(*COLUMNS, "keep_na", "edits")
        if "data" in touched and not {self.data, changes["data"]} <= {*LAYOUTS, "three"}:
            kept = kept.without(*TABLE_CHOICES, "standardise")
        new = replace(kept, **changes)
        if "changes" not in changes and ("lr" in touched or new.data_only != self.data_only):
            new = new.without("changes")  # they would override the slider
        if touched & SHAPING:
            new = new.without("start")
        return replace(new, points=min(new.points, MOST_POINTS // new.classes))


@dataclass(frozen=True)
class View:
    """What is on show, and how."""

    lang: Annotated[str, Choice("en", "zh")] = "en"
    page: Annotated[str, Choice("playground", "course")] = "playground"
    own: Annotated[bool, Switch()] = False  # whether the course is the visitor's own
    slide: Annotated[str, Kind()] = ""
    stage: Annotated[str, Choice("question", "play", "answer")] = "question"
    shown: Annotated[int, Number(0, 6)] = 0  # formulas, past those that the slide opens with
    playground: Annotated[str, Kind()] = ""  # its link, put aside during the course
    present: Annotated[bool, Switch()] = False
    autoplay: Annotated[bool, Switch()] = True
    panel: Annotated[str | None, Choice(*PANELS)] = None
    point: Annotated[Spot | int | None, POINT] = None  # what the Point panel follows
    line: Annotated[tuple[float, ...], LINE] = ()  # the ends of the Slice panel's
    hand: Annotated[tuple[float, ...], WEIGHTS] = ()  # the weights that the viewer has set
    sketch: Annotated[tuple[int, ...], Several(Number(0, 16), 64)] = ()  # the Pad's pixels
    test: Annotated[bool, Switch()] = False  # whether the test points are drawn
    focus: Annotated[str | None, Choice(*LETTERS)] = None  # the run that panels are about
    pins: tuple[Settings, ...] = ()  # each has a key of its own
    by: Annotated[str, Choice("steps", "passes")] = "steps"
    measure: Annotated[str, Choice("loss", "accuracy", "recall", "size")] = "loss"  # of the curves
    refs: Annotated[tuple[str, ...], Several(Choice("optimum", "best", "sklearn"), 3)] = ()
    # What there is to move in the course's figures
    line_lr: Annotated[float, Number(0.0001, 0.02, LINE_RATES)] = 0.005
    z1: Annotated[float, Number(-5.0, 5.0, HALVES)] = 2.0
    z2: Annotated[float, Number(-5.0, 5.0, HALVES)] = 1.0
    z3: Annotated[float, Number(-5.0, 5.0, HALVES)] = -1.0
    two_classes: Annotated[bool, Switch()] = False
    temperature: Annotated[float, Number(0.1, 10.0)] = 1.0
    shift: Annotated[bool, Switch()] = False
    margin: Annotated[float, Number(-8.0, 8.0, HALVES)] = 1.0
    hand_lr: Annotated[float, Number(0.01, 10.0)] = 0.1
    noisy_batch: Annotated[int, Number(1, 100)] = 1

    @property
    def scores(self) -> tuple[float, ...]:
        return (self.z1, self.z2) if self.two_classes else (self.z1, self.z2, self.z3)

    @property
    def tempered_scores(self) -> list[float]:
        """What softmax is given: the scores, shifted, over the temperature."""
        return [(z + SHIFT * self.shift) / self.temperature for z in self.scores]


FIELDS: dict[str, Kind] = {
    field.name: kind
    for field in fields(Settings) + fields(View)
    for kind in getattr(field.type, "__metadata__", ())
}

# What a slide may leave open.
CONTROLS = (
    "data", "classes", "points", "spread", "seed", "imbalance", "stretch", "noise", "lr", "steps",
    "optimizer", "batch", "bias", "reduction", "l2", "standardise", "degree", "loss", "test",
    "line_lr", "z1", "z2", "z3", "two_classes", "temperature", "shift", "margin", "hand_lr",
    "noisy_batch",
)  # fmt: skip


def options(name: str) -> tuple[str, ...]:
    kind = FIELDS[name]
    choice = kind.item if isinstance(kind, Several) else kind
    assert isinstance(choice, Choice)
    return choice.options


def bounds(name: str) -> Number:
    kind = FIELDS[name]
    assert isinstance(kind, Number)
    return kind

"""What a host asks to see. A Scene follows from this alone."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from softmax_core.diagnosis import BUDGET
from softmax_core.runs import Recipe, Run
from softmax_lab.course.slides import Slide
from softmax_lab.data.sources import Data, Refusal
from softmax_lab.settings import LETTERS, Settings, View

FEWEST_SHOWN = 12  # snapshots


class Entry(NamedTuple):
    """One run."""

    settings: Settings
    data: Data
    stop: int | None = None  # the step at which the user has stopped it
    snapshots: int | None = None  # the most to show, where a file has little room
    run: Run | None = None  # one that the host has trained itself
    title: str = ""  # in a race, in place of the settings that set it apart

    @property
    def recipe(self) -> Recipe:
        """What really runs: the settings, without what does not apply to this data."""
        if self.run:
            return self.run.recipe
        recipe, train = self.settings.recipe, self.data.split.train
        if train.is_wide:
            recipe = replace(recipe, degree=1, start=())
        if len(recipe.start) != recipe.weight_count(train):
            recipe = replace(recipe, start=())
        if recipe.optimizer == "newton" and not recipe.suits_newton(train):
            recipe = replace(recipe, optimizer="gd", steps=0)  # even setting it up takes long
        return recipe


class Cue(NamedTuple):
    """The player obeys it once, when its id is new."""

    id: str = "start"
    action: str = "auto"  # "play"; "wait"; "end"; or "auto": play, unless motion is unwelcome
    start: float | None = 0  # in the timeline's units; None for wherever it stands


@dataclass(frozen=True)
class Request:
    entries: tuple[Entry, ...] = ()
    view: View = field(default_factory=View)
    settings: Settings = field(default_factory=Settings)  # those of the controls
    cue: Cue = field(default_factory=Cue)
    drawing: bool = False
    slide: Slide | None = None
    remark: str = ""  # in place of the diagnosis, for runs that are not of our making

    @property
    def focus(self) -> int:
        """The run that panels are about: the one last clicked, or else that of the controls."""
        shown = [entry.settings for entry in self.entries]
        if self.view.focus and (clicked := LETTERS.index(self.view.focus)) < len(shown):
            return clicked
        return shown.index(self.settings) if self.settings in shown else len(shown) - 1

    def lighter(self, weights: int) -> "Request":
        """The same with fewer snapshots, which hold about this many weights in all."""
        each = sum(entry.recipe.weight_count(entry.data.split.train) for entry in self.entries)
        most = max(FEWEST_SHOWN, weights // max(each, 1))
        return replace(self, entries=tuple(e._replace(snapshots=most) for e in self.entries))


def admitted(settings: Settings, data: Data) -> tuple[Entry, Refusal | None]:
    """A run, and why it is not as asked. Of one that is too much work, only the data is shown."""
    entry, train = Entry(settings, data), data.split.train
    recipe, refused = entry.recipe, Entry(replace(settings, steps=0), data)
    weights, most = recipe.weight_count(train), int(BUDGET // train.step_work)
    if recipe.optimizer != settings.optimizer:
        return refused, Refusal("notice.newton_too_large", weights=weights, points=len(train.y))
    if recipe.most_steps > most:
        key = "notice.over_budget_wide" if train.is_wide else "notice.over_budget"
        return refused, Refusal(key, points=len(train.y), features=train.X.shape[1], most=most)
    if recipe.start != settings.start:
        key = "notice.start_wide" if train.is_wide else "notice.start_misfit"
        return entry, Refusal(key, given=len(settings.start), weights=weights)
    return entry, None

"""What a host asks to see. A Scene follows from this alone."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from softmax_core.diagnosis import BUDGET
from softmax_lab.data.sources import Data, Refusal
from softmax_lab.settings import LETTERS, Settings, View


class Entry(NamedTuple):
    """One run."""

    settings: Settings
    data: Data
    stop: int | None = None  # the step at which the user has stopped it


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

    @property
    def focus(self) -> int:
        """The run that panels are about: the one last clicked, or else that of the controls."""
        shown = [entry.settings for entry in self.entries]
        if self.view.focus and (clicked := LETTERS.index(self.view.focus)) < len(shown):
            return clicked
        return shown.index(self.settings) if self.settings in shown else len(shown) - 1


def within_budget(settings: Settings, data: Data) -> tuple[Entry, Refusal | None]:
    """Of a run that is too much work, only the data is shown."""
    train = data.split.train
    if settings.recipe.most_steps <= (most := int(BUDGET // train.score_count)):
        return Entry(settings, data), None
    refusal = Refusal("notice.over_budget", points=len(train.y), most=most)
    return Entry(replace(settings, steps=0), data), refusal

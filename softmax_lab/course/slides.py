"""What a course is. Nothing in it can be executed: words are text, measures and MathML trees."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from softmax_lab.settings import Settings, View

Markup = list[Any]  # of text, {"measure": name}, and MathML as [tag, attributes, children]
Words = dict[str, Markup]  # by language; a slide may have only one

STILL_FIGURES = "scores", "loss", "errors", "pull", "pulls", "nudging", "network", "next_word"
RUN_FIGURES = "worked", "batches"  # these go with runs
FIGURES = "line_fit", *STILL_FIGURES, *RUN_FIGURES
PASSES = 5  # of the figure "batches"


class Formula(NamedTuple):
    words: Words
    tree: Markup


class Beat(NamedTuple):
    """What one press of the clicker leads to: fields of View."""

    stage: str
    shown: int = 0  # formulas, past those that the slide opens with


@dataclass(frozen=True)
class Slide:
    name: str
    title: Words
    question: Words = field(default_factory=dict)
    answer: Words = field(default_factory=dict)
    moral: Words = field(default_factory=dict)  # it holds at the slide's own settings only
    formulas: tuple[Formula, ...] = ()
    choices: tuple[Words, ...] = ()
    right: int = 0  # the right choice, from 1
    settings: Settings = field(default_factory=Settings)
    view: View = field(default_factory=View)
    variants: tuple[dict[str, Any], ...] = ()  # how each of its runs differs from the settings
    controls: tuple[str, ...] = ()
    figure: str = ""
    code: tuple[str, ...] = ()
    skipped: bool = False  # by the clicker; links and the list still reach it

    def runs(self, settings: Settings, view: View) -> list[Settings]:
        if self.figure != "batches":
            runs = (replace(settings, **variant) for variant in self.variants)
            return [run.changed() for run in runs]  # within the limit on points
        batch = view.noisy_batch
        steps = PASSES * -(-settings.points * settings.classes // batch)
        noisy = {"optimizer": "sgd" if batch == 1 else "minibatch", "batch": batch, "steps": steps}
        return [settings.changed(steps=PASSES), settings.changed(**noisy)]

    @property
    def moves(self) -> bool:
        return bool(self.variants) or self.figure == "line_fit"

    @property
    def opening_formulas(self) -> int:
        """A slide with no question would open bare."""
        return 0 if self.question else min(1, len(self.formulas))

    @property
    def beats(self) -> list[Beat]:
        asking = [
            Beat("question", n) for n in range(len(self.formulas) - self.opening_formulas + 1)
        ]
        answered = self.moves or self.answer or self.moral or self.choices
        return asking + [Beat("play")] * self.moves + [Beat("answer")] * bool(answered)

    def place_of(self, view: View) -> int:
        """The index of the beat that a view is at."""
        if view.stage == "question":
            return min(view.shown, len(self.formulas) - self.opening_formulas)
        return len(self.beats) - 1 - (view.stage == "play" and self.moves)


@dataclass(frozen=True)
class Course:
    slides: tuple[Slide, ...]
    source: str  # its file

    def get(self, name: str) -> Slide:
        """The first slide stands in for one that is missing."""
        return next((slide for slide in self.slides if slide.name == name), self.slides[0])

    def neighbour(self, slide: Slide, by: int) -> Slide | None:
        """Where the clicker goes from a slide: on for 1, and back for −1."""
        names = [one.name for one in self.slides]
        order = self.slides[::by]
        beyond = order[names[::by].index(slide.name) + 1 :]
        return next((one for one in beyond if not one.skipped), None)


def in_language(words: Words, lang: str) -> Markup:
    return words.get(lang) or next(iter(words.values()), [])


def plain_text(words: Words, lang: str) -> str:
    return "".join(part for part in in_language(words, lang) if isinstance(part, str))

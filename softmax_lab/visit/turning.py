"""Going through the course."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from softmax_lab.course.slides import Slide, plain_text
from softmax_lab.settings import View
from softmax_lab.visit.state import Visit


def destination(visit: Visit, by: int) -> tuple[Slide, int] | None:
    """The slide and the beat that the clicker leads to. Going back, it skips the playing, which
    would only lead on again."""
    slide = visit.slide
    if not slide:
        return None
    place = slide.place_of(visit.view) + by
    if by < 0 <= place and slide.beats[place].stage == "play":
        place -= 1
    if 0 <= place < len(slide.beats):
        return slide, place
    neighbour = visit.course.neighbour(slide, by)
    return (neighbour, 0 if by > 0 else len(neighbour.beats) - 1) if neighbour else None


def turn(visit: Visit, by: int) -> None:
    if found := destination(visit, by):
        slide, place = found
        if slide is not visit.slide:
            visit.open_slide(slide.name)
        visit.look(**slide.beats[place]._asdict())
        if slide.beats[place].stage == "play":
            visit.look(hand=())  # or they would hold the run still


def onward(visit: Visit) -> tuple[str, Callable[[], None]]:
    """The forward button's text and action. Unlike a clicker, it leaves playing to the player."""
    found = destination(visit, 1)
    if found and found[0] is visit.slide and found[0].beats[found[1]].stage != "question":
        return "turn.answer", partial(visit.look, stage="answer", shown=0)
    return "turn.next", partial(turn, visit, 1)


def slide_titles(visit: Visit) -> dict[str, str]:
    slides = enumerate(visit.course.slides, 1)
    return {one.name: f"{n}. {plain_text(one.title, visit.view.lang)}" for n, one in slides}


def open_in_playground(visit: Visit, slide: Slide) -> None:
    view, runs = visit.view, slide.runs(visit.settings, visit.view)
    pins = tuple(runs) if len(runs) > 1 else ()
    panel = view.panel or ("compare" if pins or view.refs else None)
    visit.settings = runs[-1]
    visit.view = replace(view, page=View.page, stage=View.stage, shown=0, playground="")
    visit.look(pins=pins, panel=panel)

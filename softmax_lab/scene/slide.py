"""A slide's part of the Scene: its words with their measures filled in, as far as they show."""

from softmax_lab.course.measures import measured
from softmax_lab.course.slides import Markup, Slide, Words, in_language
from softmax_lab.scene.experiment import Experiment
from softmax_lab.scene.names import described
from softmax_lab.scene.request import Request
from softmax_lab.scene.style import Scene
from softmax_lab.scene.worked_tables import tables_of
from softmax_lab.settings import View
from softmax_lab.text import Text
from softmax_lab.text.notation import exact


def slide_part(experiments: list[Experiment], request: Request) -> Scene | None:
    slide, view, t = request.slide, request.view, Text(request.view.lang)
    if not slide:
        return None
    runs = [(experiment.settings, experiment.run) for experiment in experiments]

    def said(words: Words) -> Markup:
        parts = in_language(words, view.lang)
        return [measured(p["measure"], view, runs) if isinstance(p, dict) else p for p in parts]

    # After a "what if", figures still hold, but claims may not.
    own = vars(slide.settings)
    changes = [described(k, v, t) for k, v in vars(request.settings).items() if v != own[k]]
    question, answer = said(slide.question), []
    if changes:
        question = [t("course.what_if", changes=t("title.separator").join(changes))]
    if view.stage == "answer" and all(run.finished and run.last_step for _, run in runs):
        quotes = any(isinstance(part, dict) for part in in_language(slide.answer, view.lang))
        answer = said(slide.answer) if quotes or not changes else []
        moral = [] if changes else said(slide.moral)
        answer += [t("course.joiner")] * bool(answer and moral) + moral
    shown = slide.opening_formulas + view.shown if view.stage == "question" else len(slide.formulas)
    return {
        "name": slide.name,
        "title": said(slide.title),
        "rates": _rates(slide, experiments, view),
        "question": question,
        "choices": [] if changes else list(map(said, slide.choices)),
        "right": slide.right - 1,
        "formulas": [{"words": said(words), "tree": tree} for words, tree in slide.formulas],
        "shown": shown,
        "tables": tables_of(slide, view, experiments),
        "answers": bool(slide.answer or slide.moral),
        "answer": answer,
        "stage": view.stage,
    }


def _rates(slide: Slide, experiments: list[Experiment], view: View) -> str:
    rates = [one.settings.lr for one in experiments if one.settings.optimizer != "newton"]
    rates += {"line_fit": [view.line_lr], "nudging": [view.hand_lr]}.get(slide.figure, [])
    return f"α = {', '.join(map(exact, dict.fromkeys(rates)))}" if rates else ""

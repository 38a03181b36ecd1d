"""The derivation, chapter by chapter: a formula, a few sentences, a thing to move, the source."""

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
import streamlit as st

from softmax_core import losses, model, optimizers
from softmax_lab.charts.chapters import line_fit_figure, loss_figure, probabilities_figure
from softmax_lab.course import worked_examples as workings
from softmax_lab.experiment import Experiment
from softmax_lab.notation import number, percent
from softmax_lab.pages import stage
from softmax_lab.pages.markup import by_class, say
from softmax_lab.pages.progress import compute_on
from softmax_lab.pages.visit import Visit
from softmax_lab.pages.widgets import button, holding, side_by_side, slider, switch
from softmax_lab.pages.worked import show_gradient_check, show_worked_step
from softmax_lab.player.component import show_figure
from softmax_lab.settings import SHIFT, Settings, View

COURSE_FORM = Settings(data="circle", reduction="sum", bias=False, lr=0.0003)
BY_HAND = Settings(data="three", reduction="sum", bias=False, steps=1)
LINE_STEPS = 60
PASSES = 5


def _line_fit(visit: Visit) -> None:
    t, fit = visit.t, workings.noisy_line()
    slider(visit, "line_lr")
    path = fit.path(visit.view.line_lr, LINE_STEPS)
    overshoots = path[1].gradient[0, 0] * path[0].gradient[0, 0] < 0
    figure = line_fit_figure(fit, path, t)
    with st.container(key="picture"):
        summary = f"{t('chapter.1.summary')} {figure['frames'][-1]['caption']}"
        show_figure(figure, summary, rate=3 if overshoots else 8, text=t.section("player"))


def show_scores(visit: Visit, hidden: bool = False) -> None:
    """Scores to drag, and what softmax makes of them. `hidden` keeps the result back."""
    t, view = visit.t, visit.view
    scores = np.array(view.scores) / view.temperature
    shift = SHIFT * view.shift / view.temperature
    steps = workings.softmax_steps(scores + shift)
    with st.container(key="scores"):
        side_by_side(visit, *("z1", "z2", "z3")[: len(scores)], "temperature")
        with st.container(horizontal=True):
            switch(visit, "shift")
            switch(visit, "two_classes")
        with st.container(key="picture"):
            shown = None if hidden else steps.probabilities
            summary = "" if hidden else ", ".join(map(percent, steps.probabilities))
            show_figure(
                probabilities_figure(scores, shift, shown, t), f"{t('chapter.2.summary')} {summary}"
            )
        if not hidden:
            columns = {"z / T": scores + shift, t("point.shifted"): steps.shifted}
            columns[t("point.exponential")] = steps.exponentials
            columns[t("chapter.2.divided", total=number(steps.total))] = steps.probabilities
            by_class(t, ["1", "2", "3"][: len(scores)], columns, -1, t("chapter.2.title"))


def _loss(visit: Visit) -> None:
    t, margin = visit.t, visit.view.margin
    slider(visit, "margin")
    (probability,), (loss,) = workings.two_class_curve(np.array([margin]))
    sentence = t("chapter.3.reading", probability=number(probability), loss=number(loss))
    say(sentence, "title")
    with st.container(key="picture"):
        show_figure(loss_figure(margin, t), sentence)


def _gradient(visit: Visit) -> None:
    t = visit.t
    slider(visit, "hand_lr")
    run = Experiment(replace(BY_HAND, lr=visit.view.hand_lr)).finish()
    show_worked_step(t, run)
    show_gradient_check(t, run)


def _stochastic(visit: Visit) -> None:
    slider(visit, "noisy_batch")
    full, batch = Settings(steps=PASSES), visit.view.noisy_batch
    steps = PASSES * -(-full.points * full.classes // batch)
    noisy = replace(full, optimizer="sgd" if batch == 1 else "minibatch", batch=batch, steps=steps)
    stage.prepare(visit, [full, noisy], "auto")
    with st.container(key="stage", horizontal=True):
        stage.show_stage(visit, View(lang=visit.view.lang, page="derivation", by="passes"))


class Chapter(NamedTuple):
    formulas: list[str]  # they follow its paragraphs, in turn
    demonstration: Callable[[Visit], None]
    source: list[Any]


CHAPTERS = {
    1: Chapter(
        [
            r"\hat y = w^\top x + b \qquad J = \sum_i \big(\hat y^{(i)} - y^{(i)}\big)^2",
            r"""\begin{aligned}
            \frac{\partial J}{\partial w_j} &= 2\sum_i
            \big(\hat y^{(i)} - y^{(i)}\big)\,x_j^{(i)} \\
            \frac{\partial J}{\partial b} &= 2\sum_i \big(\hat y^{(i)} - y^{(i)}\big)
            \end{aligned}""",
            r"w_j := w_j - \alpha \frac{\partial J}{\partial w_j} \qquad "
            r"b := b - \alpha \frac{\partial J}{\partial b}",
        ],
        _line_fit,
        [losses.squared_error, losses.loss_and_gradient, optimizers.GradientDescent.step],
    ),
    2: Chapter(
        [
            r"z_k = w_k^\top x \qquad P(y{=}k \mid x) = \frac{\exp(z_k)}{\sum_l \exp(z_l)}",
            r"\frac{\exp(z_k + a)}{\sum_l \exp(z_l + a)} = \frac{\exp(z_k)}{\sum_l \exp(z_l)}",
            r"""\begin{aligned} P(y{=}1 \mid x) &= \frac{1}{1 + \exp(z_2 - z_1)} \\
            &= \sigma\big((w_1 - w_2)^\top x\big) \end{aligned}""",
        ],
        show_scores,
        [model.bare_softmax, model.shift, model.softmax],
    ),
    3: Chapter(
        [
            r"L = \prod_i P\big(y{=}y^{(i)} \mid x^{(i)}\big)",
            r"J = -\log L = -\sum_i \sum_k y_k^{(i)} \log P\big(y{=}k \mid x^{(i)}\big)",
            r"-\log 1 = 0 \qquad \lim_{P \to 0} (-\log P) = \infty",
        ],
        _loss,
        [losses.to_the_letter, losses.sum_of_logs, losses.from_log_probabilities],
    ),
    4: Chapter(
        [
            r"""\begin{aligned} \ell &= -\log P(y \mid x) \\
            &= -z_y + \log \textstyle\sum_l \exp(z_l) \end{aligned}""",
            r"""\begin{aligned}
            \frac{\partial \ell}{\partial z_k} &= -y_k + \frac{\exp(z_k)}{\sum_l \exp(z_l)} \\
            &= P(y{=}k \mid x) - y_k \end{aligned}""",
            r"\frac{\partial J}{\partial w_{jk}} = "
            r"-\sum_i \big(y_k^{(i)} - P(y{=}k \mid x^{(i)})\big)\,x_j^{(i)}",
            r"""\begin{aligned}
            \frac{\partial J}{\partial w_j} &= 2\sum_i
            \big(\hat y^{(i)} - y^{(i)}\big)\,x_j^{(i)} \\
            \frac{\partial J}{\partial w_{jk}} &= \phantom{2}\sum_i
            \big(P_k^{(i)} - y_k^{(i)}\big)\,x_j^{(i)}
            \end{aligned}""",
        ],
        _gradient,
        [losses.cross_entropy, losses.loss_and_gradient, workings.finite_differences],
    ),
    5: Chapter(
        [
            r"w_k := w_k - \alpha\,\big(P_k^{(i)} - y_k^{(i)}\big)\,x^{(i)}",
            r"w_k := w_k - \frac{\alpha}{|B|} \sum_{i \in B} "
            r"\big(P_k^{(i)} - y_k^{(i)}\big)\,x^{(i)}",
        ],
        _stochastic,
        [optimizers.shuffled_batches, optimizers.GradientDescent.step],
    ),
}


@cache
def _source(chapter: int) -> str:
    return "\n\n".join(textwrap.dedent(inspect.getsource(f)) for f in CHAPTERS[chapter].source)


def turn_chapter(visit: Visit, by: int) -> None:
    if visit.view.chapter + by in CHAPTERS:
        visit.open_page("derivation", chapter=visit.view.chapter + by)


def show_derivation(visit: Visit) -> None:
    t, shown = visit.t, visit.view.chapter
    chapter = CHAPTERS[shown]
    with st.container(key="chapter"):
        words, demonstration = st.columns([2, 3], gap="medium")
        with words:
            for paragraph, formula in zip_longest(
                t.section(f"chapter.{shown}.text").values(), chapter.formulas
            ):
                st.markdown(paragraph)
                if formula:
                    st.latex(formula)
        with demonstration:
            chapter.demonstration(visit)
        say(t("derivation.source"), "title")
        st.code(_source(shown), wrap_lines=True)
    if not visit.view.present:
        with st.sidebar:
            _show_sidebar(visit)
    with st.container(horizontal=True, vertical_alignment="center"):
        compute_on(visit)


def _show_sidebar(visit: Visit) -> None:
    t, shown = visit.t, visit.view.chapter
    st.radio(
        t("control.chapter"),
        list(CHAPTERS),
        shown - 1,
        format_func=lambda n: f"{n}\\. {t(f'chapter.{n}.title')}",
        **holding(visit, "chapter", shown, lambda n: visit.open_page("derivation", chapter=n)),
    )
    button(visit, "derivation.course_form", partial(_open_course_form, visit), width="stretch")
    say(t("derivation.course_hint"), "hint")


def _open_course_form(visit: Visit) -> None:
    visit.open_page("playground", pins=())
    visit.settings = COURSE_FORM

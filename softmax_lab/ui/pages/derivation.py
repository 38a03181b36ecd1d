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
from softmax_lab.course import worked_examples
from softmax_lab.scene.chapters import loss_reading
from softmax_lab.settings import SHIFT, Settings
from softmax_lab.text.notation import number
from softmax_lab.ui.markup import by_class, say
from softmax_lab.ui.pages.worked_step import show_gradient_check, show_worked_step
from softmax_lab.ui.session import Session
from softmax_lab.ui.stage import request_scene, show_player
from softmax_lab.ui.widgets import button, holding, side_by_side, slider, switch

COURSE_FORM = Settings(data="circle", reduction="sum", bias=False, lr=0.0003)
BY_HAND = Settings(data="three", reduction="sum", bias=False, steps=1)
PASSES = 5


def _show_picture() -> None:
    with st.container(key="picture", horizontal=True):
        show_player()


def _line_fit(session: Session) -> None:
    slider(session, "line_lr")
    _show_picture()


def _loss(session: Session) -> None:
    slider(session, "margin")
    say(loss_reading(session.view.margin, session.t), "title")
    _show_picture()


def show_scores(session: Session, hidden: bool = False) -> None:
    """Scores to drag, and what softmax makes of them. `hidden` keeps the result back."""
    t, view = session.t, session.view
    scores = (np.array(view.scores) + SHIFT * view.shift) / view.temperature
    steps = worked_examples.softmax_steps(scores)
    with st.container(key="scores"):
        side_by_side(session, *("z1", "z2", "z3")[: len(scores)], "temperature")
        with st.container(horizontal=True):
            switch(session, "shift")
            switch(session, "two_classes")
        _show_picture()
        if not hidden:
            columns = {"z / T": scores, t("point.shifted"): steps.shifted}
            columns[t("point.exponential")] = steps.exponentials
            columns[t("chapter.2.divided", total=number(steps.total))] = steps.probabilities
            by_class(t, ["1", "2", "3"][: len(scores)], columns, -1, t("chapter.2.title"))


def _gradient(session: Session) -> None:
    slider(session, "hand_lr")
    for show in show_worked_step, show_gradient_check:
        show(session.t, replace(BY_HAND, lr=session.view.hand_lr))


def _stochastic(session: Session) -> None:
    slider(session, "noisy_batch")
    with st.container(key="stage", horizontal=True):
        show_player()


def _full_against_noisy(batch: int) -> list[Settings]:
    full = Settings(steps=PASSES)
    steps = PASSES * -(-full.points * full.classes // batch)
    optimizer = "sgd" if batch == 1 else "minibatch"
    return [full, replace(full, optimizer=optimizer, batch=batch, steps=steps)]


class Chapter(NamedTuple):
    formulas: list[str]  # they follow its paragraphs, in turn
    demonstration: Callable[[Session], None]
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
        [model.softmax],
    ),
    3: Chapter(
        [
            r"L = \prod_i P\big(y{=}y^{(i)} \mid x^{(i)}\big)",
            r"J = -\log L = -\sum_i \sum_k y_k^{(i)} \log P\big(y{=}k \mid x^{(i)}\big)",
            r"-\log 1 = 0 \qquad \lim_{P \to 0} (-\log P) = \infty",
        ],
        _loss,
        [losses.cross_entropy],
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
        [losses.cross_entropy, losses.loss_and_gradient, worked_examples.finite_differences],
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


def turn_chapter(session: Session, by: int) -> None:
    if session.view.chapter + by in CHAPTERS:
        session.open_page("derivation", chapter=session.view.chapter + by)


def show_derivation(session: Session) -> None:
    t, shown = session.t, session.view.chapter
    chapter = CHAPTERS[shown]
    runs = _full_against_noisy(session.view.noisy_batch) if shown == 5 else []
    request_scene(session, runs, "auto", (shown, session.view.line_lr))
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
            chapter.demonstration(session)
        say(t("derivation.source"), "title")
        st.code(_source(shown), wrap_lines=True)
    if not session.view.present:
        with st.sidebar:
            _show_sidebar(session)


def _show_sidebar(session: Session) -> None:
    t, shown = session.t, session.view.chapter
    titles = {n: f"{n}\\. {t(f'chapter.{n}.title')}" for n in CHAPTERS}
    turn = lambda chapter: session.open_page("derivation", chapter=chapter)  # noqa: E731
    st.radio(
        t("control.chapter"),
        list(CHAPTERS),
        shown - 1,
        format_func=titles.__getitem__,
        **holding("chapter", shown, turn, titles.values()),
    )
    button(session, "derivation.course_form", partial(_open_course_form, session), width="stretch")
    say(t("derivation.course_hint"), "hint")


def _open_course_form(session: Session) -> None:
    session.open_page("playground", pins=())
    session.settings = COURSE_FORM

"""Calculations with every term written out, as the tables of a slide."""

from collections.abc import Iterable

import numpy as np

from softmax_core.datasets import THREE_POINTS, Split
from softmax_core.model import Floats, softmax
from softmax_core.runs import Recipe, Run
from softmax_lab.course.slides import Slide
from softmax_lab.course.worked_examples import Sample, finite_differences, follow_sample
from softmax_lab.scene.experiment import Experiment
from softmax_lab.scene.style import Scene
from softmax_lab.settings import View
from softmax_lab.text import Text
from softmax_lab.text.notation import exact, number

MOST_POINTS_WRITTEN = 4


def by_hand(rate: float) -> Run:
    """One step on three points, in the course's own form."""
    data = Split(THREE_POINTS, THREE_POINTS.rows(np.arange(0)))
    return Run(data, Recipe(rate, steps=1, bias=False, reduction="sum")).advance()


def samples_of(run: Run) -> list[Sample]:
    objective = run.objective
    pairs = zip(objective.inputs.T, objective.labels, strict=True)
    return [follow_sample(objective, run.weights[0], inputs, label) for inputs, label in pairs]


def tables_of(slide: Slide, view: View, experiments: list[Experiment]) -> list[Scene]:
    """`late` ones keep their room, but show only once the question has been put."""
    t, late = Text(view.lang), bool(slide.question)
    tables = []
    if slide.figure == "scores":
        tables = [_softmax(view, t)]
    elif slide.figure == "errors":
        tables = [_errors(by_hand(view.hand_lr), t)]
    elif slide.figure == "nudging":
        tables = [_nudging(by_hand(view.hand_lr), t)]
    elif slide.figure == "worked" and experiments:
        run = experiments[0].run
        if run.objective.samples <= MOST_POINTS_WRITTEN and run.recipe.optimizer == "gd":
            tables = [_errors(run, t), *_step(run, t)]
    return [table | {"late": late} for table in tables]


def _vector(values: Floats, digits: int = 3) -> str:
    return f"({', '.join(f'{v + 0:.{digits}g}' for v in values.round(12))})".replace("-", "−")


def _table(
    sentence: str, header: list[str], rows: Iterable[list[str]], classes: Iterable[int]
) -> Scene:
    return {
        "sentence": sentence,
        "header": header,
        "rows": list(rows),
        "classes": [int(k) for k in classes],
    }


def _softmax(view: View, t: Text) -> Scene:
    scores = np.array(view.tempered_scores)
    shift = scores.max() if view.shift else 0  # else they would overflow
    columns = {"z" if view.temperature == 1 else "z / T": scores}
    if shift:
        columns[t("point.shifted")] = scores - shift
    exponentials = columns[t("point.exponential")] = np.exp(scores - shift)
    columns[t("figure.divided", total=number(exponentials.sum(), 3))] = softmax(scores)
    classes = range(len(scores))
    rows = ([str(k + 1), *(number(column[k], 3) for column in columns.values())] for k in classes)
    return _table("", [t("point.class"), *columns], rows, classes)


def _errors(run: Run, t: Text) -> Scene:
    rows = (
        [*map(_vector, (one.inputs, softmax(one.scores).round(2), one.errors.round(2)))]
        for one in samples_of(run)
    )
    return _table(t("worked.errors"), ["x", "P", "P − y"], rows, run.objective.labels)


def _step(run: Run, t: Text) -> list[Scene]:
    samples, share = samples_of(run), run.objective.scale / run.objective.samples
    classes, rate = range(run.objective.classes), exact(run.recipe.lr)
    before, gradient, after = run.weights[0], run.gradients[0], run.next_weights[0]
    terms = (
        [
            str(k + 1),
            *(_vector(one.errors[k] * one.inputs * share, 2) for one in samples),
            _vector(gradient[k]),
        ]
        for k in classes
    )
    updates = (
        [str(k + 1), f"{_vector(before[k])} − {rate} × {_vector(gradient[k])} =", _vector(after[k])]
        for k in classes
    )
    points = [f"x = {_vector(one.inputs)}" for one in samples]
    return [
        _table(t("worked.gradient"), [t("point.class"), *points, "∂J/∂w"], terms, classes),
        _table(
            t("worked.update"),
            [t("point.class"), "w − α ∂J/∂w", t("weights.next")],
            updates,
            classes,
        ),
    ]


def _nudging(run: Run, t: Text) -> Scene:
    objective, weights, classes = run.objective, run.weights[1], range(run.objective.classes)
    ours, nudged = run.gradients[1], finite_differences(lambda w: objective.at(w).loss, weights)
    rows = ([str(k + 1), _vector(ours[k], 5), _vector(nudged[k], 5)] for k in classes)
    sentence = t("worked.check", gap=number(abs(ours - nudged).max()))
    return _table(
        sentence, [t("point.class"), t("worked.formula"), t("worked.nudged")], rows, classes
    )

"""The first step on a few points, with every term written out."""

from dataclasses import replace

from softmax_core.model import Floats
from softmax_core.runs import Run
from softmax_lab.course.worked_examples import finite_differences, follow_sample, softmax_steps
from softmax_lab.data.sources import load_data
from softmax_lab.settings import Settings
from softmax_lab.text import Text
from softmax_lab.text.notation import exact, number
from softmax_lab.ui.markup import Cell, class_cell, say, show_table, strong

Rows = list[list[str | Cell]]


def _vector(values: Floats, digits: int = 3) -> str:
    return f"({', '.join(f'{v + 0:.{digits}g}' for v in values.round(12))})".replace("-", "−")


def _first_step(settings: Settings) -> Run:
    return Run(load_data(settings).split, replace(settings.recipe, steps=1)).advance()


def show_worked_step(t: Text, settings: Settings) -> None:
    run = _first_step(settings)
    objective, rate = run.objective, exact(run.recipe.lr)
    before, after = run.weights[0], run.next_weights[0]
    gradient = objective.at(before).gradient
    samples = [
        follow_sample(objective, before, inputs, label)
        for inputs, label in zip(objective.inputs.T, objective.labels, strict=True)
    ]

    errors: Rows = []
    for sample, label in zip(samples, objective.labels, strict=True):
        point = class_cell(_vector(sample.inputs), label)
        probabilities = _vector(softmax_steps(sample.scores).probabilities)
        errors.append([point, probabilities, _vector(sample.errors), number(sample.loss)])
    share = objective.scale / objective.samples
    terms: Rows = []
    updates: Rows = []
    for k, name in enumerate(run.data.train.class_names):
        shares = [_vector(sample.errors[k] * sample.inputs * share) for sample in samples]
        terms.append([class_cell(name, k), *shares, strong(_vector(gradient[k]))])
        update = f"{_vector(before[k])} − {rate} × {_vector(gradient[k])} ="
        updates.append([class_cell(name, k), update, strong(_vector(after[k]))])

    points = [f"x = {_vector(sample.inputs)}" for sample in samples]
    _table(t("worked.errors"), ["x", "P", "P − y", "−log P"], errors)
    _table(t("worked.gradient"), [t("point.class"), *points, "∂J/∂w"], terms)
    _table(t("worked.update"), [t("point.class"), "w − α ∂J/∂w", t("weights.next")], updates)
    say(t("worked.loss", before=number(run.losses[0]), after=number(run.losses[1])), "title")


def show_gradient_check(t: Text, settings: Settings) -> None:
    run = _first_step(settings)
    objective, weights = run.objective, run.weights[1]
    ours = objective.at(weights).gradient
    nudged = finite_differences(lambda w: objective.at(w).loss, weights)
    rows: Rows = [
        [class_cell(name, k), _vector(ours[k], 7), _vector(nudged[k], 7)]
        for k, name in enumerate(run.data.train.class_names)
    ]
    _table(t("worked.check"), [t("point.class"), t("worked.formula"), t("worked.nudged")], rows)
    say(t("worked.agreement", gap=number(abs(ours - nudged).max())), "hint")


def _table(sentence: str, header: list[str], rows: Rows) -> None:
    say(sentence)
    show_table(header, rows, sentence)

"""The numbers behind the picture, at the step where the player has paused."""

from functools import partial

import numpy as np

from softmax_app.notation import exact, number, percent, term_names
from softmax_app.pages.markup import Cell, class_cell, say, show_table, strong
from softmax_app.pages.stage import focus
from softmax_app.pages.visit import Visit
from softmax_app.pages.widgets import menu
from softmax_app.scene import class_names
from softmax_app.text import Text
from softmax_core.metrics import confusion, recall
from softmax_core.model import Floats
from softmax_core.runs import Run
from softmax_core.workings import follow_sample, softmax_steps


def show_panel(visit: Visit, panel: str, by: str) -> None:
    t, clock, index = visit.t, visit.playback.clock, focus(visit)
    if clock is None:
        say(t(f"panel.{panel}"), "title")
        say(t("panel.playing"), "hint")
        return
    experiment = visit.experiments[index]
    run, snapshot = experiment.run, experiment.snapshot(clock, by)
    title = t("panel.title", name=t(f"panel.{panel}"), step=run.steps[snapshot])
    say(f"{'ABCD'[index]} · {title}" if len(visit.experiments) > 1 else title, "title")
    contents = {"point": _point, "weights": _weights, "errors": _errors}[panel]
    contents(visit, run, snapshot, class_names(experiment, t))


def vector(values: Floats, decimals: int = 3) -> str:
    return f"({', '.join(number(value, decimals) for value in values)})"


def _point(visit: Visit, run: Run, snapshot: int, names: list[str]) -> None:
    t, spot, train = visit.t, visit.spot, run.data.train
    if spot is None:
        say(t("point.hint"), "hint")
        return
    x = np.array([spot.x, spot.y][: train.X.shape[1]])
    if spot.row is None:
        label = visit.supposed = min(visit.supposed, len(names) - 1)
        say(t("point.spot", x=vector(x)))
        suppose = partial(setattr, visit, "supposed")
        menu(visit, "supposed", label, range(len(names)), suppose, names.__getitem__)
    else:
        label = int(train.y[spot.row])
        say(t("point.sample", x=vector(x), name=names[label]))
    inputs = run.features.inputs(x[None])[:, 0]
    sample = follow_sample(run.objective, run.weights[snapshot], inputs, label)
    say(t("point.inputs", terms=", ".join(term_names(run)), values=vector(inputs)))

    columns = {t("point.score"): sample.scores}
    if run.recipe.loss == "softmax":
        steps = softmax_steps(sample.scores)
        columns |= {t("point.shifted"): steps.shifted, t("point.exponential"): steps.exponentials}
        columns[t("point.probability")] = steps.probabilities
        p, total = number(steps.probabilities[label]), number(steps.total)
        sentence = t("point.loss", total=total, probability=p, loss=number(sample.loss))
    else:
        columns[t("point.target")] = sample.targets
        sentence = t("point.squared_loss", loss=number(sample.loss))
    by_class(t, names, columns, label, t("panel.point"))
    say(sentence)

    share = "point.share_of_sum" if run.objective.summed else "point.share_of_mean"
    say(t(share, points=run.objective.samples))
    error = t("point.error" if run.recipe.loss == "softmax" else "point.squared_error")
    terms = {f"× {term}": sample.gradient[:, j] for j, term in enumerate(term_names(run))}
    by_class(t, names, {error: sample.errors, **terms}, label, t("point.gradient"))


def by_class(t: Text, names: list[str], columns: dict[str, Floats], bold: int, name: str) -> None:
    """A table with one row a class."""
    rows = (
        [class_cell(label, k), *(strong(number(c[k]), k == bold) for c in columns.values())]
        for k, label in enumerate(names)
    )
    show_table([t("point.class"), *columns], rows, name)


def _weights(visit: Visit, run: Run, snapshot: int, names: list[str]) -> None:
    t, recipe = visit.t, run.recipe
    weights, batch = run.weights[snapshot], run.batches[snapshot]
    if snapshot >= len(run.next_weights):  # the next step is still to be computed
        return
    following, rate = run.next_weights[snapshot], exact(recipe.rate_at(run.steps[snapshot]))
    with np.errstate(over="ignore", invalid="ignore"):
        gradient, change = run.objective.at(weights, batch).gradient, following - weights
    plain = recipe.optimizer in ("gd", "minibatch", "sgd")
    say(t(f"rule.{recipe.optimizer}", lr=rate))

    terms = [t("weights.bias") if term == "1" else term for term in term_names(run)]
    header = [t("point.class"), t("weights.term"), "w"]
    header += ["− α ×", "∂J/∂w"] if plain else ["∂J/∂w", t("weights.change")]
    rows = []
    for k, j in np.ndindex(weights.shape):
        slope = number(gradient[k, j])
        update = [f"− {rate} ×", slope] if plain else [slope, number(change[k, j])]
        result = strong(f"{'=' if plain else '→'} {number(following[k, j])}")
        name = class_cell(names[k] if j == 0 else "", k)
        rows.append([name, terms[j], number(weights[k, j]), *update, result])
    show_table([*header, t("weights.next")], rows, t("panel.weights"))

    if recipe.standardise:
        scalings = zip("₁₂", run.features.centre, run.features.scale, strict=False)
        formulas = (f"u{j} = (x{j} − {number(m)}) / {number(s)}" for j, m, s in scalings)
        formulas = (formula.replace("− −", "+ ") for formula in formulas)
        say(t("weights.standardised", formulas=", ".join(formulas)), "hint")
    else:
        say(t("weights.raw"), "hint")
    say(t("weights.arrows"), "hint")


def _errors(visit: Visit, run: Run, snapshot: int, names: list[str]) -> None:
    t, weights = visit.t, run.weights[snapshot]
    if not weights.any():
        say(t("errors.no_winner"), "hint")
        return
    for part, objective in ("train", run.objective), ("test", run.test_objective):
        if not objective.samples:
            continue
        counts = confusion(weights, objective)
        say(t(f"errors.{part}", right=np.trace(counts), points=objective.samples))
        rows = []
        for k, found in enumerate(recall(counts)):
            shares = counts[k] / max(1, counts[k].sum())
            cells = [_shaded(f"{n:,}", shares[j], j == k) for j, n in enumerate(counts[k])]
            rows.append([class_cell(names[k], k), *cells, strong(percent(found))])
        show_table([t("errors.corner"), *names, t("errors.recall")], rows, t(f"player.{part}"))


def _shaded(text: str, share: float, right: bool) -> Cell:
    colour = "0 114 178" if right else "213 94 0"
    return Cell(text, f"background: rgb({colour} / {0.45 * share**0.5:.2f})")


def show_worked_step(t: Text, run: Run) -> None:
    """The first step on a few points, with every term written out."""
    objective, names = run.objective, run.data.train.class_names
    before, after = run.weights[0], run.next_weights[0]
    samples = [
        follow_sample(objective, before, inputs, label)
        for inputs, label in zip(objective.inputs.T, objective.labels, strict=True)
    ]

    def short(values: Floats) -> str:
        return f"({', '.join(f'{v + 0:.3g}' for v in values.round(12))})".replace("-", "−")

    say(t("worked.errors"))
    rows = (
        [
            class_cell(short(s.inputs), k),
            short(softmax_steps(s.scores).probabilities),
            short(s.errors),
            number(s.loss),
        ]
        for k, s in enumerate(samples)
    )
    show_table(["x", "P", "P − y", "−log P"], rows, t("worked.errors"))
    say(t("worked.gradient"))
    gradient = objective.at(before).gradient
    rows = (
        [class_cell(name, k), *(short(s.gradient[k]) for s in samples), strong(short(gradient[k]))]
        for k, name in enumerate(names)
    )
    header = [t("point.class"), *(f"x = {short(s.inputs)}" for s in samples), "∂J/∂w"]
    show_table(header, rows, t("worked.gradient"))
    say(t("worked.update"))
    rate = exact(run.recipe.lr)
    rows = (
        [
            class_cell(name, k),
            f"{short(before[k])} − {rate} × {short(gradient[k])} =",
            strong(short(after[k])),
        ]
        for k, name in enumerate(names)
    )
    show_table([t("point.class"), "w − α ∂J/∂w", t("weights.next")], rows, t("worked.update"))
    say(t("worked.loss", before=number(run.losses[0]), after=number(run.losses[1])), "title")

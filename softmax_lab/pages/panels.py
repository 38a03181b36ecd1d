"""The numbers behind the picture, at the step where the player has paused."""

from functools import partial
from itertools import product

import numpy as np

from softmax_core.runs.metrics import confusion, recall
from softmax_core.model import Floats
from softmax_core.runs import Run
from softmax_lab.course.worked_examples import follow_sample, softmax_steps
from softmax_lab.names import class_names, lettered
from softmax_lab.notation import exact, number, percent, term_names
from softmax_lab.pages.markup import Cell, by_class, class_cell, say, show_table, strong
from softmax_lab.pages.visit import Visit
from softmax_lab.pages.widgets import menu


def show_panel(visit: Visit, panel: str, by: str) -> None:
    t, clock, index = visit.t, visit.playback.clock, visit.focus
    if clock is None:
        say(t(f"panel.{panel}"), "title")
        say(t("panel.playing"), "hint")
        return
    experiment = visit.experiments[index]
    run, snapshot = experiment.run, experiment.snapshot(clock, by)
    title = t("panel.title", name=t(f"panel.{panel}"), step=run.steps[snapshot])
    say(lettered(title, index, len(visit.experiments)), "title")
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


def _weights(visit: Visit, run: Run, snapshot: int, names: list[str]) -> None:
    t, recipe = visit.t, run.recipe
    weights, batch = run.weights[snapshot], run.batches[snapshot]
    if snapshot >= len(run.next_weights):  # the next step is still to be computed
        return
    following, rate = run.next_weights[snapshot], exact(recipe.rate_at(run.steps[snapshot]))
    with np.errstate(over="ignore", invalid="ignore"):
        gradient, change = run.objective.at(weights, batch).gradient, following - weights
        # A sum that should be 0 comes out near 1e-16, which would only puzzle.
        weights, gradient, change, following = (
            np.where(abs(values) < 1e-14, 0, values)
            for values in (weights, gradient, change, following)
        )
    plain = recipe.optimizer in ("gd", "minibatch", "sgd")
    say(t(f"rule.{recipe.optimizer}", lr=rate))

    terms = [t("weights.bias") if term == "1" else term for term in term_names(run)]
    header = [t("point.class"), t("weights.term"), "w"]
    header += ["− α ×", "∂J/∂w"] if plain else ["∂J/∂w", t("weights.change")]
    rows: list[list[str | Cell]] = []
    for k, j in product(range(len(names)), range(len(terms))):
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
        rows: list[list[str | Cell]] = []
        for k, found in enumerate(recall(counts)):
            shares = counts[k] / max(1, counts[k].sum())
            cells = [_shaded(f"{n:,}", shares[j], j == k) for j, n in enumerate(counts[k])]
            rows.append([class_cell(names[k], k), *cells, strong(percent(found))])
        show_table([t("errors.corner"), *names, t("errors.recall")], rows, t(f"player.{part}"))


def _shaded(text: str, share: float, right: bool) -> Cell:
    colour = "0 114 178" if right else "213 94 0"
    return Cell(text, f"background: rgb({colour} / {0.45 * share**0.5:.2f})")

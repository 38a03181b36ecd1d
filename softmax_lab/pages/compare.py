"""Pinned runs, the race of learning rates, and references to hold a run against."""

from dataclasses import replace
from functools import partial

import streamlit as st

from softmax_core.runs.references import largest_difference
from softmax_lab.notation import number
from softmax_lab.pages.markup import say
from softmax_lab.pages.visit import Visit
from softmax_lab.pages.widgets import button, segments
from softmax_lab.scene import has_best_rule
from softmax_lab.settings import CHOICES, LETTERS, MOST_PINS, Settings


def runs_to_show(visit: Visit) -> list[Settings]:
    """The pinned runs, and that of the controls while there is room."""
    if visit.tool:
        return [visit.settings]
    return list(dict.fromkeys([*visit.view.pins, visit.settings]))[:MOST_PINS]


def show_compare(visit: Visit) -> None:
    t, view, settings = visit.t, visit.view, visit.settings
    with st.container(horizontal=True, vertical_alignment="center"):
        no_room = len(view.pins) == MOST_PINS or settings in view.pins
        pin = partial(visit.look, pins=(*view.pins, settings))
        button(visit, "compare.pin", pin, icon=":material/keep:", disabled=no_room)
        no_rate = settings.optimizer == "newton" or not _current(visit)
        button(visit, "compare.race", partial(_race, visit), disabled=no_rate)
        for letter, pinned in zip(LETTERS, view.pins, strict=False):
            unpin = partial(visit.look, pins=tuple(p for p in view.pins if p != pinned))
            button(visit, f"unpin.{letter}", unpin, label=t("compare.unpin", letter=letter))
        labels = {by: t(f"by.{by}") for by in CHOICES["by"]}
        segments(visit, "by", view.by, labels, partial(_count_by, visit), required=True)
        labels = {key: t(f"refs.{key}") for key in CHOICES["refs"]}
        choose = lambda refs: visit.look(refs=tuple(refs))  # noqa: E731
        segments(visit, "refs", list(view.refs), labels, choose, selection_mode="multi")
    if visit.experiments:
        say(" ".join(_about(visit, key) for key in view.refs) or t("compare.hint"), "hint")


def _current(visit: Visit) -> bool:
    return any(e.settings == visit.settings and e.run.finished for e in visit.experiments)


def _count_by(visit: Visit, by: str) -> None:
    visit.look(by=by)
    visit.playback.cue("auto" if visit.view.autoplay else "wait")


def _race(visit: Visit) -> None:
    for experiment in visit.experiments:
        if experiment.settings == visit.settings:
            rates = experiment.racing_rates()
            pins = [replace(experiment.settings, lr=rate, changes=()) for rate in rates]
            visit.settings = pins[1]
            visit.look(pins=tuple(dict.fromkeys(pins)))
            return


def _about(visit: Visit, reference: str) -> str:
    t, experiment = visit.t, visit.experiments[visit.focus]
    run = experiment.run
    if reference == "best":
        return t("about.best" if has_best_rule(experiment.settings) else "about.no_best")
    if reference == "optimum":
        if not experiment.optimum:
            return t("about.no_optimum")
        return t("about.optimum", loss=number(experiment.optimum[1]))
    theirs, inputs = experiment.scikit_learn, run.objective.inputs
    if theirs is None:
        return t("about.no_sklearn")
    sentence = t("about.sklearn", gap=number(largest_difference(theirs, run.weights[-1], inputs)))
    if experiment.optimum:
        gap = largest_difference(theirs, experiment.optimum[0], inputs)
        sentence += " " + t("about.sklearn_optimum", gap=number(gap))
    return sentence

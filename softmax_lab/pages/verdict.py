"""One sentence on how a run went, and a button that applies the remedy."""

from dataclasses import replace

from softmax_lab.names import lettered
from softmax_lab.pages.markup import say
from softmax_lab.pages.visit import Visit
from softmax_lab.pages.widgets import button


def show_verdict(visit: Visit, index: int, with_remedy: bool = True) -> None:
    t, experiment, runs = visit.t, visit.experiments[index], len(visit.experiments)
    if experiment.stopped:
        say(lettered(t("run.stopped", step=experiment.run.last_step), index, runs), "verdict")
        return
    found = experiment.diagnosis
    say(lettered(t(f"diagnosis.{found.kind}", **found.figures), index, runs), "verdict")

    def apply() -> None:
        visit.settings = replace(experiment.settings, **found.remedy)

    if found.remedy and with_remedy:
        button(visit, "remedy", apply, label=t(f"remedy.{found.kind}", **found.remedy))

"""The sentences under the charts: progress, the references, the diagnosis and its remedy."""

from dataclasses import replace

from softmax_lab.scene import references
from softmax_lab.scene.experiment import Experiment
from softmax_lab.scene.names import described, lettered
from softmax_lab.scene.request import Request
from softmax_lab.scene.style import Scene
from softmax_lab.settings import View
from softmax_lab.settings.link import write_link
from softmax_lab.text import Text


def diagnosed(request: Request) -> int | None:
    """The run whose diagnosis is shown, if any is. A slide speaks for its own settings."""
    slide, view = request.slide, request.view
    if slide and (view.stage != "answer" or request.settings == slide.settings):
        return None
    refused = not request.entries or request.entries[request.focus].settings.steps == 0
    return None if refused or request.remark else request.focus


def words_part(experiments: list[Experiment], request: Request) -> Scene:
    view, t = request.view, Text(request.view.lang)
    words: Scene = {"page": view.page}
    if any(experiment.computing for experiment in experiments):
        done = sum(experiment.run.last_step for experiment in experiments)
        total = sum(experiment.run.recipe.most_steps for experiment in experiments)
        words["progress"] = {"share": done / total, "text": t("run.computing", done=done, of=total)}
    if (index := diagnosed(request)) is not None:
        words |= _verdict(experiments, index, view, t)
    elif request.remark:
        words["verdict"] = request.remark
    if view.page == "playground" and view.refs and experiments:
        about = (references.sentence(experiments[request.focus], key, t) for key in view.refs)
        words["hint"] = " ".join(about)
    return words


def _verdict(experiments: list[Experiment], index: int, view: View, t: Text) -> Scene:
    experiment, runs = experiments[index], len(experiments)
    if experiment.stopped:
        return {"verdict": lettered(t("run.stopped", step=experiment.run.last_step), index, runs)}
    if not (found := experiment.findings.get("diagnosis")):
        return {}
    words: Scene = {"verdict": lettered(t(f"diagnosis.{found.kind}", **found.figures), index, runs)}
    recipe = vars(experiment.run.recipe)
    changes = {key: value for key, value in found.remedy.items() if value != recipe.get(key)}
    if changes and view.page == "playground":
        named = t("title.separator").join(described(*change, t) for change in changes.items())
        link = write_link(replace(experiment.settings, **changes), View())
        words["remedy"] = {"label": t("run.remedy", changes=named), "run": index, "link": link}
    return words

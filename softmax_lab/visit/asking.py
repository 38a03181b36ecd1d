"""From a visit's state to the Request for its Scene."""

from softmax_lab.data.sources import Refusal, load_data
from softmax_lab.scene.request import Request, admitted
from softmax_lab.settings import LETTERS, Settings
from softmax_lab.visit.state import Visit

ACTIONS = {"question": "wait", "play": "play", "answer": "end"}


def runs_to_show(visit: Visit) -> list[Settings]:
    """A slide's, or else the pinned runs and that of the controls while there is room."""
    if visit.slide:
        return visit.slide.runs(visit.settings, visit.view)
    if visit.tool:
        return [visit.settings]
    return list(dict.fromkeys([*visit.view.pins, visit.settings]))[: len(LETTERS)]


def ask(visit: Visit) -> list[str]:
    """Show the visit's runs, and return why any of them is refused."""
    playback, view, wanted = visit.playback, visit.view, runs_to_show(visit)
    known = {entry.settings.data_only: entry.data for entry in visit.request.entries}
    entries, refusals = [], []
    for settings in wanted:
        try:
            data = None if settings.data == "upload" else known.get(settings.data_only)
            entry, refusal = admitted(settings, data or load_data(settings, visit.upload))
        except Refusal as error:
            refusals.append(error.sentence(visit.t))
        else:
            entries.append(entry._replace(stop=playback.stops.get(settings)))
            refusals += [refusal.sentence(visit.t)] if refusal else []
    if not visit.slide and visit.settings not in wanted:
        refusals.append(visit.t("compare.full"))

    place = view.by, visit.slide and (view.slide, view.stage)
    runs = *((entry.settings, entry.data.key) for entry in entries), view.line_lr
    if playback.occasion not in (None, (place, runs)):
        action = ACTIONS[view.stage] if visit.slide else "auto" if view.autoplay else "wait"
        what_if = action == "end" and playback.occasion[0] == place
        playback.start("play" if what_if else action)
    playback.occasion = place, runs
    playback.stops = {key: step for key, step in playback.stops.items() if key in wanted}
    drawing = visit.tool is not None
    visit.show(Request(tuple(entries), view, visit.settings, playback.cue, drawing, visit.slide))
    return list(dict.fromkeys(refusals))

"""The states of a site that need no Python: the opening run, and every beat of every slide.

Each says where the clicker and the bar's controls lead from it, so the browser decides nothing.
"""

import copy
from collections.abc import Iterator
from itertools import product
from typing import Any
from urllib.parse import urlencode

from softmax_core.runs.references import drain
from softmax_lab.course.reading import served_course
from softmax_lab.settings.link import NUMBERED
from softmax_lab.settings.query import query_of
from softmax_lab.site.host import Host
from softmax_lab.text import LANGUAGES
from softmax_lab.visit import Visit

LOOKS = [
    urlencode({"lang": lang, "present": present}) for lang, present in product(LANGUAGES, (0, 1))
]


def key_of(link: str) -> str:
    """As js/site.js spells it."""
    return urlencode(sorted(query_of(link).items()))


def recorded_links() -> list[str]:
    places = [""]
    for slide in served_course().slides:
        places += (urlencode({"slide": slide.name, **beat._asdict()}) for beat in slide.beats)
    return [Visit(f"{place}&{look}").link for place, look in product(places, LOOKS)]


def other_spellings() -> dict[str, str]:
    """Links that people write, and the recorded ones that they come to."""
    places = ["page=course"]
    places += (f"{key}={n + 1}" for key, names in NUMBERED.values() for n in range(len(names)))
    written = [f"{place}&{Visit(look).link}" for place, look in product(places, LOOKS)]
    return {
        key_of(one): key_of(visit.link) for one in written if not (visit := Visit(one)).bad_keys
    }


def recording(host: Host, link: str) -> dict[str, Any]:
    host.visit.open_link(link)
    host.visit.playback.occasion = (), ()  # as on opening the page
    page = host.page() | {"link": None}
    scene = drain(host.stage.whole(host.visit.request))
    return {"page": page, "scene": scene | {"cue": scene["cue"] | {"id": ""}}}


def leads(host: Host) -> dict[str, str]:
    """Where each event takes the visit, by the name that js/site.js gives the event."""
    found, here = {}, host.visit
    for name, event in _events(host):
        host.visit = visit = copy.copy(here)
        visit.playback = copy.copy(here.playback)
        host.obey(event)
        if not visit.slide:
            visit.look(slide="")
        found[name] = visit.link
    host.visit = here
    return found


def _events(host: Host) -> Iterator[tuple[str, dict[str, Any]]]:
    for by in 1, -1:
        yield f"turn {by}", {"type": "turn", "by": by}
    for kind, end in product(("play", "pause"), (False, True)):
        yield f"{kind} {end:d}", {"type": kind, "atEnd": end, "clock": 0, "steps": []}
    for control in host.controls()["bar"]:
        for value in control.options or [""]:
            yield f"{control.name} {value}", {"type": "set", "name": control.name, "value": value}

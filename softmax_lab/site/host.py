"""Runs in the visitor's browser, where js/worker.js passes it events and gives it turns."""

import json
import pickle
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from softmax_lab.course.listings import listing
from softmax_lab.course.reading import serve
from softmax_lab.course.slides import Course
from softmax_lab.data.columns import Columned
from softmax_lab.data.sources import STORED
from softmax_lab.data.stored import StoredTable
from softmax_lab.scene.request import Cue
from softmax_lab.scene.stage import Stage
from softmax_lab.scene.style import Scene
from softmax_lab.site.controls import Control, file_controls, site_controls
from softmax_lab.visit import Visit
from softmax_lab.visit.asking import ask
from softmax_lab.visit.events import Event, handle, is_current

BAGGAGE = "baggage.pickle"


class Baggage(NamedTuple):
    """What was read when the page was published."""

    course: Course
    tables: dict[str, Columned]
    controls: tuple[str, ...] | None = None  # of a single file; a site has them all


class Host:
    def __init__(self, controls: tuple[str, ...] | None = None) -> None:
        self.visit, self.stage, self._ticked = Visit(""), Stage(), controls
        self._jobs: dict[str, Iterator[Scene | None]] = {}

    def controls(self) -> dict[str, list[Control]]:
        if self._ticked is None:
            return site_controls(self.visit, self._race)
        return file_controls(self.visit, self._ticked)

    def _race(self) -> None:
        self._jobs["race"] = self.stage.race(self.visit.request)

    def _catching_up(self) -> Iterator[Scene | None]:
        """Compute what the recording shows. A single file's lacks steps, and is replaced."""
        scene = yield from self.stage.whole(self.visit.request)
        yield None if self._ticked is None else scene

    def obey(self, event: Event) -> None:
        visit = self.visit
        if event["type"] == "open":
            visit.open_link(event["query"])
            if cue := event.get("playing"):  # a recording, which need not start again
                visit.playback.cue, visit.playback.occasion = Cue(**cue), None
        elif event["type"] == "set":
            controls = {one.name: one for place in self.controls().values() for one in place}
            with suppress(KeyError, ValueError):  # it has gone, or a typed number is out of range
                controls[event["name"]].action(event["value"])
        elif is_current(visit, event):
            handle(visit, event)

    def page(self) -> dict[str, Any]:
        """Ask for the Scene, and describe all that is around it."""
        visit, notices = self.visit, []
        t, refs = visit.t, visit.view.refs
        if visit.bad_keys:
            notices.append(t("notice.bad_link", keys=", ".join(visit.bad_keys)))
        if "sklearn" in refs:
            notices.append(t("site.app_only"))
            visit.look(refs=tuple(key for key in refs if key != "sklearn"))
        notices += ask(visit)
        view, code = visit.view, visit.slide.code if visit.slide and self._ticked is None else ()
        return {
            "link": visit.new_link(),
            "lang": view.lang,
            "present": view.present,
            "slide": visit.slide and view.slide,
            "notices": notices,
            "places": {key: [c.drawn for c in place] for key, place in self.controls().items()},
            "code": [] if view.present else [[listing(n), t(f"listing.{n}")] for n in code],
            "text": t.section("site"),
        }

    def hear(self, text: str) -> str:
        event, before = json.loads(text), self.visit.request
        if event["type"] == "weigh":
            self._jobs["weigh"] = self.stage.weigh(event["run"], event["weights"])
            return ""
        self.obey(event)
        page, request = self.page(), self.visit.request
        if event.get("playing"):
            self._jobs["scene"] = self._catching_up()
        elif request != before or event["type"] == "open":
            self._jobs["scene"] = self.stage.slices(request)
        return json.dumps({"page": page, "heard": event["serial"]})

    def work(self) -> str:
        """A few milliseconds of the job that has waited longest, and its message if it has one."""
        name = next(iter(self._jobs))
        job = self._jobs.pop(name)
        with suppress(StopIteration):
            message = next(job)
            self._jobs[name] = job
            return json.dumps(message, allow_nan=False) if message else ""
        return ""

    @property
    def busy(self) -> bool:
        return bool(self._jobs)


def start() -> Host:
    course, tables, controls = pickle.loads((Path(__file__).parents[2] / BAGGAGE).read_bytes())
    serve(course)
    STORED.update({"upload": StoredTable(0, 0, ((), ""), {}, {})} | tables)
    return Host(controls)

"""What a single file takes from a visit to the app: its run, its slide, and its tables alone."""

from dataclasses import replace
from typing import Any

from softmax_core.datasets import CLASSICS
from softmax_lab.course.slides import Course
from softmax_lab.data.tables import table_for
from softmax_lab.scene.request import Entry, Request
from softmax_lab.settings import Settings
from softmax_lab.site import packing
from softmax_lab.site.host import Baggage, Host
from softmax_lab.visit import Visit


def _reading(run: Settings) -> tuple[object, ...]:
    return run.encoding, run.sheet, run.header, run.keep_na


def _as_stored(entry: Entry) -> Entry:
    """The diagnosis must not offer an upload's other columns, which stay behind."""
    alone = replace(entry.data, key=(entry.data.key, "alone"), with_all_columns=None)
    return entry._replace(data=alone) if entry.data.private else entry


def taken_from(
    visit: Visit, controls: tuple[str, ...]
) -> tuple[Request, str, Baggage, dict[str, Any]]:
    """The arguments of `single_file`."""
    host = Host(controls)
    copy = host.visit
    copy.upload, copy.own_course, copy.settings = visit.upload, visit.own_course, visit.settings
    shown = [entry.settings for entry in visit.request.entries]
    # It holds one table of an upload, so a pin on another sheet stays behind.
    uploads = [run for run in shown if run.data == "upload"]
    uploads = [run for run in uploads if _reading(run) == _reading(uploads[-1])]
    shown = [run for run in shown if run.data != "upload" or run in uploads]
    pins = tuple(pin for pin in visit.view.pins if pin in shown)
    refs = tuple(key for key in visit.view.refs if key != "sklearn")
    copy.view = replace(visit.view, present=False, playground="", pins=pins, refs=refs)
    if visit.slide:  # with no way to turn, all its formulas show
        copy.look(stage="question", shown=len(visit.slide.formulas))
    page = host.page() | {"link": None, "slide": None}

    named = CLASSICS.keys() & (CLASSICS if "data" in controls else {run.data for run in shown})
    tables = packing.built_in_tables(named)
    if uploads:
        table = table_for(uploads[0], visit.upload)
        tables["upload"] = packing.stored(table, map(table.columns, uploads), uploads[0].keep_na)
    course = Course((visit.slide or visit.course.slides[0],), "")
    request = replace(copy.request, entries=tuple(map(_as_stored, copy.request.entries)))
    copy.own_course = course
    copy.look(own=True)
    link = copy.link.replace("own=1", "own=0")  # in the file, it is the course that is served
    return request, link, Baggage(course, tables, controls), page

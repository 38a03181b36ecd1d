"""What a single file takes from a visit to the app: its run, its slide, and its tables alone."""

from dataclasses import replace
from typing import Any

from softmax_lab.course.slides import Course
from softmax_lab.data.tables import table_for
from softmax_lab.scene.request import Request
from softmax_lab.site import packing
from softmax_lab.site.host import Baggage, Host
from softmax_lab.visit import Visit


def taken_from(
    visit: Visit, controls: tuple[str, ...]
) -> tuple[Request, str, Baggage, dict[str, Any]]:
    """The arguments of `single_file`."""
    host = Host(controls)
    copy = host.visit
    copy.upload, copy.own_course, copy.settings = visit.upload, visit.own_course, visit.settings
    shown = [entry.settings for entry in visit.request.entries]
    pins = tuple(pin for pin in visit.view.pins if pin in shown)
    refs = tuple(key for key in visit.view.refs if key != "sklearn")
    copy.view = replace(visit.view, present=False, playground="", pins=pins, refs=refs)
    if visit.slide:  # with no way to turn, all its formulas show
        copy.look(stage="question", shown=len(visit.slide.formulas))
    page = host.page() | {"link": None, "slide": None}

    tables = packing.built_in_tables() if "data" in controls else {}
    for name in {run.data for run in shown if run.is_table} - tables.keys():
        runs = [run for run in shown if run.data == name]
        table = table_for(runs[0], visit.upload)
        tables[name] = packing.stored(table, map(table.columns, runs), runs[0])
    course = Course((visit.slide or visit.course.slides[0],), "")
    request = copy.request
    copy.own_course = course
    copy.look(own=True)
    link = copy.link.replace("own=1", "own=0")  # in the file, it is the course that is served
    return request, link, Baggage(course, tables, controls), page

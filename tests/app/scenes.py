"""Runs and Scenes from links, with no page."""

import base64

import numpy as np

from softmax_core.runs import Run
from softmax_core.runs.references import drain
from softmax_lab.data.sources import load_data
from softmax_lab.scene.request import Entry, Request
from softmax_lab.scene.stage import Stage
from softmax_lab.settings.link import read_link


def run_of(settings):
    return Run(load_data(settings).split, settings.recipe).advance()


def request_of(link, stop=None, upload=None, **fields):
    settings, view, bad_keys = read_link(link)
    assert bad_keys == []
    runs = dict.fromkeys([*view.pins, settings])
    entries = tuple(Entry(one, load_data(one, upload), stop) for one in runs)
    return Request(entries, view, settings, **fields)


def unpacked(packed):
    return np.frombuffer(base64.b64decode(packed["bdata"]), packed["dtype"])


def whole_scene(request):
    return drain(Stage().whole(request))

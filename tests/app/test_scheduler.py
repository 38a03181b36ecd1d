"""How a class shares one server: runs are computed once, in turns, and end with their tabs."""

import gc
import json
import pickle
import weakref
from itertools import islice
from queue import SimpleQueue

import numpy as np
import psutil
import pytest

from softmax_lab.data.tables import Upload
from softmax_lab.scene.experiment import Shelf
from softmax_lab.scene.stage import Stage
from softmax_lab.scene.style import packed
from softmax_lab.settings import options
from softmax_lab.ui import scheduler
from softmax_lab.ui.parcels import Parcel, growth
from softmax_lab.ui.worker import Order, serve

from .scenes import request_of, run_of, unpacked, whole_scene

CSV = b"a,b,kind\n" + b"".join(b"%d.5,%d,%c\n" % (i % 7, i % 5, 120 + i % 2) for i in range(40))
LONG = "points=10000&steps=30000"


def merged(slices):
    return {key: part for one in slices if one for key, part in one.items()}


def steps_in(scene):
    return unpacked(scene["histories"][0]["steps"])[-1]


def served(orders, until):
    """The messages that a worker sends, up to the first for which `until` holds."""
    queue, messages = SimpleQueue(), []

    def send(visitor, text):
        messages.append((visitor, json.loads(text)))
        if until(*messages[-1], queue):
            queue.put(None)

    for order in orders:
        queue.put(order)
    serve(queue, send)
    return messages


def showing(visitor, link):
    return Order(visitor, "scene", 1, Stage.slices, Parcel.of((request_of(link),)))


def has_verdict(message):
    return "verdict" in message.get("words", {})


def test_visitors_who_take_turns_on_the_same_run_both_get_the_right_one():
    request, shelf = request_of("steps=5000&seed=77"), Shelf()
    stages = Stage(shelf), Stage(shelf)
    first, second = (stage.slices(request) for stage in stages)
    slices = [(next(first), next(second)) for _ in range(3)]
    scenes = [
        merged([*(pair[i] for pair in slices), *rest]) for i, rest in enumerate([first, second])
    ]
    assert stages[0].take_up(request)[0].run is stages[1].take_up(request)[0].run
    for scene in scenes:
        assert (
            unpacked(scene["histories"][0]["weights"]) == run_of(request.settings).weights.ravel()
        ).all()


def test_a_stopped_run_holds_still_while_another_visitor_carries_on():
    shelf, link = Shelf(), "steps=3000&seed=78"
    stopped, other = Stage(shelf), Stage(shelf)
    before = merged(stopped.slices(request_of(link, stop=400)))
    assert steps_in(merged(other.slices(request_of(link)))) == 3000
    assert merged(stopped.slices(request_of(link, stop=400))) == before
    assert steps_in(before) == 400 and "step 400." in before["words"]["verdict"]


def test_only_finished_runs_on_public_data_are_kept_for_others():
    kept, upload = {}, Upload("own.csv", CSV)
    merged(Stage(Shelf(kept)).slices(request_of("data=upload", upload=upload)))
    next(Stage(Shelf(kept)).slices(request_of(LONG)))
    assert kept == {}
    merged(Stage(Shelf(kept)).slices(request_of("steps=50")))
    assert 50 in [run.last_step for run in kept.values()]


def test_two_files_with_the_same_settings_never_share_a_run():
    stage = Stage()
    uploads = Upload("own.csv", CSV), Upload("own.csv", CSV.replace(b".5", b".7"))
    first, second = (merged(stage.slices(request_of("data=upload", upload=u))) for u in uploads)
    assert first["runs"][0]["map"] != second["runs"][0]["map"]


def test_an_abandoned_run_is_freed_without_the_garbage_collector():
    gc.disable()
    try:
        stage, request = Stage(), request_of(f"{LONG}&refs=optimum")
        slices = stage.slices(request)
        first, *_ = islice(slices, 4)
        assert first["pace"]["computing"]
        inputs = weakref.ref(stage.take_up(request)[0].run.objective.inputs)
        del stage, slices
        assert inputs() is None
    finally:
        gc.enable()


def test_a_quick_run_is_done_while_long_ones_that_came_first_are_still_computing():
    orders = [showing(1, LONG), showing(2, f"{LONG}&seed=1&refs=sklearn"), showing(3, "steps=300")]
    messages = served(orders, lambda visitor, message, _: has_verdict(message))
    assert messages[-1][0] == 3
    assert {visitor for visitor, _ in messages} == {1, 2, 3}  # each has had a picture


def test_leaving_or_a_new_request_ends_a_visitors_work():
    def until(visitor, message, queue):
        if visitor == 2 and "runs" in message and message["serial"] == 1:
            queue.put(Order(1))
            queue.put(showing(2, "steps=20000")._replace(serial=2))
        return has_verdict(message)

    messages = served([showing(1, LONG), showing(2, f"{LONG}&seed=1")], until)
    assert [(visitor, message["serial"]) for visitor, message in messages[:2]] == [(1, 1), (2, 1)]
    assert {(visitor, message["serial"]) for visitor, message in messages[2:]} == {(2, 2)}


def test_a_fault_in_one_job_is_reported_and_the_others_go_on(capsys):
    def faulty(stage):
        yield 1 / 0

    orders = [Order(1, "scene", 7, faulty, Parcel.of(())), showing(2, "steps=5")]
    messages = served(orders, lambda visitor, message, _: has_verdict(message))
    assert messages[0] == (1, {"serial": 7, "failed": True})
    assert "ZeroDivisionError" in capsys.readouterr().err


@pytest.mark.parametrize("optimizer", options("optimizer"))
def test_a_worker_process_gives_the_same_digits_as_training_in_place(optimizer):
    request = request_of(f"data=penguins&optimizer={optimizer}&steps=40&changes=9_0.3")
    inbox, scene = SimpleQueue(), {}
    seat = scheduler.Seat(inbox.put)
    seat.start("scene", 1, Stage.slices, request)
    while not has_verdict(scene):
        scene |= json.loads(inbox.get(timeout=30))
    seat.leave()
    assert scene["histories"] == whole_scene(request)["histories"]
    for worker in scheduler.running_workers():  # so it has imported no more than NumPy
        assert psutil.Process(worker.process.pid).memory_info().rss < 100e6


def test_a_worker_that_dies_tells_its_visitors_and_is_replaced():
    inbox = SimpleQueue()
    seat, dead = scheduler.Seat(inbox.put), list(scheduler.running_workers())
    for worker in dead:
        worker.process.kill()
        worker.process.wait()
    assert inbox.get(timeout=10) is None
    seat.leave()
    assert len(set(scheduler.running_workers()) - set(dead)) == scheduler.WORKERS


def test_data_crosses_to_a_worker_once():
    first, second = (request_of(f"data=digits&lr={lr}") for lr in (0.1, 0.2))
    parcel = Parcel.of((first,))
    light = Parcel.of((second,), known=parcel.data)
    assert len(pickle.dumps(light)) < 5000 < 500_000 < len(pickle.dumps(parcel))
    (opened,) = light.opened(light.held_after(parcel.held_after({})))
    assert opened == second and opened.entries[0].data is first.entries[0].data


def test_of_a_long_array_that_has_grown_only_the_end_is_sent():
    values = np.random.default_rng(0).random(40_001)
    old, new = ({"runs": [{"w": packed(values[:n]), "n": n}]} for n in (30_001, 40_001))
    sent = growth(new, old)["runs"][0]
    assert sent["n"] == 40_001 and len(sent["w"]["bdata"]) < 110_000
    joined = old["runs"][0]["w"]["bdata"][: sent["w"]["after"]] + sent["w"]["bdata"]
    assert joined == new["runs"][0]["w"]["bdata"]
    other = {"runs": [{"w": packed(-values), "n": 1}]}
    assert growth(other, old) == other

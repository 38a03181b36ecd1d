import gc
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

from softmax_core.runs import Recipe, Run
from softmax_lab import workers
from softmax_lab.caching import BoundedCache, Remembered
from softmax_lab.experiment import Experiment
from softmax_lab.settings import CHOICES, Settings
from softmax_lab.sources import Upload

CSV = b"a,b,kind\n" + b"".join(b"%d.5,%d,%c\n" % (i % 7, i % 5, 120 + i % 2) for i in range(40))


def finished(settings):
    return Experiment(settings).finish()


def test_visitors_who_wait_for_the_same_long_run_all_get_the_right_one():
    settings = Settings(steps=12_000, seed=77)
    with ThreadPoolExecutor(4) as visitors:
        runs = list(visitors.map(finished, [settings] * 4))
    alone = Run(settings.layout.generate(), settings.recipe).advance()
    for run in runs:
        assert np.array_equal(run.losses, alone.losses)
        assert np.array_equal(run.weights, alone.weights)


def test_a_stopped_run_holds_still_while_another_visitor_carries_on():
    settings = Settings(steps=20_000, seed=78)
    stopped = Experiment(settings).run
    step = stopped.last_step
    finished(settings)
    assert stopped.last_step == step < 20_000
    assert len(stopped.batches) == len(stopped.weights) == len(stopped.curves.test_loss)


def test_an_upload_is_read_once_and_leaves_nothing_behind():
    upload = Upload("own.csv", CSV)
    experiments = [Experiment(Settings(data="upload", lr=lr), upload) for lr in (0.1, 0.2)]
    experiments[0].finish()
    assert experiments[0].diagnosis.kind
    assert upload.table.cache_info().misses == 1
    points = weakref.ref(experiments[0].run.data.train.X)
    del upload, experiments
    gc.collect()
    assert points() is None


def test_the_cache_forgets_what_was_used_longest_ago_when_it_is_full():
    made = []
    cache = BoundedCache(made.append, size=len, limit=5)
    for word in "ab", "cd", "ab", "ef", "ab", "cd", "too long", "too long":
        cache(word)
    assert made == ["ab", "cd", "ef", "cd", "too long", "too long"]


def test_an_abandoned_run_is_freed_without_the_garbage_collector():
    gc.disable()
    try:
        experiment = Experiment(Settings(points=20_000, steps=5000))
        experiment.advance()
        assert experiment.computing
        inputs = weakref.ref(experiment.run.objective.inputs)
        del experiment
        assert inputs() is None
    finally:
        gc.enable()


def test_one_visitors_slow_result_does_not_hold_up_anothers():
    both_inside = threading.Barrier(2, timeout=10)

    class Visitor:
        @Remembered
        def result(self):
            return both_inside.wait()

    visitors = [Visitor(), Visitor()]
    with ThreadPoolExecutor(2) as threads:
        results = list(threads.map(lambda visitor: visitor.result, visitors))
    assert sorted(results) == [0, 1]
    assert [visitor.result for visitor in visitors] == results


def worker_processes():
    return [one for one in psutil.Process().children() if workers.__name__ in one.cmdline()]


@pytest.mark.parametrize("optimizer", CHOICES["optimizer"])
def test_a_worker_gives_the_same_digits_as_training_in_place(optimizer):
    data = Experiment(Settings(data="penguins")).data.split
    recipe = Recipe(optimizer=optimizer, steps=40, standardise=True, changes=((9, 0.3),))
    there, here = Run(data, recipe).advance(0), Run(data, recipe).advance()
    workers.finish(there)
    np.testing.assert_equal(there.advance().record, here.record)
    for worker in worker_processes() or pytest.fail("no worker has started"):
        assert worker.memory_info().rss < 100e6  # so it has imported no more than NumPy


def test_a_worker_that_dies_loses_no_run_and_is_replaced():
    finished(Settings(seed=79))
    dead = worker_processes()
    for worker in dead:
        worker.kill()
    runs = [finished(Settings(seed=80 + i, steps=999)) for i in range(2 * workers.WORKERS)]
    assert [run.last_step for run in runs] == [999] * len(runs)
    assert dead and set(worker_processes()) - set(dead)

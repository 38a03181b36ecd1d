import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from softmax_app.caching import BoundedCache
from softmax_app.experiment import Experiment
from softmax_app.settings import Settings
from softmax_app.sources import Upload
from softmax_core.runs import Run

CSV = b"a,b,kind\n" + b"".join(b"%d.5,%d,%c\n" % (i % 7, i % 5, 120 + i % 2) for i in range(40))


def finished(settings):
    return Experiment(settings).finish()


def test_visitors_who_wait_for_the_same_long_run_all_get_the_right_one():
    settings = Settings(steps=6000, seed=77)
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
